"""Finding the files that a label file names."""

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from gbhlfd.errors import DatasetError
from gbhlfd.labels.folders import may_name_a_video
from gbhlfd.labels.table import Table

_URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+://")
_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")
# What tells one computer or disk from another: a drive, a server, a home folder.
_MACHINE = re.compile(r"([a-z]:|//[^/]+)?(/(users|home|volumes|media|mnt)/[^/]+)?")
_TABLE_ENDING = re.compile(r"[ _.-](labels|predictions|annotations|frames)$", re.IGNORECASE)


class Locator:
    """Looks names up under a few folders, in order, and forgives what Windows and macOS forgive."""

    def __init__(self, roots: Sequence[Path], *, moved: bool = False) -> None:
        """`moved`: even relative names may have been written for another place."""
        self._moved = moved
        self._roots = [root for root in roots if root.is_dir()] or list(roots)
        self._likeliest_root = self._roots[0]
        self._found: dict[tuple[str, ...], Path] = {}
        self._listings: dict[Path, dict[str, list[str]]] = {}
        self._moved_from: dict[Path, tuple[str, float | None]] = {}

    @classmethod
    def beside(
        cls, label_file: Path, videos: Path | None, *usual_folders: str, moved: bool = False
    ) -> Locator:
        """Looks in `videos` alone, or else near the label file and then near its folder."""
        if videos is not None:
            return cls([videos], moved=moved)
        folder = label_file.parent
        if not usual_folders:
            return cls([folder])
        parent = folder.parent if folder.name not in ("", "..") else folder / ".."
        roots = [base / name for base in (folder, parent) for name in ("", *usual_folders)]
        return cls(roots, moved=moved)

    def find(self, origin: str, *names: str, length: float | None = None) -> Path:
        """The first of these spellings that exists, or else where the first one should be.

        `length` is the video's, as the labels state it. It helps to tell a copy from a namesake.
        """
        if names not in self._found:
            if _URL.match(names[0]):
                raise DatasetError(f"{origin}: {names[0]!r} is not a local path")
            spellings = [name.replace("\\", "/") for name in names]
            found = (path for name in spellings for path in self._matches(name, length))
            self._found[names] = next(found, None) or self._likeliest_root / spellings[0]
        return self._found[names]

    def namesake(self, table: Table) -> Path:
        """The video of a table that names none: a.mp4 for a.csv, a_labels.csv or worksheet "a"."""
        stems = [table.stem, table.path.stem]
        stems += [_TABLE_ENDING.sub("", stem) for stem in stems]
        found = (path for stem in stems for path in self._under_roots(stem))
        is_default_title = re.fullmatch(r"Sheet ?\d*", table.stem)
        absent = self._likeliest_root / stems[3 if is_default_title else 2]
        return next(found, absent)

    def _matches(self, name: str, length: float | None) -> Iterator[Path]:
        if not _ABSOLUTE.match(name):
            yield from self._under_roots(name)
            if not self._moved:
                return
        elif exists(Path(name)):
            yield Path(name)
        # Written on another machine: the end of the path may still hold here.
        parts = name.strip("/").split("/")
        for first in range(len(parts)):
            for path in self._under_roots("/".join(parts[first:])):
                if self._may_claim(path, _fold(name), length):
                    yield path

    def _may_claim(self, path: Path, name: str, length: float | None) -> bool:
        """Two different files, such as a/1.mp4 and b/1.mp4, must not become one."""
        owner, owner_length = self._moved_from.setdefault(path, (name, length))
        is_copy = (
            length is not None and length == owner_length and _machine(name) != _machine(owner)
        )
        return name == owner or is_copy

    def _under_roots(self, name: str) -> Iterator[Path]:
        for root in self._roots:
            path = root / name if exists(root / name) else self._respelt(root, name)
            if path is not None:
                self._likeliest_root = root
                yield path

    def _respelt(self, root: Path, name: str) -> Path | None:
        """The one file whose name differs only in case or in how its accents are encoded.

        A video's name may lack its suffix.
        """
        path = root
        for part in Path(name).parts:
            listing = self._listing(path)
            spellings = listing.get(_fold(part)) or listing.get(f"{_fold(part)}/suffix", [])
            spellings = [part] if part == ".." else spellings
            if part not in spellings and len(spellings) != 1:
                return None
            path /= part if part in spellings else spellings[0]
        return path

    def _listing(self, folder: Path) -> dict[str, list[str]]:
        if folder not in self._listings:
            listing = self._listings[folder] = {}
            if os.access(folder, os.R_OK) and folder.is_dir():
                for entry in folder.iterdir():
                    listing.setdefault(_fold(entry.name), []).append(entry.name)
                    if may_name_a_video(entry):
                        listing.setdefault(f"{_fold(entry.stem)}/suffix", []).append(entry.name)
        return self._listings[folder]


def exists(path: Path) -> bool:
    # Path.exists raises on a name that is too long or a folder that is locked.
    return os.path.exists(path)  # noqa: PTH110


def _machine(name: str) -> str | None:
    found = _MACHINE.match(name)
    return found[0] if found and _ABSOLUTE.match(name) else None


def _fold(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
