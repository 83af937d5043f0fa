"""Describing decoded pictures, and converting those in formats that the core does not take."""

import struct
from collections.abc import Callable
from functools import partial

lazy from av import AVRational, VideoFormat, VideoFrame
lazy from av.video.reformatter import VideoReformatter
lazy from av.video.stream import VideoStream

from gbhlfd.video.frame import Layout, Matrix, PixelFormat, RawFrame, check_size

FFMPEG_FORMATS: dict[PixelFormat, str] = {
    "grey": "gray",
    "rgb": "rgb24",
    "bgr": "bgr24",
    "yuv420": "yuv420p",
    "nv12": "nv12",
}
_TAKEN_AS_IS: dict[str, PixelFormat] = {name: ours for ours, name in FFMPEG_FORMATS.items()}
_TAKEN_AS_IS["yuvj420p"] = "yuv420"

# Keyed by the code points of ITU-T H.273. SMPTE 240M (7) is within 2% of BT.709.
_MATRICES: dict[int, Matrix] = {1: "bt709", 7: "bt709", 9: "bt2020", 10: "bt2020"}
SWSCALE_MATRICES: dict[Matrix, int] = {"bt601": 5, "bt709": 1, "bt2020": 9}
LIMITED_RANGE, FULL_RANGE = 1, 2
# No camera makes pixels this oblong, so the tag is wrong.
_MAX_PIXEL_ASPECT = 8


class PlaneReader:
    """Wraps one stream's pictures as RawFrames, and works out their layout when it changes."""

    def __init__(self, stream: VideoStream, name: str, *, rgb: bool = False) -> None:
        self._stream = stream
        self._name = name
        self._rgb = rgb
        self._reformatter = VideoReformatter()
        self._convert: Callable[[VideoFrame], VideoFrame] | None = None
        self._properties: tuple[object, ...] = ()
        self._line_size = 0
        self._strides: tuple[int, ...] = ()
        self._orientation = (False, False, False)
        self._first_codec_aspect: AVRational | None = None
        self._top_down_layout = self._layout = Layout(0, 0, "grey")

    def read(self, frame: VideoFrame, time: float, number: int) -> RawFrame:
        properties = (
            frame.width,
            frame.height,
            frame.format.name,
            frame.color_range,
            frame.colorspace,
        )
        if properties != self._properties:
            self._describe(frame)
            self._properties = properties
            self._line_size = 0
        if self._convert is not None:
            frame = self._convert(frame)
        planes = frame.planes
        if planes[0].line_size != self._line_size:
            self._measure_rows(frame)
        # Half the cost of RawFrame(...), whose constructor is written in Python.
        return tuple.__new__(RawFrame, (time, number, planes, self._strides, self._layout))

    def _describe(self, frame: VideoFrame) -> None:
        check_size(frame.width, frame.height, self._name)
        source = frame.format
        target = _TAKEN_AS_IS.get(source.name) or _cheapest_format(source)
        is_yuv = target in ("yuv420", "nv12")
        # FFmpeg takes grey and RGB as full range whatever their tag says.
        full_range = not is_yuv or frame.color_range == FULL_RANGE or source.name[:4] == "yuvj"
        self._orientation = _orientation(frame) or self._orientation
        self._top_down_layout = Layout(
            frame.width,
            frame.height,
            target,
            full_range,
            _MATRICES.get(frame.colorspace, "bt601") if is_yuv else "bt601",
            *self._orientation,
            self._pixel_aspect(),
        )
        self._convert = None
        if source.name not in _TAKEN_AS_IS:
            # The same matrix and range on both sides leave those for the layout to tell.
            color_range = FULL_RANGE if full_range else LIMITED_RANGE
            self._convert = partial(
                self._reformatter.reformat,
                format=FFMPEG_FORMATS[target],
                src_colorspace=SWSCALE_MATRICES["bt601"],
                dst_colorspace=SWSCALE_MATRICES["bt601"],
                src_color_range=color_range,
                dst_color_range=color_range,
                threads=1,
            )
        elif self._rgb and is_yuv:
            layout = self._top_down_layout
            self._top_down_layout = layout._replace(format="rgb", full_range=True, matrix="bt601")
            self._convert = partial(as_rgb, self._reformatter, layout)
        elif self._rgb:
            self._convert = _unshared

    def _measure_rows(self, frame: VideoFrame) -> None:
        self._line_size = frame.planes[0].line_size
        self._strides = tuple(abs(plane.line_size) for plane in frame.planes)
        layout = self._top_down_layout
        # A plane whose rows run backwards, as in uncompressed AVI, exposes its last row first.
        if self._line_size < 0 and layout.transpose:
            layout = layout._replace(flip_x=not layout.flip_x)
        elif self._line_size < 0:
            layout = layout._replace(flip_y=not layout.flip_y)
        if layout != self._layout:
            self._layout = layout

    def _pixel_aspect(self) -> float:
        """The container's word overrides the codec's, until the codec's changes."""
        aspect = self._stream.codec_context.sample_aspect_ratio
        if not self._properties:
            self._first_codec_aspect = aspect
        if aspect == self._first_codec_aspect:
            aspect = self._stream.sample_aspect_ratio or aspect
        if aspect and 1 / _MAX_PIXEL_ASPECT <= aspect <= _MAX_PIXEL_ASPECT:
            return float(aspect)
        return 1.0


def as_rgb(
    reformatter: VideoReformatter,
    layout: Layout,
    picture: VideoFrame,
    size: tuple[int, int] | None = None,
) -> VideoFrame:
    return reformatter.reformat(
        picture,
        *(size or (layout.width, layout.height)),
        "rgb24",
        src_colorspace=SWSCALE_MATRICES[layout.matrix],
        src_color_range=FULL_RANGE if layout.full_range else LIMITED_RANGE,
        threads=1,
    )


def _unshared(picture: VideoFrame) -> VideoFrame:
    """Copies a picture that the decoder still predicts others from."""
    picture.make_writable()
    return picture


def _cheapest_format(source: VideoFormat) -> PixelFormat:
    if source.is_rgb or source.has_palette or source.name.startswith("xyz"):
        return "rgb"
    return "grey" if len(source.components) < 3 else "yuv420"


def _orientation(frame: VideoFrame) -> tuple[bool, bool, bool] | None:
    """Transpose, flip_x and flip_y from the display matrix, to the nearest quarter turn."""
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return None
    # The stored pixel (x, y) is shown at (ax + cy, bx + dy).
    a, b, _, c, d = struct.unpack_from("5i", bytes(matrix))
    if abs(b) > abs(a):
        return True, c < 0, b < 0
    return False, a < 0, d < 0
