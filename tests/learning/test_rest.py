"""A scene at rest is skipped, and nothing that moves is taken for one."""

import numpy as np
import pytest

import sway
from gbhlfd import ActionClassifier, Clip, Recipe, describe
from gbhlfd.inference import stages

Y, X = np.mgrid[:240, :320]
FRAMES, ONSET = 100, 60


def filmed(width=20, contrast=60, speed=0.0, noise=3):
    """A spot in a noisy scene, which begins to move at ONSET."""
    places = 120 + speed * np.maximum(np.arange(FRAMES) - ONSET, 0)[:, None, None]
    spot = contrast * np.exp(-((X - places) ** 2 + (Y - 100) ** 2) / (2 * (width / 3) ** 2))
    grain = np.random.default_rng(0).normal(0, noise, spot.shape)
    return (100 + 20 * np.sin(X / 9) * np.sin(Y / 7) + spot + grain).round().astype(np.uint8)


def motion(video, **settings):
    """The patches of motion with the frames at which they end, and their descriptors."""
    found = describe(video, Recipe("fast", **settings))
    return 2 * (found.patches[:, 2] + found.patches[:, 4]), next(iter(found.channels.values()))


@pytest.mark.parametrize("noise", [1, 3, 6])
def test_noise_is_not_described(noise):
    video = filmed(noise=noise)
    assert motion(video)[0].max(initial=0) < 40
    assert motion(video, skip_rest=False)[0].max() > 90


@pytest.mark.parametrize(
    ("spot", "by_frame"),
    [
        ({"speed": 2}, 64),
        ({"speed": 1, "width": 8}, 68),
        ({"speed": 0.1}, 76),
        ({"speed": 1, "contrast": 10, "noise": 1}, 68),
    ],
    ids=["brisk", "small", "slow", "dim"],
)
def test_any_movement_ends_the_rest(spot, by_frame):
    ends = motion(filmed(**spot))[0]
    assert ONSET < ends[ends >= 40].min() <= by_frame
    assert ends.max() > 90


def test_a_busy_scene_is_described_as_without_it():
    video = sway.clip("across", 0, 60)
    np.testing.assert_array_equal(motion(video)[1], motion(video, skip_rest=False)[1])


def test_a_long_rest_repeats_its_windows_and_sees_slow_change():
    recipe = Recipe("balanced", short_side=48, smallest_size=12, **sway.SETTINGS)
    labels = [*sway.DIRECTIONS] * 2
    model = ActionClassifier(recipe).fit([sway.clip(*c[::-1]) for c in enumerate(labels)], labels)
    first, last = (sway.clip(None, seed, 1).astype(float) for seed in (0, 1))
    fade = np.linspace(0, 0.012, 800)[:, None, None, None]
    frames = [*(first + fade * (last - first)).round().astype(np.uint8), *sway.clip("down", 0)]
    windows = stages.window_vectors(model, stages.blocks(model, Clip(np.stack(frames))))
    vectors = {block.first_frame: vector for block, vector in windows}
    np.testing.assert_allclose(vectors[200], vectors[450], atol=1e-4)
    np.testing.assert_allclose(vectors[700], vectors[780], atol=1e-4)
    assert np.linalg.norm(vectors[200]) == pytest.approx(np.linalg.norm(vectors[550]))
    assert np.abs(vectors[700] - vectors[450]).max() > 1e-3
    assert np.linalg.norm(vectors[815]) > 2 * np.linalg.norm(vectors[780])
