"""Frames with the patches that speak for a label in one colour, and against it in another."""

import math
from collections.abc import Generator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from gbhlfd.errors import VideoError
from gbhlfd.features.frame_loop import clip_frames
from gbhlfd.inference.detection import detect_regions
from gbhlfd.inference.evidence import Evidence, class_index, explain
from gbhlfd.inference.model import Model
from gbhlfd.output.labelled_video import label_font
from gbhlfd.output.searched import lane_name
from gbhlfd.output.text import terminal_text
from gbhlfd.runtime.jobs import Jobs
from gbhlfd.video import to_rgb
from gbhlfd.video.clip import Clip
from gbhlfd.video.notes import holding_notes
from gbhlfd.video.view import Masking

_FOR, _AGAINST = (255, 140, 0), (30, 144, 255)
_MOST_TINT = 0.75
_SHORT_SIDE = 540
_CAPTION_HEIGHT = 26
# A picture's window is explained after this much video, in which the subject is found.
_LEAD_SECONDS = 5


def evidence_pictures(
    model: Model, clip: Clip, label: Any, *, since: float = 0
) -> Generator[tuple[float, NDArray[np.uint8]]]:
    """One RGB picture for each frame ``since`` a time, with each region's window around it."""
    clip = model.viewing(clip)
    masked, size = Masking(clip.view.ignore), None
    with ExitStack() as stack:
        windows = [
            stack.enter_context(closing(explain(model, region, label)))
            for region in clip.each_region()
        ]
        current = [next(own) for own in windows]
        exact = model.recipe.replace(quick_decoding=False)
        for frame in stack.enter_context(clip_frames(clip, exact)):
            time = frame.seconds(model.frame_rate)
            while time >= current[0].end and None not in (
                later := [next(w, None) for w in windows]
            ):
                current = list(filter(None, later))
            if time >= since:
                picture = Image.fromarray(to_rgb(masked(frame)))
                size = size or _drawn_size(*picture.size)
                yield time, _drawn(picture, size, time, current, clip)


def best_evidence_picture(model: Model, clip: Clip, label: Any, jobs: Jobs) -> NDArray[np.uint8]:
    """Of the moment at which the label, or any label, has its best score."""
    index, clip = class_index(model, label), model.viewing(clip)
    (timelines,) = detect_regions(model, [clip], jobs, keep_windows=True)
    if isinstance(timelines, VideoError):
        raise timelines
    windows = [timeline.windows for timeline in timelines if timeline.windows]
    scores = np.max([own.smoothed for own in windows], axis=0)
    best = (scores.max(axis=1) if index is None else scores[:, index]).argmax()
    time = float(windows[0].start[best])
    # Starting at a block keeps the blocks those of the timeline.
    starts = windows[0].start
    near = replace(clip, start=float(starts[np.searchsorted(starts, time - _LEAD_SECONDS)]))
    with holding_notes(), closing(evidence_pictures(model, near, label, since=time)) as pictures:
        return next(pictures)[1]


def evidence_map(
    evidence: Evidence, time: float, size: tuple[int, int], scale: tuple[float, float]
) -> NDArray[np.float64]:
    """The values of the patches that span ``time``, spread over their boxes, which are scaled."""
    now = (evidence.times[:, 0] <= time) & (time <= evidence.times[:, 1])
    boxes = evidence.boxes[now]
    left, top = np.minimum(boxes[:, :2] * scale, np.subtract(size, 1)).astype(int).T
    right, bottom = np.minimum(np.ceil((boxes[:, :2] + boxes[:, 2:]) * scale), size).astype(int).T
    density = evidence.values[now] / np.maximum((right - left) * (bottom - top), 1)
    corners = np.zeros((size[1] + 1, size[0] + 1))
    for y, x, sign in ((top, left, 1), (top, right, -1), (bottom, left, -1), (bottom, right, 1)):
        np.add.at(corners, (y, x), sign * density)
    return corners.cumsum(axis=0).cumsum(axis=1)[:-1, :-1]


def _drawn_size(width: int, height: int) -> tuple[int, int]:
    scale = _SHORT_SIDE / min(width, height)
    return round(width * scale), round(height * scale)


def _drawn(
    picture: Image.Image,
    size: tuple[int, int],
    time: float,
    windows: Sequence[Evidence],
    clip: Clip,
) -> NDArray[np.uint8]:
    scale = size[0] / picture.width, size[1] / picture.height
    maps = [evidence_map(evidence, time, size, scale) for evidence in windows]
    # Each region's strongest place gets the full tint.
    strength = np.sum([own / (np.abs(own).max() or math.inf) for own in maps], axis=0)
    tint = Image.fromarray(np.where(strength[..., None] > 0, _FOR, _AGAINST).astype(np.uint8))
    share = Image.fromarray((255 * _MOST_TINT * np.minimum(abs(strength), 1)).astype(np.uint8))
    shown = Image.composite(tint, picture.convert("L").resize(size).convert("RGB"), share)

    pen, font = ImageDraw.Draw(shown), label_font(15)
    for (region, crop), evidence in zip(clip.view.places, windows, strict=True):
        x, y, width, height = np.multiply(crop or (0, 0, *picture.size), scale * 2)
        if crop:
            pen.rectangle((x, y, x + width - 1, y + height - 1), outline="white")
        text = f"{terminal_text(lane_name(region, evidence.label))}  {evidence.score:+.2f}"
        pen.text((x + 8, y + 6), text, "white", font, stroke_width=2, stroke_fill="black")

    sheet = Image.new("RGB", (size[0], size[1] + _CAPTION_HEIGHT), "#202124")
    sheet.paste(shown, (0, _CAPTION_HEIGHT))
    pen, left = ImageDraw.Draw(sheet), 8.0
    for text, colour in (("for", _FOR), ("against", _AGAINST), (f"at {time:.2f} s", (255,) * 3)):
        pen.text((left, _CAPTION_HEIGHT // 2), text, colour, font, anchor="lm")
        left += font.getlength(text) + 16
    return np.asarray(sheet)
