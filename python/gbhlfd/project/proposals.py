"""From scores to suggestions, and to the moments that are worth a look."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise, zip_longest
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gbhlfd.labels.recordings import Stretch
from gbhlfd.learning.arrays import Flags, Floats, Indices
from gbhlfd.project.peaks import spans_of, tightened
from gbhlfd.project.track_labels import touched
from gbhlfd.project.tracks import Track
from gbhlfd.timeline import Segment

# A suggestion goes on through a dip to these log-odds.
_DIP = -1.0
# And through any gap of this share of a usual bout, up to so many seconds.
_GAP_SHARE = 0.2
_LONGEST_GAP = 5.0
# What is left beside a label, and is shorter than this, is only the blur of its edge.
_SPILL_SECONDS = 1.0
_QUEUE_LENGTH = 60
_OTHERS_PER_BOUT = 1.5
# A likely moment scores about this high among those over even odds. The best teach least.
_LIKELY_QUANTILE = 0.6
_SHORTEST_MOMENT = 1.0
_LONGEST_MOMENT = 4.0


class Behaviour(NamedTuple):
    """What the labels say of a class. ``seconds`` is the usual length of its bouts."""

    label: str
    seconds: float
    bouts: int
    other_bouts: int


@dataclass(frozen=True)
class ScoredTrack:
    track: Track
    log_odds: Floats
    stretches: Sequence[Stretch]

    @cached_property
    def scores(self) -> Floats:
        return np.asarray((1 + np.tanh(self.log_odds / 2)) / 2)

    @cached_property
    def best(self) -> Indices:
        return np.asarray(self.log_odds.argmax(axis=1))

    @cached_property
    def is_labelled(self) -> Flags:
        return touched(self.track, self.stretches)


def suggestions_in(scored: ScoredTrack, behaviours: Sequence[Behaviour]) -> list[Segment]:
    found = [
        scored.track.segment(span, behaviour.label, float(scored.scores[span, column].max()))
        for column, behaviour in enumerate(behaviours)
        for span in _suggested(scored, column, behaviour.seconds)
    ]
    return sorted(found, key=lambda segment: (segment.start, segment.end))


def _suggested(scored: ScoredTrack, column: int, usual_seconds: float) -> Iterator[slice]:
    blocks, curve, is_labelled = scored.track.blocks, scored.log_odds[:, column], scored.is_labelled
    is_best, is_on = scored.best == column, curve > _DIP
    usual_blocks = usual_seconds / scored.track.block_seconds
    longest_gap = min(usual_seconds * _GAP_SHARE, _LONGEST_GAP) / scored.track.block_seconds
    for before, after in pairwise(spans_of(is_on, blocks["ends_run"])):
        is_on[before.stop : after.start] = after.start - before.stop <= longest_gap
    for span in spans_of(is_on & ~is_labelled, blocks["ends_run"]):
        above = np.flatnonzero(curve[span] > 0) + span.start
        if not is_best[above].any():
            continue
        seconds = blocks["end"][above[-1]] - blocks["start"][above[0]]
        adjoins = is_labelled[max(span.start - 1, 0) : span.stop + 1].any()
        if seconds > _SPILL_SECONDS or not adjoins:
            yield tightened(slice(above[0], above[-1] + 1), usual_blocks)


def queue_of(results: Sequence[ScoredTrack], behaviours: Sequence[Behaviour]) -> list[Segment]:
    """The classes take turns, the least labelled first. No two moments overlap."""
    queue: list[Segment] = []
    in_turn = sorted(enumerate(behaviours), key=lambda pair: pair[1].bouts)
    rows = [_worth_a_look(results, *pair) for pair in in_turn]
    for moment in filter(None, chain.from_iterable(zip_longest(*rows))):
        if not any(_overlap(moment, earlier) for earlier in queue):
            queue.append(moment)
        if len(queue) == _QUEUE_LENGTH:
            break
    return queue


def _worth_a_look(
    results: Sequence[ScoredTrack], column: int, behaviour: Behaviour
) -> Iterator[Segment]:
    """Peaks of the class's curve. Those nearest to even odds teach most, but few of them are the
    class itself. So likely ones come between them, as many as keep the labels in balance."""
    half = float(np.clip(behaviour.seconds, _SHORTEST_MOMENT, _LONGEST_MOMENT)) / 2
    peaks = [_free_peaks(scored, column, half) for scored in results]
    owners = np.repeat(np.arange(len(results)), list(map(len, peaks)))
    heights = np.concatenate([s.log_odds[p, column] for s, p in zip(results, peaks, strict=True)])
    blocks = np.concatenate(peaks)
    sure = np.quantile(np.concatenate([heights[heights > 0], [0]]), _LIKELY_QUANTILE)
    doubtful, likely = (iter(np.argsort(abs(heights - aim))) for aim in (0, sure))
    own, others = behaviour.bouts, behaviour.other_bouts
    for _ in heights:
        is_short = _OTHERS_PER_BOUT * own <= others
        own, others = own + is_short, others + (not is_short)
        chosen = next(likely if is_short else doubtful)
        scored, peak = results[owners[chosen]], blocks[chosen]
        middle = scored.track.middles[peak]
        span = scored.track.between(middle - half, middle + half)
        yield scored.track.segment(span, behaviour.label, scored.scores[peak, column])


def _free_peaks(scored: ScoredTrack, column: int, half: float) -> Indices:
    """The blocks that score highest within a moment's length, and are clear of the labels."""
    curve, reach = scored.log_odds[:, column], round(2 * half / scored.track.block_seconds)
    is_free = ~touched(scored.track, scored.stretches, half)
    around = sliding_window_view(np.pad(curve, reach, constant_values=-np.inf), 2 * reach + 1)
    return np.flatnonzero(is_free & (around.argmax(axis=1) == reach))


def _overlap(a: Segment, b: Segment) -> bool:
    return (a.path, a.region) == (b.path, b.region) and a.start < b.end and b.start < a.end
