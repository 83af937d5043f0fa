import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gbhlfd
import sway
from appearance import tints
from gbhlfd.features.appearance import Source, chosen_appearance
from gbhlfd.features.looks import RecentLooks, looks_at_slices
from gbhlfd.inference import stages
from gbhlfd.video import raw_frames
from gbhlfd.video.view import View

DAY = tints.recording(7)


def are_the_events(segments):
    return sway.are_the_events([(s.start, s.end, s.label) for s in segments], tints.EVENTS)


def streamed(stream, frames):
    return [segment for frame in frames for segment in stream.push(frame)] + stream.finish()


def test_a_model_of_clips_finds_events_by_their_colour(tint_model):
    assert are_the_events(tint_model.detect(DAY))


def test_a_model_of_intervals_finds_events_by_their_colour():
    model = gbhlfd.ActionClassifier(sway.RECIPE, n_jobs=2, appearance=tints.mean_colour)
    model.fit_intervals(map(tints.recording, range(3)), [tints.EVENTS] * 3)
    assert are_the_events(model.detect(DAY))


def test_a_stream_gives_what_a_file_gives_for_each_region_and_can_start_again(tint_model):
    pair = np.concatenate([DAY[:100], DAY[90:190]], axis=2)
    view = {"regions": {"a": (0, 0, 160, 120), "b": (160, 0, 160, 120)}, "ignore": (0, 0, 320, 8)}
    expected = tint_model.detect(gbhlfd.Clip(pair, **view))
    assert {(s.region, s.label) for s in expected} == {("a", "red"), ("b", "blue")}
    stream = tint_model.stream(**view)
    for _ in range(2):
        assert set(streamed(stream, pair)) == set(expected)


def test_a_long_file_gives_what_a_stream_gives(tint_model, tmp_path):
    video = sway.write(tmp_path / "long.mp4", np.tile(DAY[:, ::2, ::2], (5, 1, 1, 1)))
    expected = streamed(tint_model.stream(), raw_frames(video))
    assert tint_model.detect(video) == expected != []


def test_stillness_is_not_looked_at(tint_model, monkeypatch):
    seen = []
    monkeypatch.setattr(tint_model.model_.appearance, "choice", lambda f: seen.append(f) or [0] * 3)
    tint_model.detect(DAY[:1].repeat(100, axis=0))
    assert seen == []
    tint_model.detect(sway.clip("across", 0, frames=75))
    assert 4 <= len(seen) <= 6


def test_the_stages_take_vectors_from_the_caller(tint_model):
    windows = list(stages.window_vectors(tint_model, stages.blocks(tint_model, DAY[:100])))
    blue = tints.mean_colour(tints.clip("blue", 0))
    scores = stages.window_scores(tint_model, windows, lambda seconds: blue)
    assert [segment.label for segment in stages.segments(tint_model, scores)] == ["blue"]
    with pytest.raises(gbhlfd.ModelError, match="vectors of mean_colour"):
        list(stages.window_scores(tint_model, windows))


@given(st.sampled_from([2, 5, 12.5, 25, 29.97, 60]), st.integers(0, 2))
def test_training_and_detection_see_the_same_frames_of_a_slice(fps, number):
    video = np.arange(int(2.5 * fps) + 1, dtype=np.uint8)[:, None, None].repeat(8, 1).repeat(8, 2)
    (look,) = looks_at_slices(gbhlfd.Clip(video, fps), sway.RECIPE, Source(""), [number])
    times = look[:, 0, 0, 0] / fps
    assert 0.6 * number - 1e-9 <= times.min() <= times.max() < 0.6 * (number + 1)
    assert len(set(times)) >= min(int(0.6 * fps), 7)

    recent = RecentLooks(chosen_appearance(lambda frames: frames[:, 0, 0, 0]), cached=False)
    recent.begin(View())
    for frame in raw_frames(video, fps=fps, end=0.6 * number + 1.15):
        recent.add(frame, frame.time)
    assert recent(0.6 * number + 0.3, 0).tolist() == look[:, 0, 0, 0].tolist()
