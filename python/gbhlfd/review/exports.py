"""Writing the labels for other programs, and their time budgets."""

import csv
import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import count
from pathlib import Path

from gbhlfd.errors import GbhlfdError
from gbhlfd.evaluation.observations import observations_of
from gbhlfd.evaluation.time_budgets import Budgets
from gbhlfd.labels.dataset import Sample
from gbhlfd.labels.project_rows import EXPORTS_FOLDER
from gbhlfd.labels.reader import parse_datasets
from gbhlfd.output.boris_project import write_boris
from gbhlfd.output.budget_files import budget_writer
from gbhlfd.output.elan_file import write_elan
from gbhlfd.output.searched import SearchedVideo
from gbhlfd.output.text import spreadsheet_path, spreadsheet_text
from gbhlfd.output.video_names import distinct_names
from gbhlfd.review.columns import TITLES
from gbhlfd.runtime.atomic import replacing_text
from gbhlfd.timeline import Segment, Timeline
from gbhlfd.video.view import Area, area_text

_Place = tuple[str | None, Area | None]


def export(project: Path, name: str) -> Path:
    """Writes one of `WRITERS` into a new folder, so that nothing is ever replaced."""
    if name not in WRITERS:
        raise GbhlfdError(f"cannot export {name}: the choices are {', '.join(WRITERS)}")
    rows = [
        replace(row, end=min(row.end or 0, row.indexed.duration))
        for row in parse_datasets(project)[0].samples
        if row.indexed and (row.start or 0) < row.indexed.duration
    ]
    stem = project / EXPORTS_FOLDER / datetime.now().strftime("%Y-%m-%d_%H%M%S")
    folders = (stem.with_name(stem.name + f"_{number}" * (number > 1)) for number in count(1))
    folder = next(folder for folder in folders if not folder.exists())
    folder.mkdir(parents=True)
    WRITERS[name](rows, folder / name)
    return folder / name if (folder / name).exists() else folder


def _write_sheet(rows: Sequence[Sample], path: Path) -> None:
    """In order, and with the `watched` column that keeps unlabelled time from being background."""
    with replacing_text(path) as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow([*TITLES, "watched"])
        for row in sorted(rows, key=lambda row: (row.path, row.start)):
            video = spreadsheet_path(Path(os.path.relpath(row.path, path.parent)).as_posix())
            names = map(spreadsheet_text, (row.label, row.region or ""))
            start, end = (f"{time:.6f}".rstrip("0").rstrip(".") for time in _watched(row))
            crop = area_text(row.crop) if row.crop else ""
            table.writerow([video, row.start, row.end, *names, crop, f"{start} to {end}"])


def _watched(row: Sample) -> tuple[float, float]:
    start, end = row.watched or (0, 0)
    return start, min(end, row.indexed.duration) if row.indexed else end


def _write_boris(rows: Sequence[Sample], path: Path) -> None:
    write_boris(list(_by_video(rows)), path)


def _write_elan(rows: Sequence[Sample], path: Path) -> None:
    videos = list(_by_video(rows))
    for name, video in zip(distinct_names([v.source for v in videos]), videos, strict=True):
        write_elan(video, path.with_name(f"{name}.eaf"))


def _write_budgets(rows: Sequence[Sample], path: Path) -> None:
    observations = observations_of({path: rows}, None)
    budget_writer(path)(Budgets(observations), path)


def _by_video(rows: Sequence[Sample]) -> Iterator[SearchedVideo]:
    videos = {row.path: row.indexed for row in rows if row.indexed}
    segments: dict[Path, dict[_Place, list[Segment]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        # Neither format has a place for frame numbers.
        segments[row.path][row.region, row.crop].append(
            Segment(row.start or 0, row.end or 0, row.label, 1, 0, 0)
        )
    for path, video in videos.items():
        timelines = tuple(
            Timeline(str(path), (), 0, video.duration, tuple(own), region=region, crop=crop)
            for (region, crop), own in segments[path].items()
        )
        yield SearchedVideo(
            timelines, path, video.fps, was_read_to_end=True, is_partly_labelled=True
        )


WRITERS: dict[str, Callable[[Sequence[Sample], Path], None]] = {
    "labels.csv": _write_sheet,
    "labels.boris": _write_boris,
    "labels.eaf": _write_elan,
    **{f"time-budgets{suffix}": _write_budgets for suffix in (".csv", ".xlsx", ".html")},
}
