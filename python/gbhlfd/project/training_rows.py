"""The blocks that are learnt from: a bounded share of the labelled ones, and the pool's others."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gbhlfd.labels.recordings import Stretch
from gbhlfd.learning.arrays import Flags, Floats, Indices
from gbhlfd.project.pool import Pool, gathered
from gbhlfd.project.track_labels import TrackLabels, touched
from gbhlfd.project.tracks import Track

# The time of a fit grows with the cube of its rows.
_MOST_LABELLED = 1400
# A window this near to a label may show a part of it.
_MARGIN_SECONDS = 0.6


class Bout(NamedTuple):
    """Stretches of a track that adjoin and share a label. They are held out together."""

    track: int
    stretches: list[Stretch]

    @property
    def labels(self) -> frozenset[str]:
        return frozenset().union(*(stretch.labels for stretch in self.stretches))


class TrainingRows(NamedTuple):
    """``bouts`` has the number of each row's bout, or -1 if it is unlabelled."""

    sketches: Floats
    targets: Flags
    bouts: Indices


def bouts_of(labelled: TrackLabels) -> Iterator[Bout]:
    for track, stretches in enumerate(labelled.stretches):
        row: list[Stretch] = []
        for stretch in stretches:
            if row and not (row[-1].end == stretch.start and row[-1].labels & stretch.labels):
                yield Bout(track, row)
                row = []
            row.append(stretch)
        if row:
            yield Bout(track, row)


def training_rows(tracks: Sequence[Track], pool: Pool, labelled: TrackLabels) -> TrainingRows:
    kinds: dict[frozenset[str], list[tuple[int, int, slice]]] = defaultdict(list)
    for number, (track, stretches) in enumerate(bouts_of(labelled)):
        for start, end, labels in stretches:
            kinds[labels].append((number, track, tracks[track].between(start, end)))
    drawn = {labels: _in_order_of_worth(tracks, spans) for labels, spans in kinds.items()}
    quotas = _fair_shares(Counter({labels: len(rows) for labels, rows in drawn.items()}))
    bouts, owners, blocks = np.concatenate([drawn[k][:quota] for k, quota in quotas.items()]).T
    classes = labelled.classes
    targets = [[label in kind for label in classes] for kind in quotas]

    is_unlabelled = np.ones(len(pool.blocks), bool)
    for track in np.unique(pool.tracks).tolist():
        own = pool.tracks == track
        near = touched(tracks[track], labelled.stretches[track], _MARGIN_SECONDS)
        is_unlabelled[own] = ~near[pool.blocks[own]]
    others = int(is_unlabelled.sum())
    return TrainingRows(
        np.concatenate([gathered(tracks, owners, blocks), pool.sketches[is_unlabelled]]),
        np.repeat([*targets, [False] * len(classes)], [*quotas.values(), others], axis=0),
        np.concatenate([bouts, np.full(others, -1)]),
    )


def _in_order_of_worth(tracks: Sequence[Track], spans: list[tuple[int, int, slice]]) -> Indices:
    """Rows of a bout, a track and a block. Any first part of them holds blocks of many bouts, more
    of the long ones, and more that move than that are still."""
    bouts, owners = np.array([span[:2] for span in spans]).T
    lengths = np.array([span.stop - span.start for *_, span in spans])
    blocks = np.concatenate([np.arange(span.start, span.stop) for *_, span in spans])
    moved = np.concatenate([tracks[track].blocks["moved"][span] for _, track, span in spans])
    waits = np.random.default_rng(0).random(len(blocks)) * np.repeat(lengths, lengths) ** 0.5
    order = np.argsort(np.where(moved, waits, 8 * waits))[:_MOST_LABELLED]
    rows = np.column_stack([np.repeat(bouts, lengths), np.repeat(owners, lengths), blocks])
    return np.asarray(rows[order])


def _fair_shares(sizes: Counter[frozenset[str]]) -> dict[frozenset[str], int]:
    """Equal shares, where what a small kind leaves goes to the larger ones."""
    shares: dict[frozenset[str], int] = {}
    left = _MOST_LABELLED
    for kind, size in reversed(sizes.most_common()):
        shares[kind] = min(size, max(left // (len(sizes) - len(shares)), 1))
        left -= shares[kind]
    return shares
