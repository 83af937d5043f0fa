"""Turning held-out scores into probabilities."""

from typing import NamedTuple

import numpy as np
lazy from scipy.optimize import minimize_scalar
lazy from scipy.special import log_softmax

from gbhlfd.learning.arrays import Flags, Floats

# A window's score is 0.5 this far along the way from the score of no evidence to a typical hit.
_DETECTION_SHARE = 0.45
# The log-odds of detection rise by this much along that whole way.
_DETECTION_SLOPE = 10.0
# Without background to learn from, a class loses this share of the log-odds that its best rival
# has beyond those of no evidence.
RIVALRY_WITHOUT_BACKGROUND = (0.7, -_DETECTION_SHARE * _DETECTION_SLOPE)


class SoftmaxFit(NamedTuple):
    sharpness: float
    loss: float


def fit_softmax(scores: Floats, targets: Flags, *, balanced: bool = False) -> SoftmaxFit:
    """Finds the one sharpness with the least cross-entropy.

    As in Platt's method the targets are a little soft, so that a few clips that are all right do
    not give certainty. A row without a class is background, whose score is zero. For n
    rows and C classes, with y the targets of a row as shares of 1, the sharpness k minimises

        -mean_i sum_c t_ic log softmax(k s_i)_c,    t = (1 - u) y + u / C,    u = 1 / (n + 2)

    With ``balanced``, the mean gives each class the same weight.
    """
    if not targets.any(axis=1).all():
        scores = np.column_stack([scores, np.zeros(len(scores))])
        targets = np.column_stack([targets, ~targets.any(axis=1)])
    shares = targets / targets.sum(axis=1, keepdims=True)
    weights = shares @ (1 / np.maximum(shares.sum(axis=0), 1)) if balanced else None
    smoothing = 1 / (len(scores) + 2)
    shares = (1 - smoothing) * shares + smoothing / targets.shape[1]
    unit = float(scores.std()) or 1.0

    def loss(log_sharpness: float) -> float:
        log_probabilities = log_softmax(np.exp(log_sharpness) / unit * scores, axis=1)
        return float(np.average(-(shares * log_probabilities).sum(axis=1), weights=weights))

    best = minimize_scalar(loss, bounds=(np.log(0.02), np.log(20)), method="bounded")
    return SoftmaxFit(float(np.exp(best.x) / unit), float(best.fun))


def detection_without_background(
    scores: Floats, targets: Flags, no_evidence: Floats
) -> tuple[Floats, Floats]:
    """Unknown activity is about orthogonal to the weights, so it scores like an empty vector.

    Gives each class's gain and offset. With z_c for the score of no evidence, and the rise r for
    the median of s_ic - z_c over the rows' own classes, a window's score is

        sigmoid(10 ((s_c - z_c) / r - 0.45))

    r is at least a quarter of std(s), since classes that were not learnt do not rise at all.
    """
    rise = max(float(np.median((scores - no_evidence)[targets])), 0.25 * float(scores.std()), 1e-3)
    gain = np.full(len(no_evidence), _DETECTION_SLOPE / rise)
    return gain, -gain * (no_evidence + _DETECTION_SHARE * rise)
