"""A classifier from a few labelled blocks and many that nobody has looked at.

It is kernel ridge regression with a bias. An unlabelled block counts, weakly, as holding nothing.
With K the Gram matrix, N a diagonal of how far each row's target is doubted, and y the targets,

    a = (K + N)^-1 y

The scores that a group g of rows would have had without its own targets follow with no new fit:

    y_g - ([(K + N)^-1]_gg)^-1 a_g
"""

from typing import NamedTuple

import numpy as np
lazy from scipy.linalg import inv

from gbhlfd.learning.arrays import Flags, Floats, Indices

# Both are in units of a block's mean squared distance from the mean.
_LABELLED_DOUBT = 1.0
_UNLABELLED_DOUBT = 128.0
# Which way a movement goes matters less often than what it is.
_ODD_WEIGHT = 0.25


class Fit(NamedTuple):
    """A sketch x scores ``x @ weights + bias``. The others have a row for each row learnt from."""

    weights: Floats
    bias: Floats
    fitted: Floats
    held_out: Floats


def fit_ridge(sketches: Floats, even: int, targets: Flags, groups: Indices) -> Fit:
    """``groups`` numbers the rows that are held out together, and is -1 for unlabelled ones."""
    mean = sketches.mean(axis=0)
    scales = np.where(np.arange(len(mean)) < even, 1, _ODD_WEIGHT**0.5).astype(np.float32)
    rows = (sketches - mean) * scales
    scales /= (spread := max(np.sqrt((rows**2).sum(axis=1).mean()), 1e-6))
    rows /= spread
    doubts = np.where(groups < 0, _UNLABELLED_DOUBT, _LABELLED_DOUBT).astype(np.float32)
    inverse = inv(rows @ rows.T + 1 + np.diag(doubts), overwrite_a=True, check_finite=False)
    wanted = targets.astype(np.float32)
    duals = inverse @ wanted
    held_out = wanted - duals / inverse.diagonal()[:, None]
    for group in np.unique(groups[groups >= 0]):
        own = np.flatnonzero(groups == group)
        held_out[own] = wanted[own] - np.linalg.solve(inverse[np.ix_(own, own)], duals[own])
    weights = rows.T @ duals * scales[:, None]
    bias = duals.sum(axis=0) - mean @ weights
    return Fit(weights, bias, wanted - doubts[:, None] * duals, held_out)
