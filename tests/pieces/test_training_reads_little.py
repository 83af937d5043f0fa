"""Training from intervals samples a few seconds of a long file, and reads no unlabelled time."""

import numpy as np

import sway
from gbhlfd import ActionClassifier, Clip
from gbhlfd.training.busy_parts import busy_parts
from video.scene import write_video


def test_the_parts_find_rare_motion(tmp_path):
    labels = np.full(1500, None)
    labels[200:240] = labels[1310:1350] = "down"
    path = write_video(tmp_path / "a.mkv", sway.draw(labels, 0)[:, ::4, ::4], options={"g": "50"})
    parts = busy_parts(Clip(path), 60, videos=16, rate=25)
    assert len(parts) == 3
    assert parts[0].start <= 8 < 9.6 <= parts[0].end
    assert parts[2].start <= 52.4 < 54 <= parts[2].end
    np.testing.assert_allclose([part.end - part.start for part in parts], 3.2)
    (part,) = busy_parts(Clip(path, start=30, end=53), 60, videos=32, rate=25)
    assert 30 <= part.start < 52.4 < part.end <= 53


def test_a_little_video_is_read_whole(sway_day):
    clip = Clip(sway_day)
    assert busy_parts(clip, 11, videos=3, rate=25) == [clip]


def test_pieces_of_unknown_time_are_not_read(long_video, long_events, passes, empty_cache):
    model = ActionClassifier(sway.RECIPE, n_jobs=1)
    model.fit_intervals([long_video], [long_events[:3] + long_events[-3:]], partly_labelled=True)
    assert [len(row) for row in passes] == [1, 2]
    assert (passes[0][0].cut, passes[1][-1].next_cut) == (None, None)
    assert model.predict([sway.clip(label, 9) for label in sway.DIRECTIONS]).tolist() == [
        *sway.DIRECTIONS
    ]
