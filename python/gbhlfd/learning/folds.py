"""The folds inside a training set, on which probabilities are calibrated."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from math import fsum

import numpy as np
lazy from scipy.spatial import KDTree

from gbhlfd.learning.arrays import Flags, Indices

FOLDS = 5


def calibration_folds(
    strata: Sequence[Hashable], sources: Sequence[str], groups: Sequence[str | None] | None = None
) -> Indices:
    """Each row's fold. A stratum is a class or a set of classes, and a source is a file or a bout.

    A group, such as an actor, lies whole in one fold. Rows without one are cut by their sources.

    A stratum that lies in one group cannot be held out, so the other strata calibrate it. That
    takes two others. With fewer, it too is cut by its sources.
    """
    folds = _runs_of_sources(strata, sources)
    if groups is None:
        return folds
    fold_of = _deal_groups(strata, groups)
    whole = [fold_of[group] if group else fold for group, fold in zip(groups, folds, strict=True)]
    folds_reached = Counter(stratum for stratum, _ in set(zip(strata, whole, strict=True)))
    spread = {stratum for stratum, count in folds_reached.items() if count > 1}
    if len(spread) >= 2:
        return np.array(whole)
    return np.where([stratum in spread for stratum in strata], whole, folds)


def _deal_groups(strata: Sequence[Hashable], groups: Sequence[str | None]) -> dict[str, int]:
    """Puts each group in the fold that so far has the least of its strata, or else of any.

    Groups that hold much of a stratum go first, while the folds are still empty.
    """
    sizes = Counter(strata)
    shares: dict[str, dict[Hashable, float]] = defaultdict(dict)
    for (group, stratum), count in Counter(zip(groups, strata, strict=True)).items():
        if group:
            shares[group][stratum] = count / sizes[stratum]
    held: list[dict[Hashable, float]] = [defaultdict(float) for _ in range(FOLDS)]
    totals = [0.0] * FOLDS
    fold_of = {}
    for group in sorted(shares, key=lambda group: (-max(shares[group].values()), group)):
        own = shares[group].items()
        overlaps = [fsum(share * fold[stratum] for stratum, share in own) for fold in held]
        *_, best = min(zip(overlaps, totals, range(FOLDS), strict=True))
        fold_of[group] = best
        totals[best] += fsum(shares[group].values())
        for stratum, share in own:
            held[best][stratum] += share
    return fold_of


def _runs_of_sources(strata: Sequence[Hashable], sources: Sequence[str]) -> Indices:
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
    points, labelled = np.multiply(places, (2 * reach, 1)), targets.any(axis=1)
    distances, nearest = KDTree(points[labelled]).query(points)
    return np.where(~labelled & (distances <= reach), folds[labelled][nearest], folds)
