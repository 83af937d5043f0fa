"""One way in for files, images and arrays."""

import os
from collections.abc import Callable, Generator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from gbhlfd.errors import VideoError, masked_address
from gbhlfd.video.arrays import array_frames
from gbhlfd.video.container import open_video, video_stream
from gbhlfd.video.decoder import Decoder
from gbhlfd.video.frame import RawFrame
from gbhlfd.video.images import Images
from gbhlfd.video.packets import PacketReader, measure_duration, measure_rate
from gbhlfd.video.shortcuts import Shortcuts
from gbhlfd.video.span import Span, check_fps
from gbhlfd.video.tiff import is_tiff
from gbhlfd.video.view import View

type Video = str | os.PathLike[str] | np.ndarray[Any, Any]
"""A file, a folder of numbered images or stacks, or a (T, H, W[, 3]) RGB uint8 array."""


def video_name(video: Video) -> str:
    """What to call a video in a message."""
    if isinstance(video, np.ndarray):
        return f"array of shape {video.shape}"
    if not isinstance(video, str | os.PathLike):
        raise VideoError(f"a video is a path or a uint8 array, got {type(video).__name__}")
    return masked_address(os.fsdecode(video))


def raw_frames(
    video: Video,
    *,
    fps: float | None = None,
    start: float | None = None,
    end: float | None = None,
    rgb: bool = False,
    shortcuts: Shortcuts | None = None,
    view: View | None = None,
) -> Generator[RawFrame]:
    """Yields the frames with `start <= time < end` as they were decoded.

    `fps` replaces the video's own times. Without it, arrays and image folders have none, and
    `start` and `end` take them to be at 25 frames per second. Times and numbers are those of the
    whole video. A range without frames is a VideoError. With `rgb`, a file's 4:2:0 frames are
    converted as `read_video` converts them, and all its frames are the caller's to change. With
    `shortcuts`, a large file's pictures are not exact, though its times and numbers are. Images
    of over 8 bits are scaled by what the `view` shows of them, but are neither cropped nor masked.
    """
    name = video_name(video)
    check_fps(fps, name)
    span = Span.between(start, end, name)
    if isinstance(video, np.ndarray):
        return array_frames(video, name, fps, span)
    if _is_images(video):
        return _image_frames(Path(video), name, fps, span, view or View())
    return _file_frames(Path(video), name, fps, span, rgb=rgb, shortcuts=shortcuts)


def has_times(video: Video) -> bool:
    """Arrays and image folders have none, nor has a TIFF stack that states no frame interval."""
    name = video_name(video)
    if isinstance(video, np.ndarray) or _is_folder(video):
        return False
    return not is_tiff(video) or Images(Path(video), name).rate is not None


def frame_rate(video: Video) -> float | None:
    """Frames per second, from the first timestamps. None for a video without times."""
    return _measure(video, measure_rate, lambda count, rate: rate)


def duration(video: Video) -> float | None:
    """Seconds to the end of the last frame, without decoding. None for a video without times."""
    return _measure(video, measure_duration, lambda count, rate: count / rate)


def frame_count(video: Video) -> int | None:
    """How many frames an array, a folder or a TIFF stack holds. None for other files."""
    name = video_name(video)
    if isinstance(video, np.ndarray):
        return len(video)
    return Images(Path(video), name).count if _is_images(video) else None


def _is_folder(path: str | os.PathLike[str]) -> bool:
    # Path.is_dir takes "" for the current folder, and raises on a name that is too long.
    return os.path.isdir(path)  # noqa: PTH112


def _is_images(path: str | os.PathLike[str]) -> bool:
    return _is_folder(path) or is_tiff(path)


def _image_frames(
    path: Path, name: str, fps: float | None, span: Span, view: View
) -> Generator[RawFrame]:
    yield from Images(path, name).frames(fps, span, view)


def _file_frames(
    path: Path, name: str, fps: float | None, span: Span, *, rgb: bool, shortcuts: Shortcuts | None
) -> Generator[RawFrame]:
    with open_video(path, name) as container:
        new_decoder = partial(Decoder, name=name, path=path, rgb=rgb, shortcuts=shortcuts)
        decoder = new_decoder(container)
        if fps or not decoder.is_worth_seeking(span.start) or decoder.seek(span.start):
            yield from decoder.frames(fps, span)
            return
    # The seek went wrong, and only a fresh start is sure to be at the first frame.
    with open_video(path, name) as container:
        yield from new_decoder(container).frames(fps, span)


def _measure(
    video: Video,
    of_packets: Callable[[PacketReader], float],
    of_stack: Callable[[int, float], float],
) -> float | None:
    name = video_name(video)
    if isinstance(video, np.ndarray) or _is_folder(video):
        return None
    if is_tiff(video):
        stack = Images(Path(video), name)
        return stack.rate and of_stack(stack.count, stack.rate)
    with open_video(Path(video), name) as container:
        return of_packets(PacketReader(container, video_stream(container, name), name))
