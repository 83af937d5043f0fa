import numpy as np
import pytest

from gbhlfd import Recipe, _core, describe, synthetic
from gbhlfd.video import Layout

FIELDS = "mbh,gbh,hof,hog,outline,silhouette"
EVERY_FRAME = Recipe("fast", frame_step=1, lengths=[4, 8], fields=FIELDS)


@pytest.fixture(scope="module")
def video():
    return synthetic.draw_clip("jumping_jacks", 3, frames=30)[..., 1].copy()


def fields_of(video, recipe):
    probe = _core.FieldProbe(recipe.core, True, None)
    layout = _core.FrameLayout(*Layout(*video.shape[:0:-1], "grey"), None)
    found = []
    for frame in video:
        probe.push(layout, (frame,), (frame.shape[1],), 0, 0, None, None)
        found.append(probe.planes())
    return {name: np.array([each[name] for each in found[1:]]) for name in found[0]}


def votes(field):
    angle = np.arctan2(field[:, 1], field[:, 0]) * 4 / np.pi
    distance = np.abs((angle[..., None] - np.arange(8) + 4) % 8 - 4)
    return np.hypot(field[:, 0], field[:, 1])[..., None] * np.maximum(1 - distance, 0)


def cells(volume, patch):
    x, y, t, size, length = patch
    box = volume[t : t + length, y : y + size, x : x + size]
    return box.reshape(2, length // 2, 3, size // 3, 3, size // 3, 8).sum(axis=(1, 3, 5)).ravel()


@pytest.mark.parametrize(
    ("channel", "components"),
    [("mbh", ["mbhx", "mbhy"]), ("gbh", ["gbh"]), ("hof", ["hof"]), ("outline", ["outline"])],
)
@pytest.mark.parametrize("grain", [1, 2, 4])
def test_a_descriptor_is_the_root_sift_of_a_grid_of_cells(video, channel, components, grain):
    recipe = EVERY_FRAME.replace(grain=grain)
    described, fields = describe(video, recipe), fields_of(video, recipe)
    volumes = [votes(fields[name]) for name in components]
    sums = np.array([np.concatenate([cells(v, p) for v in volumes]) for p in described.patches])
    expected = np.sqrt(sums / sums.sum(axis=1, keepdims=True))
    assert np.linalg.norm(described.channels[channel][:, :-5] - expected, axis=1).max() < 0.03


def test_patches_and_their_middles_move_more_than_the_frame_and_carry_their_context(video):
    recipe = EVERY_FRAME.replace(follow=False)
    described, fields = describe(video, recipe), fields_of(video, recipe)
    motion = sum(np.hypot(*fields[name].swapaxes(0, 1)) for name in ("mbhx", "mbhy"))
    x, y, t, size, length = described.patches.T
    strength = np.array(
        [motion[t : t + n, y : y + s, x : x + s].mean() for x, y, t, s, n in described.patches]
    )
    recent = np.array([motion[max(end - 8, 0) : end].mean() for end in t + length])
    middles = [
        motion[t : t + n, y + s // 3 :, x + s // 3 :][:, : s // 3, : s // 3].mean()
        for x, y, t, s, n in described.patches
    ]
    assert (np.minimum(strength, middles) / recent).min() == pytest.approx(1, abs=0.01)

    context = described.channels["hof"][:, -5:]
    np.testing.assert_allclose(context[:, 2:], np.log([size, length, strength]).T, atol=0.02)
    last = t + length == (t + length).max()
    centres, weights = np.c_[x + size / 2, y + size / 2][last], strength[last] ** 2
    offsets = centres - np.average(centres, axis=0, weights=weights)
    spread = np.sqrt(np.average((offsets**2).sum(axis=1), weights=weights) + 25)
    np.testing.assert_allclose(context[last, :2], offsets / spread, atol=0.01)


def test_sides_grow_by_the_root_of_two_and_small_ones_are_drawn_more_often(video):
    recipe = EVERY_FRAME.replace(motion_ratio=0, motion_floor=0, patches=40_000)
    branch = recipe.branches[0]
    unit = branch["cells"] * branch["grain"]
    expected = np.round(branch["smallest_size"] * 2 ** (np.arange(branch["sizes"]) / 2) / unit)
    sides, counts = np.unique(describe(video, recipe).patches[:, 3], return_counts=True)
    assert sides.tolist() == (unit * expected).tolist()
    tickets = np.floor(4 * sides.max() / sides + 0.5)
    np.testing.assert_allclose(counts / counts.sum(), tickets / tickets.sum(), atol=0.02)


@pytest.mark.parametrize("width", [160, 141])
def test_a_branch_halves_the_frame_of_an_earlier_one_of_twice_its_size(video, width):
    def working_frame(recipe):
        return fields_of(video[:3, :, :width].copy(), recipe)["frame"][-1]

    both = Recipe("balanced+fast", **{"coarse.short_side": 60})
    alone = Recipe("fast", short_side=60)
    np.testing.assert_allclose(working_frame(both), working_frame(alone), atol=1e-3)


def test_steady_takes_the_pan_out_of_the_flow(video):
    pan = np.stack([np.roll(video[0], 2 * step, axis=1) for step in range(3)])
    free = fields_of(pan, EVERY_FRAME.replace(steady=False))["hof"]
    steady = fields_of(pan, EVERY_FRAME)["hof"]
    rows, columns = (((np.arange(12) + 0.5) * side / 12).astype(int) for side in free.shape[2:])
    grid = free[:, :, rows][..., columns]
    shift = np.quantile(grid, 0.5, axis=(2, 3), keepdims=True, method="higher")
    assert shift[:, 0].min() > 0.3
    np.testing.assert_allclose(steady, free - shift, atol=1e-5)


@pytest.mark.parametrize("preset", ["fast", "balanced", "accurate"])
def test_descriptors_do_not_depend_on_what_comes_later(video, preset):
    whole, start = describe(video, preset), describe(video[:15], preset)
    for name, rows in start.channels.items():
        assert 0 < len(rows) < len(whole.channels[name])
        np.testing.assert_array_equal(rows, whole.channels[name][: len(rows)])


def test_nothing_is_sampled_where_nothing_moves(video):
    assert len(describe(np.repeat(video[:1], 30, axis=0), "fast").patches) == 0


def test_given_patches_repeat_the_sampled_descriptors(video):
    sampled = describe(video, "fast")
    again = describe(video, "fast", patches=sampled.patches[::-1])
    np.testing.assert_allclose(again.channels["mbh"][::-1], sampled.channels["mbh"], atol=1e-5)


def test_mirroring_a_video_permutes_its_descriptors(video):
    recipe = EVERY_FRAME.replace(short_side=120, steady=False)
    original = describe(video, recipe)
    patches = original.patches.copy()
    patches[:, 0] = video.shape[2] - patches[:, 0] - patches[:, 3]
    mirrored = describe(video[:, :, ::-1], recipe, patches=patches)
    for channel in recipe.core.channels():
        sources, signs = recipe.core.mirror(channel)
        expected = original.channels[channel.name][:, sources] * signs
        np.testing.assert_allclose(mirrored.channels[channel.name], expected, atol=0.02)
