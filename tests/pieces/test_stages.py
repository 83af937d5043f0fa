import pickle

import numpy as np
import pytest
from scipy.special import expit

import sway
from gbhlfd import GbhlfdError
from gbhlfd.inference import stages
from gbhlfd.inference.stages import Block

DAY = sway.recording(50)


def even_blocks(count):
    return [Block(n / 5, (n + 1) / 5, 5 * n, 5 * n + 4, True, n == count - 1) for n in range(count)]


def test_blocks_tile_the_video_and_still_ones_are_empty(sway_model):
    blocks, statistics = zip(*stages.blocks(sway_model, DAY), strict=True)
    assert [block.first_frame for block in blocks] == list(range(0, len(DAY), 5))
    assert [block.ends_run for block in blocks] == [False] * (len(blocks) - 1) + [True]
    assert (blocks[0].moved, len(statistics[0])) == (False, 0)
    assert blocks[10].moved
    assert len(statistics[10]) > 0


def test_a_window_is_the_sum_of_its_blocks(sway_model):
    steps, reach = list(stages.blocks(sway_model, DAY)), sway_model.model_.behaviour["reach"]
    _, vector = list(stages.window_vectors(sway_model, steps))[10]
    total = sum(statistics for _, statistics in steps[10 - reach : 11 + reach])
    ((_, alone),) = stages.window_vectors(sway_model, [(even_blocks(1)[0], total)])
    np.testing.assert_allclose(alone, vector, atol=1e-5)


def test_a_raw_score_is_the_sigmoid_of_the_classifier(sway_model):
    core = sway_model.model_.core
    tensors = core.tensors()
    vector = np.random.default_rng(0).normal(0, 0.02, tensors["output.weights"].shape[1])
    (block,) = even_blocks(1)
    steps = [(block, vector), (block._replace(moved=False), vector)]
    (_, moving), (_, still) = stages.window_scores(sway_model, steps)
    scores, _ = core.classify(vector, True)
    odds = tensors["detection.gain"] * scores + tensors["detection.offset"]
    weight, level = tensors["detection.rivalry"]
    expected = expit(odds - weight * np.maximum(odds[::-1] - level, 0))
    np.testing.assert_allclose(moving, expected, rtol=1e-4)
    assert not still.any()


def test_segments_come_from_scores_alone(sway_model):
    raw = np.zeros((30, 2))
    raw[10:20, 1] = 0.9
    (segment,) = stages.segments(sway_model, zip(even_blocks(30), raw, strict=True))
    assert (segment.label, segment.start, segment.end) == ("down", 1.92, 4.08)
    assert stages.segments(sway_model, zip(even_blocks(30), raw, strict=True), 0.95) == []


@pytest.mark.parametrize("stage", [stages.window_vectors, stages.window_scores, stages.segments])
def test_values_of_another_length_are_refused(sway_model, stage):
    with pytest.raises(GbhlfdError):
        list(stage(sway_model, [(even_blocks(1)[0], np.ones(7))]))


def test_another_threshold_needs_no_decoding(sway_model, sway_day, decoded):
    timeline = pickle.loads(pickle.dumps(sway_model.timeline(sway_day)))
    again = {t: list(timeline.with_threshold(t).segments) for t in (0.1, 0.5, 0.999)}
    assert len(decoded) == 1
    assert again[0.1] != again[0.999]
    assert again == {t: sway_model.detect(sway_day, threshold=t) for t in again}
