"""A sample of a project's blocks, which stands for what is usual in it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gbhlfd.learning.arrays import Flags, Floats, Indices
from gbhlfd.project.tracks import Track
from gbhlfd.timeline import Segment

# Most of a long recording is still, and says little of what happens in it.
_MOVING_BLOCKS = 700
_STILL_BLOCKS = 100
_MOMENT_SECONDS = 2.0


@dataclass(frozen=True)
class Pool:
    """Row i is block ``blocks[i]`` of track ``tracks[i]``."""

    tracks: Indices
    blocks: Indices
    moved: Flags
    sketches: Floats

    @classmethod
    def of(cls, tracks: Sequence[Track]) -> Pool:
        moved = np.concatenate([track.blocks["moved"] for track in tracks])
        firsts = np.cumsum([0, *(len(track.blocks) for track in tracks)])
        random = np.random.default_rng(0)
        kinds = (np.flatnonzero(moved), _MOVING_BLOCKS), (np.flatnonzero(~moved), _STILL_BLOCKS)
        drawn = [random.choice(kind, min(len(kind), most), replace=False) for kind, most in kinds]
        chosen = np.sort(np.concatenate(drawn))
        owners = firsts.searchsorted(chosen, side="right") - 1
        blocks = chosen - firsts[owners]
        return cls(owners, blocks, moved[chosen], gathered(tracks, owners, blocks))


def gathered(tracks: Sequence[Track], owners: Indices, blocks: Indices) -> Floats:
    """The sketch of block ``blocks[i]`` of track ``owners[i]``, for each i."""
    sketches = np.empty((len(blocks), tracks[0].sketch.size), np.float32)
    for owner in np.unique(owners).tolist():
        sketches[owners == owner] = tracks[owner].sketches(blocks[owners == owner])
    return sketches


def varied_moments(tracks: Sequence[Track], pool: Pool, count: int) -> list[Segment]:
    """Each next moment is the one that does most to give every block of the pool a likeness among
    those chosen. So the common kinds of movement come first, and each kind comes once."""
    rows = np.flatnonzero(pool.moved) if pool.moved.any() else np.arange(len(pool.moved))
    even = pool.sketches[:, : tracks[0].sketch.even]
    directions = unit_rows(even[rows] - even.mean(axis=0))
    likeness = directions @ directions.T
    covered, is_free = np.zeros(len(rows), np.float32), np.ones(len(rows), bool)
    owners = pool.tracks[rows]
    places = zip(owners, pool.blocks[rows], strict=True)
    times = np.array([tracks[owner].blocks["start"][block] for owner, block in places])
    moments: list[Segment] = []
    while len(moments) < count and is_free.any():
        gains = np.maximum(likeness - covered, 0).mean(axis=1)
        best = int(np.where(is_free, gains, -1).argmax())
        covered = np.maximum(covered, likeness[best])
        is_free &= (owners != owners[best]) | (abs(times - times[best]) > _MOMENT_SECONDS)
        track, half = tracks[owners[best]], _MOMENT_SECONDS / 2
        span = track.between(times[best] - half, times[best] + half)
        moments.append(track.segment(span, "", gains[best]))
    return moments


def unit_rows(rows: Floats) -> Floats:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12))
