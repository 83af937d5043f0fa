"""A clip's gaze points and weight maps, frame by frame."""

import os
from collections.abc import Callable

import numpy as np
lazy from numpy.typing import ArrayLike

from gbhlfd.errors import VideoError
from gbhlfd.video import RawFrame, to_rgb
lazy from gbhlfd.labels import read_gaze
lazy from gbhlfd.video.clip import Clip

GazeAt = Callable[[RawFrame, float], tuple[float, float]]
WeightsAt = Callable[[RawFrame], "ArrayLike"]

# Trackers that give fractions of the picture also report glances a little outside it.
_LARGEST_FRACTION = 2


def gaze_of(clip: Clip) -> GazeAt | None:
    """Interpolates across blinks and between samples, and holds the first and last point."""
    if clip.gaze is None:
        return None
    if isinstance(clip.gaze, str | os.PathLike):
        rows = read_gaze(clip.gaze)
    else:
        rows = np.asarray(clip.gaze, dtype=float)
    if rows.ndim != 2 or rows.shape[1] not in (2, 3):
        raise VideoError(f"{clip.name}: gaze must have shape (n, 3) or (T, 2), got {rows.shape}")
    timed = rows.shape[1] == 3
    if not timed:
        rows = np.column_stack([np.arange(len(rows)), rows])
    rows = rows[np.isfinite(rows).all(axis=1)]
    if len(rows) == 0:
        raise VideoError(f"{clip.name}: the gaze has no valid point")
    moments, xs, ys = np.ascontiguousarray(rows[np.argsort(rows[:, 0], kind="stable")].T)
    in_fractions = np.median(np.abs(rows[:, 1:]).max(axis=1)) <= _LARGEST_FRACTION

    def gaze_at(frame: RawFrame, time: float) -> tuple[float, float]:
        moment = time if timed else frame.number
        width, height = frame.layout.upright_size() if in_fractions else (1, 1)
        x, y = np.interp(moment, moments, xs), np.interp(moment, moments, ys)
        return float(x) * width, float(y) * height

    return gaze_at


def weights_of(clip: Clip) -> WeightsAt | None:
    given = clip.weights
    if given is None:
        return None
    if callable(given):
        return lambda frame: _checked(given(to_rgb(frame)), clip)
    maps = np.asarray(given)
    if maps.ndim != 3:
        single = _checked(maps, clip)
        return lambda frame: single

    def weights_at(frame: RawFrame) -> ArrayLike:
        if frame.number >= len(maps):
            raise VideoError(f"{clip.name}: it has more frames than its {len(maps)} weight maps")
        return _checked(maps[frame.number], clip)

    return weights_at


def _checked(weights: ArrayLike, clip: Clip) -> ArrayLike:
    values = np.asarray(weights, dtype=np.float32)
    if values.ndim != 2 or values.size == 0 or not 0 <= values.min() <= values.max() <= 1.001:
        raise VideoError(f"{clip.name}: a weight map must be (H, W) values from 0 to 1")
    return values
