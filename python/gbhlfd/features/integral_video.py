"""Orientation histograms of any box in a video, in constant time."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gbhlfd import _core
from gbhlfd.errors import VideoError


class IntegralVideo:
    """A streaming integral video of vector fields, with eight orientation bins.

    Sums are fixed-point and wrap, so memory and error do not grow with the number of fields. Each
    vote is rounded to about ``bound * largest_box / 2**31``.

    Args:
        width: Of each field, in pixels.
        height: Of each field, in pixels.
        history: How many fields back a box may reach.
        bound: The greatest length of a vector. Longer ones count as this long.
        largest_box: The most pixels x fields that a box will have, if less than all that is kept.

    >>> video = IntegralVideo.from_fields(np.tile([3.0, 0.0], (4, 8, 8, 1)))
    >>> video.box(x=1, y=1, t=0, width=2, height=2, length=4).round().tolist()
    [48.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]
    """

    def __init__(
        self,
        width: int,
        height: int,
        *,
        history: int = 32,
        bound: float = 512.0,
        largest_box: int | None = None,
    ) -> None:
        self._core = _core.IntegralVideo(width, height, history, bound, largest_box or 0)

    @classmethod
    def from_fields(cls, fields: ArrayLike) -> IntegralVideo:
        """Keeps all of a ``(T, H, W, 2)`` array, with the tightest bound."""
        vectors = np.asarray(fields, dtype=np.float32)
        if vectors.ndim != 4 or vectors.shape[3] != 2 or vectors.size == 0:
            raise VideoError(f"fields must have the shape (T, H, W, 2), got {vectors.shape}")
        length, height, width, _ = vectors.shape
        bound = float(np.nan_to_num(np.linalg.norm(vectors, axis=3).max(), posinf=0)) or 1.0
        video = cls(width, height, history=length, bound=1.0001 * bound)
        for field in vectors:
            video.push(field)
        return video

    def push(self, field: ArrayLike) -> None:
        """Adds one ``(H, W, 2)`` field of x and y components, with y pointing down."""
        vectors = np.asarray(field, dtype=np.float32)
        if vectors.ndim != 3 or vectors.shape[2] != 2:
            raise VideoError(f"a field must have the shape (H, W, 2), got {vectors.shape}")
        self._core.push(vectors[..., 0], vectors[..., 1])

    def box(
        self, x: int, y: int, t: int, width: int, height: int, length: int
    ) -> NDArray[np.float32]:
        """The votes for 0, 45, ... 315 degrees, summed over the box that starts at (x, y, t)."""
        return np.array(self._core.histogram(x, y, t, width, height, length), dtype=np.float32)

    def __len__(self) -> int:
        return self._core.length()
