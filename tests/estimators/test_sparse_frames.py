"""Frames that come far more slowly than the model's are followed if they can be, and named."""

import warnings

import numpy as np
import pytest

import sway
from gbhlfd import ActionClassifier, Clip, GbhlfdWarning, _core

DAY = sway.recording(50)


def stretches(times, rate=25):
    watch = _core.RateWatch(rate)
    found = [*map(watch.push, times), watch.finish()]
    return [(s.start, s.end, s.rate) for s in found if s and s.has_ended]


def test_a_stretch_has_its_times_and_rate():
    times = np.r_[np.arange(0, 10, 0.04), np.arange(10, 30, 0.5), np.arange(30, 40, 0.04)]
    assert stretches(times) == [pytest.approx((10, 30, 2))]


@pytest.mark.parametrize("times", [np.arange(99) / 10, np.r_[0:1:0.04, 60:61:0.04, 90:91:0.04]])
def test_gaps_and_moderate_rates_are_not_sparse(times):
    assert stretches(times) == []


def test_a_few_slow_frames_count_only_if_they_are_the_whole_video():
    slow = np.arange(6) / 5
    assert stretches(slow) == [pytest.approx((0, 1, 5))]
    assert stretches(np.r_[0:1:0.04, 0.97 + slow]) == []


def test_a_slow_clip_is_named_with_both_rates(sway_model):
    with pytest.warns(GbhlfdWarning, match=r"5 frames per second .* 0.0 to 5.8 s.* needs 25"):
        assert sway_model.predict([Clip(sway.clip("down", 3), fps=5)]).tolist() == ["down"]


def test_under_two_frames_a_second_are_still_classified(sway_model):
    clips = [Clip(sway.clip(label, 3, 150)[::15], fps=25 / 15) for label in sway.DIRECTIONS]
    with pytest.warns(GbhlfdWarning, match="1.67 frames per second"):
        assert sway_model.predict(clips).tolist() == list(sway.DIRECTIONS)


def test_a_stream_says_at_once_that_its_camera_has_slowed_down(sway_model):
    stream, times = sway_model.stream(), np.r_[np.arange(50) / 25, 2 + np.arange(30) / 1.7]
    with pytest.warns(GbhlfdWarning, match=r"1.7 frames per second .* from 2.0 s on") as warned:
        list(map(stream.push, DAY, times, strict=False))
    assert len(warned) == 1


def test_times_in_milliseconds_are_questioned(sway_model):
    stream = sway_model.stream()
    with pytest.warns(GbhlfdWarning, match="0.025 frames per second.* in seconds"):
        assert [stream.push(DAY[n], 40 * n) for n in range(20)] == [[]] * 20


def test_a_cached_clip_warns_again(sway_clips, tmp_path, empty_cache, decoded):
    cut = sway.write(tmp_path / "cut.mkv", sway.clip("down", 9, frames=60))
    cut.write_bytes(cut.read_bytes()[:-500])
    videos, labels = sway.listed(sway_clips)

    def messages(train):
        with warnings.catch_warnings(record=True) as warned:
            warnings.simplefilter("always")
            train(ActionClassifier(sway.RECIPE))
        return {str(warning.message) for warning in warned}

    for train in (
        lambda model: model.fit([*videos, cut], [*labels, "down"]),
        lambda model: model.fit_intervals([cut], [[(0, 1, "a"), (1, 1.7, "b")]]),
    ):
        first = messages(train)
        decoded.clear()
        assert messages(train) == first != set()
        assert decoded == []
