"""A video's local descriptors, before any encoding."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gbhlfd import _core
from gbhlfd.errors import VideoError
from gbhlfd.features.flow_plugins import flow_function
from gbhlfd.features.frame_loop import push_frames
from gbhlfd.recipe import Recipe
from gbhlfd.video.clip import AnyVideo, as_clip
from gbhlfd.video.frame import DEFAULT_FPS


@dataclass(frozen=True)
class Description:
    """Descriptors by channel, with the patch that each row describes.

    Attributes:
        channels: ``(n, D)`` arrays under names such as ``"gbh.root"``.
        channel_patches: ``(n, 5)`` arrays of x, y, t, size and length, under the same names.
    """

    channels: dict[str, NDArray[np.float32]]
    channel_patches: dict[str, NDArray[np.int64]]

    @property
    def patches(self) -> NDArray[np.int64]:
        """The first channel's patches, which every channel of its branch shares."""
        return next(iter(self.channel_patches.values()))


def describe(
    video: AnyVideo, preset: str | Recipe = "gbh", patches: ArrayLike | None = None
) -> Description:
    """Describes the recipe's own sample of patches, or the ``(n, 5)`` ``patches`` that are given.

    Unless the recipe has a ``frame_rate``, the video is taken at its own.
    """
    clip, recipe = as_clip(video), Recipe(preset)
    if not recipe["frame_rate"]:
        recipe = recipe.replace(frame_rate=clip.rate() or DEFAULT_FPS)
    rows = None if patches is None else _patch_rows(patches)
    describer = _core.Describer(recipe.core, rows, None, flow_function(recipe))
    found = push_frames(describer, clip, recipe)
    return Description(
        {name: values for name, (_, values) in found.items()},
        {name: places for name, (places, _) in found.items()},
    )


def _patch_rows(patches: ArrayLike) -> list[list[int]]:
    rows = np.asarray(patches)
    whole = rows.dtype.kind in "iuf" and np.all((rows % 1 == 0) & (np.abs(rows) < 2**31))
    if rows.ndim != 2 or rows.shape[1] != 5 or not whole:
        raise VideoError(
            "patches must be whole numbers of shape (n, 5): x, y, t, size, length; "
            f"got {rows.dtype} of shape {rows.shape}"
        )
    listed: list[list[int]] = rows.astype(int).tolist()
    return listed
