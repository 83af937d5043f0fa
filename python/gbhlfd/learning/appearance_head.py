"""A second linear classifier, on a network's vectors, and its share of the scores.

A vector x becomes z = (x - mean) / max(|x - mean|, radius), where the radius is the usual length.
Ridge regression from z to targets of 1 and -1 gives the scores a. With m for those of motion, a
model's scores are

    (1 - w) m + w a

The penalty and the share w are those whose held-out scores have the least cross-entropy. Both kinds
of score aim at 1 and -1, and so does their mixture.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import Ridge
from threadpoolctl import threadpool_limits

from gbhlfd.learning.arrays import Flags, Floats, Indices
from gbhlfd.learning.calibration import fit_softmax
from gbhlfd.learning.classifier import Classifier, Examples
from gbhlfd.learning.rare_classes import lifted, rarity_gains

_PENALTIES = (0.1, 0.3, 1.0, 3.0, 10.0)
# Motion always keeps a share, since only it can be explained patch by patch.
_SHARES = np.arange(0, 0.91, 0.05).round(2)
# What the whole share must gain, in nats over all held-out rows. A chance gain is seldom as much.
_PRICE = 2


class Head(NamedTuple):
    """The scores are ``weights @ z + bias``. ``held_out`` has those of the tested rows."""

    mean: Floats
    radius: float
    weights: Floats
    bias: Floats
    held_out: Floats


def normalised(vectors: Floats, mean: Floats, radius: float) -> Floats:
    centred = vectors - mean
    return np.asarray(centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), radius))


def fit_head(vectors: Floats, targets: Flags, folds: Indices, tested: Indices) -> Head:
    mean = vectors.mean(axis=0, dtype=float).astype(np.float32).astype(float)
    radius = max(float(np.linalg.norm(vectors - mean, axis=1).mean()), 1e-20)
    rows, wanted = normalised(vectors, mean, radius), 2.0 * targets - 1

    def fitted(penalty: float, chosen: Flags | slice) -> tuple[Floats, Floats]:
        ridge = Ridge(penalty, solver="cholesky").fit(rows[chosen], wanted[chosen])
        return ridge.coef_.reshape(targets.shape[1], -1), ridge.intercept_

    def held_out(penalty: float) -> Floats:
        scores = np.empty(targets.shape)
        for fold in np.unique(folds[tested]):
            own = folds == fold
            # A class that no other fold teaches was tested for motion without holding it out.
            is_taught = targets[~own].any(axis=0)[targets[tested[own[tested]]].any(axis=0)].all()
            weights, bias = fitted(penalty, ~own if is_taught and not own.all() else slice(None))
            scores[own] = rows[own] @ weights.T + bias
        return scores[tested]

    with threadpool_limits(1):
        trials = {penalty: held_out(penalty) for penalty in _PENALTIES}
        penalty = min(trials, key=lambda penalty: _loss(trials[penalty], targets[tested]))
        weights, bias = fitted(penalty, slice(None))
    gains = rarity_gains(targets.sum(axis=0), trials[penalty], targets[tested])
    return Head(
        mean, radius, weights * gains[:, None], lifted(bias, gains), lifted(trials[penalty], gains)
    )


def with_appearance(
    motion: Classifier, examples: Examples, vectors: Floats
) -> tuple[Classifier, float]:
    """The classifier of both, and appearance's share. ``vectors`` has a row for each example."""
    head = fit_head(vectors, examples.targets, examples.folds, motion.tested)

    def mixed(share: float) -> Floats:
        return (1 - share) * motion.scores + share * head.held_out

    def cost(share: float) -> float:
        return _loss(mixed(share), motion.targets) + _PRICE * share / len(motion.targets)

    share = float(min(_SHARES, key=cost))
    layers = motion.layers | {
        "output.weights": (1 - share) * motion.layers["output.weights"],
        "output.bias": (1 - share) * motion.layers["output.bias"] + share * head.bias,
        "appearance.mean": head.mean,
        "appearance.radius": np.array([head.radius]),
        "appearance.weights": share * head.weights,
    }
    by_chance = (1 - share) * motion.by_chance
    return replace(motion, layers=layers, scores=mixed(share), by_chance=by_chance), share


def _loss(scores: Floats, targets: Flags) -> float:
    return fit_softmax(scores, targets, balanced=True).loss
