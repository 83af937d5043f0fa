"""Large files are decoded with shortcuts, which move no frame and make nothing seem to move."""

from pathlib import Path

import numpy as np
import pytest

import gbhlfd
from gbhlfd import Clip, Recipe
from gbhlfd.features.frame_loop import clip_frames, shortcuts_for
from gbhlfd.video import raw_frames, to_rgb
from gbhlfd.video.shortcuts import Shortcuts
from video.scene import scene, shown_index, write_video

COUNT = 60
# The scene's 120 lines are just large enough for it.
RECIPE = Recipe("fast", short_side=30, smallest_size=8, frame_rate=25)


def x264(settings=""):
    return {"options": {"x264-params": f"keyint=20:scenecut=0:b-adapt=0:{settings}"}}


def read(clip, recipe=RECIPE):
    """Each frame's time and number, and how many frames older its picture is."""
    with clip_frames(clip, recipe) as frames:
        return [(f.time, f.number, f.number % 60 - shown_index(to_rgb(f))) for f in frames]


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return write_video(tmp_path_factory.mktemp("quick") / "a.mp4", scene(2 * COUNT), **x264())


@pytest.mark.parametrize(
    ("name", "how", "least_left_out"),
    [
        ("pyramid.mp4", x264(), 25),
        ("two_in_a_row.mkv", x264("bframes=2:b-pyramid=none"), 17),
        ("open_gop.ts", x264("open-gop=1"), 25),
        ("gaps.mp4", x264() | {"stamps": [n + 9 * (n // 13) for n in range(COUNT)]}, 15),
        ("hevc.mp4", {"codec": "libx265", "options": {"x265-params": "log-level=none"}}, 15),
        ("no_b_frames.mp4", x264("bframes=0"), 0),
        ("no_stamps.avi", x264(), 0),
        ("interlaced.mp4", x264("interlaced=1"), 0),
        ("twice_as_fast.mkv", x264() | {"rate": 50}, 25),
        ("other_rate.mp4", x264() | {"rate": 40}, 0),
        ("slow.mp4", x264() | {"rate": 15}, 0),
    ],
)
def test_frames_keep_their_times_and_numbers(tmp_path, name, how, least_left_out):
    path = write_video(tmp_path / name, scene(COUNT), **how)
    frames = read(Clip(path))
    assert [frame[:2] for frame in frames] == [frame[:2] for frame in raw_frames(path)]
    ages = [age for *_, age in frames]
    assert set(ages) == ({0, 1} if least_left_out else {0})
    assert sum(ages) >= least_left_out
    # Whichever parity is read, a step is uneven only at a key frame or a gap.
    assert sum(a != b for a, b in zip(ages, ages[2:], strict=False)) <= (9 if "gaps" in name else 4)


def test_a_long_way_between_key_frames(tmp_path):
    path = write_video(tmp_path / "a.mp4", scene(240), **x264("keyint=999"))
    assert [age for *_, age in read(Clip(path))] == [0, 1] * 120


@pytest.mark.parametrize("start", [2.4, 2.44, 3.21, 4.28])
def test_a_seek_leaves_out_the_same_frames(video, start):
    assert read(Clip(video, start=start)) == [f for f in read(Clip(video)) if f[0] >= start]


@pytest.mark.parametrize(
    ("view", "settings"),
    [
        ({}, {"quick_decoding": False}),
        ({}, {"short_side": 31}),
        ({}, {"frame_step": 1}),
        ({"fps": 12}, {}),
        ({"regions": {"all": (0, 0, 160, 120), "small": (0, 0, 160, 119)}}, {}),
    ],
)
def test_when_every_frame_is_decoded(video, view, settings):
    assert {age for *_, age in read(Clip(video, **view), RECIPE.replace(**settings))} == {0}


def test_released_models_and_the_papers_take_no_shortcuts(video):
    released = gbhlfd.load(Path(__file__).parents[1] / "released" / "version1" / "ours.gbh")
    assert shortcuts_for(Clip(video), released.recipe_) is None
    assert shortcuts_for(Clip(video), Recipe("gbh")) is None
    assert shortcuts_for(Clip(video), Recipe("balanced")) is not None


@pytest.mark.parametrize("settings", ["bframes=0", "bframes=3"])
def test_nothing_drifts(tmp_path, settings):
    """Every picture is one that exact decoding gives, up to the last before a key frame."""
    noisy = (scene(40) + np.random.default_rng(0).normal(0, 6, (40, 120, 160, 1))).clip(0, 255)
    path = write_video(tmp_path / "a.mp4", noisy.astype(np.uint8), **x264(settings))
    exact, quick = (
        [to_rgb(frame).tobytes() for frame in raw_frames(path, shortcuts=shortcuts)]
        for shortcuts in (None, Shortcuts(120, 25))
    )
    assert all(picture in exact[max(n - 1, 0) : n + 1] for n, picture in enumerate(quick))
