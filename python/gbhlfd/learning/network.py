"""The saliency paper's classifier: a small network trained by scaled conjugate gradient."""

from collections.abc import Callable

import numpy as np
lazy from scipy.special import log_softmax

from gbhlfd.learning.arrays import Floats, Tensors
from gbhlfd.runtime.jobs import check_cancelled

HIDDEN_UNITS = 20
EPOCHS = 100
# Without it, separable data drives the units to saturate, where they stop generalising.
_WEIGHT_DECAY = 1e-4
_START_SCALE = 0.01


def scaled_conjugate_gradient(
    objective: Callable[[Floats], tuple[float, Floats]], weights: Floats, epochs: int
) -> Floats:
    """Møller (1993). ``objective`` gives the error and its gradient.

    The curvature along each direction comes from a second gradient a small step away, and
    ``damping`` takes the place of a line search.
    """
    error, gradient = objective(weights)
    direction, damping = -gradient, 5e-7
    curvature = None
    for epoch in range(1, epochs + 1):
        check_cancelled()
        squared_length = direction @ direction
        if gradient @ gradient < 1e-14 or squared_length == 0:
            break
        if curvature is None:
            probe = 5e-5 / np.sqrt(squared_length)
            curvature = direction @ (objective(weights + probe * direction)[1] - gradient) / probe
        if curvature + damping * squared_length <= 0:
            damping = float(-2 * curvature / squared_length)
        damped = curvature + damping * squared_length
        slope = -direction @ gradient
        trial = weights + slope / damped * direction
        trial_error, trial_gradient = objective(trial)
        agreement = 2 * damped * (error - trial_error) / max(float(slope) ** 2, 1e-300)
        if agreement >= 0:
            memory = trial_gradient @ (trial_gradient - gradient) / slope
            restart = epoch % len(weights) == 0
            direction = -trial_gradient + (0 if restart else memory) * direction
            weights, error, gradient, curvature = trial, trial_error, trial_gradient, None
        if agreement >= 0.75:
            damping /= 4
        elif agreement < 0.25:
            damping += float(damped * (1 - agreement) / squared_length)
    return weights


def fit_network(
    inputs: Floats, targets: Floats, hidden_units: int, epochs: int, random: np.random.RandomState
) -> Tensors:
    """Tanh units under a softmax, by cross-entropy. Rows of ``targets`` carry their weight."""
    mean = inputs.mean(axis=0)
    spread = np.sqrt(np.mean(np.sum((inputs - mean) ** 2, axis=1))) or 1.0
    x = (inputs - mean) / spread
    shapes = [
        (hidden_units, x.shape[1]),
        (hidden_units,),
        (targets.shape[1], hidden_units),
        (targets.shape[1],),
    ]
    edges = np.cumsum([np.prod(shape) for shape in shapes])
    shares = targets / targets.sum()

    def unpack(weights: Floats) -> list[Floats]:
        return [
            part.reshape(s) for part, s in zip(np.split(weights, edges[:-1]), shapes, strict=True)
        ]

    def objective(weights: Floats) -> tuple[float, Floats]:
        first, first_bias, second, second_bias = unpack(weights)
        hidden = np.tanh(x @ first.T + first_bias)
        log_probabilities = log_softmax(hidden @ second.T + second_bias, axis=1)
        at_output = np.exp(log_probabilities) * shares.sum(axis=1, keepdims=True) - shares
        at_hidden = at_output @ second * (1 - hidden**2)
        parts = at_hidden.T @ x, at_hidden.sum(axis=0), at_output.T @ hidden, at_output.sum(axis=0)
        error = -np.sum(shares * log_probabilities) + _WEIGHT_DECAY / 2 * (weights @ weights)
        return error, np.concatenate([part.ravel() for part in parts]) + _WEIGHT_DECAY * weights

    start = random.standard_normal(edges[-1])
    start[: edges[1]] *= _START_SCALE
    start[edges[1] :] /= np.sqrt(hidden_units)
    first, first_bias, second, second_bias = unpack(
        scaled_conjugate_gradient(objective, start, epochs)
    )
    return {
        "hidden.weights": first / spread,
        "hidden.bias": first_bias - first @ mean / spread,
        "output.weights": second,
        "output.bias": second_bias,
    }
