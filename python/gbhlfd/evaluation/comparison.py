"""Comparing one video's found segments with its labelled intervals."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
lazy from scipy.sparse import csr_array
lazy from scipy.sparse.csgraph import maximum_bipartite_matching

from gbhlfd.evaluation.spans import (
    Spans,
    as_spans,
    covered,
    joined,
    length,
    time_before,
    time_inside,
)
from gbhlfd.labels.dataset import BACKGROUND
from gbhlfd.timeline import Timeline

MINIMUM_IOU = 0.5

# Absorbs the rounding of times such as 3 / 25, so that a frame on a boundary falls on one side.
_SLACK_SECONDS = 1e-6
_NO_SPANS = as_spans([])


class ClassCounts(NamedTuple):
    """What is counted of one label. All of it adds up over videos."""

    true: float
    predicted: float
    matched: float
    caught: float
    false_alarms: float
    true_frames: float
    found_frames: float
    matched_frames: float
    true_seconds: float
    found_seconds: float


class TimeCounts(NamedTuple):
    """What is counted of the known time, whatever the label."""

    seconds: float
    frames: float
    correct_frames: float


@dataclass(frozen=True, eq=False)
class Truth:
    """A video's intervals by label, and the disjoint spans in which its labels are `known`.

    Its frames are `fps` to the second, from `start` on.
    """

    intervals: Mapping[str, Spans]
    known: Spans
    fps: float
    start: float = 0

    def known_frames_before(self, spans: Spans) -> Spans:
        return time_before(self._frames_before(self.known), self._frames_before(spans))

    def frame_count(self) -> float:
        return length(self._frames_before(self.known))

    def frames_alone(self) -> dict[str, float]:
        """The frames that each label has to itself, and those that are background."""
        own = {k: covered(self.known_frames_before(v)) for k, v in self.intervals.items()}
        shared = covered(every := joined(own.values()), depth=2)
        alone = {k: length(v) - float(time_inside(shared, v).sum()) for k, v in own.items()}
        return {BACKGROUND: self.frame_count() - length(covered(every)), **alone}

    def _frames_before(self, spans: Spans) -> Spans:
        return np.ceil((spans - self.start - _SLACK_SECONDS) * self.fps)


@dataclass(frozen=True, eq=False)
class Comparison:
    """`missed` and `false_alarms` flag each label's true and found spans."""

    time: TimeCounts
    per_class: dict[str, ClassCounts]
    missed: dict[str, NDArray[np.bool_]]
    false_alarms: dict[str, NDArray[np.bool_]]


def by_label(intervals: Iterable[tuple[float, float, str]]) -> dict[str, Spans]:
    """Each label's spans, in the order given."""
    pairs = defaultdict(list)
    for start, end, label in intervals:
        if not start <= end < math.inf:
            raise ValueError(f"an interval of {label!r} runs from {start} to {end}")
        pairs[label].append((start, end))
    return {label: as_spans(own) for label, own in pairs.items()}


def spans_by_label(timeline: Timeline) -> dict[str, Spans]:
    return by_label((s.start, s.end, s.label) for s in timeline.segments)


def compare(truth: Truth, found: Mapping[str, Spans]) -> Comparison:
    """Only known time counts. An interval holds the frames with start <= time < end."""
    per_class, missed, false_alarms, wrong_frames = {}, {}, {}, []
    for label in sorted({*truth.intervals, *found}):
        labelled, segments = truth.intervals.get(label, _NO_SPANS), found.get(label, _NO_SPANS)
        real, told = time_before(truth.known, labelled), time_before(truth.known, segments)
        real_time, told_time = covered(real), covered(told)
        caught = time_inside(told_time, real) > _SLACK_SECONDS
        hits = time_inside(real_time, told) > _SLACK_SECONDS
        # A segment that only reaches into known time may be an event that nobody labelled.
        in_known = np.searchsorted(truth.known.ravel(), segments.mean(axis=1), "right") % 2 == 1
        missed[label], false_alarms[label] = ~caught, in_known & ~hits
        frames = [covered(truth.known_frames_before(spans)) for spans in (labelled, segments)]
        # Each edge of either set switches between agreeing and differing.
        wrong_frames.append(np.sort(joined(frames), axis=None).reshape(-1, 2))
        per_class[label] = ClassCounts(
            true=len(real),
            predicted=int((hits | in_known).sum()),
            matched=_count_matches(real[caught], told[hits]),
            caught=int(caught.sum()),
            false_alarms=int(false_alarms[label].sum()),
            true_frames=length(frames[0]),
            found_frames=length(frames[1]),
            matched_frames=length(covered(joined(frames), depth=2)),
            true_seconds=length(real_time),
            found_seconds=length(told_time),
        )
    count = truth.frame_count()
    time = TimeCounts(length(truth.known), count, count - length(covered(joined(wrong_frames))))
    return Comparison(time, per_class, missed, false_alarms)


def _count_matches(real: Spans, found: Spans) -> int:
    """The most pairs with an IoU of at least `MINIMUM_IOU`, using each span once."""
    if len(real) == 0 or len(found) == 0:
        return 0
    found = found[np.argsort(found[:, 0])]
    # The union of a match is at most length / IoU long, which limits where its partner starts.
    earliest = real[:, 1] - (real[:, 1] - real[:, 0]) / MINIMUM_IOU - 2 * _SLACK_SECONDS
    firsts = np.searchsorted(found[:, 0], earliest)
    sizes = np.searchsorted(found[:, 0], real[:, 1]) - firsts
    rows = np.repeat(np.arange(len(real)), sizes)
    columns = np.arange(len(rows)) + (firsts - (np.cumsum(sizes) - sizes))[rows]

    lower, upper = np.minimum(real[rows], found[columns]), np.maximum(real[rows], found[columns])
    intersection, union = lower[:, 1] - upper[:, 0], upper[:, 1] - lower[:, 0]
    close = intersection + _SLACK_SECONDS >= MINIMUM_IOU * union
    pairs = csr_array((close[close], (rows[close], columns[close])), (len(real), len(found)))
    return int(np.count_nonzero(maximum_bipartite_matching(pairs) >= 0))
