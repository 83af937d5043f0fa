"""A copy of a video with the labels of the current events drawn on each frame."""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path

import matplotlib
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from gbhlfd.output.palette import class_colours
from gbhlfd.output.text import terminal_text
from gbhlfd.output.video_writer import write_video
from gbhlfd.timeline import Segment, Timeline
from gbhlfd.video import frame_rate, read_video

_TimedFrame = tuple[float, NDArray[np.uint8]]

_SMALLEST_TEXT = 10  # Pixels.
_TEXT_HEIGHTS_PER_FRAME = 22
_LONGEST_LABEL = 60


def write_labelled_video(timeline: Timeline, path: Path, video: Path, fps: float | None) -> None:
    """Write the part of `video` that `timeline` covers, without sound."""
    frames = read_video(video, fps=fps, start=timeline.start, end=timeline.end)
    write_video(path, _labelled(frames, timeline), fps=fps or frame_rate(video))


def _labelled(frames: Iterable[_TimedFrame], timeline: Timeline) -> Iterator[_TimedFrame]:
    colours = class_colours(timeline)
    upcoming = deque(timeline.segments)
    current: list[Segment] = []
    for seconds, frame in frames:
        while upcoming and upcoming[0].start <= seconds:
            current.append(upcoming.popleft())
        current = [segment for segment in current if seconds < segment.end]
        yield seconds, _with_badges(frame, current, colours) if current else frame


def _with_badges(
    frame: NDArray[np.uint8], segments: list[Segment], colours: dict[str, str]
) -> NDArray[np.uint8]:
    image = Image.fromarray(frame)
    size = max(_SMALLEST_TEXT, min(image.size) // _TEXT_HEIGHTS_PER_FRAME)
    left = top = size // 2
    for segment in segments:
        text = f"{terminal_text(segment.label)[:_LONGEST_LABEL]}  {segment.score:.2f}"
        badge = _badge(text, colours[segment.label], size)
        image.paste(badge, (left, top), badge)
        top += badge.height + size // 4
    return np.asarray(image)


@lru_cache(maxsize=32)
def _badge(text: str, colour: str, size: int) -> Image.Image:
    font = _font(size)
    badge = Image.new("RGBA", (round(font.getlength(text)) + size, round(1.6 * size)))
    pen = ImageDraw.Draw(badge)
    pen.rounded_rectangle((0, 0, badge.width - 1, badge.height - 1), size // 3, colour)
    pen.text((size / 2, badge.height / 2), text, "white", font, anchor="lm")
    return badge


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    # Matplotlib's font covers far more alphabets than Pillow's.
    return ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf"), size)
