"""Postures, black pictures and states that last."""

import numpy as np
import pytest

import gbhlfd
import sway
from gbhlfd import ActionClassifier, GbhlfdWarning, _core
from gbhlfd.features.windows import BLOCK_DTYPE
from gbhlfd.inference import stages
from gbhlfd.timeline import segment_windows

WITH_APPEARANCE = gbhlfd.Recipe("balanced", words=16, codebook_sample=5000, patches=3000)
POSTURES = {"stand": (80, 16), "sit": (44, 40)}
BLACK = np.zeros((30, 120, 160), np.uint8)


def with_noise(frames, seed):
    noise = np.random.default_rng(seed).normal(0, 2, frames.shape)
    return (frames + noise).clip(0, 255).astype(np.uint8)


def frozen(posture, seed):
    frames = np.full((30, 120, 160), 90, np.uint8)
    x, (height, width) = 20 + 9 * seed, POSTURES[posture]
    frames[:, 105 - height : 105, x : x + width] = 200
    return frames


def trained(recipe):
    """On noisy postures, and an action."""
    labels = [*POSTURES] * 4
    clips = [with_noise(frozen(label, seed), seed) for seed, label in enumerate(labels)]
    clips += [sway.clip("across", seed)[..., 1] for seed in range(4)]
    return ActionClassifier(recipe).fit(clips, labels + ["across"] * 4)


@pytest.fixture(scope="module")
def postures():
    return trained(WITH_APPEARANCE)


@pytest.mark.parametrize("posture", POSTURES)
def test_frozen_postures_differ(postures, posture):
    video = with_noise(frozen(posture, 3), 99)
    assert postures.predict([video]).tolist() == [posture]
    assert [segment.label for segment in postures.detect(video)] == [posture]


def test_a_black_picture_is_no_posture_and_no_action(postures):
    assert postures.predict_proba([BLACK]).max() < 0.6
    assert postures.detect(BLACK) == []


def test_real_postures_of_other_people(shared):
    def clip(path):
        return np.stack([frame[..., 1] for _, frame in gbhlfd.read_video(path)])

    def held(frames):
        """Upright, and at the bottom of the bend."""
        lowest = np.abs(frames - frames[0].astype(int)).sum(axis=(1, 2)).argmax()
        return np.repeat(frames[[0, lowest], None], 20, axis=1)

    samples = gbhlfd.read_datasets(shared / "data" / "weizmann.csv")[0].samples
    poses = [pose for s in samples if s.label == "bend" for pose in held(clip(s.path))]
    noisy = list(map(with_noise, poses, range(len(poses)), strict=True))
    walks = [clip(s.path)[:30] for s in samples if s.label == "walk"][:5]
    model = ActionClassifier().fit(noisy[:10] + walks, ["upright", "bent"] * 5 + ["walk"] * 5)
    assert model.predict(noisy[10:14] + poses[10:14]).tolist() == ["upright", "bent"] * 4
    for pose, label in zip(poses[10:14], ["upright", "bent"] * 2, strict=True):
        assert [segment.label for segment in model.detect(pose)] == [label]
    for picture in (0 * poses[0], with_noise(0 * poses[0] + 8, 0)):
        assert model.predict_proba([picture]).max() < 0.4
        assert model.detect(picture) == []


def test_a_recipe_without_appearance_does_not_guess_at_postures():
    with pytest.warns(GbhlfdWarning, match="most clips of sit, stand, and this recipe sees only"):
        model = trained(sway.RECIPE)
    for picture in (BLACK, frozen("sit", 3), with_noise(frozen("stand", 3), 99)):
        assert model.predict_proba([picture]).max() < 0.4
        assert model.detect(picture) == []
    assert [segment.label for segment in model.detect(sway.clip("across", 9))] == ["across"]


def test_a_posture_lasts_for_hours(postures):
    """Frames are forgotten every 480, so a piece of that length gives the scores of any length."""
    video = with_noise(np.repeat(frozen("sit", 3)[:1], 600, axis=0), 99)
    vectors = stages.window_vectors(postures, stages.blocks(postures, video))
    blocks, raw = zip(*stages.window_scores(postures, vectors), strict=True)
    count = 3 * 3600 * 5
    hours = np.resize(np.array([*blocks[:-1]], BLOCK_DTYPE), count)
    hours["start"], hours["end"] = np.arange(count) / 5, np.arange(1, count + 1) / 5
    hours["ends_run"][-1] = True
    segmenter = _core.Segmenter(postures.model_.core.segment_rules(), 0.5)
    (segment,), _ = segment_windows(segmenter, hours, np.resize(raw[:-1], (count, 3)))
    assert (segment.label, segment.start, segment.end) == ("sit", 0, 3 * 3600)
