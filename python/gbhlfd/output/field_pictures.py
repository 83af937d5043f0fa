"""A frame beside its fields, as in the papers' figures."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import hsv_to_rgb
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from gbhlfd import _core
from gbhlfd.errors import VideoError
from gbhlfd.features.flow_plugins import flow_function
from gbhlfd.features.frame_loop import LayoutCache, clip_frames, naming
from gbhlfd.recipe import Recipe
from gbhlfd.video import to_rgb
from gbhlfd.video.clip import Clip
from gbhlfd.video.frame import DEFAULT_FPS
from gbhlfd.video.view import Masking

_SHORT_SIDE = 240
_CAPTION_HEIGHT = 26
_COLUMNS = 3
# Many videos repeat frames, and a repeat shows no motion, so the brightest of a few is taken.
_CANDIDATES = 4
# Caption, field, and the length of vector that gets full brightness. It is fixed, so that a still
# scene stays dark and a video does not flicker.
_VECTOR_PANELS = (
    ("Gradients (HOG)", "hog", 40.0),
    ("Gradient boundaries (GBH)", "gbh", 16.0),
    ("Optical flow (HOF)", "hof", 4.0),
)
_FULL_MOTION_BOUNDARY = 2.0


def field_picture(clip: Clip, flow: str) -> NDArray[np.uint8]:
    """Of a frame just after the clip's start, if it has one, or else in its middle."""
    if clip.start is None:
        _, last = clip.span()
        clip = replace(clip, start=max(last / 2 - 2 / (clip.rate() or DEFAULT_FPS), 0))
    with closing(field_pictures(clip, flow)) as pictures:
        sheets = (sheet for _, sheet in islice(pictures, _CANDIDATES))
        return max(sheets, key=lambda sheet: sheet.sum())


def field_pictures(clip: Clip, flow: str) -> Generator[tuple[float, NDArray[np.uint8]]]:
    """One RGB picture for each frame after the first. Hue is direction, and brightness length."""
    recipe = Recipe(
        "gbh", short_side=_SHORT_SIDE, fields="hog,gbh,hof,mbh", flow=flow, weighting="saliency"
    )
    probe = _core.FieldProbe(recipe.core, True, flow_function(recipe))
    pushed = 0
    with naming(clip.name), clip_frames(clip, recipe) as frames:
        crop = clip.view.only_crop()
        layouts, masked = LayoutCache(crop), Masking(clip.view.ignore)
        for pushed, frame in enumerate(map(masked, frames), 1):
            time = frame.seconds()
            probe.push(layouts(frame.layout), frame.planes, frame.strides, time, 0, None, None)
            if pushed > 1:
                rgb = to_rgb(frame)
                if crop:
                    x, y, width, height = crop
                    rgb = rgb[y : y + height, x : x + width]
                yield time, _sheet(rgb, probe.planes(), time)
        if pushed < 2:
            raise VideoError("too short: fields need two frames")


def _sheet(rgb: NDArray[np.uint8], planes: dict[str, Any], time: float) -> NDArray[np.uint8]:
    height, width = planes["frame"].shape
    boundaries = np.hypot(np.hypot(*planes["mbhx"]), np.hypot(*planes["mbhy"]))
    panels = [
        (f"Frame at {time:.2f} s", Image.fromarray(rgb).resize((width, height))),
        *((caption, _wheel(planes[name], full)) for caption, name, full in _VECTOR_PANELS),
        ("Motion boundaries (MBH)", _heat(boundaries / _FULL_MOTION_BOUNDARY)),
        ("Saliency", _heat(planes["weights"])),
    ]
    row_height = height + _CAPTION_HEIGHT
    sheet = Image.new("RGB", (_COLUMNS * width, len(panels) // _COLUMNS * row_height), "#202124")
    draw, font = ImageDraw.Draw(sheet), ImageFont.load_default(15)
    for index, (caption, picture) in enumerate(panels):
        left, top = index % _COLUMNS * width, index // _COLUMNS * row_height
        draw.text((left + 8, top + _CAPTION_HEIGHT // 2), caption, "white", font, anchor="lm")
        sheet.paste(picture, (left, top + _CAPTION_HEIGHT))
    return np.asarray(sheet)


def _wheel(field: tuple[NDArray[np.float32], NDArray[np.float32]], full: float) -> Image.Image:
    x, y = field
    hue = np.arctan2(y, x) / (2 * np.pi) % 1
    brightness = np.minimum(np.hypot(x, y) / full, 1)
    colours = hsv_to_rgb(np.dstack([hue, np.full_like(hue, 0.8), brightness]))
    return Image.fromarray((255 * colours).astype(np.uint8))


def _heat(values: NDArray[np.float32]) -> Image.Image:
    return Image.fromarray(colormaps["inferno"](np.clip(values, 0, 1), bytes=True)[..., :3])
