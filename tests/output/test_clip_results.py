import dataclasses
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from gbhlfd.errors import DatasetError
from gbhlfd.evaluation.results import ClipResults, Confusion, Mistake


def results_of(truth, probabilities, videos=None, fold=None):
    probabilities = np.array(probabilities)
    return ClipResults(
        "title",
        "protocol",
        tuple("abcdef"[: probabilities.shape[1]]),
        tuple(Path(str(video)) for video in videos or range(len(truth))),
        np.array(truth),
        probabilities,
        np.array(fold or [0] * len(truth)),
        {"a": 2.5},
    )


@pytest.fixture
def results():
    probabilities = [[0.95, 0.05, 0], [0.25, 0.75, 0], [0, 1, 0], [0.35, 0.65, 0], [0.55, 0.45, 0]]
    return results_of([0, 0, 1, 0, 1], probabilities, "vwxwy", [0, 0, 0, 7, 7])


def test_figures_of_a_small_example(results):
    assert results.accuracy == 0.4
    assert results.mean_class_accuracy == pytest.approx((1 / 3 + 1 / 2) / 2)
    assert results.fold_accuracies == pytest.approx((2 / 3, 0))
    assert results.expected_calibration_error == pytest.approx((0.05 + 0.75 + 0.65 + 0.55) / 5)
    assert results.main_confusions == (Confusion("a", "b", 2, 2 / 3), Confusion("b", "a", 1, 0.5))


def test_a_clip_that_is_wrong_in_two_folds_is_one_mistake(results):
    assert results.worst_mistakes == (
        Mistake(Path("w"), "a", "b", 0.75, 0.25),
        Mistake(Path("y"), "b", "a", 0.55, 0.45),
    )


def test_json_has_no_nan(results):
    figures = json.loads(json.dumps(results.as_json(), allow_nan=False))
    assert (figures["accuracy"], figures["clips"], figures["predictions"]) == (0.4, 4, 5)
    assert list(figures["per_class"]["a"].values()) == [3, 1 / 3, 0.5, 2.5]
    assert list(figures["per_class"]["c"].values()) == [0, None, None, None]


def test_errors_within_a_bin_cancel():
    assert results_of([0, 0, 0, 1], [[0.75, 0.25]] * 4).expected_calibration_error == 0


@given(st.integers(0, 10**6), st.integers(1, 40), st.integers(2, 6))
def test_figures_agree_with_scikit_learn(seed, rows, classes):
    rng = np.random.default_rng(seed)
    results = results_of(rng.integers(classes, size=rows), rng.dirichlet([1] * classes, rows))
    pair, labels = (results.truth, results.predicted), range(classes)
    precision, recall, _, counts = metrics.precision_recall_fscore_support(
        *pair, labels=labels, average=None, zero_division=np.nan
    )
    figures = [results.precision, results.recall, results.counts]
    np.testing.assert_allclose(figures, [precision, recall, counts])
    assert np.array_equal(results.confusion, metrics.confusion_matrix(*pair, labels=labels))


def test_inconsistent_results_are_refused():
    with pytest.raises(DatasetError, match="no clip"):
        results_of([], np.empty((0, 2)))
    with pytest.raises(ValueError, match="shapes"):
        results_of([0, 1], [[1, 0]])
    with pytest.raises(ValueError, match="class indices"):
        results_of([-1], [[1, 0]])


def test_clips_of_one_group_are_resampled_together():
    right = np.repeat([1, 0] * 5, 20)
    alone = results_of([1] * 200, np.eye(2)[right])
    grouped = dataclasses.replace(alone, groups=tuple(str(n // 20) for n in range(200))).as_json()
    assert alone.as_json()["confidence_intervals"]["accuracy"] == pytest.approx(
        [0.43, 0.57], abs=0.01
    )
    assert grouped["confidence_intervals"]["accuracy"] == pytest.approx([0.15, 0.85], abs=0.06)
    assert grouped["per_group"]["1"] == {"count": 20, "accuracy": 0}
    assert grouped["baseline"] == {"label": "b", "accuracy": 1}
