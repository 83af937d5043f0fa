"""Filming a performance: framing, anti-aliasing and sensor noise."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from gbhlfd.synthetic.performance import Act, perform
lazy from gbhlfd.synthetic.figure import choose_outfit, paint_figure
lazy from gbhlfd.synthetic.scenery import draw_scenery

_SUPERSAMPLING = 3
_EDGE_MARGIN = 0.3  # Body heights between the turning points of a walk and the frame's edges.
_PAINT_MARGIN = 0.22  # Body heights that paint and shadow may extend sideways from a joint.


def film(
    script: Sequence[Act], frames: int, fps: float, size: tuple[int, int], rng: np.random.Generator
) -> Iterator[NDArray[np.uint8]]:
    """Yield the (H, W, 3) frames of one figure performing `script` in one scene."""
    width, height = _SUPERSAMPLING * size[0], _SUPERSAMPLING * size[1]
    scenery = draw_scenery((width, height), rng)
    background = np.asarray(scenery.reduce(_SUPERSAMPLING))
    outfit = choose_outfit(rng)
    stature = rng.uniform(0.54, 0.72) * min(width, height)
    floor = rng.uniform(0.86, 0.94) * height
    joints = perform(script, frames, fps, width / 2 / stature - _EDGE_MARGIN, rng)
    points = np.stack(list(joints.values()), axis=1) * (stature, -stature, stature)
    points += (width / 2, floor, 0)
    margin = _PAINT_MARGIN * stature

    # Each frame's noise is a random stretch of one table: new numbers would cost more than drawing.
    noise = np.rint(rng.normal(0, rng.uniform(1, 3), 2 * background.size)).astype(np.int16)
    for pose in points:
        # Only the columns that the figure covers are painted at the larger size.
        left = min(max(int((pose[:, 0].min() - margin) / _SUPERSAMPLING), 0), size[0] - 1)
        right = min(max(int((pose[:, 0].max() + margin) / _SUPERSAMPLING), left) + 1, size[0])
        strip = scenery.crop((_SUPERSAMPLING * left, 0, _SUPERSAMPLING * right, height))
        in_strip = (pose - (_SUPERSAMPLING * left, 0, 0)).tolist()
        paint_figure(strip, dict(zip(joints, in_strip, strict=True)), outfit, stature, floor)

        frame = background.astype(np.int16)
        frame[:, left:right] = np.asarray(strip.reduce(_SUPERSAMPLING))
        offset = rng.integers(background.size)
        frame += noise[offset : offset + background.size].reshape(frame.shape)
        yield frame.clip(0, 255).astype(np.uint8)
