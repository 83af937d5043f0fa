"""Training from trimmed clips, each with one label."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gbhlfd import _core
from gbhlfd.errors import DatasetError, VideoError
from gbhlfd.features import appearance_vectors
from gbhlfd.features.appearance import Appearance
from gbhlfd.features.clip_vectors import encode_clips
from gbhlfd.features.window_vectors import WindowShape
from gbhlfd.inference.model import Model, TrainingData
from gbhlfd.learning.appearance_head import with_appearance
from gbhlfd.learning.arrays import Flags, Floats, Indices
from gbhlfd.learning.calibration import RIVALRY_WITHOUT_BACKGROUND, detection_without_background
from gbhlfd.learning.classifier import Classifier, Examples, check_sample_count, fit_classifier
from gbhlfd.learning.codebooks import Codebooks
from gbhlfd.learning.folds import calibration_folds
from gbhlfd.learning.prototypes import CLIPS_LIMIT
from gbhlfd.learning.vector_store import VectorStore
from gbhlfd.recipe import Recipe
from gbhlfd.runtime.cache import Cache
from gbhlfd.runtime.jobs import Jobs
from gbhlfd.runtime.skipping import note_skipped
from gbhlfd.training.assembly import assemble, class_list
from gbhlfd.training.codebook_sample import fit_codebooks
from gbhlfd.training.look_alikes import allowances
from gbhlfd.training.still_classes import still_classes
from gbhlfd.training.time_scales import MOST_SMOOTHING_FOR_CLIPS, time_scale
from gbhlfd.training.timeline_rules import Detection
from gbhlfd.video.clip import Clip
from gbhlfd.video.fingerprint import fingerprints


@dataclass(frozen=True)
class TrainingSet:
    """The good clips, encoded. The arrays have one entry per row of the store.

    A clip without a group has an empty one. ``looks`` are the vectors of ``appearance``.
    """

    codebooks: Codebooks
    store: VectorStore
    labels: NDArray[Any]
    sources: NDArray[np.str_]
    groups: NDArray[np.str_]
    moved: NDArray[np.bool_]
    frames: Indices
    skipped: list[str]
    fingerprints: list[str]
    appearance: Appearance | None
    looks: Floats

    def fit(self, jobs: Jobs, rows: Indices | None = None) -> Model:
        """A model of all the rows, or of some."""
        rows = np.arange(len(self.store)) if rows is None else rows
        labels, recipe = self.labels[rows], self.codebooks.recipe
        classes = _at_least_two(class_list(labels))
        targets = labels[:, None] == classes
        folds = calibration_folds(
            labels.tolist(), self.sources[rows].tolist(), self.groups[rows].tolist()
        )
        examples, moved, frames = (
            Examples(self.store, rows, targets, folds),
            self.moved[rows],
            self.frames[rows],
        )
        classifier, share = fit_classifier(examples, recipe, jobs), 0.0
        if self.appearance:
            classifier, share = with_appearance(classifier, examples, self.looks[rows])
        window = WindowShape.for_actions(float(np.median(frames)), recipe.frame_rate)
        block_seconds = window.block_frames / recipe.frame_rate
        seconds = frames / recipe.frame_rate
        rules = [
            time_scale(seconds[own], block_seconds, MOST_SMOOTHING_FOR_CLIPS, has_background=False)
            for own in targets.T
        ]
        has_network = self.appearance is not None
        still = still_classes(classes.tolist(), targets, moved, recipe, has_network=has_network)
        gain, offset = _calibrated(classifier, still, self.store.size)
        return assemble(
            self.codebooks,
            classifier,
            classes.tolist(),
            examples=examples,
            moved=moved,
            window=window,
            detection=Detection(
                gain, offset, still, rules, block_seconds, rivalry=RIVALRY_WITHOUT_BACKGROUND
            ),
            familiar_from=CLIPS_LIMIT,
            data=TrainingData(
                targets.sum(axis=0).tolist(),
                (seconds @ targets).tolist(),
                0,
                len(set(self.groups[rows]) - {""}),
            ),
            fingerprints=self.fingerprints,
            appearance=self.appearance,
            appearance_share=share,
        )


@contextmanager
def training_set(
    clips: Sequence[Clip],
    labels: Sequence[Any],
    recipe: Recipe,
    jobs: Jobs,
    *,
    groups: Sequence[Any] | None = None,
    backend: str = "native",
    appearance: Appearance | None = None,
) -> Iterator[TrainingSet]:
    """Bad clips are named in a warning each, and left out."""
    for name, values in (("labels", labels), ("groups", groups)):
        if values is not None and len(values) != len(clips):
            raise DatasetError(f"there are {len(clips)} videos but {len(values)} {name}")
    _at_least_two(class_list(labels))
    check_sample_count(len(clips), recipe)
    cache = Cache()
    codebooks = fit_codebooks(clips, labels, recipe, jobs, backend=backend, cache=cache)
    looks = list(appearance_vectors.of_clips(appearance, clips, codebooks.recipe, jobs))
    kept, kept_looks, moved, frames = [], [], [], []
    skipped: list[str] = []
    with VectorStore(codebooks.vector_size, codebooks.mirror()) as store:
        for index, result in enumerate(
            encode_clips(clips, codebooks, jobs, backend=backend, cache=cache)
        ):
            if isinstance(result, VideoError):
                note_skipped(result, skipped)
                continue
            if isinstance(look := looks[index], VideoError):
                note_skipped(look, skipped)
                continue
            kept_looks.append(look)
            store.append(result.vector)
            kept.append(index)
            moved.append(result.moved)
            frames.append(result.frames)
        yield TrainingSet(
            codebooks,
            store,
            np.array([labels[index] for index in kept]),
            np.array([_source(clips[index], index) for index in kept]),
            np.array(["" if groups is None or groups[i] is None else str(groups[i]) for i in kept]),
            np.array(moved, bool),
            np.array(frames, int),
            skipped,
            fingerprints(clips[index].video for index in kept),
            appearance,
            appearance_vectors.as_rows(kept_looks),
        )


def _calibrated(classifier: Classifier, still: Flags, size: int) -> tuple[Floats, Floats]:
    nothing = np.zeros((1, size), np.float32)
    empty = _core.score_rows(classifier.layers, nothing, len(still))[0] + classifier.by_chance
    # An empty vector may be a hit for a still class, so that class is measured from the others'.
    empty[still] = empty.min()
    gain, offset = detection_without_background(classifier.scores, classifier.targets, empty)
    log_odds = gain * classifier.scores + offset
    return gain, offset + allowances(log_odds, classifier.targets, RIVALRY_WITHOUT_BACKGROUND)


def _source(clip: Clip, index: int) -> str:
    return clip.name if isinstance(clip.video, str | os.PathLike) else f"{index:012}"


def _at_least_two(classes: NDArray[Any]) -> NDArray[Any]:
    if len(classes) < 2:
        found = f"only one class, {classes.tolist()[0]!r}" if len(classes) else "no clips"
        raise DatasetError(f"training needs usable clips of at least two classes, but has {found}")
    return classes
