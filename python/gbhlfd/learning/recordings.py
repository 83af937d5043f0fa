"""Long videos with labelled intervals."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from gbhlfd.clip import Clip, ClipOptions
from gbhlfd.errors import DatasetError
from gbhlfd.labels import Sample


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
    clip: Clip
    intervals: tuple[Interval, ...]

    @classmethod
    def checked(cls, clip: Clip, intervals: Iterable[Any]) -> Recording:
        """From (start, end, label) triples, or objects with those attributes."""
        triples = []
        for given in intervals:
            try:
                start, end, label = (
                    (given.start, given.end, given.label) if hasattr(given, "label") else given
                )
                interval = Interval(float(start), float(end), label)
            except (TypeError, ValueError):
                raise DatasetError(f"{clip.name}: {given!r} is not (start, end, label)") from None
            if not 0 <= interval.start < interval.end:
                raise DatasetError(
                    f"{clip.name}: the interval {given!r} must have 0 <= start < end"
                )
            triples.append(interval)
        return cls(clip, tuple(triples))

    def stretches(self, start: float, end: float) -> list[Stretch]:
        """Covers the time from ``start`` to ``end``, in order."""
        changes = sorted(
            (min(max(time, start), end), step, index)
            for index, interval in enumerate(self.intervals)
            for time, step in ((interval.start, 1), (interval.end, -1))
        )
        active: Counter[Any] = Counter()
        stretches = []
        for time, step, index in [*changes, (end, 0, None)]:
            if time > start:
                stretches.append(Stretch(start, time, frozenset(+active)))
                start = time
            if index is not None:
                active[self.intervals[index].label] += step
        return stretches


def recordings_of(samples: Iterable[Sample], options: ClipOptions) -> list[Recording]:
    """Gathers the rows of each video, so that it is read once for all of them."""
    by_video: dict[Path, list[Sample]] = defaultdict(list)
    for sample in samples:
        by_video[sample.path].append(sample)
    return [
        Recording.checked(options.clip(path, next((s.gaze for s in rows if s.gaze), None)), rows)
        for path, rows in by_video.items()
    ]
