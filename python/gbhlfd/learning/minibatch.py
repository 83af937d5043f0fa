"""The least-squares SVM for more samples than a Gram matrix suits, in linear time and memory."""

from __future__ import annotations

import numpy as np

from gbhlfd.jobs import Jobs, check_cancelled
from gbhlfd.learning.arrays import Flags, Floats, Indices
from gbhlfd.learning.vector_store import VectorStore

_BATCH_ROWS = 512
_EPOCHS = 4


class MinibatchRidge:
    """Block coordinate descent on the dual: each batch is solved exactly, with the rest held fixed.

    The bias is the mean target, plus the weight of a constant input.
    """

    def __init__(
        self, store: VectorStore, rows: Indices, targets: Flags, odd_weight: float, penalty: float
    ) -> None:
        self._store, self._rows, self._penalty = store, rows, penalty
        self._odd_scale = np.float32(np.sqrt(odd_weight))
        self._targets = 2 * targets.astype(np.float32) - 1
        self._coefficients = np.zeros_like(self._targets)
        self._weights = np.zeros((targets.shape[1], store.size), np.float32)
        self.bias = self._targets.mean(axis=0)

    @property
    def weights(self) -> Floats:
        """For vectors as the store holds them."""
        return self._scaled(self._weights.copy())

    def train(self, samples: Indices, seed: int, jobs: Jobs) -> None:
        """Goes on from where the last call ended."""
        random = np.random.default_rng(seed)
        batches = [b for _ in range(_EPOCHS) for b in _batches(random.permutation(samples))]
        Jobs(1, jobs.progress).map_here("Training the classifier", self._step, batches)

    def scores(self, samples: Indices) -> Floats:
        return np.concatenate(
            [self._read(b) @ self._weights.T + self.bias for b in _batches(samples)]
        )

    def _step(self, batch: Indices) -> None:
        from scipy.linalg import solve

        check_cancelled()
        vectors = self._read(batch)
        residual = self._targets[batch] - (vectors @ self._weights.T + self.bias)
        residual -= self._penalty * self._coefficients[batch]
        gram = (
            (vectors @ vectors.T).astype(float) + 1 + max(self._penalty, 1e-3) * np.eye(len(batch))
        )
        change = solve(gram, residual, assume_a="pos").astype(np.float32)
        self._coefficients[batch] += change
        self._weights += change.T @ vectors
        self.bias += change.sum(axis=0)

    def _read(self, batch: Indices) -> Floats:
        return self._scaled(self._store.read(self._rows[batch]))

    def _scaled(self, vectors: Floats) -> Floats:
        vectors[:, self._store.even :] *= self._odd_scale
        return vectors


def _batches(samples: Indices) -> list[Indices]:
    return np.array_split(samples, -(-len(samples) // _BATCH_ROWS))
