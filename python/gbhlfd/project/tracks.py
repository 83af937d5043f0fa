"""The index's files. A track is one region of one video: its blocks, and a sketch for each."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
lazy from numpy.typing import NDArray

from gbhlfd.errors import DatasetError
from gbhlfd.labels.project_folder import RECORDS_FOLDER, ProjectVideo
from gbhlfd.project.encoder import Encoder
from gbhlfd.project.sketch import Sketch, sketches_of
from gbhlfd.timeline import Segment
lazy from gbhlfd.learning.arrays import Floats, Indices

# Part of the folder's format, so it does not follow the blocks of the core.
STORED_BLOCK = np.dtype(
    [
        *((name, "<f8") for name in ("start", "end")),
        *((name, "<i8") for name in ("first_frame", "last_frame")),
        *((name, "?") for name in ("moved", "ends_run")),
        ("activity", "<f4"),
        *((name, "<i4") for name in ("x", "y", "width", "height")),
    ]
)
# As floats, these stay in the processor's cache.
_ROWS_AT_ONCE = 64
# Far more than any recipe or video gives.
_LARGEST_SCALE = 1e4
_LATEST_TIME = 1e10


class DamagedIndexError(DatasetError):
    """A track's files are missing or cut short."""


class TrackFiles(NamedTuple):
    blocks: Path
    sketches: Path


def track_files(folder: Path, key: str, number: int) -> TrackFiles:
    stem = folder / RECORDS_FOLDER / f"{key}-{number}"
    return TrackFiles(stem.with_suffix(".blocks"), stem.with_suffix(".sketches"))


@dataclass(frozen=True, eq=False)
class Track:
    """Region ``number`` of a video. Sketches are read as needed, so memory does not hold them."""

    folder: Path
    encoder: Encoder
    video: ProjectVideo
    number: int

    @property
    def sketch(self) -> Sketch:
        return self.encoder.sketch

    @property
    def block_seconds(self) -> float:
        return self.encoder.windows.seconds

    @property
    def region(self) -> str | None:
        return self.video.view.places[self.number][0]

    @property
    def is_whole(self) -> bool:
        try:
            blocks, sketches = (file.stat().st_size for file in self._files)
        except FileNotFoundError:
            return False
        return 0 < blocks * self.sketch.row_type.itemsize == sketches * STORED_BLOCK.itemsize

    @cached_property
    def blocks(self) -> NDArray[np.void]:
        with self._opened(self._files.blocks) as file:
            blocks = np.fromfile(file, STORED_BLOCK)
        self._require(all((abs(blocks[edge]) < _LATEST_TIME).all() for edge in ("start", "end")))
        return blocks

    def between(self, start: float, end: float) -> slice:
        """The blocks that lie mostly in this time, or else the one at its middle."""
        return blocks_between(self.middles, start, end)

    def sketches(self, numbers: Indices) -> Floats:
        rows = np.empty(len(numbers), self.sketch.row_type)
        with self._opened(self._files.sketches) as file:
            for place, number in enumerate(numbers.tolist()):
                file.seek(number * rows.itemsize)
                file.readinto(rows[place : place + 1].view(np.uint8))  # type: ignore[attr-defined]
        self._check_scales(rows["scale"])
        return sketches_of(rows)

    def products(self, weights: Floats) -> Floats:
        """Each block's sketch times ``weights``, which may cover only its first values."""
        count = len(self.blocks)
        products = np.empty((count, weights.shape[1]), np.float32)
        rows = np.empty(_ROWS_AT_ONCE, self.sketch.row_type)
        steps, scales = rows["steps"][:, : len(weights)], rows["scale"][:, None]
        floats = np.empty(steps.shape, np.float32)
        with self._opened(self._files.sketches) as file:
            for first in range(0, count, _ROWS_AT_ONCE):
                read = file.readinto(rows.view(np.uint8)) // rows.itemsize  # type: ignore[attr-defined]
                self._check_scales(scales[:read])
                floats[:read] = steps[:read]
                products[first : first + read] = floats[:read] @ weights * scales[:read]
        return products

    def segment(self, span: slice, label: str, score: float) -> Segment:
        blocks = self.blocks[span]
        first, last = blocks[0], blocks[-1]
        return Segment(
            float(first["start"]),
            min(float(last["end"]), self.video.duration),
            label,
            float(score),
            int(first["first_frame"]),
            int(last["last_frame"]),
            str(self.video.path),
            self.region,
            _hull(blocks[blocks["width"] > 0]),
        )

    @cached_property
    def middles(self) -> NDArray[np.float64]:
        return middles_of(self.blocks)

    @property
    def _files(self) -> TrackFiles:
        return track_files(self.folder, self.video.key, self.number)

    def _check_scales(self, scales: Floats) -> None:
        self._require(bool(((scales > 0) & (scales < _LARGEST_SCALE)).all()))

    def _require(self, is_sound: bool) -> None:
        if not is_sound:
            remedy = "take it out with `index --forget`, and index it again"
            raise DamagedIndexError(f"{self.video.path}: its index is damaged; {remedy}")

    @contextmanager
    def _opened(self, path: Path) -> Iterator[BinaryIO]:
        if not self.is_whole:
            raise DamagedIndexError(f"{self.video.path}: its index is damaged; index it again")
        with path.open("rb", buffering=0) as file:
            yield file


def tracks_of(folder: Path, encoder: Encoder, videos: Sequence[ProjectVideo]) -> list[Track]:
    return [Track(folder, encoder, v, n) for v in videos for n in range(len(v.view.places))]


def middles_of(blocks: NDArray[np.void]) -> NDArray[np.float64]:
    return np.asarray((blocks["start"] + blocks["end"]) / 2)


def blocks_between(middles: NDArray[np.float64], start: float, end: float) -> slice:
    first, stop = map(int, middles.searchsorted((start, end)))
    if first < stop:
        return slice(first, stop)
    beside = [number for number in (first - 1, first) if 0 <= number < len(middles)]
    nearest = min(beside, key=lambda number: abs(middles[number] - start))
    return slice(nearest, nearest + 1)


def _hull(boxes: NDArray[np.void]) -> tuple[int, int, int, int] | None:
    if not len(boxes):
        return None
    x, y = int(boxes["x"].min()), int(boxes["y"].min())
    right, bottom = (boxes["x"] + boxes["width"]).max(), (boxes["y"] + boxes["height"]).max()
    return x, y, int(right) - x, int(bottom) - y
