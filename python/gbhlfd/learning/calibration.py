"""Turning held-out scores into probabilities."""

from typing import NamedTuple

import numpy as np

from gbhlfd.learning.arrays import Flags, Floats

# A window's score is 0.5 this far along the way from the score of no evidence to a typical hit.
_DETECTION_SHARE = 0.45
# The log-odds of detection rise by this much along that whole way.
_DETECTION_SLOPE = 10.0


class Softmax(NamedTuple):
    sharpness: float
    loss: float


def fit_softmax(scores: Floats, targets: Flags, *, balanced: bool = False) -> Softmax:
    """Finds the one sharpness with the least cross-entropy.

    As in Platt's method the targets are a little soft, so that a few clips that are all right do
    not give certainty. A row without a class is background, whose score is zero.
    """
    from scipy.optimize import minimize_scalar
    from scipy.special import log_softmax

    if not targets.any(axis=1).all():
        scores = np.column_stack([scores, np.zeros(len(scores))])
        targets = np.column_stack([targets, ~targets.any(axis=1)])
    shares = targets / targets.sum(axis=1, keepdims=True)
    weights = shares @ (1 / np.maximum(shares.sum(axis=0), 1)) if balanced else None
    doubt = 1 / (len(scores) + 2)
    shares = (1 - doubt) * shares + doubt / targets.shape[1]
    unit = float(scores.std()) or 1.0

    def loss(log_sharpness: float) -> float:
        log_probabilities = log_softmax(np.exp(log_sharpness) / unit * scores, axis=1)
        return float(np.average(-(shares * log_probabilities).sum(axis=1), weights=weights))

    best = minimize_scalar(loss, bounds=(np.log(0.02), np.log(20)), method="bounded")
    return Softmax(float(np.exp(best.x) / unit), float(best.fun))


def detection_against_background(scores: Floats, targets: Flags) -> tuple[Floats, Floats]:
    """Platt scaling, with one curve for all classes, so that rare ones have enough examples."""
    from sklearn.linear_model import LogisticRegression

    unit = float(scores.std()) or 1.0
    curve = LogisticRegression(C=10).fit(scores.reshape(-1, 1) / unit, targets.ravel())
    ones = np.ones(targets.shape[1])
    return max(curve.coef_[0, 0], 1e-3) / unit * ones, curve.intercept_[0] * ones


def detection_without_background(
    scores: Floats, targets: Flags, empty: Floats
) -> tuple[Floats, Floats]:
    """Unknown activity is about orthogonal to the weights, so it scores like an empty vector."""
    rise = max(float(np.median((scores - empty)[targets])), 0.25 * float(scores.std()), 1e-3)
    gain = np.full(len(empty), _DETECTION_SLOPE / rise)
    return gain, -gain * (empty + _DETECTION_SHARE * rise)
