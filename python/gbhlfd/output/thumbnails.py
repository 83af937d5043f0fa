"""Small pictures from videos, as URLs that a page can embed."""

import io
import math
import warnings
from collections import deque
from collections.abc import Iterable, Iterator
from time import thread_time

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from gbhlfd.errors import GbhlfdWarning, VideoError
from gbhlfd.output.page import data_url
from gbhlfd.video import RawFrame, frame_rate, raw_frames, to_rgb
from gbhlfd.video.clip import Clip
from gbhlfd.video.shortcuts import Shortcuts
from gbhlfd.video.view import Area, Masking

_LARGEST_SIZE = (192, 144)
_JPEG_QUALITY = 72
_WEBP_QUALITY = 40
# A zoomed picture is this many times as large as the box in it.
_SURROUNDINGS = 1.4
# Reading starts a little early, so that a time inside the last frame still finds a frame.
_LEAD_SECONDS = 0.5
# From this size on, a picture may be a frame early, which saves up to half of the decoding.
_LARGE_LINES = 480


def shrink(frame: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Return an RGB frame at no more than the size that pages show, which is cheap to keep."""
    image = Image.fromarray(frame)
    image.thumbnail(_LARGEST_SIZE)
    return np.asarray(image)


def zoomed(frame: NDArray[np.uint8], box: Area | None, crop: Area | None) -> NDArray[np.uint8]:
    """A small picture of the outlined box and its surroundings, or of the crop that it lies in."""
    image = Image.fromarray(frame)
    left, top, width, height = zoomed_area(frame, box, crop)
    image = image.crop((left, top, left + width, top + height))
    if not box:
        return shrink(np.asarray(image))
    scale = min(_LARGEST_SIZE[0] / width, _LARGEST_SIZE[1] / height)
    image = image.resize((max(round(width * scale), 1), max(round(height * scale), 1)))
    x, y = (box[0] - left) * scale, (box[1] - top) * scale
    right, bottom = x + max(box[2] * scale - 1, 0), y + max(box[3] * scale - 1, 0)
    ImageDraw.Draw(image).rectangle((x, y, right, bottom), outline="gold", width=2)
    return np.asarray(image)


def zoomed_area(frame: NDArray[np.uint8], box: Area | None, crop: Area | None) -> Area:
    bounds = crop or (0, 0, frame.shape[1], frame.shape[0])
    return _surroundings(box, bounds) if box else bounds


def _surroundings(box: Area, bounds: Area) -> Area:
    """Of a thumbnail's shape, as far as the bounds allow."""
    scale = _SURROUNDINGS * max(box[2] / _LARGEST_SIZE[0], box[3] / _LARGEST_SIZE[1])
    starts, sides = [], []
    for axis in (0, 1):
        side = min(math.ceil(scale * _LARGEST_SIZE[axis]), bounds[axis + 2])
        centred = box[axis] + (box[axis + 2] - side) // 2
        starts.append(min(max(centred, bounds[axis]), bounds[axis] + bounds[axis + 2] - side))
        sides.append(side)
    return starts[0], starts[1], sides[0], sides[1]


def thumbnail_url(frame: NDArray[np.uint8], scale: float = 1) -> str:
    """`scale` is of the usual size. A smaller one is WebP, as a JPEG's tables would outweigh it."""
    image, file = Image.fromarray(frame), io.BytesIO()
    image.thumbnail((scale * _LARGEST_SIZE[0], scale * _LARGEST_SIZE[1]))
    kind, quality = ("jpeg", _JPEG_QUALITY) if scale == 1 else ("webp", _WEBP_QUALITY)
    image.save(file, kind, quality=quality, optimize=True)
    return data_url(f"image/{kind}", file.getvalue())


def thumbnails_at(clip: Clip, times: Iterable[float]) -> dict[float, str]:
    """Return a picture for each time. A video that cannot be read gives a warning and fewer."""
    return {time: thumbnail_url(rgb) for time, rgb in pictures_at(clip, times)}


def pictures_at(clip: Clip, times: Iterable[float]) -> Iterator[tuple[float, NDArray[np.uint8]]]:
    """The same at full size, one at a time. They show the whole picture, less the clip's masks."""
    masked = Masking(clip.view.ignore)
    try:
        for time, frame in _frames_at(clip, times):
            yield time, to_rgb(masked(frame))
    except VideoError as error:
        _warn(error)


def filmstrip(clip: Clip, pictures: int) -> list[str]:
    """Return pictures from evenly spaced moments of a clip, or none and a warning."""
    try:
        _, seconds = clip.span()
    except VideoError as error:
        _warn(error)
        return []
    times = (seconds * (number + 0.5) / pictures for number in range(pictures))
    return list(thumbnails_at(clip, times).values())


def _frames_at(clip: Clip, times: Iterable[float]) -> Iterator[tuple[float, RawFrame]]:
    """Pair each time with the first frame at or after it, or else with the video's last frame.

    It reads on towards the next time until that has cost as much as the last seek did, and only
    then seeks. So close events share one pass, and so do all those of a file that has no index,
    where a seek decodes from the start.
    """
    wanted = deque(sorted(set(times)))
    rate = wanted and frame_rate(clip.video)
    shortcuts = Shortcuts(_LARGE_LINES, rate) if rate else None
    while wanted:
        began = thread_time()
        seek_cost = None
        deadline = math.inf
        start = max(wanted[0] - _LEAD_SECONDS, 0)
        for frame in raw_frames(clip.video, fps=clip.fps, start=start, shortcuts=shortcuts):
            shown_at = frame.seconds()
            while wanted and wanted[0] <= shown_at:
                seek_cost = seek_cost or thread_time() - began
                yield wanted.popleft(), frame
                deadline = thread_time() + seek_cost
            if not wanted or thread_time() > deadline:
                break
        else:
            yield from ((time, frame) for time in wanted)
            return


def _warn(error: VideoError) -> None:
    warnings.warn(f"thumbnails are missing: {error}", GbhlfdWarning, stacklevel=3)
