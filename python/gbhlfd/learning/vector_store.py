"""Training vectors, of which those past a limit wait in a temporary file."""

import os
import tempfile
import threading
from collections.abc import Iterable
from typing import Self

import numpy as np

from gbhlfd.learning.arrays import Floats, Indices
from gbhlfd.learning.mirror import MirrorBasis
from gbhlfd.runtime.buffers import BufferPool
from gbhlfd.runtime.jobs import Jobs

_MEMORY_BYTES = 2**29
_BLOCK_BYTES = 2**27
_BLOCK_ROWS = (64, 512)
# Enough for jobs to share a small Gram matrix evenly.
_FEWEST_BLOCKS = 4
_ALL = slice(None)


class VectorStore:
    """Rows are kept in the mirror basis, so the first ``even`` values ignore direction."""

    def __init__(self, size: int, mirror: MirrorBasis | None) -> None:
        self.size = size
        self.mirror = mirror
        self.even = size if mirror is None else mirror.even
        self._parts = [slice(self.even), slice(self.even, None)][: 1 if mirror is None else 2]
        self._in_memory: list[Floats] = []
        # It reaches the disk only with its first row.
        self._file = tempfile.SpooledTemporaryFile(1)  # noqa: SIM115
        self._lock = threading.Lock()
        self._count = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._in_memory.clear()
        self._file.close()

    def __len__(self) -> int:
        return self._count

    def append(self, vector: Floats) -> None:
        row = vector if self.mirror is None else self.mirror.rotate(vector)
        row = row.astype(np.float32, copy=False)
        if self._count * row.nbytes < _MEMORY_BYTES:
            self._in_memory.append(row)
        else:
            self._file.seek(0, os.SEEK_END)
            self._file.write(row.data)
        self._count += 1

    def read(self, rows: Indices, buffer: Floats | None = None, columns: slice = _ALL) -> Floats:
        """``buffer`` is an array of at least as many rows, to be used again."""
        first, end, _ = columns.indices(self.size)
        shape = len(rows), end - first
        block = np.empty(shape, np.float32) if buffer is None else buffer[: len(rows)]
        for row, out in zip(rows.tolist(), block, strict=True):
            if row < len(self._in_memory):
                out[:] = self._in_memory[row][columns]
                continue
            with self._lock:
                self._file.seek(((row - len(self._in_memory)) * self.size + first) * out.itemsize)
                self._file.readinto(out.data.cast("B"))
        return block

    def grams(self, rows: Indices, jobs: Jobs) -> tuple[Floats, Floats | None]:
        """The inner products of the even values and, with a mirror, of the odd ones."""
        blocks = list(self._blocks(len(rows)))
        grams = [np.empty((len(rows), len(rows)), np.float32) for _ in self._parts]
        buffers = BufferPool(lambda: np.empty((2, blocks[0].stop, self.size), np.float32))

        def fill(index: int) -> None:
            here = blocks[index]
            with buffers.borrowed() as (left_buffer, right_buffer):
                left = self.read(rows[here], left_buffer)
                for there in blocks[: index + 1]:
                    right = left if there is here else self.read(rows[there], right_buffer)
                    for gram, part in zip(grams, self._parts, strict=True):
                        gram[here, there] = left[:, part] @ right[:, part].T
                        gram[there, here] = gram[here, there].T

        jobs.map_here(None, fill, range(len(blocks) - 1, -1, -1))
        return grams[0], None if self.mirror is None else grams[1]

    def combine(self, rows: Indices, for_even: Floats, for_odd: Floats) -> Floats:
        """``coefficients.T @ vectors``: one weight vector for each column of the coefficients."""
        total = np.zeros((for_even.shape[1], self.size), np.float32)
        for block in self._blocks(len(rows)):
            vectors = self.read(rows[block])
            for part, coefficients in zip(self._parts, (for_even, for_odd), strict=False):
                total[:, part] += coefficients[block].T.astype(np.float32) @ vectors[:, part]
        return total

    def total(self, rows: Indices) -> Floats:
        parts = [self.read(rows[block]).sum(axis=0) for block in self._blocks(len(rows))]
        return np.asarray(np.sum(parts, axis=0))

    def _blocks(self, count: int) -> Iterable[slice]:
        wanted = int(np.clip(-(-count // _FEWEST_BLOCKS), *_BLOCK_ROWS))
        step = min(max(_BLOCK_BYTES // (4 * self.size), 1), wanted)
        return (slice(start, start + step) for start in range(0, count, step))
