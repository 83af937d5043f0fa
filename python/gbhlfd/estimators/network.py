"""The saliency paper's network, as an estimator over any vectors."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from gbhlfd import _core
from gbhlfd.learning.arrays import Floats
from gbhlfd.learning.network import EPOCHS, HIDDEN_UNITS, fit_network


class NetworkClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """One hidden layer of tanh units, trained by scaled conjugate gradient and run by the core.

    Attributes:
        classes_: The labels, in the order of the scores.
        layers_: The weights and biases, under their names in the model file.

    >>> x, y = [[0, 0], [0, 1], [1, 0], [1, 1]], ["same", "differ", "differ", "same"]
    >>> NetworkClassifier().fit(x, y).predict(x).tolist() == y
    True
    """

    def __init__(
        self, hidden_units: int = HIDDEN_UNITS, *, max_iter: int = EPOCHS, random_state: Any = 0
    ) -> None:
        self.hidden_units = hidden_units
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        inputs, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        if self.hidden_units < 1 or self.max_iter < 1:
            raise ValueError("hidden_units and max_iter must be at least 1")
        self.classes_, indices = np.unique(labels, return_inverse=True)
        targets = np.eye(len(self.classes_))[indices]
        random = check_random_state(self.random_state)
        self.layers_ = fit_network(inputs, targets, self.hidden_units, self.max_iter, random)
        self.n_iter_ = self.max_iter
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        inputs = validate_data(self, X, reset=False, dtype=np.float32)
        scores = _core.score_rows(self.layers_, inputs, len(self.classes_))
        return np.asarray(softmax(scores.astype(float), axis=1))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])
