"""Telling a file that starts over from a live stream that goes on."""

import math
import time
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from gbhlfd.live.connections import Connection
from gbhlfd.video import RawFrame

# An encoder that restarts on a still scene repeats a few pictures. No live source repeats so many.
_PICTURES_AS_PROOF = 32
_PATIENCE = 2.0  # Seconds
_FILE_SPEED = 2.0  # A whole video that came this many times faster than real time may be a file.


class Opening:
    """The first pictures of one connection: a checksum of each, and how often it was repeated."""

    def __init__(self, first_stamp: int | None = None) -> None:
        self._first_stamp = first_stamp
        self._runs: list[tuple[int, int]] = []

    @property
    def is_proof(self) -> bool:
        return len(self._runs) >= _PICTURES_AS_PROOF

    def add(self, frame: RawFrame) -> None:
        if self.is_proof:
            return
        rows = np.frombuffer(frame.planes[0], np.uint8).reshape(-1, frame.strides[0])
        layout = frame.layout
        row_bytes = layout.width * (3 if layout.format in ("rgb", "bgr") else 1)
        checksum = zlib.crc32(rows[: layout.height, :row_bytes].tobytes())
        if self._runs and self._runs[-1][0] == checksum:
            self._runs[-1] = checksum, self._runs[-1][1] + 1
        else:
            self._runs.append((checksum, 1))

    def repeats(self, earlier: Opening) -> bool:
        """Whether the frames so far are those with which `earlier` began."""
        *whole, (checksum, count) = self._runs
        if self._first_stamp != earlier._first_stamp or len(self._runs) > len(earlier._runs):
            return False
        then_checksum, then_count = earlier._runs[len(whole)]
        is_same = checksum == then_checksum and count <= then_count
        return is_same and whole == earlier._runs[: len(whole)]


@dataclass
class Attempt:
    """What one connection has delivered."""

    began: float
    ended: float = math.inf
    opening: Opening = field(default_factory=Opening)
    frames: int = 0  # With those that an earlier connection had delivered.
    has_new_frames: bool = False
    offset: float = 0.0  # Our time at the connection's time zero.
    video_seconds: float = 0.0
    is_finite: bool = False
    is_server_busy: bool = False
    failure: str | None = None

    @property
    def was_faster_than_live(self) -> bool:
        return self.failure is None and self.video_seconds > _FILE_SPEED * (self.ended - self.began)


def new_frames(connection: Connection, attempt: Attempt, earlier: Attempt) -> Iterator[RawFrame]:
    """The connection's frames, without those that `earlier` has delivered."""
    attempt.opening = opening = Opening(connection.first_stamp)
    # After a failure the source is most likely live, and a still scene must not hold it up.
    is_repeat = connection.may_be_file and (earlier.failure is None or earlier.opening.is_proof)
    for frame in connection.frames:
        attempt.frames += 1
        if connection.may_be_file:
            opening.add(frame)
        is_repeat = is_repeat and opening.repeats(earlier.opening)
        if is_repeat and opening.is_proof:
            # It may have broken off last time, so it is checked to its end if that is quick.
            is_slow = time.monotonic() - attempt.began > _PATIENCE + (frame.time or 0) / _FILE_SPEED
            if is_slow and earlier.failure is None and attempt.frames <= earlier.frames:
                return
            attempt.offset = earlier.offset  # A file that broke off goes on where it did.
        if not is_repeat or attempt.frames > earlier.frames:
            yield frame
