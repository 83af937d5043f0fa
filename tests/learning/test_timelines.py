from itertools import pairwise

import numpy as np
import pytest

import sway
from gbhlfd import ActionClassifier, Clip, DatasetError, VideoError, synthetic

FPS = synthetic.FPS
PLAN_FRAMES = 120


@pytest.fixture(scope="module")
def recordings():
    return [synthetic.draw_recording(seed, seconds=40) for seed in range(5)]


def triples(segments, labels=None):
    return [(s.start, s.end, s.label) for s in segments if labels is None or s.label in labels]


def f1(model, frames, truth):
    found = triples(model.detect(frames))
    hits = sum(any(f[2] == t[2] and sway.overlap(f, t) >= 0.5 for f in found) for t in truth)
    return 2 * hits / (len(found) + len(truth))


def test_a_model_of_trimmed_clips_finds_its_actions_in_long_videos(model, actions, recordings):
    assert (
        np.mean([f1(model, frames, triples(truth, actions)) for frames, truth in recordings]) > 0.75
    )


@pytest.mark.parametrize("partly_labelled", [False, True])
def test_intervals_teach_their_actions(actions, recordings, partly_labelled):
    videos, truths = zip(*recordings, strict=True)
    labelled = [triples(truth, actions) for truth in truths]
    model = ActionClassifier("fast")
    model.fit_intervals(videos[:4], labelled[:4], partly_labelled=partly_labelled)
    assert model.classes_.tolist() == list(actions)
    assert f1(model, videos[4], labelled[4]) >= (0.6 if partly_labelled else 0.8)


@pytest.mark.parametrize("preset", ["fast", "balanced"])
@pytest.mark.parametrize("seed", [1, 2])
def test_one_short_recording_teaches_actions_that_look_different_in_the_next(preset, seed):
    """There are far more words than so little video needs, and they must not learn it by heart."""
    model = ActionClassifier(preset).fit_intervals([sway.recording(seed)], [sway.EVENTS])
    assert sway.are_the_events(triples(model.detect(sway.recording(50))))


def test_overlapping_intervals_give_overlapping_segments():
    def scene(seed):
        """One figure waves in the first two thirds, and another jumps in the last two."""
        wave, jump = (synthetic.draw_clip(a, seed, frames=150) for a in ("wave", "jump"))
        left = np.concatenate([wave, wave[-1:].repeat(75, axis=0)])
        right = np.concatenate([jump[:1].repeat(75, axis=0), jump])
        return np.concatenate([left, right], axis=2)

    truth = [(0, 6, "wave"), (3, np.inf, "jump")]
    model = ActionClassifier("balanced").fit_intervals(map(scene, range(6)), [truth] * 6)
    assert (
        np.mean([f1(model, scene(seed), [truth[0], (3, 9, "jump")]) for seed in range(6, 10)])
        >= 0.75
    )
    found = [triples(model.detect(scene(seed))) for seed in (6, 7)]
    assert any(a[1] - b[0] > 1.5 for each in found for a, b in pairwise(each))


def test_an_interval_past_the_end_is_refused(recordings):
    with pytest.raises(DatasetError, match=r"'walk' from 39 s runs past the end .* 40 s"):
        ActionClassifier("fast").fit_intervals([recordings[0][0]], [[(39, 41, "walk")]])


def test_segments_arrive_within_the_stated_delay(model, recordings):
    stream, waits = model.stream(), []
    for number, frame in enumerate(recordings[0][0]):
        waits += [stream.delays[s.label] - (number / FPS - s.end) for s in stream.push(frame)]
    assert len(waits) > 2
    # An end may lie up to a block later than at worst, and is then rounded to a frame.
    assert 0 <= min(waits) <= max(waits) <= 0.3
    assert stream.delay == max(stream.delays.values())


def test_smoothing_is_a_triangle_over_the_raw_scores(model, recordings):
    windows = model.timeline(recordings[0][0]).windows
    np.testing.assert_allclose(windows.start[1:], windows.end[:-1])
    weights = np.maximum(4 - np.abs(np.subtract.outer(*2 * [np.arange(len(windows.raw))])), 0)
    expected = weights @ windows.raw / weights.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(windows.smoothed, expected, atol=1e-5)


def test_content_that_repeats_in_step_with_the_plan_scores_exactly_as_before(model):
    loop = synthetic.draw_clip("walk", 50, frames=PLAN_FRAMES)[..., 1]
    raw = model.timeline(np.concatenate([loop] * 12)).windows.raw
    by_loop = raw.reshape(12, -1, raw.shape[1])
    assert by_loop[1].max() > 0.5
    np.testing.assert_array_equal(by_loop[-2], by_loop[1])


def test_a_long_gap_ends_a_segment_and_true_times_go_on(model):
    clip, stream, found = synthetic.draw_clip("jump", 7, frames=75), model.stream(), []
    for offset in (10, 500):
        for number, frame in enumerate(clip):
            found += stream.push(frame, offset + number / FPS)
    found += stream.finish()
    assert [(s.label, s.start_frame, s.end_frame) for s in found] == [
        ("jump", 0, 74),
        ("jump", 75, 149),
    ]
    assert [t for s in found for t in (s.start, s.end)] == pytest.approx([10, 13, 500, 503])


def test_a_time_lapse_is_refused_and_not_called_empty(model):
    clip = Clip(synthetic.draw_clip("jump", 7), fps=1)
    with pytest.raises(
        VideoError, match=r"too short.*from 0 to 39 s it has 1 frames per .* needs 25"
    ):
        model.detect(clip)
