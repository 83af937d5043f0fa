"""Frames of a video that is already in memory."""

from collections.abc import Generator

import numpy as np
from numpy.typing import NDArray

from gbhlfd.errors import VideoError
from gbhlfd.video.frame import DEFAULT_FPS, Layout, RawFrame, check_size
from gbhlfd.video.span import Span


def array_layout(video: NDArray[np.uint8], name: str) -> Layout:
    is_grey = video.ndim == 3
    is_rgb = video.ndim == 4 and video.shape[3] == 3
    if video.dtype != np.uint8 or not (is_grey or is_rgb) or video.size == 0:
        raise VideoError(
            "a video array must be uint8 of shape (T, H, W) or (T, H, W, 3) and not empty, "
            f"got {video.dtype} of shape {video.shape}"
        )
    height, width = video.shape[1:3]
    if is_grey and width == 3:
        raise VideoError(f"{name}: this is one RGB image; a video has shape (T, H, W, 3)")
    check_size(width, height, name)
    return Layout(width, height, "grey" if is_grey else "rgb")


def array_frames(
    video: NDArray[np.uint8], name: str, fps: float | None, span: Span
) -> Generator[RawFrame]:
    layout = array_layout(video, name)
    strides = (video[0, 0].size,)
    for number in span.numbers(len(video), fps or DEFAULT_FPS, name):
        pixels = np.ascontiguousarray(video[number])
        yield RawFrame(number / fps if fps else None, number, (pixels,), strides, layout)
