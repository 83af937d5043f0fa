"""BORIS's observations, from an export or a project, as intervals of their videos."""

import math
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, groupby
from pathlib import Path
from typing import NamedTuple

from gbhlfd.errors import DatasetError, GbhlfdWarning
from gbhlfd.labels.coders import Account, joined
from gbhlfd.labels.dataset import BACKGROUND, Sample
from gbhlfd.labels.listing import list_some
from gbhlfd.labels.locator import Locator
from gbhlfd.labels.reading import Reading
from gbhlfd.labels.scope import Scope
from gbhlfd.labels.video_times import MAX_OVERHANG, VideoTimes

# A point event becomes an interval of this length around its time.
POINT_SECONDS = 0.5
# BORIS and FFmpeg may differ by a frame or two on a file's length.
_LENGTH_SLACK = 0.2
# No video is three years long, so such a time is a date.
_DATE_SECONDS = 1e8

LIVE = "is live, with no media file"
PICTURES = "is of pictures, which have no times"
_UNSCORED = f"has no events; if it was watched and nothing happens, score it as {BACKGROUND!r}"


class Event(NamedTuple):
    """On the player's clock. `media` is the file in which it starts, if that is known."""

    label: str
    start: float
    end: float
    media: str
    origin: str
    subjects: tuple[str, ...]


@dataclass
class Observation:
    """Its files play one after another, and its times run on across them."""

    origin: str
    name: str
    source: Path
    playlist: list[str]
    lengths: list[float]
    total_length: float | None = None
    interval: tuple[float, float] | None = None
    subjects: tuple[str, ...] = ()
    unusable: str | None = None
    scope: Scope | None = None
    events: list[Event] = field(default_factory=list)


class _File(NamedTuple):
    """`start` and `end` are on the observation's clock. The last file has no end."""

    name: str
    start: float
    end: float
    length: float | None


def scored_interval(start: float | None, end: float | None) -> tuple[float, float] | None:
    """BORIS writes 0 for a limit that is not set."""
    return (start or 0.0, end or math.inf) if start or end else None


def pair(edges: list[tuple[Event, str | None]]) -> Iterator[Event]:
    """One subject's edges of one behaviour alternate. Each may say that it is a START or STOP."""
    opened: Event | None = None
    for _, group in groupby(sorted(edges, key=lambda edge: edge[0].start), lambda e: e[0].start):
        tied = list(group)
        # Old versions give all the rows of one time the status of the first.
        if {status for _, status in tied} == {"START" if opened else "STOP"}:
            if opened:
                break
            raise DatasetError(f"{tied[0][0].origin}: {tied[0][0].label!r} has a STOP but no START")
        for event, _ in tied:
            if opened:
                yield opened._replace(end=event.start)
            opened = None if opened else event
    if opened:
        raise DatasetError(f"{opened.origin}: {opened.label!r} has a START but no STOP")


def samples_of(observations: Sequence[Observation], reading: Reading) -> list[Sample]:
    faults = [(o, _fault_of(o)) for o in observations]
    usable = [observation for observation, fault in faults if not fault]
    left_out = [f"{o.origin}: the observation {fault}" for o, fault in faults if fault]
    if left_out and not usable:
        raise DatasetError(list_some(left_out))
    if left_out:
        message = f"left out {len(left_out)} of the observations: {list_some(left_out)}"
        warnings.warn(message, GbhlfdWarning, stacklevel=2)
    locators = {
        source.parent: Locator.beside(source, reading.videos, "videos", "media", moved=True)
        for source in {observation.source for observation in usable}
    }
    accounts = (
        Account(repr(o.name), _Placer(o, locators[o.source.parent], reading.times).samples())
        for o in usable
    )
    remedy = "export each coder's observations to a file of their own"
    return joined(accounts, usable[0].source.name, "observations", remedy) if usable else []


def _fault_of(observation: Observation) -> str | None:
    """One that was set up and never scored looks just like one in which nothing happens."""
    is_scored = observation.events or observation.scope
    return observation.unusable or (None if is_scored else _UNSCORED)


class _Placer:
    """Moves events from the observation's clock to those of its files."""

    def __init__(self, observation: Observation, locator: Locator, times: VideoTimes) -> None:
        self._observation = observation
        self._locator = locator
        self._times = times
        self._events = sorted(observation.events, key=lambda event: event.start)
        self._names = observation.playlist or list(dict.fromkeys(e.media for e in self._events))
        stated = observation.lengths if len(observation.lengths) == len(self._names) else []
        self._stated = dict(zip(self._names, stated, strict=False))
        self._lone_length = observation.total_length if len(self._names) == 1 else None

    def samples(self) -> list[Sample]:
        observation = self._observation
        if self._events and (last := self._events[-1]).start > _DATE_SECONDS:
            raise DatasetError(
                f"{last.origin}: its times count from the video's creation date, which an export "
                "does not give; give the .boris project instead"
            )
        files = self._files()
        samples = [sample for event in self._events for sample in self._place(event, files)]
        quiet = Event(BACKGROUND, 0, 0, "", observation.origin, observation.subjects)
        if observation.scope:
            video = self._sample(quiet, _File(self._names[0], 0, math.inf, None), 0, math.inf)
            return observation.scope.applied(samples, video)
        if observation.interval:
            used = {sample.path for sample in samples}
            start, end = observation.interval
            for file in files:
                span = _within(file, start, end)
                if span and (path := self._find(file.name, observation.origin)) not in used:
                    # The interval may be set to more than the video holds.
                    length = self._times.length(path) or file.length or math.inf
                    span = span[0], span[1] if span[1] < length else math.inf
                    samples.append(self._sample(quiet, file, *span))
        return samples

    def _place(self, event: Event, files: list[_File]) -> Iterator[Sample]:
        files = files or [_File(event.media, 0.0, math.inf, None)]
        if event.start < 0 or event.end < event.start:  # The checks will name it.
            yield self._sample(event, files[0], event.start, event.end)
        elif event.start == event.end:
            file = next(file for file in files if event.start < file.end)
            time = event.start - file.start
            start, end = max(time - POINT_SECONDS / 2, 0.0), time + POINT_SECONDS / 2
            length = self._times.length(self._find(file.name, event.origin)) or file.length
            if length and start < length:
                end = min(end, length)
            yield self._sample(event, file, round(start, 6), round(end, 6))
        else:
            for file in files:
                if span := _within(file, event.start, event.end):
                    yield self._sample(event, file, *span)

    def _sample(self, event: Event, file: _File, start: float, end: float) -> Sample:
        interval = self._observation.interval
        return Sample(
            self._find(file.name, event.origin),
            event.label,
            start=start,
            end=end,
            origin=event.origin,
            watched=interval and (_within(file, *interval) or (start, end)),
            subjects=event.subjects,
            length=self._stated.get(file.name) or self._lone_length,
        )

    def _find(self, name: str, origin: str) -> Path:
        return self._locator.find(origin, name, length=self._stated.get(name))

    def _files(self) -> list[_File]:
        """Nothing if the events' times are their files' own."""
        observation, names = self._observation, self._names
        # Old aggregated exports name only the file in which each event starts.
        may_lack_files = not observation.playlist and observation.total_length is not None
        lengths = [self._length(name, is_needed=len(names) > 1) for name in names[:-1]]
        lengths += [self._length(names[-1], is_needed=may_lack_files and len(names) > 1)]
        starts = list(accumulate((length or 0.0 for length in lengths[:-1]), initial=0.0))
        files = list(map(_File, names, starts, [*starts[1:], math.inf], lengths, strict=True))
        if not observation.playlist:
            start_of = dict(zip(names, starts, strict=True))
            if any(event.start < start_of[event.media] - _LENGTH_SLACK for event in self._events):
                return []
            if observation.total_length is not None and lengths[-1] is not None:
                self._check_total(observation.total_length, starts[-1] + lengths[-1])
        return files

    def _check_total(self, total: float, named: float) -> None:
        count = len(self._names)
        # A lone file's sound may outlast its picture, and nothing is placed by its length.
        if (
            total - named > MAX_OVERHANG
            if count == 1
            else abs(total - named) > _LENGTH_SLACK * count
        ):
            raise DatasetError(
                f"{self._observation.origin}: the observation's total length is {total:g} s and "
                f"that of the files that it names {named:g} s, so its times cannot be placed; "
                "give the .boris project, or export tabular events"
            )

    def _length(self, name: str, *, is_needed: bool) -> float | None:
        path = self._find(name, self._observation.origin)
        length = self._stated.get(name) or self._times.length(path)
        if length is None and is_needed:
            raise DatasetError(
                f"{self._observation.origin}: placing its times needs the length of {path}, "
                "which is missing or cannot be read"
            )
        return length


def _within(file: _File, start: float, end: float) -> tuple[float, float] | None:
    """The part of a time that falls in the file, on the file's clock."""
    first = round(max(start - file.start, 0.0), 6)
    last = round(min(end, file.end) - file.start, 6)
    return (first, math.inf if end >= file.end else last) if first < last else None
