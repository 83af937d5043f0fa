"""Reading labels in any form, and checking them."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from gbhlfd.errors import DatasetError
from gbhlfd.labels.checks import check_files, check_rows
from gbhlfd.labels.dataset import BACKGROUND, Dataset, NoLabelsError
from gbhlfd.labels.forms import read_file, read_folder
from gbhlfd.labels.groups import with_subjects_as_groups
from gbhlfd.labels.identity import with_one_spelling
from gbhlfd.labels.locator import exists
from gbhlfd.labels.project_rows import exporting_project, in_project
from gbhlfd.labels.reading import Reading
from gbhlfd.labels.recordings import is_background
from gbhlfd.labels.text import tidy_name
from gbhlfd.labels.video_times import VideoTimes
from gbhlfd.video.span import check_fps


def read_datasets(
    data: str | os.PathLike[str],
    *,
    videos: Path | None = None,
    fps: float | None = None,
    tiers: Iterable[str] = (),
    tier_as_label: bool = False,
    check_videos: bool = True,
) -> list[Dataset]:
    """Reads and checks labels in any form: one dataset, or one per split for benchmark lists.

    Args:
        data: A label file, a folder of classes or of label files, or a project.
        videos: The folder that the listed names are relative to.
        fps: The rate that will replace the videos' own times, if any.
        tiers: The ELAN tiers, or the columns of a per-frame table, to read. By default, all.
        tier_as_label: Whether an ELAN annotation's label is its tier's name, and not its value.
        check_videos: If false, a video need only be present where it is needed to place a time.
    """
    check_fps(fps, "labels")
    if videos is not None:
        videos = Path(videos)
        if not (exists(videos) and videos.is_dir()):
            raise DatasetError(f"{videos}: no such folder")
    names = [tiers] if isinstance(tiers, str) else tiers
    reading = Reading(videos, VideoTimes(fps), tuple(map(tidy_name, names)), tier_as_label)
    datasets = _parse(data, reading)
    return check_files(datasets, reading.times) if check_videos else datasets


parse_datasets = partial(read_datasets, check_videos=False)


def _parse(data: str | os.PathLike[str], reading: Reading) -> list[Dataset]:
    path = Path(data)
    if not os.fspath(data) or not exists(path):
        raise DatasetError(f"{os.fspath(data)}: no such file or folder")
    read = read_folder if path.is_dir() else read_file
    if project := exporting_project(path):
        rows = in_project(project, reading, lambda: read(path, reading)[0].samples)
        datasets = [_tidied(Dataset(path.name, rows))]
    else:
        datasets = list(map(_tidied, read(path, reading)))
    if (reading.tiers or reading.tier_as_label) and not reading.has_found_tiers:
        raise DatasetError(f"{path}: only ELAN files and per-frame tables have tiers to choose")
    for dataset in datasets:
        if not dataset.samples:
            raise NoLabelsError(f"{path}: it labels no clips or intervals")
        check_rows(dataset)
    return datasets


def _tidied(dataset: Dataset) -> Dataset:
    samples = with_subjects_as_groups(with_one_spelling(dataset.samples))
    if dataset.has_intervals:
        samples = [replace(s, label=BACKGROUND) if is_background(s.label) else s for s in samples]
    return Dataset(dataset.name, tuple(samples))
