"""Classifiers that are trained on the Gram matrix, since a vector is longer than clips are many.

Ridge fits one class at a time to targets y_i, which are 1 for its members and -1 for the rest,
less any score that comes from a template. With lambda = 1 / (2 cost), it minimises

    sum_i (w . x_i + b - y_i)^2 + lambda |w|^2

With the Gram matrix K and A = K + lambda I, the solution is

    b = sum(A^-1 y) / sum(A^-1 1),    a = A^-1 (y - b),    w = sum_i a_i x_i
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
lazy from scipy.linalg import cho_factor, cho_solve, cholesky, solve_triangular
lazy from sklearn.svm import SVC

from gbhlfd.learning.arrays import Flags, Floats, Tensors
from gbhlfd.learning.network import EPOCHS, HIDDEN_UNITS, fit_network
from gbhlfd.recipe import Recipe
from gbhlfd.runtime.jobs import Jobs


@dataclass(frozen=True)
class Dual:
    """A first layer whose weights are ``coefficients.T @ vectors``, and perhaps a second."""

    coefficients: Floats
    bias: Floats
    output_layer: tuple[Floats, Floats] | None = None

    def scores(self, similarities: Floats) -> Floats:
        """From each row's inner products with the training vectors."""
        first: Floats = similarities @ self.coefficients + self.bias
        if self.output_layer is None:
            return first
        weights, bias = self.output_layer
        return np.asarray(np.tanh(first) @ weights.T + bias)

    def layers(self, weights: Floats) -> Tensors:
        if self.output_layer is None:
            return {"output.weights": weights, "output.bias": self.bias}
        return {
            "hidden.weights": weights,
            "hidden.bias": self.bias,
            "output.weights": self.output_layer[0],
            "output.bias": self.output_layer[1],
        }


def fit_dual(
    gram: Floats, targets: Flags, recipe: Recipe, jobs: Jobs, template_scores: Floats | float = 0
) -> Dual:
    """A row of ``targets`` may have several classes, or none for background.

    For ridge, ``template_scores`` is the part of each score that needs no fitting.
    """
    gram = gram.astype(float)
    if recipe["classifier"] == "svm":
        return _svm(gram, targets, recipe["cost"], jobs)
    if recipe["classifier"] == "ridge":
        return _ridge(gram, 2.0 * targets - 1 - template_scores, recipe["cost"])
    return _network(gram, targets, recipe["seed"])


def ridge_penalty(cost: float) -> float:
    """Puts ``cost`` on the scale of an SVM with the squared hinge loss."""
    return 1 / (2 * cost)


def regularised_solver(gram: Floats, cost: float) -> Callable[[Floats], Floats]:
    """From wanted scores to coefficients, with one factorisation that overwrites ``gram``."""
    _add_to_diagonal(gram, ridge_penalty(cost))
    factor = cho_factor(gram.T, overwrite_a=True, check_finite=False)
    return partial(cho_solve, factor, check_finite=False)


def _svm(gram: Floats, targets: Flags, cost: float, jobs: Jobs) -> Dual:
    def against_rest(members: Flags) -> tuple[Floats, float]:
        coefficients = np.zeros(len(members))
        if members.all() or not members.any():
            return coefficients, 1.0 if members.any() else -1.0
        machine = SVC(C=cost, kernel="precomputed", class_weight="balanced").fit(gram, members)
        coefficients[machine.support_] = machine.dual_coef_[0]
        return coefficients, machine.intercept_[0]

    columns, biases = zip(*jobs.map_here(None, against_rest, list(targets.T)), strict=True)
    return Dual(np.column_stack(columns), np.array(biases))


def _ridge(gram: Floats, wanted: Floats, cost: float) -> Dual:
    """The least-squares SVM. The bias is not penalised."""
    solver = regularised_solver(gram, cost)
    for_targets, for_ones = solver(wanted), solver(np.ones(len(gram)))
    bias = for_targets.sum(axis=0) / for_ones.sum()
    return Dual(for_targets - np.outer(for_ones, bias), bias)


def _network(gram: Floats, targets: Flags, seed: int) -> Dual:
    """The rows of the Gram matrix's Cholesky factor are the vectors, in a basis of their span."""
    _add_to_diagonal(gram, 0)
    coordinates = cholesky(gram, lower=True, overwrite_a=True)
    classes = targets.shape[1]
    with_background = np.column_stack([targets, ~targets.any(axis=1)])
    balanced = with_background / np.maximum(with_background.sum(axis=0), 1)
    layers = fit_network(coordinates, balanced, HIDDEN_UNITS, EPOCHS, np.random.RandomState(seed))
    weights, bias = layers["output.weights"], layers["output.bias"]
    # A class's score is measured against the background's, where there is one.
    background = -1 if with_background[:, -1].any() else None
    output_layer = (
        weights[:classes] - (weights[background] if background else 0),
        bias[:classes] - (bias[background] if background else 0),
    )
    coefficients = solve_triangular(coordinates.T, layers["hidden.weights"].T)
    return Dual(coefficients, layers["hidden.bias"], output_layer)


def _add_to_diagonal(gram: Floats, amount: float) -> None:
    """At least enough to outweigh the rounding of a Gram matrix that was summed in float32."""
    rounding = 1e-6 * np.sqrt(len(gram)) * gram.diagonal().max(initial=1)
    gram[np.diag_indices_from(gram)] += max(amount, rounding)
