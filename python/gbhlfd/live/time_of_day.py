"""The time of day at which a moment of a live source was filmed."""

import math
import time
from datetime import UTC, datetime

# Longer than the bursts in which a playlist's frames come.
_MEMORY_SECONDS = 15.0


class TimeOfDay:
    """Relates the times of one connection's frames to the system's clock.

    The recent frame that was held up least sets the relation, so it follows a camera whose clock
    drifts. It is kept in monotonic time, so setting the system's clock takes effect at once.
    """

    def __init__(self) -> None:
        self._older_zero = self._newer_zero = math.inf
        self._forget_at = -math.inf

    def see(self, seconds: float) -> None:
        """Says that the frame with this time has just come."""
        now = time.monotonic()
        if now >= self._forget_at:
            self._older_zero, self._newer_zero = self._newer_zero, math.inf
            self._forget_at = now + _MEMORY_SECONDS
        self._newer_zero = min(self._newer_zero, now - seconds)

    def at(self, seconds: float) -> str:
        ago = time.monotonic() - min(self._older_zero, self._newer_zero) - seconds
        return clock_text(time.time() - ago)


def clock_text(timestamp: float) -> str:
    """ISO 8601 in the local zone, with the offset that held at that moment."""
    return datetime.fromtimestamp(timestamp, UTC).astimezone().isoformat(timespec="milliseconds")
