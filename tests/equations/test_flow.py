import os
import subprocess
import sys
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from equations.flows import TRANSCRIPTIONS
from gbhlfd import _core
from gbhlfd.errors import ModelError, VideoError
from gbhlfd.features.flow_and_saliency import optical_flow
from gbhlfd.video import read_video

METHODS = ["farneback", "tvl1", "quick_tvl1", "integer_tvl1", "horn_schunck", "lucas_kanade"]
PYRAMIDAL = METHODS[:4]
# In pixels. The other flows round far less.
STEP = {"integer_tvl1": 1 / 512}
sizes = st.tuples(st.integers(1, 70), st.integers(1, 70))
seeds = st.integers(0, 2**32 - 1)


def texture(height, width, sigmas=(1.5, 3, 6), seed=0):
    random = np.random.default_rng(seed)
    layers = [
        sigma * ndimage.gaussian_filter(random.normal(size=(height, width)), sigma, mode="wrap")
        for sigma in sigmas
    ]
    return np.interp(sum(layers), [-1.5, 1.5], [0, 255])


def shifted_pair(picture, right, down):
    moved = ndimage.shift(picture, (down, right), mode="grid-wrap")
    return np.clip([picture, moved], 0, 255).round().astype(np.uint8)


def distance(flow, other):
    return np.linalg.norm(flow - other, axis=-1)


@pytest.fixture(scope="module")
def real_pairs(shared):
    """Frames 10 and 11 of three clips, grey and at 160x120."""
    pairs = []
    for name in ["v_HulaHoop_g11_c04", "v_Punch_g01_c01", "v_Diving_g01_c01"]:
        video = read_video(shared / "data" / "ucf101_clips" / f"{name}.avi")
        frames = np.array([frame for _, frame in islice(video, 10, 12)])
        pairs.append(frames.reshape(2, 120, 2, 160, 2, 3).mean((2, 4, 5)).round().astype(np.uint8))
    return pairs


@pytest.mark.parametrize("shape", [(8, 8), (9, 17), (33, 16), (48, 64), (67, 95)])
@pytest.mark.parametrize("method", METHODS)
def test_flow_follows_its_equations(method, shape):
    pair = shifted_pair(texture(*shape), 1.3, -0.8)
    gaps = distance(optical_flow(*pair, method), TRANSCRIPTIONS[method](pair))
    assert np.median(gaps) < 1e-3 + STEP.get(method, 0)
    assert gaps.max() < 0.02 + 10 * STEP.get(method, 0)


def test_farneback_matches_opencv_on_real_frames(real_pairs):
    cv2 = pytest.importorskip("cv2")
    for pair in real_pairs:
        settings = (0.5**0.5, 5, 10, 2, 7, 1.5, cv2.OPTFLOW_FARNEBACK_GAUSSIAN)
        gaps = distance(optical_flow(*pair), cv2.calcOpticalFlowFarneback(*pair, None, *settings))
        assert np.median(gaps) < 1e-3
        assert np.percentile(gaps, 90) < 0.05


def test_tvl1_is_as_accurate_as_opencv_on_real_frames(real_pairs):
    cv2 = pytest.importorskip("cv2")
    if not hasattr(cv2, "optflow"):
        pytest.skip("this OpenCV has no contrib modules")
    peer = cv2.optflow.DualTVL1OpticalFlow_create()
    ours, theirs = [], []
    for frame, _ in real_pairs:
        pair = shifted_pair(1.0 * frame, 2.4, -1.3)[:, 20:-20, 20:-20].copy()
        ours.append(distance(optical_flow(*pair, "tvl1"), (2.4, -1.3)).mean())
        theirs.append(distance(peer.calc(*pair, None), (2.4, -1.3)).mean())
    assert np.mean(ours) < 1.1 * np.mean(theirs)


@pytest.mark.parametrize("shift", [(1, 0), (0, -1), (0.5, 0.5)])
@pytest.mark.parametrize("method", METHODS)
def test_a_small_shift_is_recovered(method, shift):
    flow = optical_flow(*shifted_pair(texture(120, 160), *shift), method)
    # Ten iterations from zero leave Horn-Schunck a little short.
    tolerance = 0.15 if method == "horn_schunck" else 0.03
    assert np.median(flow, axis=(0, 1)) == pytest.approx(shift, abs=tolerance)


@pytest.mark.parametrize("shift", [(8, 0), (0, -8), (-6, 6)])
@pytest.mark.parametrize("method", PYRAMIDAL)
def test_a_shift_of_eight_pixels_is_recovered(method, shift):
    flow = optical_flow(*shifted_pair(texture(120, 160), *shift), method)
    assert np.percentile(distance(flow[16:-16, 16:-16], shift), 90) < 0.1


@pytest.mark.parametrize("shift", [(8, 0), (0, -8), (-6, 6)])
def test_lucas_kanade_roughly_recovers_a_shift_of_eight_pixels(shift):
    flow = optical_flow(*shifted_pair(texture(120, 160), *shift), "lucas_kanade")
    assert np.median(distance(flow[16:-16, 16:-16], shift)) < 0.5


@pytest.mark.parametrize("method", METHODS)
@given(size=sizes, seed=seeds, levels=st.sampled_from([1, 2, 256]))
def test_noise_is_finite_and_a_repeated_frame_is_still(method, size, seed, levels):
    noise = np.random.default_rng(seed).integers(0, levels, (2, *size))
    first, second = (noise * (255 // max(levels - 1, 1))).astype(np.uint8)
    flow = optical_flow(first, second, method)
    assert flow.shape == (*size, 2)
    assert flow.dtype == np.float32
    assert np.isfinite(flow).all()
    assert not optical_flow(first, first, method).any()


@pytest.mark.parametrize("method", METHODS)
@given(size=sizes, seed=seeds)
def test_a_stream_depends_on_two_frames_only(method, size, seed):
    video = np.random.default_rng(seed).integers(0, 256, (5, *size), dtype=np.uint8)
    pairs = np.array([optical_flow(*video[index : index + 2], method) for index in range(4)])
    np.testing.assert_array_equal(_core.flow_stream(video, method), pairs)
    np.testing.assert_array_equal(_core.flow_stream(video, method, restart=3), pairs[[0, 1, 3]])


def test_a_straight_edge_of_full_contrast_gives_no_wild_flow():
    y, x = np.indices((90, 90))
    first, second = (np.uint8(255) * (x + y > edge) for edge in (90, 91))
    assert distance(optical_flow(first, second), 0)[20:-20, 20:-20].max() < 5


@pytest.mark.parametrize("level", _core.simd_levels())
def test_every_simd_level_agrees(level, tmp_path):
    pair = shifted_pair(texture(67, 95), 2.3, -0.8)
    np.save(tmp_path / "pair.npy", pair)
    script = (
        "import sys, numpy as np; from gbhlfd import _core;"
        f"assert _core.simd_level() == {level!r};"
        f"np.save(sys.argv[2], [_core.optical_flow(*np.load(sys.argv[1]), m) for m in {METHODS}])"
    )
    command = [sys.executable, "-c", script, tmp_path / "pair.npy", tmp_path / "flows.npy"]
    subprocess.run(command, env={**os.environ, "GBHLFD_SIMD": level}, check=True)
    for method, flow in zip(METHODS, np.load(tmp_path / "flows.npy"), strict=True):
        gaps = distance(flow, optical_flow(*pair, method))
        assert np.percentile(gaps, 99) < 2e-3 + 3 * STEP.get(method, 0)


def test_rgb_and_any_strides_give_the_flow_of_the_luma():
    first, second = shifted_pair(texture(40, 50), 1, 0)
    expected = optical_flow(first, second)
    as_rgb = np.broadcast_to(first[..., None], (40, 50, 3))
    backwards = second[::-1, ::-1].copy()[::-1, ::-1]
    np.testing.assert_allclose(optical_flow(as_rgb, backwards), expected, atol=0.01)
    np.testing.assert_array_equal(optical_flow(np.asfortranarray(first), second), expected)


@pytest.mark.parametrize(
    ("spelling", "name"), [("horn-schunck", "horn_schunck"), ("tv-l1", "tvl1")]
)
def test_a_method_may_have_hyphens(spelling, name):
    pair = shifted_pair(texture(20, 20), 1, 0)
    np.testing.assert_array_equal(optical_flow(*pair, spelling), optical_flow(*pair, name))


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (np.zeros((8, 8)), r"b must be .* got float64 of shape \(8, 8\)"),
        (np.zeros((8, 8, 4), np.uint8), r"b must be .* got uint8 of shape \(8, 8, 4\)"),
        (np.zeros((0, 8), np.uint8), "b must be .* not empty"),
        ([[0]], "b must be .* got list"),
        (np.zeros((8, 9), np.uint8), r"a and b .* \(8, 8\) and \(8, 9\)"),
        (np.zeros((1, 20000), np.uint8), "b: .* past the limit"),
    ],
)
def test_a_bad_frame_is_named(second, message):
    with pytest.raises(VideoError, match=message):
        optical_flow(np.zeros((8, 8), np.uint8), second)


def test_the_core_checks_sizes_too():
    with pytest.raises(VideoError, match="8x8 and 9x8"):
        _core.optical_flow(np.zeros((8, 8), np.uint8), np.zeros((8, 9), np.uint8), "tvl1")


def test_an_unknown_method_lists_the_known_ones():
    frame = np.zeros((8, 8), np.uint8)
    with pytest.raises(ModelError, match=r"method must be one of farneback, .* got 'dis'"):
        optical_flow(frame, frame, "dis")
