"""Holding back a connection's frames: to a file's own pace, into batches, or after a stall."""

import math
import time
from collections.abc import Callable, Iterator

from gbhlfd.video import RawFrame

_MOST_HELD = 20  # More than a parser and a decoder hold between them.
_FLUSH_SECONDS = 0.25
_NEARLY = 0.9
_PAUSE = 1.0
_MOST_DRIFT = 1e-3  # Of a camera's clock against ours.


def at_own_pace(frames: Iterator[RawFrame], sleep: Callable[[float], None]) -> Iterator[RawFrame]:
    zero = None
    for frame in frames:
        zero = time.monotonic() - frame.seconds() if zero is None else zero
        sleep(zero + frame.seconds() - time.monotonic())
        yield frame


def in_batches(
    frames: Iterator[RawFrame], seconds: float, sleep: Callable[[float], None]
) -> Iterator[RawFrame]:
    """Lets frames gather in the socket, so that several find the processor's cache warm.

    It sleeps only at the live edge, and never makes a frame more than `seconds` late.
    """
    zero, latest = math.inf, 0.0
    idle_before = _idle_time()
    for frame in frames:
        if frame.time is not None:  # Otherwise its arrival is its time.
            period, latest, arrived = frame.time - latest, frame.time, time.monotonic()
            waited = _idle_time() - idle_before
            # After a pause, a camera may go on with the next timestamp.
            zero = min(
                zero + _MOST_DRIFT * period if waited < _PAUSE else math.inf, arrived - latest
            )
            if 0 < period < min(seconds, 2 * waited):
                sleep(zero + latest + seconds - arrived)
        yield frame
        idle_before = _idle_time()


def _idle_time() -> float:
    return time.monotonic() - time.thread_time()


def without_stragglers(frames: Iterator[RawFrame], timeout: float) -> Iterator[RawFrame]:
    """Frames after a stall wait until more follow.

    FFmpeg gives up its last frames when a read times out, and they would pass for a sign of life.
    """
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
