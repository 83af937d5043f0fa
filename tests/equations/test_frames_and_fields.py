import numpy as np
import pytest
from scipy import ndimage

from equations import papers
from gbhlfd import Clip, Recipe, _core, optical_flow, saliency
from gbhlfd.features.frame_loop import push_frames

VIDEO = papers.drifting_texture(2, 48, 70)


def planes_of(video, **settings):
    recipe = Recipe("gbh", **{"smoothing": 0, "short_side": min(video.shape[1:3])} | settings)
    probe = _core.FieldProbe(recipe.core, True, None)
    push_frames(probe, Clip(video), recipe)
    return probe.planes()


def assert_frame(planes, colours, colour):
    if colour == "luma":
        np.testing.assert_allclose(planes["frame"], papers.luma(colours[-1]), atol=0.01)
    else:
        assert np.array_equal(planes["frame"], planes["frame"].round())
        np.testing.assert_allclose(planes["frame"], colours[-1].max(axis=2), atol=0.501)


@pytest.mark.parametrize("colour", ["luma", "max_rgb"])
@pytest.mark.parametrize("smooth", [False, True])
@pytest.mark.parametrize(("width", "short_side"), [(320, 240), (320, 120), (321, 120)])
def test_working_frame_at_full_and_half_size(width, short_side, smooth, colour):
    video = papers.drifting_texture(1, 240, width)
    expected = papers.blur(video) if smooth else video
    expected = papers.halve(expected) if short_side == 120 else expected
    planes = planes_of(video, short_side=short_side, smoothing=2 * smooth, colour=colour)
    assert_frame(planes, expected, colour)


def by_area(video, height, width):
    for axis, size in ((1, height), (2, width)):
        pieces = np.split(np.repeat(video, size, axis), size, axis)
        video = np.stack([piece.mean(axis) for piece in pieces], axis)
    return video


@pytest.mark.parametrize("colour", ["luma", "max_rgb"])
def test_other_sizes_are_resized_by_area(colour):
    video = papers.drifting_texture(1, 60, 90)
    assert_frame(planes_of(video, short_side=40, colour=colour), by_area(video, 40, 60), colour)
    smaller = papers.halve(by_area(video, 40, 60))
    assert_frame(planes_of(video, short_side=20, colour=colour), smaller, colour)


def test_smoothing_scales_with_the_frame():
    video = papers.drifting_texture(1, 240, 320)
    doubled = video.repeat(2, axis=1).repeat(2, axis=2)
    planes = planes_of(doubled, short_side=120, smoothing=2, colour="luma")
    assert_frame(planes, papers.halve(papers.blur(video)), "luma")


@pytest.mark.parametrize(
    "name", ["hog", "gbh", "hmg", "hof", "mbhx", "mbhy", "outline", "silhouette"]
)
@pytest.mark.parametrize("method", ["farneback", "horn_schunck"])
def test_fields(name, method):
    grey = VIDEO[..., 0]
    expected = papers.field(name, grey, optical_flow(*grey, method)[None])[0]
    found = np.dstack(planes_of(grey, fields=name, flow=method, colour="luma")[name])
    np.testing.assert_allclose(found, expected, atol=1e-3)


@pytest.mark.parametrize(
    ("spreads", "gain"),
    [((200, 200), 1), ((40, 40), 2), ((20, 20), 4), ((5, 5), 4), ((60, 20), 4), ((20, 60), 1)],
)
def test_the_flow_brightens_both_frames_as_the_first_needs(spreads, gain):
    texture = papers.drifting_texture(3, 48, 70, 0).reshape(3, 48, 70, -1)[..., 0].astype(float)
    low, high = np.percentile(texture, [2, 98])
    levels = np.clip((texture - low) / (high - low), 0, 1)
    # Only the last step's planes are kept, so the first frame only sets the gain before it.
    video = np.round(levels * np.reshape([*spreads, spreads[1]], (3, 1, 1))).astype(np.uint8)

    def last_flow(frames, brighten):
        return planes_of(frames, fields="hof", flow="quick_tvl1", brighten=brighten)["hof"]

    np.testing.assert_array_equal(last_flow(video, True), last_flow(video[1:] * gain, False))


def zoomed(image, shape):
    factors = np.divide(shape, image.shape)
    return ndimage.zoom(image, factors, order=1, grid_mode=True, mode="nearest")


def test_a_scaled_flow_is_computed_on_small_frames_and_enlarged():
    grey, given = VIDEO[..., 0], []

    def flow(first, second):
        given.append(second)
        return np.dstack([second / 64, first / -64])

    recipe = Recipe("hof", short_side=48, flow=flow, flow_scale=0.5)
    probe = _core.FieldProbe(recipe.core, True, flow)
    push_frames(probe, Clip(grey), recipe)
    blurred = ndimage.gaussian_filter(1.0 * grey[1], 0.8, mode="mirror", radius=2)
    np.testing.assert_allclose(given[0], zoomed(blurred, (24, 35)), atol=0.51)
    along_x = probe.planes()["hof"][0]
    np.testing.assert_allclose(along_x, 2 * zoomed(given[0] / 64, (48, 70)), atol=1e-4)


@pytest.mark.parametrize(("weighting", "order"), [("saliency", "paper"), ("saliency_hou", "hou")])
def test_weights_are_the_saliency_map(weighting, order):
    weights = planes_of(VIDEO, weighting=weighting)["weights"]
    np.testing.assert_allclose(weights, saliency(VIDEO[-1], order=order), atol=1e-3)
