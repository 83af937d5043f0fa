"""Shrinking a window's vector to a few thousand bytes that keep its dot products.

A count sketch adds each value, with a random sign, to one of few sums. It needs no training, so it
suits videos that are added later as well as the first. The part of a vector that mirroring keeps,
(x + Mx) / 2, and the part that it negates, (x - Mx) / 2, go to sums of their own.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
lazy from numpy.typing import NDArray
lazy from scipy.sparse import csr_array

lazy from gbhlfd.learning.arrays import Floats
lazy from gbhlfd.learning.codebooks import Codebooks

_EVEN_SUMS = 2048
_ODD_SUMS = 512


@dataclass(frozen=True)
class Sketch:
    """Sum ``sums[k]`` gets ``weights[k]`` times value ``sources[k]``. Mirroring a video keeps the
    first ``even`` of the ``size`` sums, and negates the rest."""

    sums: NDArray[np.int32]
    sources: NDArray[np.int32]
    weights: Floats
    size: int
    even: int

    @classmethod
    def for_codebooks(cls, codebooks: Codebooks) -> Sketch:
        random, count = np.random.default_rng(codebooks.recipe["seed"]), codebooks.vector_size
        own = np.arange(count)
        if not codebooks.recipe["mirror"]:
            sums, signs = _dealt(count, size := min(_EVEN_SUMS + _ODD_SUMS, count), random)
            return cls(sums, own.astype(np.int32), signs, size, size)
        image = codebooks.core.mirror((own + 1).astype(np.float32))
        twins = np.abs(image).astype(int) - 1
        first = own[own < twins]
        sources = np.concatenate([first, twins[first]] * 2).astype(np.int32)
        even, odd = min(_EVEN_SUMS, len(first)), min(_ODD_SUMS, len(first))
        even_sums, even_signs = _dealt(len(first), even, random)
        odd_sums, odd_signs = _dealt(len(first), odd, random)
        flips = np.sign(image[first])
        weights = np.concatenate([even_signs, even_signs * flips, odd_signs, -odd_signs * flips])
        sums = np.concatenate([even_sums, even_sums, even + odd_sums, even + odd_sums])
        return cls(sums, sources, weights * np.float32(0.5**0.5), even + odd, even)

    def check(self, vector_size: int) -> None:
        """Raises ValueError unless a sketch that was read from a file suits such vectors."""
        if not (
            type(self.even) is type(self.size) is int
            and 0 < self.even <= self.size <= vector_size
            and self.sums.shape == self.sources.shape == self.weights.shape == (self.sums.size,)
            and self.sums.dtype.kind == self.sources.dtype.kind == "i"
            and (int(self.sums.min()), int(self.sums.max())) == (0, self.size - 1)
            and (int(self.sources.min()), int(self.sources.max())) == (0, vector_size - 1)
            and (abs(self.weights) <= 1).all()
        ):
            raise ValueError("its sketch does not fit the arrays in the index")

    @cached_property
    def row_type(self) -> np.dtype[np.void]:
        """A sketch as it is stored: it is ``steps`` times ``scale``."""
        return np.dtype([("steps", "i1", (self.size,)), ("scale", "<f4")])

    def row(self, vector: Floats) -> bytes:
        sums = self._matrix @ vector
        scale = np.float32(np.abs(sums).max() / 127 or 1)
        return np.array((np.rint(sums / scale), scale), self.row_type).tobytes()

    @cached_property
    def _matrix(self) -> Any:
        shape = self.size, int(self.sources.max()) + 1
        return csr_array((self.weights, (self.sums, self.sources)), shape)


def sketches_of(rows: NDArray[np.void]) -> Floats:
    return np.asarray(rows["steps"] * rows["scale"][:, None])


def _dealt(count: int, size: int, random: np.random.Generator) -> tuple[NDArray[np.int32], Floats]:
    """A sum and a sign for each value. All sums get equally many."""
    signs = random.choice(np.array([-1, 1], np.float32), count)
    return (random.permutation(count) % size).astype(np.int32), signs
