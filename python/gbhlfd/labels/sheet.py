"""Sheets with a row per clip or interval: path and label, and what else is known of it."""

import math
from collections.abc import Sequence, Set
from dataclasses import replace
from pathlib import Path

from gbhlfd.errors import DatasetError
from gbhlfd.labels.dataset import BACKGROUND, Sample, Split
from gbhlfd.labels.folders import may_name_a_video
from gbhlfd.labels.groups import is_subject_title, subject_name
from gbhlfd.labels.locator import Locator
from gbhlfd.labels.numerals import parse_crop, parse_range
from gbhlfd.labels.reading import Reading
from gbhlfd.labels.splits import SIDES, Side, split_of
from gbhlfd.labels.table import Row, Table
from gbhlfd.labels.text import tidy_name
from gbhlfd.labels.time_columns import TimeColumns, roles_of
from gbhlfd.labels.unread_times import refuse_unread_times

PATH_KEYS = (
    *("path", "filepath", "videopath", "filename", "file", "videofile", "video", "clip"),
    *(
        thing + part
        for part in ("path", "filepath", "file", "filename", "name", "", "id")
        for thing in ("video", "clip", "movie", "media", "recording")
    ),
)
LABEL_KEYS = tuple(
    thing + part
    for things in (
        ("label", "class", "action", "activity", "behavior", "behaviour"),
        ("event", "annotation", "category"),
    )
    for part in ("", "name", "label", "class", "type")
    for thing in things
)
GROUP_KEYS = ("group", "groupid", "groupname")


def has_paths(table: Table) -> bool:
    return path_column(table) is not None


def has_labels(table: Table) -> bool:
    return bool(table.columns(LABEL_KEYS))


def has_groups(table: Table) -> bool:
    return bool(table.columns(GROUP_KEYS)) or any(map(is_subject_title, table.keys))


def is_sheet(table: Table) -> bool:
    """Without paths, it must have intervals, which are those of the video of its own name."""
    return has_labels(table) and (has_paths(table) or len(set(roles_of(table.keys).values())) > 1)


def read_sheets(tables: Sequence[Table], reading: Reading) -> list[Sample]:
    """The worksheets of one workbook, or the sheets of one folder, as one list."""
    locator = Locator.beside(tables[0].path, reading.videos)
    sheets = [_Sheet(table, reading, locator) for table in tables]
    samples = [sample for sheet in sheets for sample in sheet.samples]
    if any(sheet.has_times for sheet in sheets) or all(sheet.is_quiet for sheet in sheets):
        for sheet in sheets:
            if not sheet.has_time_columns:
                raise DatasetError(f"{sheet.name}: it has no times, and the other worksheets have")
        samples = [sample if sample.start is not None else _whole(sample) for sample in samples]
    elif all(map(has_labels, tables)) and (
        blank := next((s for s in samples if not s.label), None)
    ):
        raise DatasetError(f"{blank.origin}: the label is blank")
    sides = [side for sheet in sheets for side in sheet.sides]
    if used := set(sides) - {None}:
        pairs = zip(samples, sides, strict=True)
        samples = [replace(sample, split=_split(sample, side, used)) for sample, side in pairs]
    return samples


class _Sheet:
    def __init__(self, table: Table, reading: Reading, locator: Locator) -> None:
        self.name = table.name
        self._video_times = reading.times
        self._locator = locator
        self._gaze_locator = Locator([table.path.parent, *filter(None, [reading.videos])])
        self._path, self._label = path_column(table), table.column(LABEL_KEYS)
        self._namesake = locator.namesake(table) if self._path is None else None
        self._group = table.column(GROUP_KEYS)
        self._subjects = [index for index, key in enumerate(table.keys) if is_subject_title(key)]
        named = [table.column([key]) for key in ("split", "gaze", "crop", "region", "watched")]
        split, self._gaze, self._crop, self._region, self._watched = named
        self._times = TimeColumns(table)
        usual_side = None if table.delimiter else SIDES.get(table.stem.lower())

        self.samples: list[Sample] = []
        self.sides: list[Side | None] = []
        for row in table.rows():
            self.sides.append(_side(row, split) or usual_side)
            self.samples.append(self._sample(row))

        self.has_time_columns = bool(self._times.columns)
        self.has_times = any(sample.start is not None for sample in self.samples)
        self.is_quiet = self.has_time_columns and not any(sample.label for sample in self.samples)
        for column in self._times.columns:
            column.check()
        if not self.has_times or sum(map(bool, self._times.by_role.values())) < 2:
            understood = {self._path, self._label, self._group, *self._subjects, *named}
            understood.update(column.index for column in self._times.columns)
            refuse_unread_times(
                table,
                {index for index in understood if index is not None},
                [(sample.path, sample.crop) for sample in self.samples],
                has_one_end=self.has_times,
            )

    def _sample(self, row: Row) -> Sample:
        # Windows' "Copy as path" adds quotes, which a spreadsheet keeps.
        path = self._namesake or self._locator.find(
            row.origin, _one_line(row, self._path, "path").strip('"')
        )
        start, end = self._interval(row, path)
        has_label = start is not None or row.text(self._label)
        gaze = row.text(self._gaze)
        return Sample(
            path=path,
            label=tidy_name(_one_line(row, self._label, "label")) if has_label else "",
            group=tidy_name(row.text(self._group)) or None,
            start=start,
            end=end,
            gaze=self._gaze_locator.find(row.origin, gaze) if gaze else None,
            origin=row.origin,
            crop=row.parsed(self._crop, parse_crop),
            watched=row.parsed(self._watched, parse_range),
            region=tidy_name(row.text(self._region)) or None,
            subjects=tuple(subject_name(row.text(column)) for column in self._subjects),
        )

    def _interval(self, row: Row, path: Path) -> tuple[float, float] | tuple[None, None]:
        def seconds(value: float, in_frames: bool) -> float:
            return self._video_times.of_frame(path, value, row.origin) if in_frames else value

        start, end = self._times.read(row, "start"), self._times.read(row, "end")
        length = None if start and end else self._times.read(row, "duration")
        if not (start or end or length):
            return None, None
        first = seconds(*start) if start else 0.0
        if end:
            last = seconds(end[0] + end[1], end[1])  # The last frame is inside the interval.
            is_counted_back = length and not self._times.by_role["start"]
            return (
                round(last - seconds(*length), 9) if length and is_counted_back else first
            ), last
        if not length:
            return first, math.inf
        if start and start[1] and length[1]:
            return first, seconds(start[0] + length[0], True)
        return first, round(first + seconds(*length), 9)


def path_column(table: Table) -> int | None:
    """By its title, or else the one column that starts with the name of a video."""
    if table.columns(PATH_KEYS):
        return table.column(PATH_KEYS)
    first = next(iter(table.first_records(1)), [])
    found = [index for index, cell in enumerate(first) if may_name_a_video(cell)]
    return found[0] if len(found) == 1 and len(first) == len(table.titles) > 1 else None


def _one_line(row: Row, column: int | None, what: str) -> str:
    text = row.required(column, what)
    if "\n" in text:
        raise DatasetError(f"{row.origin}: the {what} runs over several lines; check its quotes")
    return text


def _whole(sample: Sample) -> Sample:
    start, end = sample.watched or (0.0, math.inf)
    return replace(sample, label=sample.label or BACKGROUND, start=start, end=end)


def _side(row: Row, column: int | None) -> Side | None:
    word = row.text(column)
    if word and word.lower() not in SIDES:
        raise DatasetError(f"{row.origin}: the split is {word!r}; write train, test or val")
    return SIDES.get(word.lower())


def _split(sample: Sample, side: Side | None, used: Set[Side | None]) -> Split:
    if side is None and "train" in used:
        raise DatasetError(f"{sample.origin}: the split is blank; write train, test or val")
    # A sheet may mark only the rows that it holds out.
    return split_of(side or "train", used)
