"""A bounded queue with a thread of its own, so that a slow or failing outlet delays no other."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass

from gbhlfd.cli.terminal import say

_MOST_WAITING = 10_000
_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 8.0


@dataclass(eq=False)
class _Waiting[T]:
    item: T
    lane: Hashable
    tries: int = 0
    due: float = 0.0
    pause: float = _FIRST_PAUSE


class Outbox[T]:
    """Hands items to `deliver`, and again after a pause if that raises `OSError`.

    The items of one lane keep their order, and other lanes pass one that is failing. An item is
    dropped and counted after `most_tries`, on any other exception, or as the oldest of a full
    queue.
    """

    def __init__(
        self,
        name: str,
        deliver: Callable[[T], None],
        *,
        lane_of: Callable[[T], Hashable] = lambda item: None,
        most_tries: float = math.inf,
        capacity: int = _MOST_WAITING,
    ) -> None:
        self.name = name
        self.delivered = self.dropped = 0
        self.has_overflowed = False
        self._deliver, self._lane_of = deliver, lane_of
        self._most_tries, self._capacity = most_tries, capacity
        self._waiting: deque[_Waiting[T]] = deque()
        self._in_hand: _Waiting[T] | None = None
        self._changed = threading.Condition()
        self._is_closed = False
        self._trouble: str | None = None
        # A daemon, because a write to a stalled disk or pipe cannot be interrupted.
        threading.Thread(target=self._work, name="gbhlfd-outbox", daemon=True).start()

    def __len__(self) -> int:
        return len(self._waiting)

    def put(self, item: T) -> None:
        """Never waits for the outlet."""
        with self._changed:
            self._waiting.append(_Waiting(item, self._lane_of(item)))
            if len(self._waiting) > self._capacity:
                del self._waiting[1 if self._waiting[0] is self._in_hand else 0]
                self.dropped += 1
                self.has_overflowed = True
            self._changed.notify()

    def close(self) -> None:
        """What still waits is dropped."""
        with self._changed:
            self._is_closed = True
            self.dropped += len(self._waiting)
            self._changed.notify()

    def _work(self) -> None:
        while waiting := self._take():
            failure = None
            try:
                self._deliver(waiting.item)
            except Exception as error:  # Whatever befalls one item, the next must go out.
                failure = error
            with self._changed:
                if self._is_closed:
                    return
                is_retried = self._settle(waiting, failure)
            self._tell(failure, is_retried)

    def _take(self) -> _Waiting[T] | None:
        with self._changed:
            while not self._is_closed:
                now, soonest, lanes = time.monotonic(), math.inf, set()
                for waiting in self._waiting:
                    if waiting.lane not in lanes:
                        if waiting.due <= now:
                            self._in_hand = waiting
                            return waiting
                        lanes.add(waiting.lane)
                        soonest = min(soonest, waiting.due)
                self._changed.wait(soonest - now if lanes else None)
            return None

    def _settle(self, waiting: _Waiting[T], failure: Exception | None) -> bool:
        """Returns whether it will be tried again."""
        self._in_hand = None
        waiting.tries += 1
        if isinstance(failure, OSError) and waiting.tries < self._most_tries:
            waiting.due = time.monotonic() + waiting.pause
            waiting.pause = min(2 * waiting.pause, _LONGEST_PAUSE)
            return True
        self._waiting.remove(waiting)
        self.dropped += failure is not None
        self.delivered += failure is None
        return False

    def _tell(self, failure: Exception | None, is_retried: bool) -> None:
        """Says each change, and not each try."""
        trouble = None
        if failure is not None:
            cause = getattr(failure, "strerror", None) or failure
            trouble = f"{cause}; {'trying again' if is_retried else 'an event is dropped'}"
        if trouble is None and self._trouble is not None:
            dropped = f"; dropped so far: {self.dropped:,}" if self.dropped else ""
            say(f"{self.name} works again{dropped}")
        elif trouble != self._trouble:
            say(f"warning: {self.name}: {trouble}")
        self._trouble = trouble
