"""Frames as upright RGB arrays with square pixels."""

from collections.abc import Generator
from contextlib import closing
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy import av
lazy from av import VideoFrame
lazy from av.video.reformatter import VideoReformatter

from gbhlfd.video.frame import RawFrame
from gbhlfd.video.planes import FFMPEG_FORMATS, as_rgb
from gbhlfd.video.source import Video, has_times, raw_frames


def to_rgb(frame: RawFrame) -> NDArray[np.uint8]:
    """The frame as a new (H, W, 3) RGB array, upright and with square pixels."""
    return _convert(frame, frame.layout.upright_size(), _new_reformatter(), shared=True)


def read_video(
    video: Video, *, fps: float | None = None, start: float | None = None, end: float | None = None
) -> Generator[tuple[float, NDArray[np.uint8]]]:
    """Yields (seconds, upright (H, W, 3) RGB array) for the frames with `start <= seconds < end`.

    All frames have the size of the first. `fps` replaces the video's own times; arrays and image
    folders, which have none, default to 25.
    """
    reformatter = _new_reformatter()
    size, shared = None, not has_times(video)
    with closing(raw_frames(video, fps=fps, start=start, end=end, rgb=True)) as frames:
        for frame in frames:
            size = size or frame.layout.upright_size()
            yield frame.seconds(), _convert(frame, size, reformatter, shared=shared)


def _new_reformatter() -> VideoReformatter:
    return VideoReformatter()


def _convert(
    frame: RawFrame, upright_size: tuple[int, int], reformatter: VideoReformatter, *, shared: bool
) -> NDArray[np.uint8]:
    """The result never refers to planes that are ``shared`` with someone else."""
    layout = frame.layout
    size = upright_size[::-1] if layout.transpose else upright_size
    pixels: NDArray[Any]
    if layout.format == "rgb" and size == (layout.width, layout.height):
        rows = _rows(frame.planes[0], frame.strides[0])[: layout.height, : 3 * layout.width]
        pixels = (rows.copy() if shared else rows).reshape(layout.height, layout.width, 3)
    else:
        pixels = as_rgb(reformatter, layout, _as_picture(frame), size).to_ndarray()
    if layout.transpose:
        pixels = pixels.swapaxes(0, 1)
    if layout.flip_x:
        pixels = pixels[:, ::-1]
    if layout.flip_y:
        pixels = pixels[::-1]
    return np.ascontiguousarray(pixels, dtype=np.uint8)


def _as_picture(frame: RawFrame) -> VideoFrame:
    layout = frame.layout
    picture = av.VideoFrame(layout.width, layout.height, FFMPEG_FORMATS[layout.format])
    for target, source, stride in zip(picture.planes, frame.planes, frame.strides, strict=True):
        row_bytes = min(stride, target.line_size)
        source_rows = _rows(source, stride)[: target.height]
        _rows(target, target.line_size)[:, :row_bytes] = source_rows[:, :row_bytes]
    return picture


def _rows(plane: Any, stride: int) -> NDArray[np.uint8]:
    return np.frombuffer(plane, np.uint8).reshape(-1, stride)
