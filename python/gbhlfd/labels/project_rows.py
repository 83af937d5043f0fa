"""A project's sheet, with each row given to its video and region."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from gbhlfd.labels.dataset import Dataset, NoLabelsError, Sample
from gbhlfd.labels.identity import file_identity
from gbhlfd.labels.project_folder import (
    LABELS_FILE,
    ProjectVideo,
    is_project,
    path_in,
    read_settings,
    read_videos,
)
from gbhlfd.labels.reading import Reading
from gbhlfd.labels.recordings import is_background
from gbhlfd.labels.text import read_text, tidy_name

EXPORTS_FOLDER = "exports"


def read_project(
    folder: Path, reading: Reading, read_sheet: Callable[[Path, Reading], list[Sample]]
) -> Dataset:
    sheet = folder.resolve() / LABELS_FILE
    rows = in_project(
        folder, reading, lambda: read_sheet(sheet, reading) if _has_text(sheet) else []
    )
    if not rows:
        raise NoLabelsError(f"{folder}: it has no labels yet; add some with `gbhlfd review`")
    return Dataset(sheet.parent.name, rows)


def in_project(
    folder: Path, reading: Reading, read: Callable[[], Iterable[Sample]]
) -> tuple[Sample, ...]:
    """The rows that `read` gives, with the project's regions, masks and frame rates."""
    read_settings(folder)
    videos = read_videos(folder.resolve())
    reading.times.own_rates |= {file_identity(v.path): v.fps for v in videos if v.fps}
    video_at = video_finder(folder.resolve(), videos)
    return tuple(placed for row in read() for placed in placed_rows(row, video_at(row.path)))


def exporting_project(path: Path) -> Path | None:
    """The project among whose exports this file or folder lies."""
    above = path.resolve().parents[:2]
    return next(
        (p.parent for p in above if p.name == EXPORTS_FOLDER and is_project(p.parent)), None
    )


def video_finder(
    folder: Path, videos: Iterable[ProjectVideo]
) -> Callable[[Path], ProjectVideo | None]:
    """Finds a video by any path to it, or by where it was when it got its name."""
    videos = list(videos)
    by_file = {file_identity(video.path): video for video in videos}
    by_name = {path_in(folder, video.name): video for video in videos}
    return cache(
        lambda path: by_name.get(path_in(folder, str(path))) or by_file.get(file_identity(path))
    )


def _has_text(sheet: Path) -> bool:
    return sheet.exists() and bool(read_text(sheet).strip())


def placed_rows(row: Sample, video: ProjectVideo | None) -> Iterator[Sample]:
    """A region goes by its name, so that its labels follow it when it is drawn again."""
    if row.start is None:
        row = replace(row, start=0.0, end=math.inf)
    # A project is partly labelled: only the time that is listed has been watched.
    row = replace(row, watched=row.watched or (row.start or 0.0, row.end or math.inf))
    if video is None:
        yield row
        return
    row, places = replace(row, path=video.path, indexed=video), video.view.places
    named = [place for place in places if tidy_name(place[0] or "") == row.region]
    found = named or [place for place in places if row.crop and place[1] == row.crop]
    is_of_all = len(places) == 1 or is_background(row.label)
    if not (found or row.region or row.crop) and is_of_all:
        found = places
    yield from [replace(row, region=name, crop=crop) for name, crop in found] or [row]
