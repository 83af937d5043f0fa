"""PCA, as the matrix and offset that the core applies."""

from dataclasses import dataclass

import numpy as np
lazy from scipy.linalg import block_diag
lazy from sklearn.decomposition import PCA

from gbhlfd.learning.arrays import Floats, Indices
from gbhlfd.learning.mirror import MirrorBasis

# Keeps whitening from blowing up directions in which the sample does not vary.
_WHITENING_FLOOR = 1e-4
# Up to this many values, the covariance's eigenvectors are cheaper than a randomised SVD.
_MOST_FOR_COVARIANCE = 1024
# Rotating makes several copies of its input, which in small pieces need no fresh memory.
_ROWS_IN_CACHE = 256


@dataclass(frozen=True)
class Projection:
    """``x @ matrix + offset``. Mirroring the input multiplies each output by its ``parity``."""

    matrix: Floats
    offset: Floats
    parity: Floats

    def __call__(self, descriptors: Floats) -> Floats:
        matrix, offset = self.matrix.astype(np.float32), self.offset.astype(np.float32)
        return np.asarray(descriptors @ matrix + offset)

    def beside(self, other: Projection) -> Projection:
        """The projection of this one's inputs followed by the other's."""
        return Projection(
            block_diag(self.matrix, other.matrix),
            np.concatenate([self.offset, other.offset]),
            np.concatenate([self.parity, other.parity]),
        )

    def reordered(self, outputs: Indices) -> Projection:
        return Projection(self.matrix[:, outputs], self.offset[outputs], self.parity[outputs])


def fit_projection(
    sample: Floats, dimensions: int, *, whiten: bool, mirror: MirrorBasis | None, seed: int
) -> Projection:
    """With ``mirror``, this is the PCA of the sample and its mirror image together.

    Even and odd values are then uncorrelated, so each kind gets a PCA of its own, and every
    component is exactly one or the other.
    """
    if mirror is None:
        axes, variances = _principal_axes(sample, dimensions, seed)
        parity = np.ones(len(axes))
    else:
        rotated = np.empty_like(sample)
        for start in range(0, len(sample), _ROWS_IN_CACHE):
            rows = slice(start, start + _ROWS_IN_CACHE)
            rotated[rows] = mirror.rotate(sample[rows])
        even, odd = np.split(rotated, [mirror.even], axis=1)
        odd[::2] *= -1
        even_axes, even_variances = _principal_axes(even, dimensions, seed)
        odd_axes, odd_variances = _principal_axes(odd, dimensions, seed)
        variances = np.concatenate([even_variances, odd_variances])
        best = np.argsort(-variances, kind="stable")[:dimensions]
        axes = mirror.restore(block_diag(even_axes, odd_axes)[best])
        variances, parity = variances[best], np.where(best < len(even_axes), 1.0, -1.0)
    if whiten:
        axes = axes / np.sqrt(variances + _WHITENING_FLOOR * variances.max() + 1e-12)[:, None]
    offset = -(axes @ sample.mean(axis=0, dtype=float)) * (parity > 0)
    # A sample with fewer rows than dimensions leaves the last outputs at zero.
    missing = (0, dimensions - len(axes))
    return Projection(
        np.pad(axes.T, ((0, 0), missing)),
        np.pad(offset, missing),
        np.pad(parity, missing, constant_values=1),
    )


def standardise(sample: Floats, parity: Floats) -> Projection:
    """Gives each value unit variance and, unless mirroring negates it, zero mean."""
    mean = sample.mean(axis=0, dtype=float) * (parity > 0)
    deviation = np.sqrt(np.mean((sample - mean) ** 2, axis=0)) + 1e-2
    return Projection(np.diag(1 / deviation), -mean / deviation, parity)


def _principal_axes(sample: Floats, count: int, seed: int) -> tuple[Floats, Floats]:
    solver = "covariance_eigh" if sample.shape[1] <= _MOST_FOR_COVARIANCE else "randomized"
    pca = PCA(min(count, *sample.shape), svd_solver=solver, random_state=seed)
    with np.errstate(invalid="ignore", divide="ignore"):  # A constant sample has no variance.
        pca.fit(sample)
    return pca.components_, np.maximum(pca.explained_variance_, 0)
