"""What a class from trimmed clips is given back for a rival that always resembles it.

A rival that scores well lowers a class's score, since unknown activity looks a little like several
classes. But running always looks a little like skipping. With m_cd for the median held-out log-odds
of class d on the clips of class c, and the rivalry's weight and level, c's log-odds gain

    weight x max(max_d m_cd - level, 0) / 2
"""

import numpy as np

from gbhlfd.learning.arrays import Flags, Floats

# Unknown activity also resembles such a class more often than others, so not all is given back.
_SHARE = 0.5


def allowances(log_odds: Floats, targets: Flags, rivalry: tuple[float, float]) -> Floats:
    weight, level = rivalry
    rivals = np.where(targets, level, log_odds)
    usual = [np.median(rivals[own], axis=0).max() if own.any() else level for own in targets.T]
    return np.asarray(_SHARE * weight * (np.array(usual) - level))
