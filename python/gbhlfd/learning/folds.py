"""The folds inside a training set, on which probabilities are calibrated."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from gbhlfd.learning.arrays import Flags, Indices

FOLDS = 5


def calibration_folds(strata: Sequence[Hashable], sources: Sequence[str]) -> Indices:
    """Cuts each stratum into runs of neighbours, in the order of their sources' names.

    Clips of one source stay together, and so do most with similar names. Shuffled folds would put
    near copies on both sides, and the model would believe itself better than it is.
    """
    members: dict[Hashable, list[int]] = defaultdict(list)
    for index in sorted(range(len(strata)), key=sources.__getitem__):
        members[strata[index]].append(index)
    folds = np.zeros(len(strata), int)
    for turn, indices in enumerate(members.values()):
        names = [sources[index] for index in indices]
        _, firsts, source = np.unique(names, return_index=True, return_inverse=True)
        ranks = np.arange(len(indices))
        if len(firsts) > 1:
            ranks = (firsts + np.bincount(source) // 2)[source]
        # Each stratum starts at another fold, so that small ones do not all leave together.
        folds[indices] = (ranks * FOLDS // len(indices) + turn) % FOLDS
    return folds


def with_edges(
    folds: Indices, targets: Flags, places: Sequence[tuple[int, int]], reach: float
) -> Indices:
    """Moves background windows within ``reach`` frames of a labelled one into its fold.

    They show that very action. Left in training, they would teach that it is background just when
    it is held out. A place is a video's number and a frame's.
    """
    from scipy.spatial import KDTree

    points, labelled = np.multiply(places, (2 * reach, 1)), targets.any(axis=1)
    distances, nearest = KDTree(points[labelled]).query(points)
    return np.where(~labelled & (distances <= reach), folds[labelled][nearest], folds)
