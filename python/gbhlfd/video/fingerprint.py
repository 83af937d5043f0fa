"""Knowing a video again by its content, under any name, without reading all of it.

Models and projects store fingerprints, so the way they are taken must not change.
"""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from gbhlfd.video import Video, listed_files
from gbhlfd.video.images import is_numbered_image, natural_order

_PIECES = 32
_PIECE_BYTES = 16_384
_MOST_FILES = 8
_DIGITS = 12


def fingerprint(video: Video) -> str | None:
    """A hash of the size and of evenly spaced pieces. None if the video cannot be read twice."""
    hashed = hashlib.sha256()
    try:
        for piece in _of_array(video) if isinstance(video, np.ndarray) else _of_path(Path(video)):
            hashed.update(piece)
    except OSError, ValueError:
        return None
    return hashed.hexdigest()[:_DIGITS]


def fingerprints(videos: Iterable[Video]) -> list[str]:
    """Sorted, so that they say nothing of the videos' order or labels."""
    return sorted(set(filter(None, map(fingerprint, videos))))


def _of_array(frames: np.ndarray) -> Iterator[bytes]:
    yield repr(frames.shape).encode()
    for offset in _offsets(frames.size):
        yield frames.flat[offset : offset + _PIECE_BYTES].tobytes()


def _of_path(path: Path) -> Iterator[bytes]:
    if path.is_dir():
        files = sorted(filter(is_numbered_image, path.iterdir()), key=natural_order)
    else:
        files = listed_files(path) or [path]
    yield repr(len(files)).encode()
    for index in _spread(len(files) - 1, min(len(files), _MOST_FILES)):
        yield from _of_file(files[index])


def _of_file(path: Path) -> Iterator[bytes]:
    if not path.is_file():  # Opening a pipe would wait for its writer.
        raise FileNotFoundError(path)
    size = path.stat().st_size
    yield repr(size).encode()
    with path.open("rb") as file:
        for offset in _offsets(size):
            file.seek(offset)
            yield file.read(_PIECE_BYTES)


def _offsets(size: int) -> list[int]:
    """Where the pieces start. They cover all of what is small."""
    return _spread(max(size - _PIECE_BYTES, 0), min(size // _PIECE_BYTES + 1, _PIECES))


def _spread(last: int, count: int) -> list[int]:
    return [last * step // max(count - 1, 1) for step in range(count)]
