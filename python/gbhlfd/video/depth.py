"""Bringing pixels of more than 8 bits down to 8, in one way for all frames of a video."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from gbhlfd.video.frame import Layout, RawFrame
from gbhlfd.video.view import Area, Masking, View

# An image's least and greatest value, and whether they are floats.
_Extremes = tuple[float, float, bool]

# Cameras store these depths in 16-bit words, and seldom say which.
_DEPTHS = (8, 10, 12, 14, 16)
# Values that would get fewer levels than this, as a thermal camera's do, are spread over all.
_FEWEST_LEVELS = 16


class Levels(NamedTuple):
    """A value becomes `(value - black) * gain`, rounded down and kept within 0 to 255."""

    black: float
    gain: float

    @classmethod
    def fitting(cls, extremes: Iterable[_Extremes]) -> Self:
        lows, highs, are_floats = zip(*extremes, strict=True)
        low, high = min(lows), max(highs)
        tops = ([1] if any(are_floats) else []) + [2**depth for depth in _DEPTHS]
        gain = next((256 / top for top in tops if high < top or high == top == 1), 0.0)
        # Filtering leaves values a little below zero in pictures whose black is still zero.
        is_from_zero = low >= -high / _FEWEST_LEVELS
        if high <= low or (is_from_zero and (high - low) * gain >= _FEWEST_LEVELS):
            return cls(0.0, gain)
        return cls(low, 256 / (high - low))

    def to_bytes(self, pixels: NDArray[Any]) -> NDArray[np.uint8]:
        values = np.subtract(pixels, self.black, dtype=np.result_type(pixels.dtype, np.float32))
        with np.errstate(over="ignore", invalid="ignore"):
            values *= self.gain
        # Unlike clip, these turn NaN into a number.
        return np.asarray(np.fmin(np.fmax(values, 0), 255), np.uint8)


class RegionPlanes(tuple[NDArray[np.uint8]]):
    """The plane of a frame whose regions differ in scale. As they may overlap, each also has one
    ``of_region`` in which all of it is at its own."""

    of_region: list[tuple[NDArray[np.uint8]]]


class ViewLevels:
    """Each region's levels, from its own pixels that no mask hides."""

    def __init__(self, images: Iterable[NDArray[Any]], view: View) -> None:
        self._areas = [_slices(area) for _, area in view.places]
        masked, extremes = Masking(view.ignore), []
        for pixels in images:
            height, width = pixels.shape[:2]
            lit = np.ones((height, width), np.uint8)
            frame = masked(RawFrame(None, 0, (lit,), (width,), Layout(width, height, "grey")))
            is_seen = np.frombuffer(frame.planes[0], bool).reshape(height, width)
            extremes.append([_extremes(pixels[area], is_seen[area]) for area in self._areas])
        self._levels = [Levels.fitting(own) for own in zip(*extremes, strict=True)]

    def planes(self, pixels: NDArray[Any]) -> tuple[NDArray[np.uint8]]:
        """What lies in no region takes the scale of the first."""
        whole = np.ascontiguousarray(self._levels[0].to_bytes(pixels))
        if len(set(self._levels)) == 1:
            return (whole,)
        planes = RegionPlanes([whole])
        planes.of_region = []
        for levels, area in zip(self._levels, self._areas, strict=True):
            whole[area] = levels.to_bytes(pixels[area])
            planes.of_region.append((whole.copy(),))
        return planes


def _slices(area: Area | None) -> tuple[slice, ...]:
    if area is None:
        return ()
    x, y, width, height = area
    return slice(y, y + height), slice(x, x + width)


def _extremes(pixels: NDArray[Any], is_seen: NDArray[np.bool_]) -> _Extremes:
    """The least and the greatest value that two neighbours reach, so no dead or hot pixel."""
    upper, lower = (slice(-1), slice(1, None)) if len(pixels) > 1 else (slice(1), slice(1))
    is_usable = (np.isfinite(pixels).T & is_seen.T).T
    is_pair, is_float = is_usable[upper] & is_usable[lower], pixels.dtype.kind == "f"
    if not is_pair.any():
        return np.inf, -np.inf, is_float
    above, below = pixels[upper][is_pair], pixels[lower][is_pair]
    return float(np.maximum(above, below).min()), float(np.minimum(above, below).max()), is_float
