"""Fitting a classifier to windows, and spreading its held-out scores over whole recordings."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from gbhlfd import _core
from gbhlfd.features.window_vectors import WindowVectors
from gbhlfd.labels.recordings import Stretch
from gbhlfd.learning.arrays import Flags, Floats, Indices
from gbhlfd.learning.classifier import Classifier, Examples, fit_classifier
from gbhlfd.learning.folds import calibration_folds, with_edges
from gbhlfd.learning.vector_store import VectorStore
from gbhlfd.runtime.jobs import Jobs
from gbhlfd.training.kept_windows import unpacked
from gbhlfd.training.labelled_windows import Labelled
from gbhlfd.training.timeline_rules import ScoredRun
from gbhlfd.training.window_pool import Window

# The windows of a bout are nearly copies, so each counts for this share of a clip.
_WINDOW_WORTH = 1 / 32
_LEAST_COST = 1e-6
# What a classifier aims at for a window of another class.
_NO_EVIDENCE = -1.0


def _bouts_of(label: Any, stretches: Sequence[Stretch]) -> Iterator[tuple[float, float]]:
    for is_on, row in groupby(stretches, lambda stretch: label in stretch.labels):
        if is_on:
            bout = list(row)
            yield bout[0].start, bout[-1].end


class WindowLearner:
    examples: Examples
    classifier: Classifier

    def __init__(
        self,
        videos: Sequence[Labelled],
        classes: list[Any],
        source: WindowVectors,
        store: VectorStore,
        jobs: Jobs,
    ) -> None:
        self._videos, self._classes, self._source = videos, classes, source
        self._store, self._jobs = store, jobs
        # The video, the block and the hardness of each row of the store.
        self._places = np.empty((0, 3), int)
        self._spread: dict[int, tuple[Indices, Floats]] = {}

    def learn(self, windows: Sequence[Window], *, are_hard: bool = False) -> None:
        """Fits again, with these windows too."""
        for window in windows:
            self._store.append(unpacked(window.vector))
        added = np.array([(window.video, window.block, are_hard) for window in windows], int)
        self._places = np.concatenate([self._places, added.reshape(-1, 3)])
        self.examples = self._examples()
        recipe = self._source.recipe
        cost = max(recipe["cost"] * _WINDOW_WORTH, _LEAST_COST)
        self.classifier = fit_classifier(self.examples, recipe.replace(cost=cost), self._jobs)
        self._spread.clear()

    def adopt(self, classifier: Classifier) -> None:
        """Takes another classifier of the same examples."""
        self.classifier = classifier
        self._spread.clear()

    def places(self) -> Indices:
        """The video, the block and the hardness of each example."""
        return self._places

    def moved(self) -> Flags:
        places = self.places().tolist()
        return np.array([self._videos[video].blocks["moved"][block] for video, block, _ in places])

    def scores_of(self, vectors: Floats) -> Floats:
        return _core.score_rows(self.classifier.layers, vectors, len(self._classes))

    def clear_scores(self, video: int, stretch: int) -> tuple[Floats, Flags]:
        """Held-out scores in a stretch, and its classes. Background beside a label shows part of
        it, and is left out."""
        labelled = self._videos[video]
        stretches, scores = self._held_out(video)
        start, end, labels = labelled.stretches[stretch]
        margin = 0 if labels else self._source.seconds_seen
        starts = labelled.blocks["start"]
        rows = slice(bisect_left(starts, start + margin), bisect_left(starts, end - margin))
        own = np.array([label in labels for label in self._classes])
        return scores[rows][stretches[rows] == stretch], own

    def runs(self) -> Iterator[ScoredRun]:
        """Each unbroken piece of known time, with a held-out score for every block."""
        for video, labelled in enumerate(self._videos):
            stretches, scores = self._held_out(video)
            known = np.diff(stretches >= 0, prepend=False, append=False)
            for first, end in np.flatnonzero(known).reshape(-1, 2):
                blocks = labelled.blocks[first:end].copy()
                blocks["ends_run"][-1] = True
                own = labelled.stretches[stretches[first] : stretches[end - 1] + 1]
                bouts = [
                    (*span, number)
                    for number, label in enumerate(self._classes)
                    for span in _bouts_of(label, own)
                ]
                targets = labelled.targets(stretches[first:end], self._classes)
                yield ScoredRun(blocks, scores[first:end], targets, sorted(bouts))

    def _examples(self) -> Examples:
        rate = self._source.recipe.frame_rate
        kinds, sources, groups, places = [], [], [], []
        for video, block, _ in self._places.tolist():
            labelled = self._videos[video]
            (stretch,) = labelled.stretch_of(labelled.blocks[block : block + 1])
            kinds.append(labelled.stretches[stretch].labels)
            sources.append(f"{video:09} {stretch:09}")
            groups.append(labelled.recording.group)
            places.append((video, round(labelled.blocks["start"][block] * rate)))
        targets = np.array([[label in kind for label in self._classes] for kind in kinds])
        folds = calibration_folds(kinds, sources, groups)
        folds = with_edges(folds, targets, places, self._source.seconds_seen * rate)
        return Examples(self._store, np.arange(len(kinds)), targets, folds, overlap=True)

    def _held_out(self, video: int) -> tuple[Indices, Floats]:
        """Each block's stretch and scores. A block that was not learnt from takes the scores of
        the last like it that was: of its stretch, and moving if it moves. Hard windows stand only
        for themselves."""
        if video not in self._spread:
            labelled, places = self._videos[video], self.places()
            tested = places[self.classifier.tested]
            rows = np.flatnonzero(tested[:, 0] == video)
            stretches = labelled.stretch_of(labelled.blocks)
            scores = np.full((len(stretches), len(self._classes)), _NO_EVIDENCE, np.float32)
            kinds = 2 * stretches + labelled.blocks["moved"]
            usual = rows[tested[rows, 2] == 0]
            if len(usual):
                keys = kinds * len(kinds) + np.arange(len(kinds))
                usual = usual[np.argsort(keys[tested[usual, 1]])]
                after = np.searchsorted(keys[tested[usual, 1]], keys, side="right")
                for nearest in (np.minimum(after, len(usual) - 1), np.maximum(after - 1, 0)):
                    is_alike = kinds[tested[usual[nearest], 1]] == kinds
                    scores[is_alike] = self.classifier.scores[usual[nearest[is_alike]]]
            scores[tested[rows, 1]] = self.classifier.scores[rows]
            self._spread = {video: (stretches, scores)}
        return self._spread[video]
