"""What each class looks like on the whole, so that a vector unlike it can be doubted.

A class's prototype is its mean vector m, without the values that mirroring negates. Its likeness r
is the median cosine between m and its own vectors, without those values too, each with a mean that
leaves out its fold. The model keeps m / (|m| limit r), whose product with a unit vector that is
only just familiar is 1.
"""

from collections.abc import Sequence

import numpy as np

from gbhlfd.learning.arrays import Flags, Floats
from gbhlfd.learning.classifier import Examples

# Of its class's usual likeness, a familiar vector has at least this share. One odd window can be a
# false alarm of a brief class, while a long class needs many, and varies more.
_BRIEF_LIMIT, _LONG_LIMIT = 0.75, 0.6
_BRIEF_SECONDS, _LONG_SECONDS = 2, 8
_ONE_BOUT_LIMIT = 0.4
# A few trimmed clips show less of how a class varies, as in another light.
CLIPS_LIMIT = 0.6
# Where the labels say that some class is always on, only what is far from them all is none.
ALWAYS_ON_LIMIT = 0.2
# A still picture is mostly its scene, so this only stops one that shows little of it.
STILL_LIMIT = 0.45

_ROWS_AT_ONCE = 64


def limit_for_bouts(seconds: Sequence[float]) -> float:
    """For a class with bouts of these lengths, and background between them."""
    if len(seconds) < 2:  # The parts of one bout are more alike than two bouts are.
        return _ONE_BOUT_LIMIT
    lengths, limits = (_BRIEF_SECONDS, _LONG_SECONDS), (_BRIEF_LIMIT, _LONG_LIMIT)
    return float(np.interp(np.median(seconds), lengths, limits))


def fit_prototypes(
    examples: Examples, chosen: Flags, values: Flags, limit: Floats | float
) -> Floats:
    """Of the ``chosen`` rows, and only their ``values``. A class without two folds gets zeros."""
    store = examples.store
    prototypes = np.zeros((examples.targets.shape[1], store.size), np.float32)
    kept = values if store.mirror is None else store.mirror.rotated_flags(values)
    kept = kept & (np.arange(store.size) < store.even)
    for label, members in enumerate((examples.targets & chosen[:, None]).T):
        folds = np.unique(examples.folds[members])
        if len(folds) < 2:
            continue
        parts = [examples.rows[members & (examples.folds == fold)] for fold in folds]
        sums = np.array([store.total(rows) for rows in parts]) * kept
        total = sums.sum(axis=0)
        cosines = [
            _unit(store.read(some) * kept) @ _unit(total - own)
            for rows, own in zip(parts, sums, strict=True)
            for some in np.array_split(rows, len(rows) // _ROWS_AT_ONCE + 1)
        ]
        likeness = np.median(np.concatenate(cosines))
        if likeness > 0:
            prototypes[label] = _unit(total) / likeness
    prototypes /= np.reshape(limit, (-1, 1))
    return prototypes if store.mirror is None else store.mirror.restore(prototypes)


def _unit(vectors: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None]
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1))
