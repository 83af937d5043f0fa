"""What to look at in a picture: regions, and masks over what must not count."""

import os
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
lazy from PIL import Image

from gbhlfd import _core
from gbhlfd.errors import VideoError
from gbhlfd.video.frame import Layout, RawFrame, check_size

type Area = tuple[int, int, int, int]
type Regions = Mapping[str, Area] | Iterable[tuple[str, Area]]
# A rectangle, the path of a mask image, such an image as an array, or a list of any of them.
type Ignored = Any

_PAST_ANY_PICTURE = 2**20


class Mask(NamedTuple):
    """Rectangles in an image of this size, or without one in the picture's own pixels."""

    rectangles: tuple[Area, ...]
    width: int = 0
    height: int = 0


class View(NamedTuple):
    """A lone region without a name is a crop. Unless ``whole_picture``, a model fills in either
    list if it is empty."""

    regions: tuple[tuple[str, Area], ...] = ()
    ignore: tuple[Mask, ...] = ()
    whole_picture: bool = False

    @classmethod
    def of(
        cls, crop: Area | None, regions: Regions | None, ignore: Ignored, whole_picture: bool
    ) -> View:
        """From what a caller may write. Mask images are read."""
        pairs = regions.items() if isinstance(regions, Mapping) else regions or ()
        try:
            given = [(str(name).encode().decode(), area) for name, area in pairs]
        except TypeError, ValueError:
            raise VideoError(f"regions must map names to rectangles, got {regions}") from None
        if crop is not None and given:
            raise VideoError("give a crop or regions, not both")
        areas = [
            (name, area_of(area, f"the region {name!r}" if name else "crop"))
            for name, area in (given if crop is None else [("", crop)])
        ]
        view = cls(tuple(areas), masks_of(ignore), bool(whole_picture))
        _core.check_view(view)
        return view

    @classmethod
    def of_core(cls, fields: tuple[Any, ...]) -> View:
        regions, masks, whole_picture = fields
        ignore = tuple(Mask(tuple(areas), *size) for areas, *size in masks)
        return cls(tuple(regions), ignore, whole_picture)

    @property
    def places(self) -> list[tuple[str | None, Area | None]]:
        """The name and the crop of each timeline."""
        return [(name or None, area) for name, area in self.regions] or [(None, None)]

    def only_crop(self) -> Area | None:
        """For work that has one result per video."""
        if len(self.regions) > 1:
            names = "; ".join(name for name, _ in self.regions)
            raise VideoError(f"it has several regions ({names}); choose one with a crop")
        return self.places[0][1]


def area_of(numbers: Any, what: str) -> Area:
    if not _is_area(numbers) or not all(0 <= n < _PAST_ANY_PICTURE for n in numbers):
        raise VideoError(f"{what} must be (x, y, width, height) in pixels, got {numbers}")
    x, y, width, height = (round(float(number)) for number in numbers)
    return x, y, width, height


def area_text(area: Area) -> str:
    return ",".join(map(str, area))


def masks_of(ignore: Ignored) -> tuple[Mask, ...]:
    if ignore is None:
        return ()
    if isinstance(ignore, Mask):
        area_of((0, 0, ignore.width, ignore.height), "a mask's image")
        return (ignore,)
    if isinstance(ignore, str | os.PathLike):
        return (_read_mask(ignore),)
    if isinstance(ignore, np.ndarray) and ignore.ndim == 2 and ignore.shape[1] != 4:
        return (_mask_of(ignore),)
    if isinstance(ignore, Iterable) and not _is_area(ignore):
        parts = list(ignore)
        if not any(isinstance(part, Real) for part in parts):
            return tuple(mask for part in parts for mask in masks_of(part))
    return (Mask((area_of(ignore, "a rectangle to ignore"),)),)


def _is_area(value: Any) -> bool:
    is_row = isinstance(value, tuple | list) or np.ndim(value) == 1
    return is_row and len(value) == 4 and all(isinstance(number, Real) for number in value)


def _mask_of(image: Any) -> Mask:
    areas, width, height = _core.mask_of(image)
    return Mask(tuple(areas), width, height)


def _read_mask(path: str | os.PathLike[str]) -> Mask:
    """White is ignored. On a transparent layer, so is whatever was painted, in any colour."""
    try:
        with Image.open(path) as image:
            check_size(*image.size, "the mask")
            if image.mode.startswith(("I", "F")):
                return _mask_of(np.asarray(image))
            pixels = np.asarray(image.convert("RGBA"))
        opaque = pixels[..., 3] >= 128
        return _mask_of(pixels[..., :3].max(axis=2) if opaque.all() else opaque)
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise VideoError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


class Masking:
    """Paints masks out of frames. Each result lasts until the next."""

    def __init__(self, masks: tuple[Mask, ...]) -> None:
        self._masks = masks
        self._layout: Layout | None = None

    def __call__(self, frame: RawFrame) -> RawFrame:
        if not self._masks:
            return frame
        if frame.layout != self._layout:
            self._masker = _core.Masker(_core.FrameLayout(*frame.layout, None), self._masks)
            self._layout = frame.layout
        planes, strides = self._masker.apply(frame.planes, frame.strides)
        return frame._replace(planes=planes, strides=strides)
