"""Fisher vectors and VLAD over any local descriptors."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted
from threadpoolctl import threadpool_limits

from gbhlfd.errors import DatasetError
from gbhlfd.estimators.feature_names import NumberedFeaturesMixin
from gbhlfd.estimators.settings import seed_of
from gbhlfd.learning import vlfeat
from gbhlfd.learning.arrays import Floats
from gbhlfd.learning.codebooks import fit_words
from gbhlfd.learning.mixture import VARIANCE_FLOOR, Words
from gbhlfd.runtime.jobs import Jobs
from gbhlfd.video.columns import column_values

# VLFeat leaves out smaller posteriors.
_POSTERIOR_FLOOR = 1e-6
# Reaches a higher likelihood in the same number of steps.
_RELAXATION = 1.7
# The squares of larger values would overflow 32-bit floats.
_LARGEST_VALUE = 1e15


@dataclass(repr=False, eq=False)
class _Aggregator(NumberedFeaturesMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """The fields are the parameters, from which the dataclass makes each constructor."""

    n_components: int
    _: KW_ONLY
    power: float = 0.5
    normalize: bool = True
    normalize_components: bool = False
    max_iter: int = 50
    max_samples: int = 150_000
    random_state: Any = 0
    n_jobs: int | None = None
    backend: str = "native"

    def _fit_words(self, sets: Iterable[ArrayLike], **kind: Any) -> Words:
        sample = self._sample(sets)
        with threadpool_limits(1):
            return fit_words(
                sample,
                self.n_components,
                iterations=self.max_iter,
                seed=seed_of(self.random_state),
                jobs=Jobs(self.n_jobs),
                backend=self.backend,
                **kind,
            )

    def _sample(self, sets: Iterable[ArrayLike]) -> Floats:
        """At most ``max_samples`` rows, drawn evenly from all the sets."""
        if self.n_components < 1 or self.max_iter < 1 or not 0 < self.power <= 1:
            raise ValueError("n_components and max_iter must be at least 1, and power in (0, 1]")
        arrays = _checked_sets(sets, None)
        edges = np.cumsum([0, *map(len, arrays)])
        if edges[-1] < self.n_components:
            raise DatasetError(
                f"{self.n_components} components need at least as many descriptors, got {edges[-1]}"
            )
        self.n_features_in_ = arrays[0].shape[1]
        if edges[-1] > self.max_samples:
            random = np.random.default_rng(seed_of(self.random_state))
            picks = np.sort(random.choice(edges[-1], self.max_samples, replace=False))
            shares = np.split(picks, np.searchsorted(picks, edges[1:-1]))
            arrays = [a[s - edge] for a, s, edge in zip(arrays, shares, edges, strict=False)]
        sample = np.concatenate(arrays)
        if not np.abs(sample).max() < _LARGEST_VALUE:
            raise DatasetError("descriptors must be finite, and smaller than 1e15")
        return sample

    def _encode(
        self, words: Words, sets: Iterable[ArrayLike], by_count: bool
    ) -> NDArray[np.float32]:
        arrays = _checked_sets(sets, words.means.shape[1])
        mixture = words.core(_POSTERIOR_FLOOR)
        power, by_word, length = self.power, self.normalize_components, float(self.normalize)

        def encode(rows: Floats) -> Floats:
            # A sum is the quickest way to meet any NaN or infinity.
            if not np.isfinite(np.einsum("ij->", rows)):
                raise DatasetError("descriptors must be finite")
            if vlfeat.uses_vlfeat(self.backend):
                return vlfeat.encode(
                    words, rows, by_count=by_count, power=power, by_word=by_word, length=length
                )
            return mixture.encode(rows, by_count, power, by_word, length)

        vectors = Jobs(self.n_jobs).map_here(None, encode, arrays)
        return np.array(vectors, dtype=np.float32).reshape(len(arrays), self._vector_size())


@dataclass(repr=False, eq=False)
class FisherVector(_Aggregator):
    """Encodes each set of descriptors as a Fisher vector, as VLFeat defines it.

    A set is an ``(n, D)`` array. Its vector has ``2 * n_components * D`` values: the gradients
    for all the means, and then for all the variances. The defaults give the improved vector.

    Args:
        n_components: The number of Gaussians.
        power: Each value becomes ``sign(value) * abs(value) ** power``.
        normalize: Scale the vector to unit length.
        normalize_components: Before that, scale each component's values to unit length.
        max_iter: The most steps of EM.
        max_samples: The most descriptors that ``fit`` uses.
        variance_floor: The least variance, which stops a Gaussian shrinking onto repeated rows.
        backend: ``"vlfeat"`` fits and encodes through cyvlfeat.

    Attributes:
        weights_: ``(n_components,)``.
        means_, covariances_: ``(n_components, D)``; the covariances are diagonal.

    >>> sets = list(np.random.default_rng(0).normal(size=(5, 100, 3)))
    >>> FisherVector(n_components=4).fit(sets).transform(sets).shape
    (5, 24)
    """

    n_components: int = 128
    _: KW_ONLY
    variance_floor: float = VARIANCE_FLOOR

    def fit(self, X: Iterable[ArrayLike], y: object = None) -> Self:
        words = self._fit_words(
            X, gaussians=True, variance_floor=self.variance_floor, relaxation=_RELAXATION
        )
        self.weights_, self.means_, self.covariances_ = words.weights, words.means, words.variances
        return self

    def transform(self, X: Iterable[ArrayLike]) -> NDArray[np.float32]:
        check_is_fitted(self)
        return self._encode(Words(self.means_, self.weights_, self.covariances_), X, by_count=False)

    def _vector_size(self) -> int:
        return 2 * self.means_.size


@dataclass(repr=False, eq=False)
class Vlad(_Aggregator):
    """Encodes each set of descriptors as a VLAD of ``n_components * D`` values, as VLFeat does.

    ``normalize_mass`` first divides each word's sum by its number of descriptors. The other
    parameters are those of :class:`FisherVector`.

    Attributes:
        cluster_centers_: ``(n_components, D)``.

    >>> sets = list(np.random.default_rng(0).normal(size=(5, 100, 3)))
    >>> Vlad(n_components=4).fit(sets).transform(sets).shape
    (5, 12)
    """

    n_components: int = 256
    _: KW_ONLY
    normalize_mass: bool = False

    def fit(self, X: Iterable[ArrayLike], y: object = None) -> Self:
        self.cluster_centers_ = self._fit_words(X, gaussians=False).means
        return self

    def transform(self, X: Iterable[ArrayLike]) -> NDArray[np.float32]:
        check_is_fitted(self)
        return self._encode(Words(self.cluster_centers_), X, by_count=self.normalize_mass)

    def _vector_size(self) -> int:
        return self.cluster_centers_.size


def _checked_sets(sets: Iterable[ArrayLike], dimensions: int | None) -> list[Floats]:
    if not isinstance(sets, np.ndarray) or sets.dtype == object:  # A matrix of numbers is one set.
        sets = column_values(sets, "(n, D) arrays")
    arrays = [np.asarray(rows, dtype=np.float32) for rows in sets]
    for index, rows in enumerate(arrays):
        if rows.ndim == 2:
            dimensions = dimensions or rows.shape[1]
        if rows.ndim != 2 or rows.shape[1] != dimensions or not dimensions:
            raise DatasetError(
                f"expected a list of (n, {dimensions or 'D'}) arrays, but item {index} has the "
                f"shape {rows.shape}"
            )
    return list(arrays)
