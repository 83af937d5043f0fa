"""Maps over single frames: optical flow, saliency and the gaze region."""

import reprlib
from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gbhlfd import _core
from gbhlfd.errors import ModelError, VideoError
from gbhlfd.video.frame import check_size

FLOW_METHODS = ("farneback", "tvl1", "quick_tvl1", "integer_tvl1", "horn_schunck", "lucas_kanade")
SALIENCY_ORDERS = ("paper", "hou")


def optical_flow(
    a: NDArray[np.uint8], b: NDArray[np.uint8], method: str = "farneback"
) -> NDArray[np.float32]:
    """Estimate how far each pixel of `a` has moved in `b`.

    Parameters
    ----------
    a, b : uint8 arrays of shape (H, W) or (H, W, 3)
        Grey or RGB frames of one size. The flow is that of their luma.
    method : {"farneback", "tvl1", "quick_tvl1", "integer_tvl1", "horn_schunck", "lucas_kanade"}
        Hyphens may stand for the underscores. Horn-Schunck follows about a pixel. The others work
        from coarse to fine, and follow large motion.

    Returns
    -------
    float32 array of shape (H, W, 2)
        Pixels to the right, and pixels down.

    Examples
    --------
    >>> a = np.random.default_rng(0).integers(0, 256, (120, 160), dtype=np.uint8)
    >>> flow = optical_flow(a, np.roll(a, 2, axis=1))
    >>> round(float(np.median(flow[..., 0])))
    2
    """
    spellings = {name.replace("_", ""): name for name in FLOW_METHODS}
    name = spellings.get(str(method).replace("-", "").replace("_", ""))
    if name is None:
        raise ModelError(f"method must be one of {', '.join(FLOW_METHODS)}, got {method!r}")
    first, second = _checked_frame(a, "a"), _checked_frame(b, "b")
    if first.shape[:2] != second.shape[:2]:
        raise VideoError(
            f"a and b must have one height and width, got shapes {first.shape} and {second.shape}"
        )
    return _core.optical_flow(first, second, name)


def saliency(
    frame: NDArray[np.uint8], *, order: Literal["paper", "hou"] = "paper"
) -> NDArray[np.float32]:
    """Compute the image signature's saliency map (Hou, Harel and Koch).

    Parameters
    ----------
    frame : uint8 array of shape (H, W) or (H, W, 3)
        A grey or RGB frame.
    order : {"paper", "hou"}
        The saliency paper averages the colour channels and then squares. Hou squares first.

    Returns
    -------
    float32 array of shape (H, W)
        From 0 to 1. A flat frame gives ones.

    Examples
    --------
    >>> frame = np.zeros((180, 320), np.uint8)
    >>> frame[40:50, 200:210] = 255
    >>> bool(saliency(frame)[45, 205] > 0.9)
    True
    """
    if order not in SALIENCY_ORDERS:
        raise ModelError(f"order must be one of {', '.join(SALIENCY_ORDERS)}, got {order!r}")
    return _core.saliency(_checked_frame(frame, "frame"), order == "hou")


def gaze_region(
    frame: NDArray[np.uint8], gaze: Sequence[float] | NDArray[np.number]
) -> NDArray[np.float32]:
    """Mark the band from the gaze point to the frame's most salient point.

    The saliency paper does not publish its region's shape, so this one is ours: a disc, with a
    radius of a fifth of the short side, swept from one point to the other.

    Parameters
    ----------
    frame : uint8 array of shape (H, W) or (H, W, 3)
        A grey or RGB frame.
    gaze : (x, y)
        In pixels from the top left. A point outside the frame moves to its edge.

    Returns
    -------
    float32 array of shape (H, W)
        1 inside the region and 0 outside.

    Examples
    --------
    >>> region = gaze_region(np.zeros((180, 320), np.uint8), (100, 50))
    >>> float(region[50, 100]), float(region[150, 300])
    (1.0, 0.0)
    """
    return _core.gaze_region(_checked_frame(frame, "frame"), *_checked_gaze(gaze))


def _checked_frame(frame: object, name: str) -> NDArray[np.uint8]:
    wanted = f"{name} must be a uint8 array of shape (H, W) or (H, W, 3) and not empty"
    if not isinstance(frame, np.ndarray):
        raise VideoError(f"{wanted}, got {type(frame).__name__}")
    is_picture = frame.ndim == 2 or frame.shape[2:] == (3,)
    if frame.dtype != np.uint8 or not is_picture or frame.size == 0:
        raise VideoError(f"{wanted}, got {frame.dtype} of shape {frame.shape}")
    check_size(frame.shape[1], frame.shape[0], name)
    return np.ascontiguousarray(frame)


def _checked_gaze(gaze: ArrayLike) -> tuple[float, float]:
    try:
        point = np.asarray(gaze, dtype=float)
    except TypeError, ValueError, OverflowError:
        point = np.empty(0)
    if point.shape != (2,) or not np.isfinite(point).all():
        shown = " ".join(reprlib.repr(gaze).split())
        raise VideoError(f"gaze must be two finite numbers (x, y), got {shown}")
    return float(point[0]), float(point[1])
