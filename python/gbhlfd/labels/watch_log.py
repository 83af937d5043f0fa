"""The log of `gbhlfd watch`: a line of JSON for each `online`, `start`, `end` and `offline`."""

import json
import os
import warnings
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from gbhlfd.errors import DatasetError, GbhlfdWarning
from gbhlfd.labels.dataset import BACKGROUND, Sample

Line = dict[str, Any]

_FIRST_BYTES = b'{"event"'
# The field that holds the second of the source to which a line's `clock` belongs.
_MOMENT = {"online": "time", "start": "start", "end": "end", "offline": "time"}
_OF_SEGMENTS = ("start", "end")
_LONGEST_LINE = 1_000_000


@dataclass
class Stretch:
    """One source from `online` to `offline`, or as far as the log goes.

    `first` and `last` are seconds of the source, and `zero` is the POSIX time of its second 0.
    `events` holds the latest line of each id.
    """

    source: str
    zero: float
    first: float
    last: float
    regions: list[str]
    events: dict[str, Line] = field(default_factory=dict)
    has_offline: bool = False


def is_watch_log(path: Path) -> bool:
    """A log that was rotated has another suffix."""
    if path.suffix.lower() == ".jsonl":
        return True
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_FIRST_BYTES)) == _FIRST_BYTES


def read_stretches(path: Path, *, keep_ended: bool) -> Iterator[Stretch]:
    """Each source's stretches come in order. Without `keep_ended`, memory stays small."""
    current: dict[str, Stretch] = {}
    for line, timestamp in _lines(path):
        kind, source, moment = line["event"], line["source"], line[_MOMENT[line["event"]]]
        if kind == "online" and source in current:
            yield current.pop(source)
        if moment is None:  # It was never online.
            continue
        first, last = (line["start"], line["end"]) if kind in _OF_SEGMENTS else (moment, moment)
        if source not in current:
            current[source] = Stretch(source, 0, first, last, line.get("regions") or [])
        stretch = current[source]
        stretch.zero = timestamp - moment
        stretch.first = min(stretch.first, first)
        stretch.last = max(stretch.last, last)
        if kind == "start" or (kind == "end" and keep_ended):
            stretch.events[line["id"]] = line
        elif kind == "end":
            stretch.events.pop(line["id"], None)
        elif kind == "offline":
            stretch.has_offline = True
            yield current.pop(source)
    yield from current.values()


def read_watch_log(path: Path) -> list[Sample]:
    """Each source is one recording from its first `online` on, watched while it was online."""
    samples = []
    began: dict[str, float] = {}
    reached: dict[str, float] = defaultdict(float)
    for stretch in read_stretches(path, keep_ended=True):
        source, timestamp = stretch.source, stretch.zero + stretch.first
        # A clock that was set back must not lay one stretch over another.
        began[source] = min(began.get(source, timestamp), timestamp - reached[source])
        shift = timestamp - began[source] - stretch.first
        reached[source] = stretch.last + shift
        samples += _samples(stretch, shift, path.name)
    if not samples:
        raise DatasetError(f"{path}: it holds no time in which `gbhlfd watch` saw a source")
    return samples


def _samples(stretch: Stretch, shift: float, origin: str) -> list[Sample]:
    # A file of the same name says nothing about how long the source was watched.
    video = Path(stretch.source + (" (watched)" if os.path.lexists(stretch.source) else ""))
    watched = max(stretch.first + shift, 0), stretch.last + shift
    events = [
        (line["label"], line["start"] + shift, line["end"] + shift, line.get("region"))
        for line in stretch.events.values()
    ]
    regions = dict.fromkeys([*stretch.regions, *(region for *_, region in events)]) or [None]
    rows = [*events, *((BACKGROUND, *watched, region) for region in regions)]
    return [
        Sample(video, label, start=start, end=end, origin=origin, watched=watched, region=region)
        for label, start, end, region in rows
        if start < end
    ]


def _lines(path: Path) -> Iterator[tuple[Line, float]]:
    """A power cut or a full disk can leave part of a line, which must not cost the others."""
    unread = []
    with path.open("rb") as file:
        for number, text in enumerate(iter(lambda: file.readline(_LONGEST_LINE), b""), 1):
            if parsed := _parsed(text):
                yield parsed
            elif text.strip():
                unread.append(number)
    if unread:
        others = f", and {len(unread) - 1:,} more" if unread[1:] else ""
        cause = f"left out line {unread[0]}{others}: not a whole event"
        warnings.warn(f"{path}: {cause}", GbhlfdWarning, stacklevel=2)


def _parsed(text: bytes) -> tuple[Line, float] | None:
    """The line and the POSIX time of its clock."""
    try:
        line = json.loads(text)
        texts = [line["source"], line.get("region") or "", *(line.get("regions") or ())]
        times = [line[key] for key in ("time", "start", "end") if key in line]
        if line["event"] in _OF_SEGMENTS:
            texts += line["id"], line["label"]
            times += line["start"], line["end"]
        elif line[_MOMENT[line["event"]]] is None:
            times = []
        if all(type(t) is str for t in texts) and all(0 <= t < 1e11 for t in times):
            return line, datetime.fromisoformat(line["clock"]).timestamp()
    except ValueError, KeyError, TypeError, RecursionError:
        pass
    return None
