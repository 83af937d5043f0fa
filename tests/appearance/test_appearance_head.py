import numpy as np
import pytest

from gbhlfd.learning.appearance_head import fit_head, with_appearance
from gbhlfd.learning.classifier import Classifier, Examples

CLASSES, COUNT = 4, 200
TARGETS = np.arange(COUNT)[:, None] % CLASSES == np.arange(CLASSES)
FOLDS = np.arange(COUNT) * 5 // COUNT
ALL = np.arange(COUNT)


def vectors_with(signal, seed=1):
    random = np.random.default_rng(seed)
    return (
        50 + signal * TARGETS @ random.normal(size=(CLASSES, 30)) + random.normal(size=(COUNT, 30))
    )


def share_for(motion_noise, vectors):
    scores = 2.0 * TARGETS - 1 + motion_noise * np.random.default_rng(0).normal(size=TARGETS.shape)
    layers = {"output.weights": np.ones((CLASSES, 1)), "output.bias": np.zeros(CLASSES)}
    motion = Classifier(layers, scores, TARGETS, ALL, 1.0, np.zeros(CLASSES))
    return with_appearance(motion, Examples(None, ALL, TARGETS, FOLDS), vectors)[1]


def test_the_head_is_ridge_regression_on_bounded_vectors():
    vectors = vectors_with(0.5)
    head = fit_head(vectors, TARGETS, FOLDS, ALL)
    centred = vectors - vectors.mean(axis=0)
    lengths = np.linalg.norm(centred, axis=1, keepdims=True)
    rows = centred / np.maximum(lengths, lengths.mean())
    residuals = 2.0 * TARGETS - 1 - rows @ head.weights.T - head.bias
    # At the least of the loss, the residuals sum to 0 and their gradient is the penalty's.
    assert residuals.sum(axis=0) == pytest.approx(0, abs=1e-3)
    penalty = np.median(residuals.T @ rows / head.weights)
    assert residuals.T @ rows == pytest.approx(penalty * head.weights, abs=1e-3)
    assert penalty > 0


def test_the_share_follows_what_each_knows():
    assert share_for(3, vectors_with(2)) >= 0.8
    assert 0.3 <= share_for(1, vectors_with(0.3)) <= 0.8


@pytest.mark.parametrize("motion_noise", [0.1, 1])
def test_vectors_that_only_tell_their_fold_apart_get_no_share(motion_noise):
    random = np.random.default_rng(2)
    # Each class has a look of its own in each scene, which a fit to all the rows learns by heart.
    looks = random.normal(size=(5, CLASSES, 100))[FOLDS, TARGETS.argmax(axis=1)]
    assert share_for(motion_noise, looks) == 0
    assert share_for(motion_noise, np.ones((COUNT, 3))) == 0
