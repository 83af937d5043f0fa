"""Our presets follow the subject, and blocks say where it is."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sway
from gbhlfd import ActionClassifier, Clip, Recipe, describe
from gbhlfd.inference import stages

SIDE = 16
RECIPE = Recipe("fast", short_side=60, smallest_size=12, **sway.SETTINGS)
SMALLEST = 12


def texture(seed, height, width, grain=4):
    coarse = np.random.default_rng(seed).integers(0, 256, (height // grain, width // grain))
    return coarse.repeat(grain, axis=0).repeat(grain, axis=1).astype(np.uint8)


def film(*paths, size=(240, 320), side=SIDE, seed=0):
    """A patterned square on each path, which is a list of corners."""
    frames = np.tile(100 + texture(99, *size, grain=8) // 16, (len(paths[0]), 1, 1))
    for path in paths:
        for frame, (x, y) in zip(frames, path, strict=True):
            frame[y : y + side, x : x + side] = texture(seed, side, side)
    return frames


def hopping(x, y, travel=0, frames=40):
    return [(x + travel * time, y + abs(time % 12 - 6)) for time in range(frames)]


def is_close(video, recipe=RECIPE):
    """Only a close view has patches that are smaller than the recipe's."""
    patches = describe(video, recipe).patches
    return patches[patches[:, 2] > 4, 3] < SMALLEST


def boxes_of(model, video):
    return np.array([(b.x, b.y, b.width, b.height) for b, _ in stages.blocks(model, video)])


@settings(max_examples=8)
@given(st.integers(0, 320 - SIDE), st.integers(0, 240 - SIDE - 6))
def test_a_small_subject_is_described_closely_wherever_it_is(x, y):
    patches = describe(film(hopping(x, y)), RECIPE).patches
    left, top, _, size, _ = 4 * patches[patches[:, 2] > 4].T
    assert size.max() < 4 * SMALLEST
    assert np.hypot(left + size / 2 - x - SIDE / 2, top + size / 2 - y - SIDE / 2).max() < 2 * SIDE


def test_travel_is_told_from_hopping_on_the_spot():
    random = np.random.default_rng(0)
    travels = [0, 2] * 8
    videos = [
        film(hopping(*random.integers(20, 200, 2), travel), seed=seed)
        for seed, travel in enumerate(travels)
    ]
    assert all(is_close(video).all() for video in videos[:2])
    model = ActionClassifier(RECIPE, n_jobs=1).fit(videos[:10], travels[:10])
    assert list(model.predict(videos[10:])) == travels[10:]


def test_the_whole_picture_is_kept_unless_the_subject_is_small_and_alone():
    scenery = texture(1, 240, 400, grain=8)
    panning = np.stack([scenery[:, 2 * time : 2 * time + 320] for time in range(40)])
    assert not is_close(panning).any()
    assert not is_close(film(hopping(100, 60), side=96)).any()
    assert not is_close(film(hopping(10, 10), hopping(280, 200))).any()
    assert not is_close(film(hopping(100, 60)), Recipe(RECIPE, follow=False)).any()


def test_a_clock_and_a_flash_leave_the_view_alone():
    video = film(hopping(200, 150, frames=60))
    for second in range(3):
        video[20 * second + 9 :, 8:24, 8:40] = texture(second, 16, 32)
    video[37:] -= video[37:] // 4
    assert is_close(video).all()


def test_the_view_opens_for_a_passer_by_and_closes_again():
    video = film(hopping(200, 150, frames=80))
    video[20:26] = film(hopping(200, 150)[20:26], hopping(10, 10)[:6])
    _, _, time, size, length = describe(video, RECIPE).patches.T
    close_by_end = [(size[time + length == end] < SMALLEST).all() for end in (8, 18, 36)]
    assert close_by_end == [True, False, True]


def test_a_subject_that_rests_is_kept_in_view():
    path = hopping(200, 150, frames=20)
    video = film(path + path[-1:] * 100)
    patches = describe(video, Recipe(RECIPE, fields="mbh,hog", still_patches=True))
    x, y, time, size, _ = list(patches.channel_patches.values())[-1].T
    resting = time > 40
    assert resting.any()
    assert np.hypot(4 * x - 200, 4 * y - 150)[resting].max() < 60
    assert size[resting].max() < SMALLEST


@pytest.mark.parametrize("mode", ["edge", "constant"])
@pytest.mark.parametrize("axis", [1, 2])
def test_an_empty_margin_changes_few_patches(mode, axis):
    video = film(hopping(20, 30), hopping(150, 160), size=(240, 240), side=64)
    margins = [(160 * (index == axis), 0) for index in range(3)]
    shift = [40 * (axis == 2), 40 * (axis == 1), 0, 0, 0]
    # A subject at each end, so that the whole of the first picture is live.
    video[:, :16, :16] = video[:, -16:, -16:] = [texture(time, 16, 16) for time in range(40)]
    before = {tuple(patch) for patch in describe(video, RECIPE).patches + shift}
    after = {tuple(patch) for patch in describe(np.pad(video, margins, mode), RECIPE).patches}
    assert len(before & after) > 0.7 * len(before | after)


def share_beside_vigorous_action(recipe, reach, follow=True):
    """Of the patches, on a pattern that sways by `reach` pixels."""
    vigorous = [(170 + 6 * abs(time % 12 - 6), 70) for time in range(40)]
    video = film(vigorous, side=96).astype(np.float32)
    pattern = texture(3, 32, 40)
    for time, frame in enumerate(video):
        whole, share = divmod(reach * abs(time % 12 - 6) / 6, 1)
        left, right = (pattern[:, int(whole) + step :][:, :32] for step in (0, 1))
        frame[100:132, 30:62] = (1 - share) * left + share * right
    x, _, _, size, _ = describe(video.astype(np.uint8), Recipe(recipe, follow=follow)).patches.T
    return np.mean(x + size < 30), np.mean(x + size / 2 < 30)


def test_a_faint_action_is_described_beside_a_vigorous_one():
    assert share_beside_vigorous_action(RECIPE, 1, follow=False)[0] < 0.005
    assert share_beside_vigorous_action(RECIPE, 1)[0] > 0.03


def test_a_slight_action_gets_more_patches_than_chance_gives_it():
    assert share_beside_vigorous_action("fast", 2, follow=False)[1] < 0.02
    assert 0.11 < share_beside_vigorous_action("fast", 2)[1] <= 0.5


@pytest.mark.parametrize("side", [SIDE, 96])
@pytest.mark.parametrize("crop", [None, (60, 30, 240, 200)])
def test_a_block_s_box_is_the_subject_s_in_the_upright_picture(sway_model, side, crop):
    path = hopping(120, 80, frames=30)
    video = Clip(film(path + path[-1:] * 15, side=side), crop=crop)
    boxes = boxes_of(sway_model, video)
    assert np.abs(boxes[1:5] - (120, 80, side, side + 6)).max() <= 14
    assert not boxes[-2:].any()


def test_a_box_leaves_out_the_motion_of_the_camera(sway_model):
    scenery = texture(1, 240, 400, grain=8) // 2
    video = np.stack([scenery[:, time : time + 320] for time in range(30)])
    for frame, (x, y) in zip(video, hopping(120, 80), strict=False):
        frame[y : y + 80, x : x + 80] = texture(0, 80, 80, grain=8)
    for x, y, width, height in boxes_of(sway_model, video):
        assert 0 <= 120 - x <= width - 80
        assert 0 <= 86 - y <= height - 74
        assert width * height < 320 * 240 / 3
