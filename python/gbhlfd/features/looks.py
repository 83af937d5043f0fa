"""The few frames that give one appearance vector, which are called a look.

A clip is one look. A timeline is cut into slices of equal time, and each slice is one.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
lazy from PIL import Image

from gbhlfd.errors import VideoError
from gbhlfd.features.frame_loop import clip_frames
from gbhlfd.runtime.jobs import check_cancelled
from gbhlfd.video import RawFrame, to_rgb
from gbhlfd.video.view import Area, Masking, View, area_text
lazy from gbhlfd.features.appearance import Appearance, Pixels, Source, Vector
lazy from gbhlfd.recipe import Recipe
lazy from gbhlfd.video.clip import Clip

# A window is scored within two slices of its middle.
_KEPT_SLICES = 3
# A frame on the edge of a step belongs to it, however its time was rounded.
_ROUNDING = 1e-6


def evenly(count: int, wanted: int) -> list[int]:
    """Places among ``count``, from the first to the last. If there are too few, some repeat."""
    return [int(place) for place in np.linspace(0, count - 1, wanted).round()]


def slice_at(time: float, source: Source) -> int:
    return _step_at(time, source) // source.frames


def _step_at(time: float, source: Source) -> int:
    """A slice has a step for each of its frames, and takes the first frame that comes in it."""
    return math.floor((time + _ROUNDING) * source.frames / source.seconds)


def look_at_clip(clip: Clip, recipe: Recipe, source: Source) -> Pixels:
    """Evenly spaced frames. Only decoding tells how many a file has, so it is read twice."""
    masked, crop = Masking(clip.view.ignore), clip.view.only_crop()
    places = evenly(sum(1 for _ in _frames(clip, recipe)), source.frames)
    pictures = [
        to_rgb(masked(frame))
        for place, frame in enumerate(_frames(clip, recipe))
        for _ in range(places.count(place))
    ]
    return _stacked(pictures, crop, source)


def looks_at_slices(
    clip: Clip, recipe: Recipe, source: Source, slices: Sequence[int]
) -> Iterator[Pixels]:
    """A look for each of the rising ``slices``. One without frames gets the next that has some."""
    masked, crop, done = Masking(clip.view.ignore), clip.view.only_crop(), 0
    steps = groupby(_frames(clip, recipe), lambda f: _step_at(f.seconds(recipe.frame_rate), source))
    for number, own in groupby(steps, lambda step: step[0] // source.frames):
        if number >= slices[done]:
            look = _stacked([to_rgb(masked(next(frames))) for _, frames in own], crop, source)
            while number >= slices[done]:
                yield look
                if (done := done + 1) == len(slices):
                    return
    raise VideoError("it ended sooner than when it was first read")


class RecentLooks:
    """Follows a stream, and gives the core the vector that it asks for. A slice that is never asked
    about, because nothing moved, never goes through the network. A stream that is
    not ``cached`` is taken to be live, so the network is loaded before its frames come."""

    def __init__(self, appearance: Appearance, *, cached: bool) -> None:
        self._appearance, self._cached = appearance, cached
        if not cached:
            appearance.load()
        self._view, self._masked = View(), Masking(())
        # By slice: its pictures by step, and its vectors by region.
        self._slices: dict[int, tuple[dict[int, Pixels], dict[int, Vector]]] = {}

    def begin(self, view: View) -> None:
        self._view, self._masked = view, Masking(view.ignore)
        self._slices.clear()

    def add(self, frame: RawFrame, time: float) -> None:
        """Takes each frame after the core has."""
        source = self._appearance.source
        pictures, vectors = self._slices.setdefault(slice_at(time, source), ({}, {}))
        if (step := _step_at(time, source)) not in pictures:
            pictures[step] = to_rgb(self._masked(frame))
            vectors.clear()
        if len(self._slices) > _KEPT_SLICES:
            del self._slices[min(self._slices)]

    def __call__(self, time: float, region: int) -> Vector:
        """Of the slice that holds the time or, while that is still filling, of the one before."""
        source, newest = self._appearance.source, max(self._slices)
        own = slice_at(time, source)
        nearest = min(self._slices, key=lambda n: abs(n - own) + 1.5 * (n == newest))
        pictures, vectors = self._slices[nearest]
        if region not in vectors:
            look = _stacked(list(pictures.values()), self._view.places[region][1], source)
            (vectors[region],) = self._appearance.vectors([look], cached=self._cached)
        return vectors[region]


def _frames(clip: Clip, recipe: Recipe) -> Iterator[RawFrame]:
    with clip_frames(clip, recipe) as frames:
        for frame in frames:
            check_cancelled()
            yield frame


def _stacked(pictures: Sequence[Pixels], crop: Area | None, source: Source) -> Pixels:
    """A ``(T, H, W, 3)`` array of the pictures' crops, all at the size of the first."""
    parts = [_cropped(pictures[place], crop) for place in evenly(len(pictures), source.frames)]
    height, width, _ = shape = parts[0].shape
    return np.stack(
        [
            p if p.shape == shape else np.asarray(Image.fromarray(p).resize((width, height)))
            for p in parts
        ]
    )


def _cropped(picture: Pixels, crop: Area | None) -> Pixels:
    if crop is None:
        return picture
    x, y, width, height = crop
    if x + width > picture.shape[1] or y + height > picture.shape[0]:
        size = f"{picture.shape[1]}x{picture.shape[0]}"
        raise VideoError(f"the crop {area_text(crop)} does not fit in the picture of {size}")
    return picture[y : y + height, x : x + width]
