"""Gaussian mixtures by EM, and k-means, both on the core's statistics kernel."""

from dataclasses import dataclass

import numpy as np
lazy from sklearn.cluster import kmeans_plusplus

from gbhlfd import _core
from gbhlfd.learning.arrays import Floats
from gbhlfd.runtime.jobs import Jobs, check_cancelled

VARIANCE_FLOOR = 1e-5
# EM stops when the mean log-likelihood gains less than this, as scikit-learn's does.
_TOLERANCE = 1e-3
# Smaller posteriors hardly move the parameters, and adding them up is most of the M-step.
_POSTERIOR_FLOOR = 1e-3
# The chunks do not depend on the number of jobs, so neither does the rounding.
_CHUNK_ROWS = 12_500
_SEEDING_ROWS_PER_WORD = 24
_WARM_UP_STEPS = 4


@dataclass(frozen=True)
class Words:
    """A codebook: one row per word. VLAD's has only means."""

    means: Floats
    weights: Floats | None = None
    variances: Floats | None = None

    def core(self, posterior_floor: float = _POSTERIOR_FLOOR) -> _core.Mixture:
        return _core.Mixture(self.means, self.weights, self.variances, posterior_floor)


@dataclass(frozen=True)
class _WordFitter:
    """With ``parity``, the second half of the words stays the mirror image of the first."""

    sample: Floats
    parity: Floats | None
    jobs: Jobs

    def first_means(self, count: int, seed: int) -> Floats:
        rows = np.random.default_rng(seed).permutation(len(self.sample))
        subset = self.sample[np.resize(rows, count * _SEEDING_ROWS_PER_WORD)].astype(float)
        if self.parity is None:
            return np.asarray(kmeans_plusplus(subset, count, random_state=seed)[0])
        half = kmeans_plusplus(subset, count // 2, random_state=seed)[0]
        return np.concatenate([half, half * self.parity])

    def moments(self, words: Words) -> tuple[Floats, Floats, Floats, float]:
        """Per word, the sum of q and the means of z and z^2; and the mean log-likelihood."""
        check_cancelled()
        chunks = np.split(self.sample, range(_CHUNK_ROWS, len(self.sample), _CHUNK_ROWS))
        parts = self.jobs.map_here(None, words.core().moments, chunks)
        mass, first, second, likelihood = (
            np.sum(each, 0, float) for each in zip(*parts, strict=True)
        )
        if self.parity is not None:
            half = len(mass) // 2
            mass = mass + np.roll(mass, half)
            first = first + np.roll(first, half, axis=0) * self.parity
            second = second + np.roll(second, half, axis=0)
        divisor = np.maximum(mass, 1e-10)[:, None]
        return mass, first / divisor, second / divisor, float(likelihood) / len(self.sample)

    def lloyd(self, means: Floats, steps: int) -> Floats:
        for _ in range(steps):
            _, shift, _, _ = self.moments(Words(means))
            means = means + shift
            if np.abs(shift).max() < 1e-6 * np.abs(means).max():
                break
        return means


def fit_centres(
    sample: Floats,
    count: int,
    *,
    iterations: int,
    seed: int,
    jobs: Jobs,
    parity: Floats | None = None,
) -> Words:
    """k-means from a k-means++ start."""
    fitter = _WordFitter(np.ascontiguousarray(sample, np.float32), parity, jobs)
    return Words(fitter.lloyd(fitter.first_means(count, seed), iterations))


def fit_gaussians(
    sample: Floats,
    count: int,
    *,
    iterations: int,
    seed: int,
    jobs: Jobs,
    parity: Floats | None = None,
    variance_floor: float = VARIANCE_FLOOR,
    relaxation: float = 1,
) -> Words:
    """EM for diagonal covariances, from a few steps of k-means.

    A ``relaxation`` between 1 and 2 lengthens the steps of the means, which EM takes too short.
    """
    fitter = _WordFitter(np.ascontiguousarray(sample, np.float32), parity, jobs)
    means = fitter.lloyd(fitter.first_means(count, seed), _WARM_UP_STEPS)
    # Narrow, equal spheres make the first step all but a hard assignment to the nearest mean.
    spread = max(float(np.var(fitter.sample[:_CHUNK_ROWS], axis=0).mean()) / 100, variance_floor)
    variances = np.full(means.shape, spread)
    weights = np.full(count, 1 / count)
    previous = -np.inf
    for step in range(iterations):
        mass, first, second, likelihood = fitter.moments(Words(means, weights, variances))
        means = means + first * np.sqrt(variances) * (relaxation if step > _WARM_UP_STEPS else 1)
        variances = np.maximum((second - first**2) * variances, variance_floor)
        weights = mass / mass.sum()
        if abs(likelihood - previous) < _TOLERANCE:
            break
        previous = likelihood
    return Words(means, weights, variances)
