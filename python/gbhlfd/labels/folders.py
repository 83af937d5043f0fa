"""A folder per class, perhaps under train and test or val."""

import os
import warnings
from collections.abc import Iterator
from pathlib import Path

from gbhlfd.errors import DatasetError, GbhlfdWarning
from gbhlfd.labels.dataset import NoLabelsError, Sample, Split
from gbhlfd.labels.listing import list_some
from gbhlfd.labels.splits import SIDES, split_of
from gbhlfd.labels.text import tidy_name
from gbhlfd.video import TIFF_SUFFIXES, is_stack
from gbhlfd.video.images import IMAGE_SUFFIXES, is_numbered_image, natural_order


def _suffixes(names: str) -> frozenset[str]:
    return frozenset(f".{name}" for name in names.split())


_VIDEO_SUFFIXES = _suffixes(
    "264 265 3g2 3gp asf avi dav divx dv f4v flv gif h264 h265 hevc ivf m2t m2ts m2v m4v mjpeg "
    "mjpg mkv mod mov mp4 mpeg mpg mts mxf nut ogg ogv qt rm rmvb ts vob webm wmv y4m"
)
_SIDECAR_SUFFIXES = IMAGE_SUFFIXES | _suffixes(
    "boris csv db eaf ini json log lrv mat md npy npz pdf pfsx srt thm tsv txt vtt wav "
    "xlsx xml yaml"
)
_SYSTEM_NAMES = frozenset(
    {"$RECYCLE.BIN", "@eaDir", "System Volume Information", "__MACOSX", "__pycache__"}
)


def entries(folder: Path) -> list[Path]:
    """What a folder holds, in natural order, without what the system put there."""
    try:
        paths = list(folder.iterdir())
    except OSError as error:
        raise DatasetError(f"{folder}: {error.strerror}") from error
    visible = (
        path
        for path in paths
        if not path.name.startswith((".", "~$")) and path.name not in _SYSTEM_NAMES
    )
    return sorted(visible, key=natural_order)


def subfolders(folder: Path) -> list[Path]:
    return [path for path in entries(folder) if path.is_dir()]


def has_video_suffix(name: str | Path) -> bool:
    return Path(name).suffix.lower() in _VIDEO_SUFFIXES


def may_name_a_video(name: str | Path) -> bool:
    return has_video_suffix(name) or Path(name).suffix.lower() in TIFF_SUFFIXES


def is_video_file(path: Path) -> bool:
    """A TIFF file is a video if it has several frames."""
    return has_video_suffix(path) or (may_name_a_video(path) and is_stack(path))


def videos_under(name: str) -> list[Path]:
    """The videos at any depth of a folder. Nothing for a file, or for one clip of images."""
    folder = Path(name)
    if not os.path.isdir(name) or _is_image_clip(entries(folder)):  # noqa: PTH112
        return []
    return list(_clips(folder, [], set()))


def clips_in_class_folders(root: Path) -> tuple[list[Sample], list[Path]]:
    """The clips, and what is left out."""
    left_out: list[Path] = []
    samples = []
    for parent, split in _class_parents(root, left_out).items():
        for path in entries(parent):
            if not path.is_dir():
                left_out += [path] if is_video_file(path) else []
                continue
            clips = list(_clips(path, left_out, {parent.resolve()}))
            left_out += [] if clips else [path]
            label = tidy_name(path.name)
            samples += [
                Sample(clip, label, split=split, origin=clip.relative_to(root).as_posix())
                for clip in clips
            ]
    return samples, left_out


def read_class_folders(root: Path) -> list[Sample]:
    samples, left_out = clips_in_class_folders(root)
    if not samples:
        raise NoLabelsError(
            f"{root}: no labels found; put the clips in a folder per class, or give a label file"
        )
    if left_out:
        names = list_some([path.relative_to(root).as_posix() for path in left_out], ", ")
        message = f"{root}: left out {len(left_out)} that are not clips of a class: {names}"
        warnings.warn(message, GbhlfdWarning, stacklevel=2)
    return samples


def _class_parents(root: Path, left_out: list[Path]) -> dict[Path, Split | None]:
    """The folders that hold class folders, and the side that each is on."""
    folders = subfolders(root)
    sides = {path: SIDES[path.name.lower()] for path in folders if path.name.lower() in SIDES}
    # Among other classes, "train" or "training" may be one too.
    if not sides or (len(sides) < len(folders) and not any(map(_holds_classes, sides))):
        return {root: None}
    left_out += [path for path in folders if path not in sides]
    return {path: split_of(side, sides.values()) for path, side in sides.items()}


def _holds_classes(folder: Path) -> bool:
    if any(map(is_video_file, entries(folder))):
        return False
    return any(not _is_image_clip(entries(path)) for path in subfolders(folder))


def _is_image_clip(contents: list[Path]) -> bool:
    images = list(filter(is_numbered_image, contents))
    # Opening every frame of every clip would take long, so the first and last stand for them.
    others = set(contents).difference(images[1:-1])
    return bool(images) and not any(map(is_video_file, others))


def _clips(folder: Path, left_out: list[Path], ancestors: set[Path]) -> Iterator[Path]:
    if folder.resolve() in ancestors:  # a link that leads back up
        return
    for path in entries(folder):
        if not path.is_dir():
            if is_video_file(path):
                yield path
            elif path.suffix.lower() not in _SIDECAR_SUFFIXES:
                left_out.append(path)
        elif _is_image_clip(entries(path)):
            yield path
        else:
            yield from _clips(path, left_out, ancestors | {folder.resolve()})
