"""Long videos with labelled intervals."""

import math
import os
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gbhlfd.errors import DatasetError
from gbhlfd.labels.dataset import BACKGROUND, Crop, Sample
from gbhlfd.labels.identity import file_identity
from gbhlfd.video.clip import Clip, ClipOptions
from gbhlfd.video.view import masks_of

_KNOWN = object()


class Interval(NamedTuple):
    """In seconds. An ``end`` of ``math.inf`` is the end of the video."""

    start: float
    end: float
    label: Any


class Stretch(NamedTuple):
    """A time in which the set of labels does not change. An empty set is background."""

    start: float
    end: float
    labels: frozenset[Any]


@dataclass(frozen=True)
class Recording:
    """`background` was marked as holding nothing. Nothing is known outside `watched`."""

    clip: Clip
    intervals: tuple[Interval, ...]
    background: tuple[Interval, ...] = ()
    watched: tuple[tuple[float, float], ...] = ((0, math.inf),)
    group: str | None = None
    region: str | None = None

    @classmethod
    def checked(cls, clip: Clip, intervals: Iterable[Any], group: object = None) -> Recording:
        """From (start, end, label) triples, or objects with those attributes."""
        behaviours: list[Interval] = []
        background: list[Interval] = []
        for given in intervals:
            try:
                start, end, label = (
                    (given.start, given.end, given.label) if hasattr(given, "label") else given
                )
                interval = Interval(float(start), float(end), label)
            except TypeError, ValueError:
                raise DatasetError(f"{clip.name}: {given!r} is not (start, end, label)") from None
            if not 0 <= interval.start < interval.end:
                raise DatasetError(
                    f"{clip.name}: the interval {given!r} must have 0 <= start < end"
                )
            (background if is_background(label) else behaviours).append(interval)
        name = None if group is None else str(group)
        return cls(clip, tuple(behaviours), tuple(background), group=name)

    def stretches(self, start: float, end: float, *, partly_labelled: bool) -> list[Stretch]:
        """The time from ``start`` to ``end`` of which the labels are known, in order.

        Time in no interval is background if it was watched, unless ``partly_labelled``.
        """
        known = [(i.start, i.end) for i in self.background]
        known += () if partly_labelled else self.watched
        spans = [*self.intervals, *(Interval(*span, _KNOWN) for span in known)]
        changes = sorted(
            (min(max(time, start), end), step, index)
            for index, span in enumerate(spans)
            for time, step in ((span.start, 1), (span.end, -1))
        )
        active: Counter[Any] = Counter()
        stretches: list[Stretch] = []
        for time, step, index in changes:
            if time > start and (labels := frozenset(+active)):
                stretches.append(Stretch(start, time, labels - {_KNOWN}))
            start = time
            active[spans[index].label] += step
        return stretches


def is_background(label: object) -> bool:
    return isinstance(label, str) and label.casefold() == BACKGROUND


def clip_of(sample: Sample, options: ClipOptions) -> Clip:
    """A sample's own crop overrides the one that all share. A project adds its masks."""
    if video := sample.indexed:
        masks = video.masks + masks_of(options.ignore)
        regions = options.regions or (() if options.crop else video.regions)
        options = replace(options, fps=options.fps or video.fps, regions=regions, ignore=masks)
    own = replace(options, crop=sample.crop, regions=()) if sample.crop else options
    return own.clip(sample.path, sample.gaze)


def recordings_of(samples: Iterable[Sample], options: ClipOptions) -> list[Recording]:
    """Gathers the rows of each video and crop, so that it is read once for all of them."""
    by_view: dict[tuple[Path, Crop | None], list[Sample]] = defaultdict(list)
    for sample in samples:
        by_view[sample.path, sample.crop or options.crop].append(sample)
    return merge_recordings(_recording(rows, options) for rows in by_view.values())


def merge_recordings(recordings: Iterable[Recording]) -> list[Recording]:
    """Joins those of one video, however it is spelt, that are looked at in the same way.

    Apart, the events of each would be learnt as the background of the others.
    """
    alike: dict[Hashable, list[Recording]] = defaultdict(list)
    for recording in recordings:
        clip = recording.clip
        alike[tuple(_sameness(getattr(clip, field.name)) for field in fields(clip))].append(
            recording
        )
    return [parts[0] if len(parts) == 1 else _merged(parts) for parts in alike.values()]


def _sameness(setting: Any) -> Hashable:
    """Files are the same on disk, numbers by value, and arrays and functions if they are one."""
    if isinstance(setting, str | os.PathLike):
        return "file", file_identity(setting)
    if isinstance(setting, tuple | list):
        return tuple(map(_sameness, setting))
    return setting if isinstance(setting, int | float | np.number) else ("object", id(setting))


def _merged(parts: list[Recording]) -> Recording:
    return replace(
        parts[0],
        intervals=tuple(dict.fromkeys(i for part in parts for i in part.intervals)),
        background=tuple(dict.fromkeys(i for part in parts for i in part.background)),
        watched=tuple(sorted({span for part in parts for span in part.watched})),
        group=next((part.group for part in parts if part.group), None),
        region=next((part.region for part in parts if part.region), None),
    )


def _recording(rows: list[Sample], options: ClipOptions) -> Recording:
    clip = clip_of(next((row for row in rows if row.gaze), rows[0]), options)
    return replace(
        Recording.checked(clip, rows),
        watched=tuple(sorted({row.watched for row in rows if row.watched} or [(0, math.inf)])),
        group=next((row.group for row in rows if row.group), None),
        region=next((row.region for row in rows if row.region), None),
    )
