"""BORIS exports: aggregated events, and tabular events in the present and the old layout."""

import re
from collections import defaultdict

from gbhlfd.errors import DatasetError
from gbhlfd.labels.boris_observations import (
    LIVE,
    PICTURES,
    Event,
    Observation,
    pair,
    scored_interval,
)
from gbhlfd.labels.groups import is_subject_title, subject_name
from gbhlfd.labels.numerals import parse_signed_time
from gbhlfd.labels.scope import SCOPE_TITLE, parse_scope
from gbhlfd.labels.table import NO_VALUE, Row, Table, column_key
from gbhlfd.labels.text import tidy_name

_BEHAVIOR = ("behavior", "behaviour")
_MEDIA = ("mediafilename", "mediafilepath", "mediafile")
_STATUS = ("status", "behaviortype", "behaviourtype")
_FIRST_PLAYER = re.compile(r"player #1: ?(.*?)(\|?\s*player #\d.*)?", re.IGNORECASE)
_NO_MEDIA = frozenset({"", "NA", "LIVE", "Not found"})


def is_boris_export(table: Table) -> bool:
    keys = set(table.keys)
    has_times = {"starts", "stops"} <= keys or ("time" in keys and not keys.isdisjoint(_STATUS))
    has_media = not keys.isdisjoint((*_MEDIA, "observationid"))
    return has_times and has_media and not keys.isdisjoint(_BEHAVIOR)


def read_boris_export(table: Table) -> list[Observation]:
    return _Export(table).observations()


class _Export:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._id = self._first("observationid")
        self._type = self._first("observationtype")
        self._source = self._first("source", "mediafile")
        self._lengths = self._first("mediadurations")
        self._total_length = self._first("totallength")
        self._offset = self._first("timeoffsets")
        self._interval = [self._first(f"observationinterval{end}") for end in ("start", "stop")]
        self._scope = self._first(column_key(SCOPE_TITLE))
        self._behavior = self._last(*_BEHAVIOR)
        self._media = self._last(*_MEDIA)
        self._status = self._last(*_STATUS)
        self._start = self._last("starts")
        self._stop = self._last("stops")
        self._time = self._last("time")
        self._subjects = [index for index, key in enumerate(table.keys) if is_subject_title(key)]
        self._actor = [
            index for index, key in enumerate(table.keys) if re.match("subject$|modifier", key)
        ]

    def observations(self) -> list[Observation]:
        observations: dict[str, Observation] = {}
        offsets: dict[str, float] = {}
        edges: dict[tuple[str, ...], list[tuple[Event, str | None]]] = defaultdict(list)
        for row in self._table.rows():
            name = row.text(self._id)
            if name not in observations:
                observations[name], offsets[name] = self._observation(row)
            observation, offset = observations[name], offsets[name]
            status = row.text(self._status).upper()
            if observation.unusable:
                continue
            if self._start is not None and self._stop is not None:
                stop = self._start if status == "POINT" else self._stop
                observation.events.append(self._event(row, self._start, stop, observation, offset))
                continue
            event = self._event(row, self._time, self._time, observation, offset)
            if status == "POINT":
                observation.events.append(event)
            elif status in ("START", "STOP"):
                edges[name, event.label, *map(row.text, self._actor)].append((event, status))
            else:
                raise DatasetError(f"{row.origin}: expected START, STOP or POINT, got {status!r}")
        for (name, *_), rows in edges.items():
            observations[name].events += pair(rows)
        return list(observations.values())

    # The user's own variables may share any title. They follow the observation's columns, and
    # come before the event's.
    def _first(self, *names: str) -> int | None:
        return min(self._table.columns(names), default=None)

    def _last(self, *names: str) -> int | None:
        return max(self._table.columns(names), default=None)

    def _preamble(self, key: str) -> list[str]:
        lines = (cells for cells in self._table.preamble if len(cells) > 1)
        return [cells[1] for cells in lines if column_key(cells[0]) == key and cells[1]]

    def _observation(self, row: Row) -> tuple[Observation, float]:
        """With its time offset."""
        player = _FIRST_PLAYER.fullmatch(row.text(self._source))
        playlist = [name.strip() for name in player[1].split(";") if name] if player else []
        playlist = playlist or self._preamble("player1")
        lengths = row.text(self._lengths).partition("|")[0].split(";")
        try:
            offsets = [parse_signed_time(text) for text in self._preamble("timeoffsets")]
            stated = [parse_signed_time(text) for text in lengths if text.lower() not in NO_VALUE]
        except DatasetError as error:
            raise DatasetError(f"{row.origin}: time offset or media duration: {error}") from None
        is_of_pictures = re.search("picture|image", row.text(self._type), re.IGNORECASE)
        is_live = not playlist and row.text(self._media) in _NO_MEDIA
        scope = row.text(self._scope)
        observation = Observation(
            row.origin,
            row.text(self._id) or "".join(self._preamble("observationid")) or self._table.stem,
            self._table.path,
            playlist,
            stated,
            row.number(self._total_length, parse_signed_time),
            scored_interval(*(row.number(end, parse_signed_time) for end in self._interval)),
            unusable=PICTURES if is_of_pictures else LIVE if is_live else None,
            scope=None if scope.lower() in NO_VALUE else parse_scope(scope, row.origin),
        )
        return observation, row.number(self._offset, parse_signed_time) or sum(offsets)

    def _event(
        self, row: Row, start: int | None, stop: int | None, observation: Observation, offset: float
    ) -> Event:
        times = []
        for column in (start, stop):
            time = row.number(column, parse_signed_time)
            if time is None:
                raise DatasetError(f"{row.origin}: the event lacks a time; pair it in BORIS")
            # BORIS adds the observation's offset to the player's position.
            times.append(round(time - offset, 6))
        media = row.text(self._media)
        if not observation.playlist and (media in _NO_MEDIA or _FIRST_PLAYER.match(media)):
            raise DatasetError(f"{row.origin}: the event has no media file")
        label = tidy_name(row.required(self._behavior, "behavior"))
        subjects = tuple(subject_name(row.text(column)) for column in self._subjects)
        media = "" if observation.playlist else media
        return Event(label, times[0], times[1], media, row.origin, subjects)
