"""The frames that wait between the reading thread and the consumer, and which of them to drop.

Each frame is due at the time when a player would show it: as it arrives, or one frame period after
the one before if it came in a burst. It is dropped once it is `max_lag` overdue. So a consumer that
is faster than real time loses nothing, however unevenly frames arrive, and a slower one stays
within a bounded lag. When the backlog is full, the reader waits and the socket holds the rest.
"""

import threading
import time
from collections import deque
from typing import NamedTuple

from gbhlfd.video import RawFrame

_POLL_SECONDS = 0.05
_BATCH_POLL_SECONDS, _REST_OF_BATCH_SECONDS = 0.25, 0.01
_MOST_FRAMES = 256
_MOST_PIXELS = 32_000_000  # 48 MB of YUV 4:2:0, or 96 MB of BGR.
_LONGEST_PERIOD = 1.0  # A leap in the timestamps must not put off every later frame.
# A frame that the reader waited this share of a period for comes from the live edge.
_LIVE_EDGE_WAIT = 0.8


class Schedule:
    """Says when each frame of one connection is due."""

    def __init__(self) -> None:
        self._due: float | None = None
        self._frame_time = 0.0

    def due(self, frame_time: float, arrived: float, waited: float) -> float:
        """`waited` is how long the reader waited for the source, and not for room."""
        period = min(frame_time - self._frame_time, _LONGEST_PERIOD)
        self._frame_time = frame_time
        if self._due is None:
            self._due = arrived
            return arrived
        # Once a burst is over, the head start that it gave is taken back gradually.
        step = period / 2 if waited >= _LIVE_EDGE_WAIT * period else period
        # Only a slow source puts frames off. Time spent waiting for room is the consumer's lag.
        self._due = max(self._due + step, min(arrived, self._due + waited))
        return self._due


class _Waiting(NamedTuple):
    frame: RawFrame
    due: float


class Backlog:
    """A bounded queue for one reader and one consumer.

    With `in_batches`, a consumer that had to wait lets the reader add the rest of a batch first.
    """

    def __init__(self, max_lag: float, *, in_batches: bool = False) -> None:
        self._in_batches = in_batches
        self._patience = _BATCH_POLL_SECONDS if in_batches else _POLL_SECONDS
        self.dropped = 0
        self._max_lag = max_lag
        self._waiting: deque[_Waiting] = deque()
        self._changed = threading.Condition()

    def __len__(self) -> int:
        return len(self._waiting)

    def offer(self, frame: RawFrame, due: float, *, evict: bool = False) -> bool:
        """Add a frame, or return False if no room comes up shortly. `evict` makes room instead."""
        capacity = min(_MOST_PIXELS // (frame.layout.width * frame.layout.height), _MOST_FRAMES)
        with self._changed:
            self._drop_overdue(keep=0)
            if len(self._waiting) >= max(capacity, 1):
                if not evict:
                    self._changed.wait(self._patience)
                    return False
                self._drop_oldest()
            self._waiting.append(_Waiting(frame, due))
            if len(self._waiting) == 1:
                self._changed.notify_all()
            return True

    def take(self) -> RawFrame | None:
        """Return the next frame, or None if none comes shortly."""
        with self._changed:
            if not self._waiting and self._changed.wait(self._patience) and self._in_batches:
                self._changed.wait(_REST_OF_BATCH_SECONDS)
            if not self._waiting:
                return None
            self._drop_overdue(keep=1)  # A late frame is better than none.
            self._changed.notify_all()
            return self._waiting.popleft().frame

    def _drop_overdue(self, keep: int) -> None:
        cutoff = time.monotonic() - self._max_lag
        while len(self._waiting) > keep and self._waiting[0].due < cutoff:
            self._drop_oldest()

    def _drop_oldest(self) -> None:
        self._waiting.popleft()
        self.dropped += 1
