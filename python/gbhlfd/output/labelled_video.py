"""A copy of a video with the labels and boxes of the current events drawn on each frame."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from functools import cache, lru_cache
from pathlib import Path

import matplotlib
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from gbhlfd.output.palette import class_colours
from gbhlfd.output.searched import SearchedVideo, lane_name
from gbhlfd.output.text import terminal_text
from gbhlfd.output.video_writer import write_video
from gbhlfd.runtime.file_kinds import LABELLED_VIDEO
from gbhlfd.timeline import Segment
from gbhlfd.video import frame_rate, raw_frames, read_video, to_rgb
from gbhlfd.video.view import Mask, Masking

_TimedFrame = tuple[float, NDArray[np.uint8]]

_SMALLEST_TEXT = 10  # Pixels.
_TEXT_HEIGHTS_PER_FRAME = 22
_LONGEST_LABEL = 60


def write_labelled_video(searched: SearchedVideo, path: Path) -> None:
    """Write the part of the video that was searched, without sound."""
    video, start, end = searched.video, searched.start, searched.end
    assert video is not None
    with closing(read_video(video, fps=searched.fps, start=start, end=end)) as frames:
        write_video(
            path,
            _labelled(_masked(frames, searched.masks), searched),
            fps=searched.fps or frame_rate(video),
            seconds=end - start,
            comment=LABELLED_VIDEO.name,
        )


def _masked(frames: Iterable[_TimedFrame], masks: tuple[Mask, ...]) -> Iterator[_TimedFrame]:
    masked = Masking(masks)
    for seconds, frame in frames:
        yield seconds, to_rgb(masked(next(raw_frames(frame[None])))) if masks else frame


def _labelled(frames: Iterable[_TimedFrame], searched: SearchedVideo) -> Iterator[_TimedFrame]:
    colours = class_colours(searched.labels)
    # A named region's labels are drawn inside it.
    regions = {t.region: t.crop for t in searched.timelines if t.region and t.crop}
    upcoming = deque(searched.segments)
    current: list[Segment] = []
    for seconds, frame in frames:
        while upcoming and upcoming[0].start <= seconds:
            current.append(upcoming.popleft())
        current = [segment for segment in current if seconds < segment.end]
        yield (
            seconds,
            _with_badges(frame, current, colours, regions) if current or regions else frame,
        )


def _with_badges(
    frame: NDArray[np.uint8],
    segments: list[Segment],
    colours: dict[str, str],
    regions: Mapping[str, tuple[int, int, int, int]],
) -> NDArray[np.uint8]:
    image = Image.fromarray(frame)
    size = max(_SMALLEST_TEXT, min(image.size) // _TEXT_HEIGHTS_PER_FRAME)
    outlines = [(area, "white", 1) for area in regions.values()]
    outlines += [(s.box, colours[s.label], max(size // 8, 2)) for s in segments if s.box]
    for (x, y, width, height), colour, line in outlines:
        corners = x, y, x + width - 1, y + height - 1
        ImageDraw.Draw(image).rectangle(corners, outline=colour, width=line)
    filled: Counter[tuple[int, int]] = Counter()  # The height of the badges under each corner.
    for segment in segments:
        name = terminal_text(lane_name(segment.region, segment.label))[:_LONGEST_LABEL]
        badge = _badge(f"{name}  {segment.score:.2f}", colours[segment.label], size)
        x, y = regions.get(segment.region or "", (0, 0))[:2]
        image.paste(badge, (x + size // 2, y + size // 2 + filled[x, y]), badge)
        filled[x, y] += badge.height + size // 4
    return np.asarray(image)


@lru_cache(maxsize=32)
def _badge(text: str, colour: str, size: int) -> Image.Image:
    font = label_font(size)
    badge = Image.new("RGBA", (round(font.getlength(text)) + size, round(1.6 * size)))
    pen = ImageDraw.Draw(badge)
    pen.rounded_rectangle((0, 0, badge.width - 1, badge.height - 1), size // 3, colour)
    pen.text((size / 2, badge.height / 2), text, "white", font, anchor="lm")
    return badge


@cache
def label_font(size: int) -> ImageFont.FreeTypeFont:
    # Matplotlib's font covers far more alphabets than Pillow's.
    return ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf"), size)
