"""The cache that lets training, evaluation and a long detection resume."""

import hashlib
import os
import sys
import warnings
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from secrets import token_hex
from typing import Any

import numpy as np
import platformdirs
lazy from numpy.typing import NDArray

from gbhlfd import _core
from gbhlfd.errors import GbhlfdError, GbhlfdWarning
from gbhlfd.video.fingerprint import fingerprint
from gbhlfd.video.notes import holding_notes, note_all
from gbhlfd.video.playlist import is_playlist
lazy from gbhlfd.recipe import Recipe
lazy from gbhlfd.video.clip import Clip

Arrays = Mapping[str, "NDArray[Any]"]

_DEFAULT_GIB = 8.0
# Only files with this suffix are ever deleted, whatever else the folder holds.
_SUFFIX = ".gbhlfd-cache"
# Pruning lists the whole folder, so during a job it waits until this share of the cap is new.
_PRUNING_SHARE = 1 / 16
_CHECKSUM_BYTES = 4
_NOTES = "notes about the video"
# Like a playlist, concat and DASH files keep their video in other files.
_LIST_STARTS = (b"ffconcat", b"<")
# Windows gives the time of creation in their place.
_HAS_CHANGE_TIMES = sys.platform != "win32"


def _folder() -> Path:
    return Path(os.environ.get("GBHLFD_CACHE") or platformdirs.user_cache_dir("gbhlfd")).absolute()


def _cap() -> int:
    text = os.environ.get("GBHLFD_CACHE_GIB") or str(_DEFAULT_GIB)
    try:
        return max(int(float(text) * 2**30), 0)
    except ValueError, OverflowError:
        raise GbhlfdError(f"GBHLFD_CACHE_GIB must be a number, got {text!r}") from None


@dataclass
class Cache:
    """Arrays on disk, by key. When it is over its cap, the entries used longest ago go first."""

    folder: Path = field(default_factory=_folder)
    cap: int = field(default_factory=_cap)
    # For entries whose keys say all that they depend on, and which are dear to make again.
    outlives_upgrades: bool = False
    _written: int = 0

    def through(self, key: str | None, compute: Callable[[], Arrays]) -> Arrays:
        """The stored arrays, or else the computed ones. A key of None is never stored."""
        if (stored := self.load(key)) is not None:
            return stored
        computed = compute()
        self.store(key, computed)
        return computed

    def through_video(self, key: str | None, name: str, compute: Callable[[], Arrays]) -> Arrays:
        """The same for work that reads a video. Its warnings are stored, and given each time."""

        def with_notes() -> Arrays:
            with holding_notes() as notes:
                return {**compute(), _NOTES: np.array(notes, str)}

        arrays = dict(self.through(key, with_notes))
        note_all(name, arrays.pop(_NOTES))
        return arrays

    def load(self, key: str | None) -> Arrays | None:
        path = self._path(key)
        if path is None or (stored := _load(path)) is None:
            return None
        with suppress(OSError):  # A cache that is read-only still serves.
            os.utime(path)
        return stored

    def store(self, key: str | None, arrays: Arrays) -> None:
        if path := self._path(key):
            self._store(path, arrays)

    def discard(self, key: str | None) -> None:
        if path := self._path(key):
            with suppress(OSError):
                path.unlink()

    def entries(self) -> list[tuple[Path, os.stat_result]]:
        """Least recently used first."""
        found = []
        with suppress(OSError):
            for path in self.folder.glob("*" + _SUFFIX):
                with suppress(FileNotFoundError):  # Another job may have pruned it.
                    found.append((path, path.stat()))
        return sorted(found, key=lambda entry: entry[1].st_mtime_ns)

    def prune(self, keep_bytes: int | None = None) -> None:
        self._written = 0
        entries = self.entries()
        excess = sum(stat.st_size for _, stat in entries)
        excess -= self.cap if keep_bytes is None else keep_bytes
        for path, stat in entries:
            if excess <= 0 and keep_bytes != 0:
                break
            with suppress(OSError):
                path.unlink()
            excess -= stat.st_size

    def _path(self, key: str | None) -> Path | None:
        if not key or not self.cap:
            return None
        return self.folder / (digest(key, "" if self.outlives_upgrades else _build()) + _SUFFIX)

    def _store(self, path: Path, arrays: Arrays) -> None:
        partial = path.with_name(f"partial-{token_hex(8)}{_SUFFIX}")
        try:
            # Descriptors say something of a private video, so the folder is its owner's alone.
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with partial.open("w+b") as file:
                np.savez(file, allow_pickle=False, **arrays)
                file.seek(0)
                file.write(_checksum(file.read()))
                self._written += file.tell()
            partial.replace(path)
            if self._written > self.cap * _PRUNING_SHARE:
                self.prune()
        except FileNotFoundError:
            pass  # Another job pruned the partial file.
        except OSError as error:
            with suppress(OSError):
                partial.unlink()
            message = f"cannot write to the cache {self.folder}: {error.strerror}"
            warnings.warn(message, GbhlfdWarning, stacklevel=1)


def _checksum(contents: bytes) -> bytes:
    """A zip file's own checksums cover neither its list of arrays nor what a reader skips."""
    return zlib.crc32(contents).to_bytes(_CHECKSUM_BYTES, "little")


def _load(path: Path) -> Arrays | None:
    """None if the entry is missing, cut short or damaged."""
    with suppress(OSError):
        contents = path.read_bytes()
        archive, checksum = contents[:-_CHECKSUM_BYTES], contents[-_CHECKSUM_BYTES:]
        if archive and checksum == _checksum(archive):
            return dict(np.load(BytesIO(archive)))
    return None


def digest(*parts: str | bytes) -> str:
    hashed = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else part.encode(errors="backslashreplace")
        hashed.update(len(data).to_bytes(8, "little"))
        hashed.update(data)
    return hashed.hexdigest()[:40]


def result_key(clip: Clip, recipe: Recipe, *parts: str) -> str | None:
    """None where the result depends on something that the cache cannot see."""
    key = None if recipe.outside_flow else clip_key(clip)
    return key and digest(key, recipe.to_json(), *parts)


def clip_key(clip: Clip) -> str | None:
    """Changes whenever the clip's files do. None if any of its input is not a file."""
    if clip.weights is not None:
        return None
    parts = [repr((clip.fps, clip.start, clip.end, clip.crop, clip.regions, clip.ignore))]
    for source in (clip.video,) if clip.gaze is None else (clip.video, clip.gaze):
        if not isinstance(source, str | os.PathLike):
            return None
        try:
            path = Path(source).resolve()
            if path.is_file() and _names_other_files(path):
                return None
            for file in sorted(path.iterdir()) if path.is_dir() else [path]:
                stat = file.stat()
                # The change time moves even when a copy restores the modification time.
                parts.append(f"{file} {stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}")
            if not _HAS_CHANGE_TIMES:
                parts.append(fingerprint(path) or "")
        except OSError, ValueError:
            return None
    return digest(*parts)


def _names_other_files(path: Path) -> bool:
    with path.open("rb", buffering=0) as file:
        head = file.read(16)
    return is_playlist(head) or head.startswith(_LIST_STARTS)


@cache
def _build() -> str:
    """All the code that a cached result went through."""
    files = [Path(_core.__file__), *sorted(Path(__file__).parents[1].rglob("*.py"))]
    libraries = [version(name) for name in ("av", "numpy", "scikit-learn")]
    return digest(*(file.read_bytes() for file in files), *libraries, _core.simd_level())
