"""Pixel formats, range, matrix, orientation and aspect."""

import itertools
from fractions import Fraction

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gbhlfd.video import Layout, RawFrame, raw_frames, read_video, to_rgb
from video.scene import scene, shown_index, write_video

ORANGE = (200, 110, 40)


def first_frame(path):
    return next(read_video(path))[1].astype(int)


def orange():
    return np.full((2, 48, 64, 3), ORANGE, np.uint8)


@pytest.mark.parametrize(
    ("codec", "pix_fmt", "layout_format", "full_range"),
    [
        ("ffv1", "yuv420p", "yuv420", False),
        ("ffv1", "yuv410p", "yuv420", False),
        ("ffv1", "yuv444p", "yuv420", False),
        ("ffv1", "yuva420p", "yuv420", False),
        ("ffv1", "yuv422p10le", "yuv420", False),
        ("ffv1", "gbrp16le", "rgb", True),
        ("mjpeg", "yuvj420p", "yuv420", True),
        ("mjpeg", "yuvj422p", "yuv420", True),
        ("png", "rgba", "rgb", True),
        ("rawvideo", "nv12", "nv12", False),
        ("rawvideo", "yuyv422", "yuv420", False),
        ("rawvideo", "bgr24", "bgr", True),
        ("rawvideo", "rgb24", "rgb", True),
    ],
)
def test_colour_survives_every_format(tmp_path, codec, pix_fmt, layout_format, full_range):
    path = write_video(tmp_path / "a.nut", orange(), codec, pix_fmt=pix_fmt)
    first, second = raw_frames(path)
    assert first.layout == Layout(64, 48, layout_format, full_range)
    assert second.layout is first.layout
    assert np.abs(first_frame(path) - ORANGE).max() <= 4


@pytest.mark.parametrize("pix_fmt", ["gray", "gray16le", "ya8"])
def test_grey_formats(tmp_path, pix_fmt):
    path = write_video(tmp_path / "a.nut", scene(2), "ffv1", pix_fmt=pix_fmt)
    assert next(raw_frames(path)).layout == Layout(160, 120, "grey")
    assert np.abs(first_frame(path) - scene(1)[0]).max() <= 1


@pytest.mark.parametrize("pix_fmt", ["yuv420p", "yuv444p10le"])
@pytest.mark.parametrize("full_range", [False, True])
@pytest.mark.parametrize(
    ("matrix", "tag", "name"),
    [("bt601", 6, "ITU601"), ("bt709", 1, "ITU709"), ("bt2020", 9, "BT2020")],
)
def test_range_and_matrix(tmp_path, pix_fmt, full_range, matrix, tag, name):
    color_range = 2 if full_range else 1

    def set_tags(stream):
        stream.codec_context.colorspace = tag
        stream.codec_context.color_range = color_range

    colour = {"dst_colorspace": name, "dst_color_range": color_range}
    path = tmp_path / "a.mkv"
    write_video(path, orange(), "ffv1", pix_fmt=pix_fmt, prepare=set_tags, **colour)
    assert next(raw_frames(path)).layout == Layout(64, 48, "yuv420", full_range, matrix)
    assert np.abs(first_frame(path) - ORANGE).max() <= 3


@pytest.mark.parametrize(("height", "width"), [(48, 64), (38, 50), (720, 1280)])
def test_plain_video_equals_pyav(tmp_path, height, width):
    noise = np.random.default_rng(0).integers(0, 256, (2, height, width, 3), np.uint8)
    path = write_video(tmp_path / "a.avi", noise, "mpeg4")
    with av.open(str(path)) as container:
        expected = [frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)]
    np.testing.assert_array_equal([rgb for _, rgb in read_video(path)], expected)


@pytest.mark.parametrize(("turns", "mirror"), list(itertools.product(range(4), [False, True])))
@pytest.mark.parametrize("suffix", ["mp4", "mkv"])
def test_all_eight_orientations(tmp_path, turns, mirror, suffix):
    upright = scene(3)
    stored = np.rot90(upright[:, :, ::-1] if mirror else upright, -turns, axes=(1, 2))
    path = write_video(
        tmp_path / f"a.{suffix}",
        stored,
        prepare=lambda stream: stream.set_display_rotation(90 * turns, hflip=mirror),
    )
    frames = np.array([rgb for _, rgb in read_video(path)], int)
    assert np.abs(frames - upright).mean() < 2
    assert next(raw_frames(path)).layout[:2] == stored.shape[2:0:-1]


@pytest.mark.parametrize("turns", [0, 1])
def test_oblong_pixels(tmp_path, turns):
    def prepare(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(2)
        stream.set_display_rotation(90 * turns)

    stored = np.rot90(scene(2), -turns, axes=(1, 2))[:, :, ::2]
    path = write_video(tmp_path / "a.mp4", stored, prepare=prepare)
    assert next(raw_frames(path)).layout.pixel_aspect == 2
    assert np.abs(first_frame(path) - scene(1)[0]).mean() < 3


def test_rows_stored_bottom_up(tmp_path):
    path = write_video(tmp_path / "a.avi", scene(2)[:, ::-1], "rawvideo", pix_fmt="bgr24")
    top_down, bottom_up = (np.array([160, rows], "<i4").tobytes() for rows in (-120, 120))
    path.write_bytes(path.read_bytes().replace(top_down, bottom_up))
    assert next(raw_frames(path)).strides == (480,)
    np.testing.assert_array_equal(first_frame(path), scene(1)[0])


def test_size_change(tmp_path):
    large = scene(5, first=5).repeat(2, axis=1).repeat(2, axis=2)
    parts = [write_video(tmp_path / "a.ts", scene(5)), write_video(tmp_path / "b.ts", large)]
    path = tmp_path / "joined.ts"
    path.write_bytes(b"".join(part.read_bytes() for part in parts))
    assert [frame.layout.width for frame in raw_frames(path)] == [160] * 5 + [320] * 5
    frames = [rgb for _, rgb in read_video(path)]
    assert {rgb.shape for rgb in frames} == {(120, 160, 3)}
    assert [shown_index(rgb) for rgb in frames] == list(range(10))


@given(st.integers(1, 9), st.integers(1, 9), st.integers(0, 5), st.tuples(*[st.booleans()] * 3))
def test_to_rgb_follows_the_layout(height, width, padding, orientation):
    rows = np.random.default_rng(0).integers(0, 256, (height, 3 * width + padding), np.uint8)
    layout = Layout(width, height, "bgr", True, "bt601", *orientation)
    expected = rows[:, : 3 * width].reshape(height, width, 3)[..., ::-1]
    transpose, flip_x, flip_y = orientation
    expected = expected.swapaxes(0, 1) if transpose else expected
    expected = expected[:: -1 if flip_y else 1, :: -1 if flip_x else 1]
    frame = RawFrame(None, 0, (rows,), (rows.shape[1],), layout)
    np.testing.assert_array_equal(to_rgb(frame), expected)


@pytest.mark.parametrize(("codec", "pixels"), [("qtrle", "rgb24"), ("libx264", "yuv420p")])
def test_drawing_on_a_frame_changes_no_other(tmp_path, codec, pixels):
    still = np.random.default_rng(0).integers(0, 256, (1, 48, 64, 3), np.uint8).repeat(9, axis=0)
    path = write_video(tmp_path / "still.mov", still, codec, pix_fmt=pixels)
    for video in (path, still):
        expected = [frame.copy() for _, frame in read_video(video)]
        for (_, frame), clean in zip(read_video(video), expected, strict=True):
            np.testing.assert_array_equal(frame, clean)
            frame[:] = 0
    assert still.any()
