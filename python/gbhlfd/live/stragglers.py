"""Leaving out the frames that FFmpeg gives up when a stalled stream times out."""

import math
import time
from collections.abc import Iterator

from gbhlfd.video import RawFrame

_MOST_HELD = 20  # More than a parser and a decoder hold between them.
_FLUSH_SECONDS = 0.25
_NEARLY = 0.9


def without_stragglers(frames: Iterator[RawFrame], timeout: float) -> Iterator[RawFrame]:
    """They would pass for a sign of life. So frames after a stall wait until more follow."""
    held: list[RawFrame] = []
    asked, held_until = math.inf, -math.inf
    for frame in frames:
        arrived = time.monotonic()
        if arrived - asked > _NEARLY * timeout:
            held_until = arrived + _FLUSH_SECONDS
        held.append(frame)
        if arrived > held_until or len(held) > _MOST_HELD:
            yield from held
            held, held_until = [], -math.inf
        asked = time.monotonic()
