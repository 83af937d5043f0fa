"""Each class's time scale, and what it follows, from its labelled bouts alone.

With L the lower quartile of a class's bouts, in blocks:

    smoothing = L / 4,    least bout = 0.3 L,    gap that is bridged = 0.1 L
    persistence = log(smoothing / 5), if that is positive

Without background to learn from, most errors are of one class for another. They last longer than
noise does, so L counts 1.5 times.

A class that nearly always begins after some others is unlikely after the rest. Of its N bouts, n_d
began after d, where a share p_d of all bouts began. So it follows d with the probability
(n_d + a p_d) / (N + a), and after a class that it never followed it gains log(a / (N + a)).
The weight a is the one that best predicts each bout from the others, and a class that comes in no
order gains nothing. Otherwise, if all but E of the M bouts of d led into it, it gains
log((M + 2) / (E + 2)) after d. The same holds after itself, where E bouts ended before their
recording did.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from gbhlfd.learning.arrays import Floats

# In blocks. It bounds the live delay of the longest classes, to 15 s.
_MOST_SMOOTHING = 75
# Trimmed clips say little of how long bouts last.
MOST_SMOOTHING_FOR_CLIPS = 3
_WITHOUT_BACKGROUND = 1.5
# A clear window has log-odds of 4, which must always be able to end a state.
_MOST_PERSISTENCE = 3.0
_HOLDING = 2.0
# A bout follows another that ended no more than this many seconds before it.
_FOLLOWS_WITHIN = 0.6
_PRIOR_WEIGHTS = (16, 4, 1, 0.25)
# An order must predict the bouts this much better, in log-likelihood, to be believed.
_LEAST_EVIDENCE = 3.0
_MOST_CLASSES_WITH_ORDER = 200

# One run of known time: its start and end, and its bouts as (start, end, class) in order.
Run = tuple[float, float, Sequence[tuple[float, float, int]]]


def time_scale(
    seconds: Floats,
    block_seconds: float,
    most_smoothing: int = _MOST_SMOOTHING,
    *,
    has_background: bool,
) -> dict[str, Any]:
    """The rules for a class with bouts of these lengths."""
    blocks = np.asarray(seconds) / block_seconds
    usual = float(np.percentile(blocks, 25)) * (1 if has_background else _WITHOUT_BACKGROUND)
    smoothing = round(min(usual / 4, most_smoothing))
    return {
        "smoothing": smoothing,
        "least_blocks": round(min(0.3 * usual, 0.7 * float(blocks.min()), 2 * most_smoothing)),
        "gap_seconds": int(min(0.1 * usual, most_smoothing / 3)) * block_seconds * 1.01,
        "fine_edges": True,
        "persistence": min(float(np.log(max(smoothing / 5, 1))), _MOST_PERSISTENCE),
        "holding": _HOLDING,
    }


def gains_after(runs: Sequence[Run], classes: int) -> list[list[float]]:
    """For each class, what it gains after each class and then after background, or nothing."""
    if classes > _MOST_CLASSES_WITH_ORDER:
        return [[]] * classes
    counts, ended = np.zeros((classes, classes + 1)), np.zeros(classes)
    for start, end, bouts in runs:
        for (_, earlier_end, earlier), bout in pairwise([(start, start, classes), *bouts]):
            follows = bout[0] - earlier_end <= _FOLLOWS_WITHIN and earlier != bout[2]
            counts[bout[2], earlier if follows else classes] += 1
            ended[bout[2]] += bout[1] < end - _FOLLOWS_WITHIN
    rows = []
    for label, own in enumerate(counts):
        prior = counts.sum(axis=0) + 1
        prior[label] = 0
        gains, bouts_of = _gains(own, prior / prior.sum()), counts.sum(axis=1)
        led_into = own[:-1] * gains.any()
        led_into[label] = bouts_of[label] - ended[label]
        gains[label] = 0
        gains[:-1] += np.log((bouts_of + 2) / (bouts_of - led_into + 2))
        rows.append(gains.round(3).tolist() if gains.any() else [])
    return rows


def _gains(counts: Floats, prior: Floats) -> Floats:
    seen, total = counts > 0, counts.sum()

    def evidence(weight: float) -> float:
        left_out = (counts[seen] - 1 + weight * prior[seen]) / (total - 1 + weight)
        return float(counts[seen] @ np.log(left_out / prior[seen]))

    weight = max(_PRIOR_WEIGHTS, key=evidence)
    if evidence(weight) < _LEAST_EVIDENCE:
        return np.zeros(len(counts))
    return np.where(seen, 0, np.log(weight / (total + weight)))
