"""From raw scores to segments, against the equations in cpp/src/model and training/time_scales."""

import json
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, logit

from gbhlfd import ModelError, _core
from gbhlfd.features.windows import BLOCK_DTYPE, Block
from gbhlfd.timeline import segment_windows
from gbhlfd.training.kept_windows import packed, unpacked
from gbhlfd.training.time_scales import gains_after, time_scale
from gbhlfd.training.window_pool import Candidate, Window, WindowPool


def segmented(raw, *classes, activity=None, overlapping=False):
    count = len(raw)
    activity = np.ones(count) if activity is None else activity
    blocks = [
        Block(n / 5, (n + 1) / 5, 5 * n, 5 * n + 4, a > 0, n == count - 1, a)
        for n, a in enumerate(activity)
    ]
    named = [{"name": "abc"[n], **rules} for n, rules in enumerate(classes)]
    text = json.dumps({"classes": named, "overlapping": overlapping, "block_seconds": 0.2})
    raw = np.reshape(raw, (count, -1))
    segmenter = _core.Segmenter(_core.SegmentRules(text), 0.5)
    segments, smoothed = segment_windows(segmenter, np.array(blocks, BLOCK_DTYPE), raw)
    return sorted((s.start, s.end, s.label) for s in segments), smoothed.reshape(raw.shape)


def test_context_and_smoothing_follow_their_equations():
    random = np.random.default_rng(0)
    raw, activity = random.uniform(0.02, 0.98, (90, 2)), (np.arange(90) % 30 < 12) * 0.5
    radii, persistence, holding = np.array([0, 6]), np.array([0.5, 2]), np.array([2, 1])
    after = np.array([[1, -2, -1], [0, 3, -4]])
    recent, belief, still, p = np.full(2, 0.5), np.zeros(2), 0, np.empty_like(raw)
    for t, a in enumerate(activity):
        still = 0 if a else still + 1
        w = np.append(belief, max(1 - belief.sum(), 0)) / max(belief.sum(), 1)
        shift = persistence * (2 * recent - 1) + holding * (2 * belief - 1) * -np.expm1(-still / 10)
        p[t] = expit(logit(raw[t]) + shift + np.log(np.exp(after) @ w))
        recent += (p[t] - recent) / (1 + radii / 2)
        belief = np.maximum(2 * recent - 1, belief * np.exp(-a / 10))
    names = "smoothing", "persistence", "holding", "after"
    columns = (values.tolist() for values in (radii, persistence, holding, after))
    rules = [dict(zip(names, own, strict=True)) for own in zip(*columns, strict=True)]
    _, smoothed = segmented(raw, *rules, activity=activity)
    for label, radius in enumerate(radii):
        weights = np.maximum(radius + 1 - np.abs(np.subtract.outer(*2 * [np.arange(90)])), 0)
        expected = weights @ p[:, label] / weights.sum(axis=1)
        np.testing.assert_allclose(smoothed[:, label], expected, atol=1e-4)


def test_fine_edges_lie_where_the_scores_cross_and_are_trimmed():
    raw = [0, 0, 0.1, 0.6, 0.9, 0.9, 0.9, 0.9, 0.4, 0.2, 0]
    fine = {"smoothing": 0, "fine_edges": True}
    # They cross 0.3 at 0.58 s and 1.8 s, and frames are 0.04 s.
    ((start, end, _),), _ = segmented(raw, fine)
    assert abs(start - 0.58) <= 0.0201
    assert end == pytest.approx(1.8)
    ((start, end, _),), _ = segmented(raw, fine | {"start_trim": 0.1, "end_trim": 0.2})
    assert (start, end) == pytest.approx((0.68, 1.6))


def test_a_gap_is_bridged_unless_another_class_fills_it():
    first = np.r_[np.ones(10), np.zeros(4), np.ones(10)]
    rules = {"smoothing": 1, "gap_seconds": 1.0}, {"smoothing": 0}
    assert segmented(np.c_[first, 0 * first], *rules)[0] == [(0, 4.8, "a")]
    assert [s[2] for s in segmented(np.c_[first, 1 - first], *rules)[0]] == ["a", "b", "a"]


def test_a_still_state_lasts_for_hours_on_weak_evidence():
    raw = np.r_[np.full(30, 0.95), np.full(50_000, 0.15), np.full(30, 0.01)]
    activity = np.r_[np.ones(5), np.zeros(50_025), np.ones(30)]
    ((start, end, _),), _ = segmented(raw, {"holding": 2}, activity=activity)
    assert (start, end) == pytest.approx((0, 10_006), abs=0.5)


@given(st.integers(0, 2**32 - 1), st.lists(st.integers(0, 9), min_size=3, max_size=3))
def test_classes_of_any_time_scales_never_overlap(seed, radii):
    random = np.random.default_rng(seed)
    raw = expit(3 * random.normal(size=(40, 3))).repeat(random.integers(1, 6, 40), axis=0)
    segments, _ = segmented(raw, *({"smoothing": radius} for radius in radii))
    assert segments
    assert all(earlier[1] <= later[0] + 1e-9 for earlier, later in pairwise(segments))


@pytest.mark.parametrize("bad", [{"smoothing": 10**6}, {"gap_seconds": -1}, {"after": [0]}])
def test_rules_past_their_limits_are_refused(bad):
    with pytest.raises(ModelError):
        segmented([0.5], bad)


@pytest.mark.parametrize(("seconds", "smoothing"), [(0.24, 0), (2.4, 3), (16, 20), (3600, 75)])
def test_smoothing_is_a_quarter_of_a_bout_up_to_a_limit(seconds, smoothing):
    rules = time_scale(np.full(5, seconds), 0.2, has_background=True)
    assert rules["smoothing"] == smoothing
    assert rules["least_blocks"] * 0.2 < seconds


def test_time_scales_are_longer_without_background_but_keep_the_shortest_bout():
    even = time_scale(np.full(5, 16), 0.2, has_background=False)
    assert (even["smoothing"], even["least_blocks"]) == (30, 36)
    uneven = time_scale(np.array([2, 16, 16, 16, 16]), 0.2, has_background=False)
    assert uneven["least_blocks"] == 7


def test_an_order_is_learnt_only_where_there_is_one():
    falls = [(0, 9, [(3, 4, 0), (4, 9, 1)])] * 20
    first, second = gains_after(falls, 2)
    assert first == []
    assert second == pytest.approx([np.log(22 / 2), np.log(22 / 2), np.log(0.25 / 20.25)], abs=1e-3)
    random = np.random.default_rng(0)
    orders = [random.permutation(8).tolist() for _ in range(6)]
    shuffled = [(0, 99, [(n, n + 1, label) for n, label in enumerate(order)]) for order in orders]
    assert gains_after(shuffled, 8) == [[]] * 8


def test_packing_a_vector_loses_under_a_hundredth_of_its_largest_value():
    vector = np.random.default_rng(0).normal(0, 0.01, 999).astype(np.float32)
    assert np.abs(unpacked(packed(vector)) - vector).max() < 0.005 * np.abs(vector).max()
    assert not unpacked(packed(0 * vector)).any()


def test_a_pool_keeps_rare_kinds_whole_and_the_lowest_ranks_of_the_rest():
    kinds = ["idle"] * 5000 + ["rare"] * 30 + ["busy"] * 400
    ranks = np.random.default_rng(0).random(len(kinds))
    pool = WindowPool(230)
    pool.extend(
        Candidate(kind, 3 if kind == "busy" else 1, ranks[n], Window(0, n, None))
        for n, kind in enumerate(kinds)
    )
    expected = [
        *np.argsort(ranks[:5000])[:50],
        *range(5000, 5030),
        *5030 + np.argsort(ranks[5030:])[:150],
    ]
    assert [window.block for window in pool.windows()] == sorted(expected)
