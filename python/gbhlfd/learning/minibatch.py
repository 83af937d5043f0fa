"""The least-squares SVM for more samples than a Gram matrix suits, in linear time and memory.

This is block coordinate descent on the dual of ridge: each batch is solved exactly, with the rest
held fixed. The bias starts at the mean target, and gains the weight of a constant input. For a
batch with vectors X, targets y of 1 or -1 and dual coefficients a, one step is

    d = (X X' + 1 + lambda I)^-1 (y - X w - b - lambda a)
    a += d,    w += X' d,    b += sum(d)

The odd values of X are first scaled by the root of the weight for direction.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
lazy from scipy.linalg import solve

from gbhlfd.learning.arrays import Flags, Floats, Indices
from gbhlfd.learning.vector_store import VectorStore
from gbhlfd.runtime.jobs import Jobs, check_cancelled

_BATCH_ROWS = 512
_EPOCHS = 4
# Jobs share a batch by columns. The split ignores their number, and so does the rounding.
_COLUMN_BLOCKS = 4


@dataclass
class _ColumnBlock:
    """Some columns of the weights, and the same columns of the batch that was read last."""

    columns: slice
    weights: Floats
    vectors: Floats


class MinibatchRidge:
    """Ridge on some rows of a store. Samples are places in ``rows``."""

    def __init__(
        self, store: VectorStore, rows: Indices, targets: Flags, odd_weight: float, penalty: float
    ) -> None:
        self._store, self._rows, self._penalty = store, rows, penalty
        self._scale = np.ones(store.size, np.float32)
        self._scale[store.even :] = np.sqrt(odd_weight)
        self._targets = 2 * targets.astype(np.float32) - 1
        self._coefficients = np.zeros_like(self._targets)
        edges = np.linspace(0, store.size, _COLUMN_BLOCKS + 1).astype(int).tolist()
        self._blocks = [
            _ColumnBlock(
                slice(first, end),
                np.zeros((targets.shape[1], end - first), np.float32),
                np.empty((_BATCH_ROWS, end - first), np.float32),
            )
            for first, end in pairwise(edges)
        ]
        self.bias = self._targets.mean(axis=0)

    @property
    def weights(self) -> Floats:
        """For vectors as the store holds them."""
        return np.asarray(np.hstack([block.weights for block in self._blocks]) * self._scale)

    def train(self, samples: Indices, seed: int, jobs: Jobs) -> None:
        """Goes on from where the last call ended."""
        random = np.random.default_rng(seed)
        batches = [b for _ in range(_EPOCHS) for b in _batches(random.permutation(samples))]
        change: Floats = self._targets[:0]

        def step(batch: Indices) -> None:
            nonlocal change
            change = self._solve_batch(batch, *self._apply_and_read(change, batch, jobs))

        Jobs(1, jobs.progress).map_here("Training the classifier", step, batches)
        self._apply_and_read(change, samples[:0], jobs)  # The last change is still to be applied.

    def scores(self, samples: Indices) -> Floats:
        weights = self.weights.T
        return np.concatenate(
            [self._store.read(self._rows[b]) @ weights + self.bias for b in _batches(samples)]
        )

    def _apply_and_read(self, change: Floats, batch: Indices, jobs: Jobs) -> tuple[Floats, Floats]:
        """Applies the last batch's change, and gives the next one's scores and Gram matrix."""

        def apply_and_read(block: _ColumnBlock) -> tuple[Floats, Floats]:
            check_cancelled()
            block.weights += change.T @ block.vectors[: len(change)]
            vectors = self._store.read(self._rows[batch], block.vectors, block.columns)
            vectors *= self._scale[block.columns]
            return vectors @ block.weights.T, vectors @ vectors.T

        scores, grams = zip(*jobs.map_here(None, apply_and_read, self._blocks), strict=True)
        return np.sum(scores, axis=0) + self.bias, np.sum(grams, axis=0, dtype=float) + 1

    def _solve_batch(self, batch: Indices, scores: Floats, gram: Floats) -> Floats:
        residual = self._targets[batch] - scores - self._penalty * self._coefficients[batch]
        gram[np.diag_indices_from(gram)] += max(self._penalty, 1e-3)
        change: Floats = solve(gram, residual, assume_a="pos").astype(np.float32)
        self._coefficients[batch] += change
        self.bias += change.sum(axis=0)
        return change


def _batches(samples: Indices) -> list[Indices]:
    return np.array_split(samples, -(-len(samples) // _BATCH_ROWS))
