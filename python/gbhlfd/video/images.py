"""Frames of a clip that is stored as a TIFF stack, or a folder of numbered images or stacks."""

import re
from bisect import bisect_right
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from itertools import accumulate, chain, groupby
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from PIL import Image, ImageOps

from gbhlfd.errors import VideoError
from gbhlfd.video.depth import ViewLevels
from gbhlfd.video.frame import DEFAULT_FPS, SIZE_LIMIT, Layout, RawFrame, check_size
from gbhlfd.video.notes import note
from gbhlfd.video.span import Span
from gbhlfd.video.tiff import TIFF_SUFFIXES, DamagedImageError, is_tiff, open_tiff
from gbhlfd.video.view import View

IMAGE_SUFFIXES = TIFF_SUFFIXES | frozenset(
    {".bmp", ".jpeg", ".jpg", ".pbm", ".pgm", ".png", ".pnm", ".ppm", ".webp"}
)
_PILLOW_FORMATS = ("JPEG", "PNG", "BMP", "PPM", "WEBP")
_FRAMES_FOR_LEVELS = 32


def natural_order(path: Path) -> tuple[list[str | int], str]:
    """A sort key that puts frame2 before frame10."""
    parts = re.split(r"([0-9]+)", path.name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], path.name


def is_numbered_image(path: Path) -> bool:
    """Tells frames from what lies beside them: Thumbs.db, ._0001.jpg, Folder.jpg."""
    return (
        path.suffix.lower() in IMAGE_SUFFIXES
        and not path.name.startswith(".")
        and any(map(str.isdigit, path.stem))
    )


class Images:
    """The frames of one TIFF file, or of all the numbered images in a folder.

    Attributes:
        count: How many frames there are.
        rate: Frames per second, if the frames are in one file that says.
    """

    def __init__(self, path: Path, name: str) -> None:
        self._name = name
        self._is_folder = path.is_dir()
        self._paths = _numbered_images(path, name) if self._is_folder else [path]
        self._cut_short: list[Path] = []
        self._unreadable: dict[int, str] = {}
        self.rate: float | None = None
        self._starts = [0, *accumulate(map(self._count_frames, self._paths))]
        self.count = self._starts[-1]

    def frames(self, fps: float | None, span: Span, view: View) -> Generator[RawFrame]:
        fps = fps or self.rate
        numbers = span.numbers(self.count, fps or DEFAULT_FPS, self._name)
        layout = levels = None
        with closing(self._read(numbers)) as images:
            for number, pixels in images:
                if pixels.dtype == np.uint8:
                    planes = (np.ascontiguousarray(pixels),)
                else:
                    levels = levels or self._levels(pixels, view)
                    planes = levels.planes(pixels)
                height, width = pixels.shape[:2]
                found = Layout(width, height, "grey" if pixels.ndim == 2 else "rgb")
                if layout is None or layout != found:
                    layout = found
                time = number / fps if fps else None
                yield RawFrame(time, number, planes, (pixels[0].size,), layout)
        self._report_damage(numbers, found_any=layout is not None)

    def _count_frames(self, path: Path) -> int:
        if not is_tiff(path):
            return 1
        try:
            with open_tiff(path, self._name_of(path)) as stack:
                if stack.is_cut_short:
                    self._cut_short.append(path)
                if not self._is_folder:
                    self.rate = stack.rate
                return max(stack.count, 1)
        except DamagedImageError:
            if self._is_folder:
                return 1
            raise

    def _name_of(self, path: Path) -> str:
        return str(path) if self._is_folder else self._name

    def _levels(self, first: NDArray[Any], view: View) -> ViewLevels:
        """They come from the whole video, so that any part of it looks as it does in the whole."""
        numbers = np.unique(np.linspace(0, self.count - 1, _FRAMES_FOR_LEVELS, dtype=int))
        deep = (pixels for _, pixels in self._read(numbers.tolist()) if pixels.dtype != np.uint8)
        return ViewLevels(chain([next(deep, first)], deep), view)

    def _read(self, numbers: Iterable[int]) -> Generator[tuple[int, NDArray[Any]]]:
        for index, wanted in groupby(numbers, lambda n: bisect_right(self._starts, n) - 1):
            path, start = self._paths[index], self._starts[index]
            try:
                if is_tiff(path):
                    yield from self._read_pages(path, start, wanted)
                else:
                    yield start, _read_image(path)
            except DamagedImageError:
                self._unreadable[start] = path.name

    def _read_pages(
        self, path: Path, start: int, numbers: Iterable[int]
    ) -> Iterator[tuple[int, NDArray[Any]]]:
        with open_tiff(path, self._name_of(path)) as stack:
            for number in numbers:
                try:
                    if (pixels := stack.read(number - start)) is not None:
                        yield number, pixels
                except DamagedImageError:
                    self._unreadable[number] = f"page {number - start + 1} of {path.name}"

    def _report_damage(self, numbers: range, *, found_any: bool) -> None:
        skipped = [name for number, name in sorted(self._unreadable.items()) if number in numbers]
        if not found_any and not skipped:
            raise VideoError(f"{self._name}: there are only thumbnails in this range")
        if not found_any:
            raise VideoError(f"{self._name}: none of its images can be read, such as {skipped[0]}")
        faults = [
            f"{path.name} is cut short, and was read up to the cut" for path in self._cut_short
        ]
        faults[1:] = [f"so are {len(faults) - 1} more files"] if faults[1:] else []
        if skipped:
            faults.append(
                f"skipped {len(skipped)} of {len(numbers)} images that cannot be read, "
                f"first {skipped[0]}"
            )
        if faults:
            note(self._name, "; ".join(faults))


def _numbered_images(folder: Path, name: str) -> list[Path]:
    try:
        paths = sorted(filter(is_numbered_image, folder.iterdir()), key=natural_order)
    except OSError as error:
        raise VideoError(f"{name}: {error.strerror}") from error
    if not paths:
        raise VideoError(f"{name}: this folder holds no numbered images")
    return paths


def _read_image(path: Path) -> NDArray[Any]:
    """Upright grey or RGB pixels."""
    try:
        with Image.open(path, formats=_PILLOW_FORMATS) as image:
            check_size(*image.size, str(path))
            ImageOps.exif_transpose(image, in_place=True)
            if image.mode.startswith(("I", "F")):
                return np.asarray(image)
            is_grey = image.mode in ("1", "L", "LA")
            return np.asarray(image.convert("L" if is_grey else "RGB"))
    except VideoError:
        raise
    except Image.DecompressionBombError as error:
        raise VideoError(f"{path}: the image is past the limit of {SIZE_LIMIT}") from error
    except (OSError, SyntaxError, ValueError) as error:
        raise DamagedImageError(f"{path}: {error}") from error
