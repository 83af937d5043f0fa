import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

from equations import lights
from gbhlfd import Clip, Recipe, _core
from gbhlfd.features.frame_loop import push_frames

HEIGHT, WIDTH = 61, 83
Y, X = np.mgrid[:HEIGHT, :WIDTH]
CHANGES = {
    "steady": lambda frame, rng: frame,
    "rows": lambda frame, rng: frame * wave(Y / HEIGHT, rng),
    "columns": lambda frame, rng: frame * wave(X / WIDTH, rng),
    "whole": lambda frame, rng: frame * rng.choice([0.8, 0.96, 1.03, 1.3]),
    "switch": lambda frame, rng: 255 * (frame / 255) ** rng.uniform(0.2, 0.4),
}


def wave(places, rng):
    phases = rng.uniform(1, 8) * places + rng.random()
    return 1 + rng.uniform(0.02, 0.15) * np.sin(2 * np.pi * phases)


def scene(rng, margin=0):
    texture = gaussian_filter(rng.normal(size=(HEIGHT + margin, WIDTH + margin)), 2)
    return np.clip(120 + 40 * texture / texture.std(), 10, 250)


def pair(kind, seed):
    """A moving subject, noise, a highlight and black borders, in two lights."""
    rng = np.random.default_rng(seed)
    frames = np.array([scene(rng)] * 2)
    frames[0, 20:45, 30:40] = frames[1, 20:45, 33:43] = 40
    frames[:, 8:14, 60:70] = 255
    frames[1] = CHANGES[kind](frames[1], rng)
    frames += rng.normal(0, 1, frames.shape)
    frames[:, : seed % 3 * 3] = frames[:, :, : seed % 2 * 12] = 0
    return frames.clip(0, 255).round().astype(np.uint8)


def fields_of(video, **settings):
    size = min(video.shape[1:])
    recipe = Recipe("gbh", smoothing=0, short_side=size, fields="gbh,hof", **settings)
    probe = _core.FieldProbe(recipe.core, True, None)
    push_frames(probe, Clip(video), recipe)
    planes = probe.planes()
    return np.array([planes["gbh"], planes["hof"]])


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("kind", CHANGES)
def test_fields_see_the_later_frame_in_the_light_of_the_earlier(kind, seed):
    video = pair(kind, seed)
    earlier, later = video.astype(float)
    found, expected = lights.steadied(earlier, later)
    assert found == kind
    down, across = 2 * np.array(np.gradient(expected - earlier))
    gbh = fields_of(video, steady_light=True)[0]
    np.testing.assert_allclose(
        gbh[:, 1:-1, 1:-1], np.array([across, down])[:, 1:-1, 1:-1], atol=0.02
    )


@pytest.mark.parametrize("kind", CHANGES)
def test_a_step_starts_from_the_frame_as_it_was(kind):
    earlier, later = pair(kind, 0)
    video = np.array([earlier, later, np.roll(later, 1, axis=1)])
    assert np.array_equal(fields_of(video, steady_light=True), fields_of(video[1:]))


@pytest.mark.parametrize("shift", [(0, 1), (1, 0), (2, 3), (5, 0), (0, 9), (20, 20)])
def test_a_moving_camera_is_left_alone(shift):
    wide = scene(np.random.default_rng(sum(shift)), 20).astype(np.uint8)
    video = np.array([wide[:HEIGHT, :WIDTH], wide[shift[0] :, shift[1] :][:HEIGHT, :WIDTH]])
    assert np.array_equal(fields_of(video, steady_light=True), fields_of(video))


def test_a_subject_that_fills_whole_rows_is_left_alone():
    video = np.array([scene(np.random.default_rng(0))] * 2).astype(np.uint8)
    video[0, 20:35] = video[1, 26:41] = 40
    assert np.array_equal(fields_of(video, steady_light=True), fields_of(video))


def test_only_the_first_of_several_jumps_drops_its_motion():
    earlier, later = pair("switch", 0)
    assert not fields_of(np.array([later, earlier]), steady_light=True)[0].any()
    assert fields_of(np.array([earlier, later, earlier]), steady_light=True)[0].any()


@pytest.mark.parametrize("levels", [(0, 0), (0, 255), (255, 255), (255, 100), (3, 100), (100, 0)])
def test_blank_pictures_give_no_motion(levels):
    video = np.array([np.full((HEIGHT, WIDTH), level, np.uint8) for level in levels])
    assert not fields_of(video, steady_light=True)[0].any()


@pytest.mark.parametrize("count", [3, 6, 12])
def test_bands_are_brought_to_the_mean_light_of_the_last_eight_frames(count):
    picture = scene(np.random.default_rng(0)).clip(30, 190)
    bands = 1 + 0.15 * np.sin(2 * np.pi * (5 * Y / HEIGHT + 0.3 * np.arange(count)[:, None, None]))
    video = (picture * bands).round().astype(np.uint8)
    recipe = Recipe("gbh", smoothing=0, short_side=HEIGHT, fields="hog", steady_light=True)
    probe = _core.FieldProbe(recipe.core, True, None)
    push_frames(probe, Clip(video), recipe)
    even = picture * np.exp(np.log(bands[:-1][-8:]).mean(axis=0))
    expected, banded = (2 * np.gradient(frame, axis=0) for frame in (even, video[-2].astype(float)))
    found = probe.planes()["hog"][1]
    assert np.abs(found - expected)[1:-1].mean() < 0.1 * np.abs(banded - expected)[1:-1].mean()
