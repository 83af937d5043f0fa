"""Tables with a row per frame and a 0/1 column per behaviour, as DeepEthogram and SimBA write."""

import warnings
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from gbhlfd.errors import DatasetError, GbhlfdWarning
from gbhlfd.labels.dataset import BACKGROUND, Sample
from gbhlfd.labels.frame_columns import (
    BLANK,
    FRAME_KEYS,
    OTHER,
    TIME_UNITS,
    UNLABELLED,
    behaviour_columns,
    flags_in,
    index_column,
    simba_project,
)
from gbhlfd.labels.groups import is_subject_title, subject_name
from gbhlfd.labels.locator import Locator
from gbhlfd.labels.numerals import FRAMES, parse_crop
from gbhlfd.labels.reading import Reading
from gbhlfd.labels.recordings import is_background
from gbhlfd.labels.sheet import PATH_KEYS
from gbhlfd.labels.table import Row, Table, unguarded
from gbhlfd.labels.text import tidy_name
from gbhlfd.labels.time_columns import TimeColumn


@dataclass
class _Track:
    """The rows of one video and crop."""

    template: Sample
    frames: array[float] = field(default_factory=lambda: array("d"))
    times: array[float] = field(default_factory=lambda: array("d"))
    codes: array[int] = field(default_factory=lambda: array("b"))


def read_frame_table(table: Table, reading: Reading) -> list[Sample]:
    """Each run of ones is an interval, and each run of frames with only zeros is background."""
    reading.has_found_tiers = True
    columns, is_guess = behaviour_columns(table, reading.tiers)
    tracks = _tracks(table, columns, reading, is_guess=is_guess)
    labels = [tidy_name(unguarded(table.titles[column])) for column in columns]
    codes = [np.frombuffer(track.codes, np.int8).reshape(-1, len(columns)) for track in tracks]
    if is_guess:
        measured = np.flatnonzero((np.concatenate(codes) == OTHER).any(axis=0))
        first = max(measured, default=-1) + 1
        labels, codes = labels[first:], [part[:, first:] for part in codes]
        message = f"{table.name}: took its last 0/1 columns for behaviours: {', '.join(labels)}"
        warnings.warn(f"{message}; --tier chooses others", GbhlfdWarning, stacklevel=2)
    return [
        sample
        for track, flags in zip(tracks, codes, strict=True)
        for sample in _runs_as_samples(track.template, labels, flags, *_spans(track, reading))
    ]


def _tracks(table: Table, columns: list[int], reading: Reading, *, is_guess: bool) -> list[_Track]:
    locator = Locator.beside(
        table.path, reading.videos, "videos", str(simba_project(table) / "videos")
    )
    path, crop, region, group = map(table.column, (PATH_KEYS, ["crop"], ["region"], ["group"]))
    subjects = [index for index, key in enumerate(table.keys) if is_subject_title(key)]
    frame, time = table.column(FRAME_KEYS), table.column(list(TIME_UNITS))
    index = index_column(table)
    frame = index if frame is None else frame
    frames = None if frame is None else TimeColumn(frame, "frame", FRAMES)
    times = None if time is None else TimeColumn(time, "time", TIME_UNITS[table.keys[time]])
    tracks: dict[tuple[str, ...], _Track] = {}
    for row in table.rows(index):
        view = (row.text(path), row.text(crop), *map(row.text, subjects))
        if view not in tracks:
            name = None if path is None else row.required(path, "path")
            template = Sample(
                locator.find(row.origin, name) if name else locator.namesake(table),
                BACKGROUND,
                group=tidy_name(row.text(group)) or None,
                origin=table.name,
                crop=row.parsed(crop, parse_crop),
                region=tidy_name(row.text(region)) or None,
                subjects=tuple(map(subject_name, view[2:])),
            )
            tracks[view] = _Track(template)
        track = tracks[view]
        if frames:
            _append_in_order(track.frames, frames, row)
        if times:
            _append_in_order(track.times, times, row)
        elif not frames:
            track.frames.append(len(track.frames))
        codes = flags_in(row, columns)
        if OTHER in codes and not is_guess:
            column = columns[codes.index(OTHER)]
            raise DatasetError(
                f"{row.origin}: {table.titles[column]!r} is {row.text(column)!r}, not 0, 1 or -1; "
                "if it is no behaviour, name those that are with --tier"
            )
        track.codes.extend(codes)
    return list(tracks.values())


def _append_in_order(values: array[float], column: TimeColumn, row: Row) -> None:
    value = column.value(row)
    if value is None or (values and value <= values[-1]):
        raise DatasetError(
            f"{row.origin}: the {column.title} is blank, or not after the last row's"
        )
    values.append(value)


def _spans(track: _Track, reading: Reading) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """When each row starts and ends."""
    video, origin = track.template.path, track.template.origin
    if track.frames and (len(track.times) < 2 or reading.times.can_time_frames(video)):
        # R and MATLAB count from 1, which shows where the table reaches the last frame.
        first = track.frames[0] == 1 and track.frames[-1] == reading.times.frame_count(video)
        starts, ends = (
            np.array(
                [reading.times.of_frame(video, n - first + step, origin) for n in track.frames]
            )
            for step in (0, 1)
        )
        return starts, ends
    starts = np.array(track.times)
    if len(starts) < 2:
        raise DatasetError(f"{origin}: one row does not tell how long a row lasts")
    steps = np.diff(starts)
    usual = np.median(steps)
    has_no_gap = np.append(steps < 1.9 * usual, False)
    ends = np.where(has_no_gap, np.roll(starts, -1), np.round(starts + usual, 6))
    if starts[-1] <= (length := reading.times.length(video) or np.inf):
        # Tables at a fixed step may have a row for the very end of the video.
        ends = np.minimum(ends, length)
    return starts, ends


def _runs_as_samples(
    template: Sample,
    labels: list[str],
    codes: NDArray[np.int8],
    starts: NDArray[np.float64],
    ends: NDArray[np.float64],
) -> list[Sample]:
    def runs(rows: NDArray[np.bool_]) -> Iterator[tuple[float, float]]:
        rows = rows & (starts < ends)
        goes_on = rows[:-1] & rows[1:] & (ends[:-1] == starts[1:])
        firsts, lasts = rows & ~np.append(False, goes_on), rows & ~np.append(goes_on, False)
        return zip(starts[firsts].tolist(), ends[lasts].tolist(), strict=True)

    # In a column that has zeros, a blank was not scored. In any other, it stands for zero.
    unlabelled = (codes == UNLABELLED) | ((codes == BLANK) & (codes == 0).any(axis=0))
    known = ~unlabelled.any(axis=1)
    present = {
        label: codes[:, index] == 1
        for index, label in enumerate(labels)
        if not is_background(label)
    }
    happens = np.any([np.zeros_like(known), *present.values()], axis=0)
    present[BACKGROUND] = known & ~happens
    watched = list(runs(known | happens))
    watched_from = np.array([start for start, _ in watched])
    samples = [
        replace(
            template,
            label=label,
            start=start,
            end=end,
            watched=watched[np.searchsorted(watched_from, start, "right") - 1],
        )
        for label, rows in present.items()
        for start, end in runs(rows)
    ]
    return sorted(samples, key=lambda sample: sample.start or 0)
