"""Turning one source's frames and losses into events."""

import secrets
import time
from collections import deque
from collections.abc import Callable, Collection
from typing import Any

from gbhlfd.inference.stream import Stream
from gbhlfd.labels.watch_log import Line
from gbhlfd.live.time_of_day import TimeOfDay, clock_text
from gbhlfd.output.tables import segment_record
from gbhlfd.timeline import Extent, Segment
from gbhlfd.video import RawFrame
from gbhlfd.video.view import Masking

STOPPED = "stopped"
_FRAMES_KEPT, _SECONDS_APART = 8, 0.2


class Announcer:
    """Gives `online` and `offline` in turns, and between them one `end` for every `start`.

    `send` gets each line. With `keeps_frames`, a `start` comes with a masked frame that its box
    fits: the box is of the time judged so far, and the subject has moved on since.
    """

    def __init__(
        self,
        name: str,
        stream: Stream,
        labels: Collection[str],
        send: Callable[[Line, RawFrame | None], None],
        *,
        keeps_frames: bool = False,
    ) -> None:
        self._name, self._stream, self._labels, self._send = name, stream, labels, send
        self._recent: deque[RawFrame] = deque(maxlen=_FRAMES_KEPT if keeps_frames else 0)
        self._is_online: bool | None = None
        self._ids: dict[tuple[str | None, str], str] = {}
        self._time_of_day, self._extent = TimeOfDay(), Extent()

    def see(self, frame: RawFrame) -> None:
        ended, seconds = self._stream.push(frame), frame.seconds()
        if not self._recent or seconds - self._recent[-1].seconds() >= _SECONDS_APART:
            self._recent.append(frame)
        if not self._is_online:
            self._time_of_day, self._extent = TimeOfDay(), Extent()
            self._time_of_day.see(seconds)
            self._is_online = True
            regions = [name for name, _ in self._stream.view.regions if name]
            self._announce("online", seconds, {"time": round(seconds, 3), "regions": regions})
        self._end(ended, "over")
        for segment in self._stream.ongoing:
            self._start(segment)
        # Only now, since a leap in the frames' times must not move the events that it ended.
        self._time_of_day.see(seconds)
        self._extent.add(seconds, frame.number)

    def lose(self, reason: str) -> None:
        if self._is_online:
            self._end(self._stream.finish(), STOPPED if reason == STOPPED else "offline")
            seconds = self._extent.end
            self._announce("offline", seconds, {"time": round(seconds, 3), "reason": reason})
        elif self._is_online is None:
            self._announce("offline", None, {"time": None, "reason": reason})
        self._is_online = False
        self._recent.clear()

    def _start(self, segment: Segment) -> None:
        key = segment.region, segment.label
        if segment.label in self._labels and key not in self._ids:
            self._ids[key] = secrets.token_hex(8)
            frame = min(self._recent, key=lambda f: abs(f.seconds() - segment.end), default=None)
            frame = frame and Masking(self._stream.view.ignore)(frame)
            self._announce("start", segment.start, self._fields(segment), frame)

    def _end(self, segments: list[Segment], reason: str) -> None:
        for segment in segments:
            if segment.label in self._labels:
                self._start(segment)  # A brief one may be sure only once it is over.
                self._announce("end", segment.end, self._fields(segment) | {"reason": reason})
                del self._ids[segment.region, segment.label]

    def _fields(self, segment: Segment) -> dict[str, Any]:
        own_id = self._ids[segment.region, segment.label]
        return {"id": own_id, **segment_record(segment), "path": self._name}

    def _announce(
        self, kind: str, seconds: float | None, fields: Line, frame: RawFrame | None = None
    ) -> None:
        clock = clock_text(time.time()) if seconds is None else self._time_of_day.at(seconds)
        self._send({"event": kind, "source": self._name, "clock": clock, **fields}, frame)
