"""Reading an MP4 file's tables of frames (ISO/IEC 14496-12), a few thousand rows at a time."""

import struct
from collections.abc import Iterable, Iterator
from itertools import count, repeat
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]

ROWS_AT_ONCE = 4096
# Each table's type of number, its columns, and the bytes before its count of rows.
_TABLES = {
    b"stts": (">i4", 2, 4),
    b"ctts": (">i4", 2, 4),
    b"stss": (">u4", 1, 4),
    b"stsc": (">u4", 3, 4),
    b"stsz": (">u4", 1, 8),
    b"stco": (">u4", 1, 4),
    b"co64": (">i8", 1, 4),
}
# They describe the codec, and which frames a player may drop.
_BESIDE_TABLES = {b"stsd", b"sdtp"}


class UnusualError(Exception):
    """The file has something that is not understood here, so it is left to FFmpeg."""


def require(condition: object) -> None:
    if not condition:
        raise UnusualError


class Box(NamedTuple):
    """``start`` and ``end`` are those of its contents."""

    file: BinaryIO
    kind: bytes
    start: int
    end: int

    def read(self, offset: int = 0, size: int | None = None) -> bytes:
        size = self.end - self.start - offset if size is None else size
        require(self.start + offset + size <= self.end)
        self.file.seek(self.start + offset)
        return self.file.read(size)

    def numbers(self, layout: str, offset: int = 0) -> tuple[int, ...]:
        return struct.unpack(layout, self.read(offset, struct.calcsize(layout)))

    def children(self) -> Iterator[Box]:
        place = self.start
        while place < self.end:
            head = self.read(place - self.start, 8)
            size, start = int.from_bytes(head[:4]), place + 8
            if size == 1:
                size, start = self.numbers(">Q", start - self.start)[0], start + 8
            require(start <= place + size <= self.end)
            place += size
            yield Box(self.file, head[4:], start, place)

    def find(self, kind: bytes, *deeper: bytes) -> Box:
        for child in self.children():
            if child.kind == kind:
                return child.find(*deeper) if deeper else child
        raise UnusualError


class Samples(NamedTuple):
    """Frames in decoding order. Each is shown ``delay`` ticks after its ``dts``."""

    position: Integers
    size: Integers
    dts: Integers
    delay: Integers
    duration: Integers
    is_key: NDArray[Any]


class Tables:
    """Iterates over the samples of a track, given its ``stbl`` box."""

    def __init__(self, box: Box) -> None:
        self._boxes = {child.kind: child for child in box.children()}
        require(self._boxes.keys() <= _TABLES.keys() | _BESIDE_TABLES)
        codecs, (same_size, self.count) = (
            box.find(b"stsd").numbers(">I", 4)[0],
            box.find(b"stsz").numbers(">II", 4),
        )
        require(codecs == 1 and same_size == 0)
        self.has_delays = b"ctts" in self._boxes

    def __iter__(self) -> Iterator[Samples]:
        durations = _stepped(self._runs(self._rows(b"stts")))
        delays = _stepped(self._runs(self._rows(b"ctts"))) if self.has_delays else None
        keys = ((rows[:, 0] - 1, rows[:, 0]) for rows in self._rows(b"stss"))
        steps = _stepped(keys) if b"stss" in self._boxes else repeat(None)
        chunks = _stepped(self._runs(self._chunks()))
        time = next_position = 0
        for rows, key in zip(self._rows(b"stsz"), steps, strict=False):
            size, own = rows[:, 0], slice(len(rows))
            duration = next(durations)[0][own]
            require(duration.min() >= 0)
            dts = time + duration.cumsum() - duration
            # A chunk's samples follow each other from its offset.
            offset, place = (column[own] for column in next(chunks))
            before, first = size.cumsum() - size, np.arange(len(size)) - place
            position = before + np.where(first < 0, next_position, offset - before[first.clip(0)])
            delay = next(delays)[0][own] if delays else 0 * size
            is_key = np.ones(len(size), bool) if key is None else key[1][own] == 0
            yield Samples(position, size, dts, delay, duration, is_key)
            time, next_position = dts[-1] + duration[-1], position[-1] + size[-1]

    def _rows(self, kind: bytes) -> Iterator[Integers]:
        require(kind in self._boxes)
        box, (dtype, columns, offset) = self._boxes[kind], _TABLES[kind]
        (total,), row_bytes = box.numbers(">I", offset), np.dtype(dtype).itemsize * columns
        for first in range(0, total, ROWS_AT_ONCE):
            size = min(ROWS_AT_ONCE, total - first) * row_bytes
            data = box.read(offset + 4 + first * row_bytes, size)
            yield np.frombuffer(data, dtype).astype(np.int64).reshape(-1, columns)

    def _chunks(self) -> Iterator[Integers]:
        """Rows of a count of samples, and the offset of the first."""
        require(all((rows[:, 2] == 1).all() for rows in self._rows(b"stsc")))  # The one codec.
        counts = _stepped((rows[:, 0] - 1, rows[:, 1]) for rows in self._rows(b"stsc"))
        for offsets in self._rows(b"co64" if b"co64" in self._boxes else b"stco"):
            yield np.column_stack([next(counts)[0][: len(offsets)], offsets])

    def _runs(self, table: Iterable[Integers]) -> Iterator[tuple[Integers, Integers]]:
        """From rows of a count of samples and their value, to the first sample and the value."""
        total = 0
        for rows in table:
            counts, values = rows.T
            starts, total = total + counts.cumsum() - counts, total + counts.sum()
            require(total <= self.count)
            yield starts, values
        require(total == self.count)


def _stepped(steps: Iterator[tuple[Integers, Integers]]) -> Iterator[tuple[Integers, Integers]]:
    """``steps`` has the numbers from which values hold. For all numbers from 0 on, this gives the
    value, and how long it has held."""
    starts = values = np.empty(0, np.int64)
    for first in count(0, ROWS_AT_ONCE):
        numbers = np.arange(first, first + ROWS_AT_ONCE)
        while not (len(starts) and starts[-1] > numbers[-1]) and (more := next(steps, None)):
            starts, values = np.append(starts, more[0]), np.append(values, more[1])
            require(np.diff(starts).min(initial=1) > 0)
        require(len(starts) and 0 <= starts[0] <= first)
        rows = np.searchsorted(starts, numbers, "right") - 1
        yield values[rows], numbers - starts[rows]
        starts, values = starts[rows[-1] :], values[rows[-1] :]
