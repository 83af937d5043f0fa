"""The outcome of classifying held-out clips, and the figures that follow from it."""

import math
import statistics
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from scipy.sparse import csr_array, hstack

from gbhlfd.errors import DatasetError
from gbhlfd.evaluation.resampling import Resampler, binomial_interval, plain, ratio, unit_of
from gbhlfd.video.clip import Clip

_CALIBRATION_BINS = 10
_CONFUSIONS_LISTED = 10
_MISTAKES_LISTED = 12


@dataclass(frozen=True)
class Confusion:
    """`count` clips of the class `truth`, a `share` of its clips, were called `predicted`."""

    truth: str
    predicted: str
    count: int
    share: float


@dataclass(frozen=True)
class Mistake:
    """A wrong answer, with the probabilities given to it and to the right one."""

    video: Path
    truth: str
    predicted: str
    confidence: float
    truth_probability: float


@dataclass(frozen=True, eq=False)
class ClipResults:
    """One row per test of a clip: a clip that is tested in several folds has several rows.

    `truth` (n,) indexes `classes`, `probabilities` is (n, classes) and `fold` is (n,).
    `training_clips` gives the clips per class that a model trained on, and is empty when unknown.
    `learning_curve` holds (training clips per class, accuracy) pairs. `groups` gives each row's
    group, if any has one. `clip_of` gives a video with the masks that it was tested with.
    """

    title: str
    protocol: str
    classes: tuple[str, ...]
    videos: tuple[Path, ...]
    truth: NDArray[np.integer]
    probabilities: NDArray[np.floating]
    fold: NDArray[np.integer]
    training_clips: dict[str, float]
    learning_curve: tuple[tuple[int, float], ...] = ()
    skipped: tuple[str, ...] = ()
    groups: tuple[str | None, ...] = ()
    left_out: int | None = 0
    clip_of: Callable[[Path], Clip] = Clip

    def __post_init__(self) -> None:
        rows, columns = len(self.videos), len(self.classes)
        if rows == 0:
            raise DatasetError(f"{self.title}: no clip was left to test")
        shapes = (self.truth.shape, self.probabilities.shape, self.fold.shape)
        if shapes != ((rows,), (rows, columns), (rows,)):
            raise ValueError(
                f"truth, probabilities and fold have the shapes {shapes}, "
                f"which do not fit {rows} videos and {columns} classes"
            )
        if self.truth.min() < 0 or self.truth.max() >= columns:
            raise ValueError(f"truth must hold class indices from 0 to {columns - 1}")

    @cached_property
    def predicted(self) -> NDArray[np.intp]:
        """The index of each row's most probable class."""
        return np.asarray(self.probabilities.argmax(axis=1))

    @property
    def accuracy(self) -> float:
        """The share of all rows that are right, whichever fold they are in."""
        return float(self._correct.mean())

    @property
    def mean_class_accuracy(self) -> float:
        """The mean recall of the classes that have test clips."""
        return float(np.nanmean(self.recall))

    @property
    def fold_accuracies(self) -> tuple[float, ...]:
        """The accuracy of each fold, in the order of their numbers."""
        return tuple(float(self._correct[self.fold == f].mean()) for f in np.unique(self.fold))

    @cached_property
    def confusion(self) -> NDArray[np.int64]:
        """Counts of rows, indexed by true class and then predicted class."""
        counts = np.zeros((len(self.classes), len(self.classes)), np.int64)
        np.add.at(counts, (self.truth, self.predicted), 1)
        return counts

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        """Rows per true class."""
        return np.asarray(self.confusion.sum(axis=1))

    @property
    def recall(self) -> NDArray[np.float64]:
        """Accuracy per class; NaN for a class without test clips."""
        return ratio(self.confusion.diagonal(), self.counts)

    @property
    def precision(self) -> NDArray[np.float64]:
        """Precision per class; NaN for a class that was never predicted."""
        return ratio(self.confusion.diagonal(), self.confusion.sum(axis=0))

    @property
    def main_confusions(self) -> tuple[Confusion, ...]:
        """The commonest kinds of mistake, commonest first."""
        confusions = [
            Confusion(
                self.classes[truth],
                self.classes[predicted],
                int(self.confusion[truth, predicted]),
                float(self.confusion[truth, predicted] / self.counts[truth]),
            )
            for truth, predicted in np.argwhere(self.confusion)
            if truth != predicted
        ]
        confusions.sort(key=lambda confusion: (-confusion.count, -confusion.share))
        return tuple(confusions[:_CONFUSIONS_LISTED])

    @property
    def expected_calibration_error(self) -> float:
        """The mean gap between top-label confidence and accuracy, in bins (0, 0.1] to (0.9, 1]."""
        inner_edges = np.arange(1, _CALIBRATION_BINS) / _CALIBRATION_BINS
        bins = np.searchsorted(inner_edges, self._confidence)
        gaps = np.bincount(bins, weights=self._confidence - self._correct)
        return float(np.abs(gaps).sum() / len(bins))

    @property
    def worst_mistakes(self) -> tuple[Mistake, ...]:
        """The most confident wrong answers, with each clip listed once."""
        wrong = np.flatnonzero(~self._correct)
        mistakes: dict[tuple[Path, int], Mistake] = {}
        for row in wrong[np.argsort(-self._confidence[wrong], kind="stable")]:
            truth = self.truth[row]
            mistake = Mistake(
                self.videos[row],
                self.classes[truth],
                self.classes[self.predicted[row]],
                float(self._confidence[row]),
                float(self.probabilities[row, truth]),
            )
            mistakes.setdefault((mistake.video, truth), mistake)
            if len(mistakes) == _MISTAKES_LISTED:
                break
        return tuple(mistakes.values())

    def as_json(self) -> dict[str, Any]:
        """Return the figures as plain values: shares run from 0 to 1, or are None if undefined."""
        figures = zip(self.classes, self.counts, self.recall, self.precision, strict=True)
        folds = self.fold_accuracies
        return {
            "accuracy": self.accuracy,
            "accuracy_mean": statistics.fmean(folds),
            "accuracy_std": statistics.stdev(folds) if len(folds) > 1 else 0.0,
            "mean_class_accuracy": self.mean_class_accuracy,
            "expected_calibration_error": self.expected_calibration_error,
            "title": self.title,
            "protocol": self.protocol,
            "clips": len(set(self.videos)),
            "predictions": len(self.videos),
            "fold_accuracies": list(folds),
            "classes": list(self.classes),
            "per_class": {
                label: {
                    "count": int(count),
                    "recall": plain(recall),
                    "precision": plain(precision),
                    "training_clips": plain(self.training_clips.get(label, math.nan)),
                }
                for label, count, recall, precision in figures
            },
            **self._by_group(),
            "baseline": {
                "label": self.classes[self.counts.argmax()],
                "accuracy": float(self.counts.max() / len(self.videos)),
            },
            "confusion": self.confusion.tolist(),
            "main_confusions": [asdict(confusion) for confusion in self.main_confusions],
            "worst_mistakes": [
                asdict(mistake) | {"video": str(mistake.video)} for mistake in self.worst_mistakes
            ],
            "learning_curve": [
                {"clips_per_class": int(clips), "accuracy": float(accuracy)}
                for clips, accuracy in self.learning_curve
            ],
            "training_videos_left_out": self.left_out,
            "skipped": list(self.skipped),
        }

    @cached_property
    def _correct(self) -> NDArray[np.bool_]:
        return np.asarray(self.predicted == self.truth)

    @cached_property
    def _confidence(self) -> NDArray[np.float64]:
        return np.asarray(self.probabilities.max(axis=1), np.float64)

    def _by_group(self) -> dict[str, Any]:
        """Each group's accuracy, and the confidence intervals. A clip without a group is one."""
        named = zip(self.groups or [None] * len(self.videos), self.videos, strict=True)
        names, group = np.unique([name or str(video) for name, video in named], return_inverse=True)
        shape = len(names), len(self.classes)
        tests = csr_array((np.ones(len(group)), (group, self.truth)), shape)
        hits = csr_array((self._correct.astype(float), (group, self.truth)), shape)
        resampler = Resampler(len(names), unit_of(self.groups))
        right, tested = np.split(resampler.sums(hstack([hits, tests])), 2, axis=1)
        recalls = ratio(right, tested)
        groups = zip(names.tolist(), tests.sum(axis=1), hits.sum(axis=1), strict=True)
        exact = list(map(binomial_interval, self.confusion.diagonal(), self.counts, strict=True))
        given = set(self.groups)
        return {
            "per_group": {
                name: {"count": int(count), "accuracy": float(correct / count)}
                for name, count, correct in groups
                if name in given
            },
            "confidence_intervals": {
                "accuracy": resampler.interval(
                    right.sum(axis=1) / tested.sum(axis=1),
                    binomial_interval(hits.sum(), tests.sum()),
                ),
                "mean_class_accuracy": resampler.interval(np.nanmean(recalls, axis=1)),
                "per_class": {
                    label: {"recall": resampler.interval(recalls[:, n], exact[n])}
                    for n, label in enumerate(self.classes)
                },
            },
            "resampling": resampler.as_json(),
        }
