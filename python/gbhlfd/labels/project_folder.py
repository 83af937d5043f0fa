"""What a project's folder says of itself and of its videos. docs/project-folder.md describes it."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from gbhlfd.errors import DatasetError
from gbhlfd.video import listed_files
from gbhlfd.video.clip import Clip
from gbhlfd.video.fingerprint import fingerprint
from gbhlfd.video.images import natural_order
from gbhlfd.video.view import Area, Mask, View

FORMAT = 1
KIND = "gbhlfd project"
SETTINGS_FILE = "project.json"
LABELS_FILE = "labels.csv"
RECORDS_FOLDER = "index"


@dataclass(frozen=True)
class ProjectVideo:
    """A video as it was when it was indexed.

    Attributes:
        path: Where it is, as an absolute path.
        name: What ``labels.csv`` calls it: its path from the project's folder when it was added.
        duration: In seconds.
        frame_rate: Frames per second.
        size: The width and height of the upright picture.
        regions: Pairs of a name and ``(x, y, width, height)``. A lone crop has the name ``""``.
        masks: What is ignored.
        fps: The rate that replaces the video's own times, or stands in for them. Usually None.
        fingerprint: Of its content.
        stamp: Its size in bytes and the time of its last change, which spare a fingerprint.
        key: Names its files in the index. It changes whenever they do.
    """

    path: Path
    name: str
    duration: float
    frame_rate: float
    size: tuple[int, int]
    regions: tuple[tuple[str, Area], ...]
    masks: tuple[Mask, ...]
    fps: float | None
    fingerprint: str
    stamp: tuple[int, int] | None
    key: str

    @property
    def view(self) -> View:
        return View(self.regions, self.masks)

    @property
    def clip(self) -> Clip:
        """The video as the project looks at it."""
        return Clip(self.path, self.fps, regions=self.regions, ignore=self.masks)

    @property
    def problem(self) -> str | None:
        """``"missing"``, ``"changed"`` or None. The file is looked at each time."""
        if not os.path.exists(self.path):  # noqa: PTH110
            return "missing"
        stamp = stamp_of(self.path)
        if stamp and stamp == self.stamp:
            return None
        found = _fingerprint(self.path, stamp or self.path.stat().st_mtime_ns)
        return None if found == self.fingerprint else "changed"

    @property
    def complaint(self) -> str | None:
        """Its problem as a message, with the remedy."""
        return {
            "missing": f"{self.path} is missing; if it has moved, index it at its new place",
            "changed": f"{self.path} has changed since it was indexed; index it again",
            None: None,
        }[self.problem]

    def record_file(self, folder: Path) -> Path:
        stem = hashlib.sha256(os.fsencode(self.name)).hexdigest()[:20]
        return folder / RECORDS_FOLDER / f"{stem}.json"

    def record(self, folder: Path) -> dict[str, Any]:
        return vars(self) | {
            "path": name_in(folder, self.path),
            "regions": [{"name": name, "area": area} for name, area in self.regions],
            "masks": [mask._asdict() for mask in self.masks],
        }


def is_project(folder: Path) -> bool:
    """Other programs have a project.json too."""
    try:
        with (folder / SETTINGS_FILE).open("rb") as file:
            return KIND.encode() in file.read(4096)
    except OSError:
        return False


def read_settings(folder: Path) -> dict[str, Any]:
    if not is_project(folder):
        raise DatasetError(f"{folder}: not a project; `gbhlfd index VIDEO... -o PROJECT` makes one")
    with naming_damage(folder / SETTINGS_FILE):
        settings: dict[str, Any] = json.loads((folder / SETTINGS_FILE).read_bytes())
        if settings["format"] > FORMAT:
            raise DatasetError(
                f"{folder}: the project has format {settings['format']}, and this version reads "
                f"up to format {FORMAT}; upgrade gbhlfd"
            )
    return settings


def read_videos(folder: Path) -> list[ProjectVideo]:
    """In the order of their names. ``folder`` must be resolved."""
    files = (folder / RECORDS_FOLDER).glob("[!.]*.json")
    videos = [_read_video(folder, file) for file in files]
    return sorted(videos, key=lambda video: [natural_order(Path(p)) for p in video.name.split("/")])


def name_in(folder: Path, video: Path) -> str:
    """The way from a resolved folder to a video that leaves the folder least, so that the two can
    move together whichever of them was reached through a link."""
    typed = Path(os.path.abspath(video))  # noqa: PTH100
    real = Path(os.path.realpath(video.parent), video.name)
    spellings = [typed, real] if os.path.realpath(typed) == os.path.realpath(real) else [real]
    try:
        ways = [Path(os.path.relpath(spelling, folder)) for spelling in spellings]
    except ValueError:  # Another drive.
        return spellings[0].as_posix()
    return min(ways, key=lambda way: (way.parts.count(".."), len(way.parts))).as_posix()


def path_in(folder: Path, name: str) -> Path:
    return Path(os.path.normpath(folder / name))


def stamp_of(path: Path) -> tuple[int, int] | None:
    """None for a folder or a playlist, whose frames are in other files."""
    if not path.is_file() or listed_files(path):
        return None
    status = path.stat()
    return status.st_size, status.st_mtime_ns


@contextmanager
def naming_damage(file: Path) -> Iterator[None]:
    try:
        yield
    except DatasetError:
        raise
    except (ValueError, LookupError, TypeError, EOFError, OverflowError, RuntimeError) as error:
        raise DatasetError(f"{file}: the file is damaged ({error})") from None


@lru_cache(2**14)
def _fingerprint(path: Path, _stamp: object) -> str | None:
    return fingerprint(path)


def _read_video(folder: Path, file: Path) -> ProjectVideo:
    with naming_damage(file):
        record = json.loads(file.read_bytes())
        regions = [(region["name"], region["area"]) for region in record["regions"]]
        masks = [
            Mask(tuple(map(tuple, mask["rectangles"])), mask["width"], mask["height"])
            for mask in record["masks"]
        ]
        view = View.of(None, regions, masks, False)
        # It becomes part of the names of files that are read and deleted.
        if not re.fullmatch("[0-9a-f]+", record["key"]):
            raise ValueError("its key is not a hexadecimal number")
        width, height = record["size"]
        numbers = width, height, record["duration"], record["frame_rate"], record["fps"] or 1
        if not all(0 < number < 1e12 for number in numbers):
            raise ValueError("its size, duration or rate is out of range")
        return ProjectVideo(
            path=path_in(folder, record["path"]),
            name=str(record["name"]),
            duration=float(record["duration"]),
            frame_rate=float(record["frame_rate"]),
            size=(width, height),
            regions=view.regions,
            masks=view.ignore,
            fps=record["fps"],
            fingerprint=record["fingerprint"],
            stamp=record["stamp"] and tuple(record["stamp"]),
            key=record["key"],
        )
