"""From held-out scores of whole recordings to all that turns window scores into segments.

A class's raw score is 0.5 halfway from the usual score of other windows to that of its own, where
its own is the mean of its median window and its median bout's peak. That does not depend on how
many windows of each kind were kept. The level is then raised if held-out false alarms call for it,
and segments are trimmed by as much as they overshoot the labelled bouts.

A class of two or three bouts or groups is held out from models that saw much less of it than the
final one, which therefore scores higher, on unknown activity too. With h for the share of a class
that lies in the fold of one of its windows, its rise is taken to grow by 0.8 / (1 - h), which is 1
for five even folds, up to the score of a class that was learnt well.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
lazy from numpy.typing import NDArray
lazy from scipy.ndimage import convolve1d
lazy from scipy.special import expit

from gbhlfd import _core
from gbhlfd.learning.folds import FOLDS
from gbhlfd.timeline import DEFAULT_THRESHOLD, segment_windows
from gbhlfd.training.time_scales import Run, gains_after, time_scale
lazy from gbhlfd.learning.arrays import Flags, Floats, Indices

# The log-odds rise by this much from the usual score of other windows to the class's own.
_SLOPE = 8.0
# Scores aim at -1 and 1. A class that rises less than this was not learnt.
_LEAST_RISE = 0.3
# With many bouts, a class's held-out scores come to about this.
_WELL_LEARNT = 0.7
# A lone bout is held out from its own parts, which are more alike than the next bout will be.
_AFTER_ONE_BOUT = 0.2
# A class can go on in stillness if this share of its windows is still.
_STILL_SHARE = 0.1
# Each class's figures are mixed with the mean of all, as if that were this many bouts per class
# beyond two.
_POOLING_BOUTS = 2
_RAISES = np.arange(0, 4.1, 0.5)
# A raise by 1 must gain this much F1, and be worth this many false alarms.
_RAISE_COST = 0.01
_RAISE_ALARMS = 0.75
_MOST_TRIM = 1.0
# Of the way from other windows' scores to a class's own. Nearer to either end, noise decides.
_SHARE_BOUNDS = (0.2, 0.8)


class ScoredRun(NamedTuple):
    """Consecutive blocks of known time, with each class's held-out score, and the true bouts."""

    blocks: NDArray[Any]
    scores: Floats
    targets: Flags
    bouts: Sequence[tuple[float, float, int]]


@dataclass(frozen=True)
class Detection:
    """A raw score is sigmoid(gain x score + offset). ``rules`` and ``rivalry`` are as the
    model file has them. ``growth`` is each class's rise over its held-out rise."""

    gain: Floats
    offset: Floats
    still: Flags
    rules: list[dict[str, Any]]
    block_seconds: float
    overlapping: bool = False
    rivalry: tuple[float, float] = (0, 0)
    growth: Floats | float = 1

    def rules_json(self, names: Iterable[object]) -> str:
        named = [own | {"name": str(name)} for name, own in zip(names, self.rules, strict=True)]
        shared = {"overlapping": self.overlapping, "block_seconds": self.block_seconds}
        return json.dumps({"classes": named, **shared})

    def spans_in(self, run: ScoredRun) -> list[Floats]:
        """Each class's segments, as rows of start and end."""
        raw = expit(self.gain * run.scores + self.offset)
        raw *= run.blocks["moved"][:, None] | self.still
        rules = _core.SegmentRules(self.rules_json(range(len(self.rules))))
        segments, _ = segment_windows(_core.Segmenter(rules, DEFAULT_THRESHOLD), run.blocks, raw)
        return _by_class(((s.start, s.end, int(s.label)) for s in segments), len(self.rules))


def learn_detection(
    runs: Callable[[], Iterator[ScoredRun]],
    classes: int,
    block_seconds: float,
    *,
    overlapping: bool,
    is_always_on: bool,
    growth: Floats,
) -> Detection:
    """``runs`` gives them anew each time, so that they need not all be in memory."""
    timed: list[Run] = [(r.blocks["start"][0], r.blocks["end"][-1], r.bouts) for r in runs()]
    bouts = _by_class((bout for *_, own in timed for bout in own), classes)
    lengths = [np.diff(own).ravel() if len(own) else np.ones(1) for own in bouts]
    rules = [time_scale(own, block_seconds, has_background=not is_always_on) for own in lengths]
    if not overlapping:
        rules = [r | {"after": a} for r, a in zip(rules, gains_after(timed, classes), strict=True)]
    counts = np.array([len(own) for own in bouts])
    own_share = counts / np.maximum(counts + _POOLING_BOUTS * max(classes - 2, 0), 1)
    low, high, still = _levels(runs(), [own["smoothing"] for own in rules])
    if not is_always_on:
        high = np.where(counts == 1, np.minimum(high, _AFTER_ONE_BOUT), high)
    share = _share_of_rise(bouts) if is_always_on else 0.5
    gain, middle = _SLOPE / np.maximum(high - low, _LEAST_RISE), low + share * (high - low)
    gain = own_share * gain + (1 - own_share) * np.median(gain)
    middle = own_share * middle + (1 - own_share) * middle.mean()
    if is_always_on:  # Classes are compared by their scores, which must not all reach 1.
        gain = np.minimum(gain, _SLOPE / np.maximum(_WELL_LEARNT - low, _LEAST_RISE))
    detection = Detection(gain, -gain * middle, still, rules, block_seconds, overlapping)
    detection = _raised(detection, runs, own_share)
    detection = _trimmed(detection, runs())
    if is_always_on:  # The level lies between classes, and they all grow.
        return detection
    growth = np.clip((_WELL_LEARNT - low) / np.maximum(high - low, _LEAST_RISE), 1, growth)
    offset = detection.offset + low * (gain - gain / growth)
    return replace(detection, gain=gain / growth, offset=offset, growth=growth)


def expected_growth(targets: Flags, folds: Indices) -> Floats:
    """Of each class's rise, from the models that held it out to the final one."""
    counts = np.array([targets[folds == fold].sum(axis=0) for fold in np.unique(folds)])
    held_out = ((counts / np.maximum(counts.sum(axis=0), 1)) ** 2).sum(axis=0)
    growth = (1 - 1 / FOLDS) / (1 - np.clip(held_out, 1 / FOLDS, 1 / 2))
    # A class in one fold is calibrated by the others.
    return np.asarray(np.where(held_out < 1, growth, 1))


def _by_class(bouts: Iterable[tuple[float, float, int]], classes: int) -> list[Floats]:
    spans: list[list[tuple[float, float]]] = [[] for _ in range(classes)]
    for start, end, label in bouts:
        spans[label].append((start, end))
    return [np.reshape(own, (-1, 2)).astype(float) for own in spans]


def _share_of_rise(bouts: list[Floats]) -> Floats:
    """Where some class is always on, the level between two lies further from the one that was seen
    less, in proportion to 1 / sqrt(the time for which it was seen), as the error of a mean is."""
    own = np.array([np.diff(spans).sum() for spans in bouts])
    seen, others_seen = np.sqrt(np.maximum([own, own.sum() - own], 1))
    return np.asarray(np.clip(seen / (seen + others_seen), *_SHARE_BOUNDS))


def _levels(runs: Iterable[ScoredRun], radii: list[int]) -> tuple[Floats, Floats, Flags]:
    """Each class's usual score elsewhere and in its bouts, and whether it can be still."""
    peaks: list[list[float]] = [[] for _ in radii]
    parts = []
    for run in runs:
        # Medians need no more of a long run than these.
        some = slice(None, None, len(run.blocks) // 20_000 + 1)
        labelled = np.flatnonzero(run.targets.any(axis=1))
        rows = np.union1d(labelled[:: len(labelled) // 20_000 + 1], np.r_[: len(run.blocks)][some])
        parts.append((run.scores[rows], run.targets[rows], run.blocks["moved"][rows]))
        for label, spans in enumerate(_by_class(run.bouts, len(radii))):
            triangle = np.bartlett(2 * radii[label] + 3) / (radii[label] + 1)
            smoothed = convolve1d(run.scores[:, label], triangle, mode="nearest")
            edges = np.searchsorted((run.blocks["start"] + run.blocks["end"]) / 2, spans)
            peaks[label] += [smoothed[first:end].max() for first, end in edges if first < end]
    scores, targets, moved = map(np.concatenate, zip(*parts, strict=True))
    still = (targets & ~moved[:, None]).sum(axis=0) > _STILL_SHARE * targets.sum(axis=0)
    low, high = np.full(len(radii), -1.0), np.ones(len(radii))
    for label, (column, own) in enumerate(zip(scores.T, targets.T, strict=True)):
        possible = moved | still[label]
        if (others := possible & ~own).any():
            low[label] = np.median(column[others])
        if (hits := possible & own).any() and peaks[label]:
            high[label] = (np.median(column[hits]) + np.median(peaks[label])) / 2
    return low, high, still


def _overlaps(spans: Floats, others: Floats) -> tuple[Indices, Indices]:
    """For each span, the first of the others that it overlaps, and how many. Both are in order."""
    first = np.searchsorted(others[:, 1], spans[:, 0], side="right")
    return first, np.searchsorted(others[:, 0], spans[:, 1]) - first


def _raised(
    detection: Detection, runs: Callable[[], Iterator[ScoredRun]], own_share: Floats
) -> Detection:
    """Finds the raise with the best F1 of events: those caught, against misses and false alarms."""
    caught, wrong = np.zeros((2, len(_RAISES), len(own_share)))
    for run in runs():
        truth = _by_class(run.bouts, len(own_share))
        for step, amount in enumerate(_RAISES):
            found = replace(detection, offset=detection.offset - amount).spans_in(run)
            for label, (true, own) in enumerate(zip(truth, found, strict=True)):
                hits = np.count_nonzero(_overlaps(true, own)[1])
                caught[step, label] += hits
                wrong[step, label] += len(true) - hits + (_overlaps(own, true)[1] == 0).sum()
    f1 = 2 * caught / np.maximum(2 * caught + wrong, 1)
    worth = own_share * f1 + (1 - own_share) * f1.mean(axis=1, keepdims=True)
    cost = max(_RAISE_COST, _RAISE_ALARMS / max(2 * caught[0].sum(), 1))
    best = (worth - cost * _RAISES[:, None]).argmax(axis=0)
    return replace(detection, offset=detection.offset - _RAISES[best])


def _trimmed(detection: Detection, runs: Iterable[ScoredRun]) -> Detection:
    overshoots: list[list[Floats]] = [[np.empty((0, 2))] for _ in detection.rules]
    for run in runs:
        truth = _by_class(run.bouts, len(overshoots))
        for own, true, found in zip(overshoots, truth, detection.spans_in(run), strict=True):
            first, count = _overlaps(found, true)
            own.append((true[first[count == 1]] - found[count == 1]) * (1, -1))
    rules = []
    for rule, pairs in zip(detection.rules, map(np.concatenate, overshoots), strict=True):
        # A few bouts are believed only in part.
        usual = np.median(pairs, axis=0) * len(pairs) / (len(pairs) + 3) if len(pairs) else (0, 0)
        start, end = np.clip(usual, 0, _MOST_TRIM).round(3).tolist()
        rules.append(rule | {"start_trim": start, "end_trim": end})
    return replace(detection, rules=rules)
