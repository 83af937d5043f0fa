"""What a project's labels teach: scores over time, suggestions, and what to look at next."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
lazy from numpy.typing import NDArray

from gbhlfd.learning.arrays import Floats
from gbhlfd.project.peaks import smoothed
from gbhlfd.project.pool import Pool
from gbhlfd.project.proposals import (
    Behaviour,
    ScoredTrack,
    queue_of,
    suggestions_in,
)
from gbhlfd.project.ridge import Fit, fit_ridge
from gbhlfd.project.track_labels import TrackLabels
from gbhlfd.project.tracks import Track
from gbhlfd.project.training_rows import Bout, TrainingRows, bouts_of, training_rows
from gbhlfd.runtime.jobs import Jobs
from gbhlfd.timeline import Segment
lazy from gbhlfd.labels.project_folder import ProjectVideo

# Of the score of a lone bout that was learnt by heart, another bout gets about this share.
_CARRIED_OVER = 0.3
# The log-odds of a usual bout. Those of usual time without it are the same, negated.
_USUAL_LOG_ODDS = 4.0
_MOST_REACH = 7
_BOUT_QUANTILE = 0.7
_NEAR_QUANTILE = 0.8
_MOST_NEARNESS = 0.4
# Against fewer other bouts, any classifier would look good.
_FEWEST_OTHERS = 4


class Curves(NamedTuple):
    """One region of one video. Block i lasts from ``start[i]`` to ``end[i]`` seconds, and
    ``scores[i, c]``, from 0 to 1, is for class c. What is suggested scores over 0.5."""

    video: ProjectVideo
    region: str | None
    start: NDArray[np.float64]
    end: NDArray[np.float64]
    scores: Floats


class HeldOut(NamedTuple):
    """How well a class is told from other labelled time, by a classifier that has not seen the
    bout in question.

    Attributes:
        average_precision: Over the labelled bouts, with the class and the rest weighing the same.
            It is None until there are two bouts of the class, and four others.
        labels: The class's bouts.
        other_labels: The bouts of other classes and of background.
    """

    average_precision: float | None
    labels: int
    other_labels: int


@dataclass(frozen=True)
class Learnt:
    """All is empty while no behaviour is labelled.

    Attributes:
        classes: In the order of the curves' columns.
        curves: One for each video and region.
        suggestions: Segments for unlabelled time, by video and then by time.
        queue: Unlabelled moments, first those whose label would teach the most. Each has the class
            that is in question, and its score.
        held_out: A figure for each class.
        left_out: For each row of the sheet that could not be learnt from, the reason.
    """

    classes: tuple[str, ...] = ()
    curves: tuple[Curves, ...] = ()
    suggestions: tuple[Segment, ...] = ()
    queue: tuple[Segment, ...] = ()
    held_out: dict[str, HeldOut] = field(default_factory=dict)
    left_out: tuple[str, ...] = ()


def learn_from(tracks: Sequence[Track], pool: Pool, labelled: TrackLabels, jobs: Jobs) -> Learnt:
    if not (classes := labelled.classes):
        return Learnt(left_out=tuple(labelled.left_out))
    training = training_rows(tracks, pool, labelled)
    fit = fit_ridge(training.sketches, tracks[0].sketch.even, training.targets, training.bouts)
    lows, highs = np.array([_levels(training, fit, c) for c in range(len(classes))], np.float32).T
    gains = 2 * _USUAL_LOG_ODDS / np.maximum(highs - lows, 1e-6)
    weights, bias = fit.weights * gains, (fit.bias - (lows + highs) / 2) * gains
    bouts = list(bouts_of(labelled))
    behaviours = [_behaviour(label, bouts) for label in classes]

    def scored(number: int) -> ScoredTrack:
        track = tracks[number]
        log_odds, blocks = track.products(weights) + bias, track.blocks
        for column, behaviour in zip(log_odds.T, behaviours, strict=True):
            reach = min(round(behaviour.seconds / track.block_seconds / 4), _MOST_REACH)
            column[:] = smoothed(column, blocks["ends_run"], reach)
        return ScoredTrack(track, log_odds, labelled.stretches[number])

    present = [n for n, track in enumerate(tracks) if track.video.problem != "changed"]
    results = jobs.map_here(None, scored, present)
    return Learnt(
        tuple(classes),
        tuple(map(_curves, results)),
        tuple(segment for each in results for segment in suggestions_in(each, behaviours)),
        tuple(queue_of(results, behaviours) if results else ()),
        {
            b.label: HeldOut(_precision(training, fit, column), b.bouts, b.other_bouts)
            for column, b in enumerate(behaviours)
        },
        tuple(labelled.left_out),
    )


def _behaviour(label: str, bouts: Sequence[Bout]) -> Behaviour:
    lengths = [b.stretches[-1].end - b.stretches[0].start for b in bouts if label in b.labels]
    return Behaviour(label, float(np.median(lengths)), len(lengths), len(bouts) - len(lengths))


def _curves(scored: ScoredTrack) -> Curves:
    track = scored.track
    return Curves(
        track.video, track.region, track.blocks["start"], track.blocks["end"], scored.scores
    )


def _levels(training: TrainingRows, fit: Fit, column: int) -> tuple[float, float]:
    """The score of usual time without the class, and that of a new bout of it."""
    is_on, held_out = training.targets[:, column], fit.held_out[:, column]
    low = float(np.median(held_out[~is_on])) if not is_on.all() else 0.0
    guess = low + _CARRIED_OVER * (fit.fitted[is_on, column].mean() - low)
    others = len(np.unique(training.bouts[is_on])) - 1
    # The edges of a label are often loose, so its weaker blocks do not count.
    seen = np.quantile(held_out[is_on], _BOUT_QUANTILE)
    high = max((guess + others * seen) / (1 + others), (low + guess) / 2)
    # Some time is nearer to the class than most. If a lot is, that is the class itself.
    near = np.quantile(held_out[~is_on], _NEAR_QUANTILE) if not is_on.all() else low
    return float(min(near, low + _MOST_NEARNESS * (high - low))), float(high)


def _precision(training: TrainingRows, fit: Fit, column: int) -> float | None:
    """Bouts are ranked by their best block, since one is enough for a catch or a false alarm."""
    bouts, is_on = training.bouts, training.targets[:, column]
    own = np.unique(bouts[is_on])
    others = np.setdiff1d(bouts[bouts >= 0], own)
    if len(own) < 2 or len(others) < _FEWEST_OTHERS:
        return None
    best = np.array([fit.held_out[bouts == bout, column].max() for bout in (*own, *others)])
    hits = np.arange(1, len(own) + 1)
    false_alarms = np.flatnonzero(np.argsort(-best) < len(own)) + 1 - hits
    return float(np.mean(hits / (hits + false_alarms * len(own) / len(others))))
