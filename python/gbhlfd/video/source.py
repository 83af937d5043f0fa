"""One way in for files, folders of images and arrays."""

import os
from collections.abc import Callable, Generator
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from gbhlfd.errors import VideoError
from gbhlfd.video.arrays import array_frames
from gbhlfd.video.container import open_file, video_stream
from gbhlfd.video.decoder import Decoder
from gbhlfd.video.frame import RawFrame
from gbhlfd.video.images import image_frames
from gbhlfd.video.packets import PacketReader, measure_duration, measure_rate
from gbhlfd.video.span import Span, check_fps

Video: TypeAlias = str | os.PathLike[str] | np.ndarray[Any, Any]
"""A file, a folder of numbered images, or a (T, H, W) or (T, H, W, 3) RGB uint8 array."""


def video_name(video: Video) -> str:
    """What to call a video in a message."""
    if isinstance(video, np.ndarray):
        return f"array of shape {video.shape}"
    if not isinstance(video, str | os.PathLike):
        raise VideoError(f"a video is a path or a uint8 array, got {type(video).__name__}")
    return os.fsdecode(video)


def raw_frames(
    video: Video,
    *,
    fps: float | None = None,
    start: float | None = None,
    end: float | None = None,
    rgb: bool = False,
) -> Generator[RawFrame, None, None]:
    """Yields the frames with `start <= time < end` as they were decoded.

    `fps` replaces the video's own times. Without it, arrays and image folders have none, and
    `start` and `end` take them to be at 25 frames per second. Times and numbers are those of the
    whole video. A range without frames is a VideoError. With `rgb`, a file's 4:2:0 frames are
    converted as `read_video` converts them, and all its frames are the caller's to change.
    """
    name = video_name(video)
    check_fps(fps, name)
    span = Span.between(start, end, name)
    if isinstance(video, np.ndarray):
        return array_frames(video, name, fps, span)
    read = image_frames if _is_folder(name) else partial(_file_frames, rgb=rgb)
    return read(Path(name), name, fps, span)


def has_times(video: Video) -> bool:
    """Files have, and arrays and image folders have not."""
    return not isinstance(video, np.ndarray) and not _is_folder(video_name(video))


def frame_rate(video: Video) -> float | None:
    """Frames per second, from the first timestamps. None for arrays and image folders."""
    return _measure(video, measure_rate)


def duration(video: Video) -> float | None:
    """Seconds to the end of the last frame, without decoding. None for arrays and image folders."""
    return _measure(video, measure_duration)


def _is_folder(name: str) -> bool:
    # Path.is_dir takes "" for the current folder, and raises on a name that is too long.
    return os.path.isdir(name)  # noqa: PTH112


def _file_frames(
    path: Path, name: str, fps: float | None, span: Span, *, rgb: bool
) -> Generator[RawFrame, None, None]:
    with open_file(path, name) as container:
        new_decoder = partial(Decoder, name=name, path=path, rgb=rgb)
        decoder = new_decoder(container)
        if fps or not decoder.is_worth_seeking(span.start) or decoder.seek(span.start):
            yield from decoder.frames(fps, span)
            return
    # The seek went wrong, and only a fresh start is sure to be at the first frame.
    with open_file(path, name) as container:
        yield from new_decoder(container).frames(fps, span)


def _measure(video: Video, measure: Callable[[PacketReader], float]) -> float | None:
    if not has_times(video):
        return None
    name = video_name(video)
    with open_file(Path(name), name) as container:
        return measure(PacketReader(container, video_stream(container, name), name))
