"""Which of a recording's windows are kept for training. The labels only say which pieces are read,
so the cache still holds all that is needed when one is corrected.

Every window in which something moves is kept, as bytes. Still windows are nearly equal, so only
those are kept that follow motion, and a share of the rest. Shares are taken by rank: window t has
the rank frac(t x golden ratio), which spreads any share evenly over time.
"""

from dataclasses import dataclass

import numpy as np
lazy from numpy.typing import ArrayLike, NDArray

from gbhlfd.features.cached_pieces import CachedPieces
from gbhlfd.features.windows import Block, Shelf
lazy from gbhlfd.learning.arrays import Floats
lazy from gbhlfd.runtime.cache import Arrays

_GOLDEN_RATIO = (5**0.5 - 1) / 2
_SECONDS_AFTER_MOTION = 3
# All still windows of a video's first minute are kept, and then ever fewer, down to this share.
_DENSE_SECONDS = 60
_LEAST_STILL_SHARE = 1 / 32
# A video that cannot be divided is one piece, whose windows are thinned to stay under this.
_MOST_PER_PIECE = 4000
_SCALE_BYTES = 4


def rank_of(start: ArrayLike, block_seconds: float) -> Floats:
    return np.asarray(np.rint(np.divide(start, block_seconds)) * _GOLDEN_RATIO % 1)


def packed(vector: Floats) -> NDArray[np.int8]:
    """A byte per value, and then the four of their scale. The error is under 1% of the largest."""
    scale = np.float32(max(vector.max(), -vector.min()) / 127 or 1)
    steps = np.rint(vector / scale).astype(np.int8)
    return np.concatenate([steps, np.frombuffer(scale.tobytes(), np.int8)])


def unpacked(rows: NDArray[np.int8]) -> Floats:
    scales = np.ascontiguousarray(rows[..., -_SCALE_BYTES:]).view(np.float32)
    return np.asarray(rows[..., :-_SCALE_BYTES] * scales)


class _PackedShelf:
    def __init__(self, block_seconds: float) -> None:
        self._block_seconds = block_seconds
        self._count, self._last_motion = 0, -np.inf
        # The moving windows and the still ones, each by its number, with its rank.
        self._rows: dict[bool, dict[int, tuple[float, NDArray[np.int8]]]] = {True: {}, False: {}}
        self._shares = {True: 1.0, False: 1.0}

    def add(self, block: Block, values: Floats) -> None:
        self._count += 1
        rank, moved = float(rank_of(block.start, self._block_seconds)), block.moved
        self._last_motion = block.start if moved else self._last_motion
        is_telling = block.start - self._last_motion <= _SECONDS_AFTER_MOTION
        share = 1 if is_telling else max(_DENSE_SECONDS / (block.start + 1), _LEAST_STILL_SHARE)
        if rank < min(share, self._shares[moved]):
            self._rows[moved][self._count - 1] = rank, packed(values)
        if len(self._rows[moved]) > _MOST_PER_PIECE:
            rows = self._rows[moved]
            share = self._shares[moved] = float(np.median([rank for rank, _ in rows.values()]))
            self._rows[moved] = {number: row for number, row in rows.items() if row[0] < share}

    def arrays(self) -> Arrays:
        rows = self._rows[True] | self._rows[False]
        numbers = sorted(rows)
        values = np.array([rows[number][1] for number in numbers], np.int8)
        return {"kept": np.array(numbers, int), "values": values}

    def close(self) -> None:
        self._rows.clear()


@dataclass(frozen=True)
class KeptWindows(CachedPieces):
    """A piece's ``values`` are packed, and ``kept`` has the numbers of their blocks. Only the
    pieces that touch one of the ``spans``, which are rows of a start and an end, are read."""

    block_seconds: float
    spans: Floats

    # A piece is some 6 MB, and a job holds all those of its batch.
    most_pieces = 12

    def wants(self, start: float, end: float) -> bool:
        return bool(np.any((self.spans[:, 0] <= end) & (start <= self.spans[:, 1])))

    def new_shelf(self) -> Shelf:
        return _PackedShelf(self.block_seconds)
