"""From scores to suggestions, and to the moments that are worth a look."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice, pairwise, zip_longest

import numpy as np

from gbhlfd.labels.recordings import Stretch
from gbhlfd.learning.arrays import Flags, Floats, Indices
from gbhlfd.project.marks import touched
from gbhlfd.project.peaks import spans_of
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
_SHORTEST_MOMENT = 1.0
_LONGEST_MOMENT = 4.0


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


def suggestions_in(
    scored: ScoredTrack, classes: Sequence[str], usual_seconds: Sequence[float]
) -> list[Segment]:
    found = [
        scored.track.segment(span, label, scored.scores[span, column].max())
        for column, label in enumerate(classes)
        for span in _suggested(scored, column, usual_seconds[column])
    ]
    return sorted(found, key=lambda segment: (segment.start, segment.end))


def _suggested(scored: ScoredTrack, column: int, usual_seconds: float) -> Iterator[slice]:
    blocks, curve, is_labelled = scored.track.blocks, scored.log_odds[:, column], scored.is_labelled
    is_best, is_on = scored.best == column, curve > _DIP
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
            yield slice(above[0], above[-1] + 1)


def queue_of(
    results: Sequence[ScoredTrack], classes: Sequence[str], usual_seconds: Sequence[float]
) -> list[Segment]:
    """The classes take turns. No two moments overlap."""
    queue: list[Segment] = []
    rows = [_doubts(results, c, classes[c], seconds) for c, seconds in enumerate(usual_seconds)]
    for moment in filter(None, chain.from_iterable(zip_longest(*rows))):
        if not any(_overlap(moment, earlier) for earlier in queue):
            queue.append(moment)
        if len(queue) == _QUEUE_LENGTH:
            break
    return queue


def _doubts(
    results: Sequence[ScoredTrack], column: int, label: str, seconds: float
) -> Iterator[Segment]:
    from scipy.ndimage import maximum_filter1d

    half = np.clip(seconds, _SHORTEST_MOMENT, _LONGEST_MOMENT) / 2
    candidates = []
    for number, scored in enumerate(results):
        curve, reach = scored.log_odds[:, column], round(2 * half / scored.track.block_seconds)
        is_peak = curve == maximum_filter1d(curve, 2 * reach + 1)
        peaks = np.flatnonzero(is_peak & ~touched(scored.track, scored.stretches, half))
        peaks = peaks[np.argsort(abs(curve[peaks]), kind="stable")[:_QUEUE_LENGTH]]
        candidates += [(abs(curve[peak]), number, peak) for peak in peaks.tolist()]
    for _, number, peak in islice(sorted(candidates), 4 * _QUEUE_LENGTH):
        track, scores = results[number].track, results[number].scores
        middle = (track.blocks["start"][peak] + track.blocks["end"][peak]) / 2
        yield track.segment(
            track.between(middle - half, middle + half), label, scores[peak, column]
        )


def _overlap(a: Segment, b: Segment) -> bool:
    return (a.path, a.region) == (b.path, b.region) and a.start < b.end and b.start < a.end
