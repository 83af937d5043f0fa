"""Evaluating on trimmed clips. All that is learnt, codebooks too, comes from the training side."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from gbhlfd.errors import VideoError
from gbhlfd.evaluation.protocols import Fold, Protocol
from gbhlfd.evaluation.results import ClipResults
from gbhlfd.inference.model import Model
from gbhlfd.labels import Sample
from gbhlfd.labels.recordings import clip_of
from gbhlfd.runtime.jobs import Jobs
from gbhlfd.runtime.skipping import note_skipped
from gbhlfd.video.clip import Clip, ClipOptions
lazy from gbhlfd.features.appearance_vectors import of_clips
lazy from gbhlfd.features.clip_vectors import encode_clips
lazy from gbhlfd.learning.arrays import Floats, Indices
lazy from gbhlfd.runtime.cache import Cache
lazy from gbhlfd.training.from_clips import TrainingSet
lazy from gbhlfd.training.from_samples import Trainer


@dataclass
class _Tally:
    rows: list[tuple[Sample, int, dict[str, float]]] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    training_clips: Counter[str] = field(default_factory=Counter)
    curves: list[dict[int, float]] = field(default_factory=list)

    def add(self, sample: Sample, fold: int, model: Model, probabilities: Floats) -> None:
        self.rows.append((sample, fold, dict(zip(model.class_names, probabilities, strict=True))))

    def results(
        self, title: str, protocol: Protocol, seen: Callable[[Sample], Clip]
    ) -> ClipResults:
        tested = {sample.path: sample for sample, _, _ in self.rows}
        # A fold's model may lack a class, and then gives it no probability.
        classes = sorted({name for s, _, known in self.rows for name in (s.label, *known)})
        sizes = sorted(set.intersection(*map(set, self.curves))) if self.curves else []
        return ClipResults(
            title=title,
            protocol=protocol.description,
            classes=tuple(classes),
            videos=tuple(sample.path for sample, _, _ in self.rows),
            truth=np.searchsorted(classes, [sample.label for sample, _, _ in self.rows]),
            probabilities=np.array([[known.get(c, 0) for c in classes] for *_, known in self.rows]),
            fold=np.array([fold for _, fold, _ in self.rows]),
            training_clips={c: n / len(protocol.folds) for c, n in self.training_clips.items()},
            learning_curve=tuple((n, float(np.mean([c[n] for c in self.curves]))) for n in sizes),
            skipped=tuple(dict.fromkeys(self.skipped)),
            groups=tuple(sample.group for sample, _, _ in self.rows),
            left_out=protocol.left_out,
            clip_of=lambda video: seen(tested[video]),
        )


def evaluate_model(
    title: str, protocol: Protocol, model: Model, options: ClipOptions, jobs: Jobs
) -> ClipResults:
    tally = _Tally()
    tally.training_clips.update(model.training_clips())
    test = protocol.folds[0].test
    clips = [clip_of(sample, options) for sample in test]
    for sample, prediction in zip(test, model.predict(clips, jobs), strict=True):
        if isinstance(prediction, VideoError):
            note_skipped(prediction, tally.skipped)
        else:
            tally.add(sample, 0, model, prediction.probabilities)
    return tally.results(title, protocol, lambda sample: model.viewing(clip_of(sample, options)))


def evaluate_recipe(
    title: str, protocol: Protocol, trainer: Trainer, *, learning_curve: bool = False
) -> ClipResults:
    tally = _Tally()
    for number, fold in enumerate(protocol.folds):
        trainer.jobs.report("Folds", number, len(protocol.folds))
        _run_fold(number, fold, trainer, tally, learning_curve)
    return tally.results(title, protocol, lambda sample: clip_of(sample, trainer.options))


def _run_fold(
    number: int, fold: Fold, trainer: Trainer, tally: _Tally, learning_curve: bool
) -> None:
    with trainer.encode(fold.train) as encoded:
        model = encoded.fit(trainer.jobs)
        subsets = _nested_subsets(encoded, trainer.recipe["seed"]) if learning_curve else {}
        smaller = {size: encoded.fit(trainer.jobs, rows) for size, rows in subsets.items()}
    tally.skipped += encoded.skipped
    tally.training_clips.update(model.training_clips())
    clips = [clip_of(sample, trainer.options) for sample in fold.test]
    looks = list(of_clips(trainer.appearance, clips, model.recipe, trainer.jobs))
    results = encode_clips(
        clips, encoded.codebooks, trainer.jobs, backend=trainer.backend, cache=Cache()
    )
    right: dict[int, list[bool]] = {size: [] for size in smaller}
    for sample, result, look in zip(fold.test, results, looks, strict=True):
        if isinstance(result, VideoError):
            note_skipped(result, tally.skipped)
            continue
        if isinstance(look, VideoError):
            note_skipped(look, tally.skipped)
            continue
        tally.add(sample, number, model, model.core.classify(result.vector, result.moved, look)[1])
        for size, lesser in smaller.items():
            scores, _ = lesser.core.classify(result.vector, result.moved, look)
            right[size].append(lesser.class_names[scores.argmax()] == sample.label)
    if any(right.values()):
        tally.curves.append({size: float(np.mean(hits)) for size, hits in right.items()})


def _nested_subsets(encoded: TrainingSet, seed: int) -> dict[int, Indices]:
    """At most 1, 2, 4, ... clips of each class, up to all of a middling class."""
    order = np.random.default_rng(seed).permutation(len(encoded.labels))
    ranks = np.empty_like(order)
    classes, counts = np.unique(encoded.labels, return_counts=True)
    for label, count in zip(classes, counts, strict=True):
        ranks[order[encoded.labels[order] == label]] = np.arange(count)
    sizes = (2**power for power in range(int(np.log2(np.median(counts))) + 1))
    return {size: np.flatnonzero(ranks < size) for size in sizes}
