"""The Gaussians from which each word's residuals are measured.

A temperature gives a word other descriptors than EM did, so their residuals do not average zero.
That bias is the same in every video, and in a long one it drowns what the video adds. With q_ik for
the posteriors that encoding uses, residuals are therefore measured from

    mean_k = sum_i q_ik x_i / sum_i q_ik,    variance_k = sum_i q_ik (x_i - mean_k)^2 / sum_i q_ik

x may have more values than the words, which are chosen by the first ones alone.
"""

import numpy as np
lazy from scipy.special import softmax

from gbhlfd.learning.arrays import Floats
from gbhlfd.learning.mixture import VARIANCE_FLOOR, Words
from gbhlfd.runtime.jobs import check_cancelled

# Each word counts the whole sample as this many descriptors, in case it has few of its own.
_PRIOR_MASS = 1.0
_POSTERIORS_AT_ONCE = 250_000


def residual_gaussians(
    sample: Floats, words: Words, temperature: float, floor: float, parity: Floats | None
) -> tuple[Floats, Floats]:
    """Means and variances. With ``parity``, each word's twin gets their mirror image."""
    count, dimensions = len(words.means), sample.shape[1]
    sums = np.zeros((count, 1 + 2 * dimensions))
    step = max(_POSTERIORS_AT_ONCE // count, 1)
    for rows in np.split(sample, range(step, len(sample), step)):
        check_cancelled()
        posteriors = _posteriors(rows[:, : words.means.shape[1]], words, temperature)
        posteriors *= posteriors >= floor
        sums += posteriors.T @ np.hstack([np.ones((len(rows), 1)), rows, rows * rows])
    whole = np.concatenate([[1], sample.mean(axis=0), (sample * sample).mean(axis=0)])
    sums += _PRIOR_MASS * whole
    if parity is not None:
        sums += np.roll(sums, count // 2, axis=0) * np.concatenate([[1], parity, np.abs(parity)])
    means, squares = np.split(sums[:, 1:] / sums[:, :1], 2, axis=1)
    return means, np.maximum(squares - means**2, VARIANCE_FLOOR)


def _posteriors(rows: Floats, words: Words, temperature: float) -> Floats:
    assert words.weights is not None
    assert words.variances is not None
    precisions = 1 / words.variances
    constants = (words.means**2 * precisions + np.log(words.variances)).sum(axis=1)
    distances = (rows * rows) @ precisions.T - 2 * rows @ (words.means * precisions).T + constants
    log_weights = np.log(np.maximum(words.weights, 1e-300))
    return np.asarray(softmax((log_weights - distances / 2) / temperature, axis=1))
