"""The frames in a TIFF file, which may be one image or a stack of any length."""

import logging
import math
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from tifffile import TiffFile, TiffPage

from gbhlfd.errors import VideoError
from gbhlfd.video.frame import check_size
from gbhlfd.video.span import FPS_LIMITS

TIFF_SUFFIXES = frozenset({".btf", ".tf8", ".tif", ".tiff"})
_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_SECONDS = {"s": 1, "sec": 1, "ms": 1e-3, "msec": 1e-3, "us": 1e-6, "µs": 1e-6, "min": 60}
_SECONDS |= {"h": 3600, "hr": 3600, "second": 1, "seconds": 1}
_WHITE_IS_ZERO, _GREY, _RGB, _PALETTE, _CMYK = 0, 1, 2, 3, 5
_ORIENTATION_TAG = 274

# tifffile logs the damage that this package reports in its own words.
logging.getLogger("tifffile").addHandler(logging.NullHandler())


def is_tiff(path: str | os.PathLike[str]) -> bool:
    try:
        if not Path(path).is_file():
            return False
        with Path(path).open("rb") as file:
            return file.read(4) in _SIGNATURES
    except OSError:
        return False


def is_stack(path: str | os.PathLike[str]) -> bool:
    """Whether this is a TIFF file of several frames, and so a video by itself."""
    try:
        with open_tiff(Path(path), str(path)) as stack:
            return stack.count > 1
    except VideoError:
        return False


@contextmanager
def open_tiff(path: Path, name: str) -> Iterator[Stack]:
    if not is_tiff(path):
        raise VideoError(f"{name}: not a TIFF file")
    with path.open("rb") as file:
        with _reporting_damage(name):
            # The flags stop tifffile from loading every page of these makers' files at once.
            stack = Stack(TiffFile(file, is_lsm=False, is_ndpi=False, is_scanimage=False), name)
        yield stack


class Stack:
    """An open TIFF file. A frame is one page, or the channels and slices of one moment.

    Attributes:
        count: How many frames it has.
        rate: Frames per second, if it says.
        is_cut_short: Whether it promises more frames than it holds.
    """

    def __init__(self, tiff: TiffFile, name: str) -> None:
        self._tiff = tiff
        self._name = name
        self._first = first = tiff.pages.first
        pages = len(tiff.pages)
        self._planes, self.rate = self._arrangement()
        promised = self._promised_pages(pages)
        # Past 4 GB, ImageJ describes the first page only, and the rest follow its pixels.
        self._is_one_block = promised > pages and first.is_final and bool(first.nbytes)
        if self._is_one_block and (pages == 1 or self._follows_first(self._page(1))):
            pages = min(promised, (tiff.filehandle.size - first.dataoffsets[0]) // first.nbytes)
            self.is_cut_short = pages < promised
        else:
            self._is_one_block = False
            self.is_cut_short = pages < promised or self._has_broken_link()
        self.count = pages // self._planes

    def read(self, number: int) -> NDArray[Any] | None:
        """Upright grey or RGB pixels at their own depth, or None for a thumbnail."""
        with _reporting_damage(self._name):
            pages = range(number * self._planes, (number + 1) * self._planes)
            pixels = self._read_page(pages[0])
            for page in pages[1:]:
                if pixels is not None and (plane := self._read_page(page)) is not None:
                    pixels = np.maximum(pixels, plane)
            return pixels

    def _page(self, index: int) -> TiffPage:
        return self._tiff.pages[index].aspage()

    def _follows_first(self, second: TiffPage) -> bool:
        return second.dataoffsets[0] == self._first.dataoffsets[0] + self._first.nbytes

    def _read_page(self, index: int) -> NDArray[Any] | None:
        page = self._first if self._is_one_block else self._page(index)
        if page.is_reduced and page.shape != self._first.shape:
            return None
        check_size(page.imagewidth, page.imagelength, self._name)
        separate, depth, height, width, together = page.shaped
        if separate * depth * together > 16 or page.dtype is None or page.dtype.kind == "c":
            raise ValueError("a page is not a grey or colour picture")
        if self._is_one_block:
            offset = page.dataoffsets[0] + index * page.nbytes
            dtype = self._tiff.byteorder + page.dtype.char
            stored = self._tiff.filehandle.read_array(dtype, page.size, offset)
        else:
            stored = page.asarray(maxworkers=1)
        samples = np.moveaxis(stored.reshape(page.shaped)[:, 0], 0, -1).reshape(height, width, -1)
        return _upright(_colours(samples, page), page.tags.valueof(_ORIENTATION_TAG, 1))

    def _promised_pages(self, pages: int) -> int:
        if imagej := self._tiff.imagej_metadata:
            return int(imagej.get("images", pages))
        if pages == 1 and (self._tiff.is_shaped or self._tiff.is_stk):
            return self._tiff.series[0].size // self._first.size
        return pages

    def _has_broken_link(self) -> bool:
        """The last page links to nothing, unless the pages after it are lost."""
        file, size = self._tiff.filehandle, self._tiff.tiff.offsetsize
        file.seek(self._tiff.pages.next_page_offset or 0)
        return file.read(size) != bytes(size)

    def _arrangement(self) -> tuple[int, float | None]:
        """Pages per frame, and frames per second. Without a time axis, slices stand for time."""
        if imagej := self._tiff.imagej_metadata:
            sizes = [int(imagej.get(axis, 1)) for axis in ("channels", "slices", "frames")]
            interval, unit = imagej.get("finterval"), imagej.get("tunit", "s")
        elif ome := re.search(r"<(?:\w+:)?Pixels\b[^>]*", self._tiff.ome_metadata or ""):
            stated = dict(re.findall(r"""(\w+)=["']([^"']*)""", ome[0]))
            size = {axis: int(stated.get(f"Size{axis}", 1)) for axis in "CZT"}
            size["C"] //= self._first.samplesperpixel
            order = stated.get("DimensionOrder", "XYCZT")[2:]
            axes = [axis for axis in order if size[axis] > 1]
            if "T" in axes[:-1]:
                raise VideoError(
                    f"{self._name}: its pages hold each channel or slice's recording in turn; "
                    "save the one to use as a stack of its own"
                )
            sizes = [size[axis] for axis in axes]
            interval, unit = stated.get("TimeIncrement"), stated.get("TimeIncrementUnit", "s")
        else:
            return 1, None
        seconds = float(interval or 0) * _SECONDS.get(unit, 0)
        rate = 1 / seconds if seconds else 0
        planes = math.prod([size for size in sizes if size > 1][:-1])
        return planes, rate if FPS_LIMITS[0] <= rate <= FPS_LIMITS[1] else None


@contextmanager
def _reporting_damage(name: str) -> Iterator[None]:
    try:
        yield
    except VideoError:
        raise
    except Exception as error:  # Damaged tags and pixels raise errors of any class.
        raise DamagedImageError(f"{name}: the TIFF file cannot be read: {error}") from error


class DamagedImageError(VideoError):
    """One image cannot be read, though those around it may be."""


def _colours(samples: NDArray[Any], page: TiffPage) -> NDArray[Any]:
    """Grey or RGB from (H, W, samples)."""
    kind = _RGB if page.photometric == 6 and page.compression in (6, 7) else page.photometric
    if kind == _RGB:  # JPEG's YCbCr is converted as it is decoded.
        return samples[..., :3]
    if kind == _CMYK and samples.dtype == np.uint8:
        return np.asarray((~samples[..., :3]).astype(np.uint16) * ~samples[..., 3:4] // 255, "u1")
    grey = samples[..., 0]
    if kind == _PALETTE and page.colormap is not None:
        palette = page.colormap >> 8 if page.colormap.max() > 255 else page.colormap
        return np.asarray(palette.T.astype(np.uint8)[grey.astype(np.intp)])
    if kind not in (_WHITE_IS_ZERO, _GREY):
        raise ValueError(f"its colours are of an unsupported kind ({kind})")
    if page.bitspersample < 8:
        grey = grey.astype(np.uint8) * np.uint8(255 // (2**page.bitspersample - 1))
    if kind == _WHITE_IS_ZERO:
        return ~grey if grey.dtype.kind == "u" else -grey
    return grey


def _upright(pixels: NDArray[Any], orientation: int) -> NDArray[Any]:
    if orientation in (5, 6, 7, 8):
        pixels = pixels.swapaxes(0, 1)
    if orientation in (2, 3, 6, 7):
        pixels = pixels[:, ::-1]
    return pixels[::-1] if orientation in (3, 4, 7, 8) else pixels
