"""From training vectors to the classifier's layers, with held-out scores to calibrate them on."""

from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from gbhlfd.errors import DatasetError
from gbhlfd.learning.arrays import Flags, Floats, Indices, Tensors
from gbhlfd.learning.calibration import fit_softmax
from gbhlfd.learning.cross_validation import HeldOut, cross_validate, split_at
from gbhlfd.learning.direction import FAINT, PLAIN, STRONG, Direction, TemplateDirection
from gbhlfd.learning.facing_templates import fit_templates
from gbhlfd.learning.minibatch import MinibatchRidge
from gbhlfd.learning.mirror import mirror_twins
from gbhlfd.learning.rare_classes import lifted, rarity_gains
from gbhlfd.learning.solvers import fit_dual, ridge_penalty
from gbhlfd.learning.vector_store import VectorStore
from gbhlfd.recipe import Recipe
from gbhlfd.runtime.jobs import Jobs

MOST_FOR_RIDGE_GRAM = 4000
_MOST_FOR_GRAM = 15_000
# Mini-batches take their weight for direction from a Gram matrix of this many rows.
_ROWS_TO_WEIGH_DIRECTION = 2000


@dataclass(frozen=True)
class Examples:
    """Rows of a store, with their classes and their calibration folds.

    ``overlap`` says that they are windows, which share frames with their neighbours.
    """

    store: VectorStore
    rows: Indices
    targets: Flags
    folds: Indices
    overlap: bool = False

    def subset(self, chosen: Indices) -> Examples:
        rows, targets, folds = self.rows[chosen], self.targets[chosen], self.folds[chosen]
        return replace(self, rows=rows, targets=targets, folds=folds)


@dataclass(frozen=True)
class Classifier:
    """``scores`` are of training rows by models that did not see them; ``targets`` are theirs.

    ``tested`` has their places among the examples. ``odd_weight`` is the one weight for direction
    that suits all the classes. ``by_chance`` is what a moving clip of another class gains from each
    class's template.
    """

    layers: Tensors
    scores: Floats
    targets: Flags
    tested: Indices
    odd_weight: float
    by_chance: Floats


def check_sample_count(count: int, recipe: Recipe) -> None:
    if count > _MOST_FOR_GRAM and recipe["classifier"] != "ridge":
        raise DatasetError(
            f"classifier={recipe['classifier']} takes at most {_MOST_FOR_GRAM} clips, and there "
            f"are {count}; classifier=ridge has no limit"
        )


def fit_classifier(examples: Examples, recipe: Recipe, jobs: Jobs) -> Classifier:
    ridge = recipe["classifier"] == "ridge"
    with threadpool_limits(1):
        if ridge and len(examples.rows) > MOST_FOR_RIDGE_GRAM:
            classifier = _fit_in_batches(examples, recipe, jobs)
        else:
            classifier = _GramTrainer(examples, recipe, jobs).best_classifier()
    if mirror := examples.store.mirror:
        name = "hidden.weights" if "hidden.weights" in classifier.layers else "output.weights"
        classifier.layers[name] = mirror.restore(classifier.layers[name])
    return _lift_rare_classes(classifier, examples.targets) if ridge else classifier


@dataclass(frozen=True)
class _Trial:
    """A way to treat direction, and how it did in cross-validation."""

    direction: Direction
    held_out: HeldOut


class _GramTrainer:
    """Tries and fits ways to treat direction, all on one pair of Gram matrices."""

    def __init__(self, examples: Examples, recipe: Recipe, jobs: Jobs) -> None:
        self._examples, self._recipe, self._jobs = examples, recipe, jobs
        self._even, self._odd = examples.store.grams(examples.rows, jobs)
        self._templates = None
        # Neighbouring windows are nearly equal, whatever their labels, and templates overfit them.
        if self._odd is not None and recipe["classifier"] == "ridge" and not examples.overlap:
            self._templates = fit_templates(
                self._odd, examples.targets, examples.folds, recipe["cost"], jobs
            )

    def best_classifier(self) -> Classifier:
        """Mirror twins stress direction. Cross-validation decides for the other classes."""
        if self._odd is None:
            return self._fit(self._try(PLAIN))
        twins = mirror_twins(self._even, self._odd, self._examples.targets, self._examples.folds)
        if twins.any() and self._recipe["classifier"] == "network":  # Its classes share weights.
            return self._fit(self._try(PLAIN))
        undirected = TemplateDirection(self._templates) if self._templates else FAINT
        trials = [self._try(undirected), self._try(PLAIN)]
        if not twins.any():
            return self._fit(min(trials, key=lambda trial: _loss(*trial.held_out[:2])))
        for_twins = self._try(STRONG)

        def loss_beside_twins(trial: _Trial) -> float:
            scores, targets, _ = trial.held_out
            return _loss(np.where(twins, for_twins.held_out.scores, scores), targets)

        for_others = min(trials, key=loss_beside_twins)
        return _with_twins(self._fit(for_others), twins, self._fit(for_twins))

    def _try(self, direction: Direction) -> _Trial:
        targets, folds = self._examples.targets, self._examples.folds
        gram, from_templates = self._problem(direction)
        held_out = cross_validate(gram, from_templates, targets, folds, self._recipe, self._jobs)
        return _Trial(direction, held_out)

    def _fit(self, trial: _Trial) -> Classifier:
        examples, direction = self._examples, trial.direction
        gram, from_templates = self._problem(direction)
        dual = fit_dual(gram, examples.targets, self._recipe, self._jobs, from_templates)
        for_odd = direction.odd_coefficients(dual.coefficients)
        layers = dual.layers(examples.store.combine(examples.rows, dual.coefficients, for_odd))
        if self._templates:
            uses_templates = isinstance(direction, TemplateDirection)
            layers["output.either_way"] = np.full(examples.targets.shape[1], float(uses_templates))
        others = ~examples.targets
        by_chance = (from_templates * others).sum(axis=0) / np.maximum(others.sum(axis=0), 1)
        return Classifier(layers, *trial.held_out, direction.odd_weight, by_chance)

    def _problem(self, direction: Direction) -> tuple[Floats, Floats]:
        """A Gram matrix, which is too large to keep, and the scores that it need not explain."""
        gram = direction.gram(self._even, self._odd)
        return gram, direction.template_scores(self._examples.targets)


def _loss(scores: Floats, targets: Flags) -> float:
    return fit_softmax(scores, targets, balanced=True).loss


def _with_twins(others: Classifier, twins: Flags, directed: Classifier) -> Classifier:
    """Takes the classes that are ``twins`` from ``directed``."""
    for name, values in others.layers.items():
        values[twins] = directed.layers[name][twins]
    return replace(
        others,
        scores=np.where(twins, directed.scores, others.scores),
        odd_weight=PLAIN.odd_weight,
        by_chance=np.where(twins, directed.by_chance, others.by_chance),
    )


def _fit_in_batches(examples: Examples, recipe: Recipe, jobs: Jobs) -> Classifier:
    everything = np.arange(len(examples.rows))
    odd_weight = PLAIN.odd_weight
    if examples.store.mirror is not None:
        shuffled = np.random.default_rng(recipe["seed"]).permutation(everything)
        few = examples.subset(np.sort(shuffled[:_ROWS_TO_WEIGH_DIRECTION]))
        odd_weight = _GramTrainer(few, recipe, jobs).best_classifier().odd_weight
    ridge = MinibatchRidge(
        examples.store, examples.rows, examples.targets, odd_weight, ridge_penalty(recipe["cost"])
    )
    # One fold is enough to calibrate on. Groups make them uneven, so take the most even split.
    folds = np.unique(examples.folds).tolist()
    splits = (split_at(fold, examples.folds, examples.targets) for fold in folds)
    train, test = max(splits, key=lambda split: min(map(len, split)))
    if len(test) == 0:  # One example of each class leaves nothing to hold out.
        train = test = everything
    ridge.train(train, recipe["seed"], jobs)
    scores = ridge.scores(test)
    ridge.train(everything, recipe["seed"], jobs)
    layers = {"output.weights": ridge.weights, "output.bias": ridge.bias}
    return Classifier(layers, scores, examples.targets[test], test, odd_weight, 0 * ridge.bias)


def _lift_rare_classes(classifier: Classifier, targets: Flags) -> Classifier:
    gains = rarity_gains(targets.sum(axis=0), classifier.scores, classifier.targets)
    layers = classifier.layers | {
        "output.weights": classifier.layers["output.weights"] * gains[:, None].astype(np.float32),
        "output.bias": lifted(classifier.layers["output.bias"], gains),
    }
    return replace(
        classifier,
        layers=layers,
        scores=lifted(classifier.scores, gains),
        by_chance=classifier.by_chance * gains,  # It comes from the weights, so it grows with them.
    )
