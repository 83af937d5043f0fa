"""Training vectors, which move to a temporary file when they are many."""

from __future__ import annotations

import tempfile
import threading
from collections.abc import Iterable
from typing import Self

import numpy as np

from gbhlfd.jobs import Jobs
from gbhlfd.learning.arrays import Floats, Indices
from gbhlfd.learning.mirror import MirrorBasis

_MEMORY_BYTES = 2**29
_BLOCK_BYTES = 2**27
_BLOCK_ROWS = (64, 512)
# Enough for jobs to share a small Gram matrix evenly.
_FEWEST_BLOCKS = 4


class VectorStore:
    """Rows are kept in the mirror basis, so the first ``even`` values ignore direction."""

    def __init__(self, size: int, mirror: MirrorBasis | None) -> None:
        self.size = size
        self.mirror = mirror
        self.even = size if mirror is None else mirror.even
        self._file = tempfile.SpooledTemporaryFile(_MEMORY_BYTES)  # noqa: SIM115
        self._lock = threading.Lock()
        self._count = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._file.close()

    def __len__(self) -> int:
        return self._count

    def append(self, vector: Floats) -> None:
        row = vector if self.mirror is None else self.mirror.rotate(vector)
        self._file.seek(self._count * self.size * 4)
        self._file.write(row.astype(np.float32, copy=False).data)
        self._count += 1

    def read(self, rows: Indices) -> Floats:
        block = np.empty((len(rows), self.size), np.float32)
        with self._lock:
            for row, out in zip(rows, block, strict=True):
                self._file.seek(int(row) * self.size * 4)
                self._file.readinto(out.data.cast("B"))
        return block

    def grams(self, rows: Indices, jobs: Jobs) -> tuple[Floats, Floats | None]:
        """The inner products of the even values and, with a mirror, of the odd ones."""
        blocks = list(self._blocks(len(rows)))
        parts = [slice(self.even), slice(self.even, None)][: 1 if self.mirror is None else 2]
        grams = [np.empty((len(rows), len(rows)), np.float32) for _ in parts]

        def fill(index: int) -> None:
            here = blocks[index]
            left = self.read(rows[here])
            for there in blocks[: index + 1]:
                right = left if there is here else self.read(rows[there])
                for gram, part in zip(grams, parts, strict=True):
                    gram[here, there] = left[:, part] @ right[:, part].T
                    gram[there, here] = gram[here, there].T

        jobs.map_here(None, fill, range(len(blocks) - 1, -1, -1))
        return grams[0], None if self.mirror is None else grams[1]

    def combine(self, rows: Indices, coefficients: Floats) -> Floats:
        """``coefficients.T @ vectors``: one weight vector for each column."""
        total = np.zeros((coefficients.shape[1], self.size), np.float32)
        for block in self._blocks(len(rows)):
            total += coefficients[block].T.astype(np.float32) @ self.read(rows[block])
        return total

    def _blocks(self, count: int) -> Iterable[slice]:
        wanted = int(np.clip(-(-count // _FEWEST_BLOCKS), *_BLOCK_ROWS))
        step = min(max(_BLOCK_BYTES // (4 * self.size), 1), wanted)
        return (slice(start, start + step) for start in range(0, count, step))
