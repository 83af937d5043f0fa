"""Separate events in a curve of scores."""

from collections.abc import Iterator

import numpy as np

from gbhlfd.learning.arrays import Flags, Floats, Indices

# An event lasts for as long as its curve stays above this share of its peak.
_EDGE = 0.5
_FIRST_REACH = 64


def smoothed(scores: Floats, ends_run: Flags, reach: int) -> Floats:
    """The mean over ``reach`` blocks on each side, but not across a gap in the video."""
    numbers = np.arange(len(scores))
    run_firsts, run_stops = _runs_at(ends_run, numbers)
    first, stop = (
        np.maximum(numbers - reach, run_firsts),
        np.minimum(numbers + reach + 1, run_stops),
    )
    sums = np.concatenate([[0], np.cumsum(scores, dtype=float)])
    return np.asarray((sums[stop] - sums[first]) / (stop - first), np.float32)


def events(curve: Floats, ends_run: Flags, taken: Flags) -> Iterator[tuple[int, slice]]:
    """The peak and the blocks of each event above zero, highest first.

    A peak is no event of its own if the curve does not dip between it and a higher one, or what
    was ``taken`` to begin with.
    """
    taken = taken.copy()
    before = np.where(np.append(True, ends_run[:-1]), 0, np.roll(curve, 1))
    after = np.where(ends_run, 0, np.roll(curve, -1))
    peaks = np.flatnonzero((curve > 0) & (curve > before) & (curve >= after))
    peaks = peaks[np.argsort(-curve[peaks], kind="stable")]
    for peak, first, stop in zip(peaks, *_runs_at(ends_run, peaks), strict=True):
        if taken[peak]:
            continue
        level = _EDGE * curve[peak]
        back = _reach(curve[first : peak + 1][::-1], taken[first : peak + 1][::-1], level)
        on = _reach(curve[peak:stop], taken[peak:stop], level)
        span = slice(int(peak - back + 1), int(peak + on))
        is_new = not taken[span].any()
        taken[span] = True
        if is_new:
            yield int(peak), span


def tightened(span: slice, usual_blocks: float) -> slice:
    """The windows beside an event show a part of it, so its curve is a block too wide on each side.
    Accepted as it is, it would teach a model that length. It is left no shorter than is usual."""
    has_room = span.stop - span.start - 2 >= max(round(usual_blocks), 1)
    return slice(span.start + 1, span.stop - 1) if has_room else span


def spans_of(flags: Flags, ends_run: Flags) -> list[slice]:
    """Each unbroken row of blocks that are flagged."""
    joins_next = flags & np.append(flags[1:], False) & ~ends_run
    firsts = np.flatnonzero(flags & ~np.append(False, joins_next[:-1]))
    stops = np.flatnonzero(flags & ~joins_next) + 1
    return list(map(slice, firsts.tolist(), stops.tolist(), strict=True))


def _runs_at(ends_run: Flags, numbers: Indices) -> tuple[Indices, Indices]:
    edges = np.concatenate([[0], np.flatnonzero(ends_run[:-1]) + 1, [len(ends_run)]])
    runs = edges.searchsorted(numbers, side="right")
    return edges[runs - 1], edges[runs]


def _reach(curve: Floats, taken: Flags, level: float) -> int:
    """How many blocks stay above the level, up to and with the first that is taken."""
    count = _FIRST_REACH
    while True:
        is_low = curve[:count] <= level
        if len(ends := np.flatnonzero(is_low | taken[:count])):
            return int(ends[0]) + (not is_low[ends[0]])
        if count >= len(curve):
            return len(curve)
        count *= 4
