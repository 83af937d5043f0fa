from dataclasses import astuple, replace

import numpy as np
import pytest

import sway
from gbhlfd import ActionClassifier, Clip, DatasetError, GbhlfdError, VideoEncoder, VideoError

DAY = sway.recording(50)


def are_the_events(segments, events=sway.EVENTS):
    return sway.are_the_events([astuple(segment) for segment in segments], events)


def test_a_model_of_trimmed_clips_finds_the_events(sway_model, sway_day):
    segments = sway_model.detect(sway_day)
    assert are_the_events(segments), segments
    for segment in segments:
        assert segment.start_frame == round(25 * segment.start)
        assert segment.end_frame == round(25 * segment.end) - 1


def test_stillness_gives_no_segment(sway_model):
    assert sway_model.detect(sway.clip(None, 0, frames=75)) == []


@pytest.mark.parametrize("fps", [None, 40])
def test_a_stream_gives_what_detect_does_and_soon(sway_model, fps):
    stream, expected = sway_model.stream(), sway_model.detect(Clip(DAY, fps=fps))
    assert expected
    for _ in range(2):
        found = []
        for number, frame in enumerate(DAY):
            ended = stream.push(frame, fps and number / fps)
            for segment in ended:
                assert (number - 1) / (fps or 25) < segment.end + stream.delay - 1e-6
            found += ended
        assert found + stream.finish() == expected


def test_a_range_keeps_the_times_and_numbers_of_the_whole(sway_model, sway_day):
    for video in (sway_day, DAY):
        (segment,) = sway_model.detect(Clip(video, start=3.8, end=7.4))
        assert are_the_events([segment], sway.EVENTS[1:2])
        assert segment.start_frame == round(25 * segment.start)


def test_a_crop_is_the_same_as_cropped_frames(sway_model):
    wide = np.concatenate([DAY[::-1], DAY], axis=2)
    moved = [replace(s, box=(s.box[0] + 160, *s.box[1:])) for s in sway_model.detect(DAY)]
    assert sway_model.detect(Clip(wide, crop=(160, 0, 160, 120))) == moved


def test_windows_tile_the_video(sway_model):
    timeline = sway_model.timeline(DAY)
    windows = timeline.windows
    assert (timeline.start, timeline.end) == pytest.approx((0, 11))
    assert windows.raw.shape == windows.smoothed.shape == (len(windows.start), 2)
    np.testing.assert_allclose(windows.start[1:], windows.end[:-1])
    times, vectors = VideoEncoder(sway.RECIPE).fit([DAY]).transform_windows(DAY)
    assert len(times) == len(vectors)
    assert (times[0, 0], times[-1, 1]) == pytest.approx((0, 11))


def test_learning_from_intervals():
    model = ActionClassifier(sway.RECIPE).fit_intervals([sway.recording(1)], [sway.EVENTS])
    assert are_the_events(model.detect(DAY))


def test_recordings_may_have_groups():
    videos, intervals = [sway.recording(seed) for seed in (1, 2, 3)], [sway.EVENTS] * 3
    model = ActionClassifier(sway.RECIPE).fit_intervals(videos, intervals, groups=[7, 7, 8])
    assert model.model_.training_data().groups == 2
    assert are_the_events(model.detect(DAY))
    with pytest.raises(DatasetError, match="3 videos but 2 groups"):
        model.fit_intervals(videos, intervals, groups=[7, 8])


@pytest.mark.parametrize(
    ("intervals", "cause"),
    [
        ([], "1 videos but 0 lists"),
        ([[]], "no labelled intervals"),
        ([[(2, 1, "a")]], "start < end"),
        ([[(1, "a")]], r"not \(start, end, label\)"),
        ([[(1, 99, "a")]], "past the end"),
    ],
)
def test_bad_intervals_are_refused(intervals, cause):
    with pytest.raises(DatasetError, match=cause):
        ActionClassifier(sway.RECIPE).fit_intervals([DAY[:60]], intervals)


def test_a_stream_refuses_bad_input_and_goes_on(sway_model):
    with pytest.raises(GbhlfdError, match="threshold"):
        sway_model.stream(threshold=2)
    stream = sway_model.stream()
    for frame, time in [(DAY[0] / 255, 0), (DAY[:2], 0), (None, 0), (DAY[0], np.nan)]:
        with pytest.raises(VideoError):
            stream.push(frame, time)
    found = [segment for frame in DAY for segment in stream.push(frame)]
    assert found + stream.finish() == sway_model.detect(DAY)


def test_a_model_need_not_say_how_many_clips_it_saw(sway_model):
    assert sway_model.model_.with_metadata(training_clips="[]").training_clips() == {}
