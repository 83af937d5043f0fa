"""Telling our own outputs from other files by what they hold, so that only they are replaced."""

import re
import zipfile
import zlib
from collections.abc import Callable, Collection
from pathlib import Path
from typing import NamedTuple

import numpy as np
lazy import av
lazy from PIL import Image

from gbhlfd.errors import VideoError
from gbhlfd.video.container import open_file

_HEAD_BYTES = 1 << 16
_MODEL_HEAD_BYTES = 1 << 23  # More than the longest header that the core reads.

BLANK_SEAL = "gbhlfd checksum 00000000"
_SEAL = re.compile(rb"gbhlfd checksum [0-9a-f]{8}")

# No other program quotes this title alone, so the quotes tell our tables from those scored by hand.
FRAME_TITLE = '"frame"'
_CUE = re.compile(r"(?m)^(?:\d+\n)?[\d:.,]+ --> [\d:.,]+\n(.*)\n(?:\n|\Z)")
_PAGE = rb"""<!DOCTYPE html>\n.*content="default-src 'none';.*<link rel="icon" href="data:,">"""
_TIMELINE_TITLE = rb"[^<]*: timeline</title>"

# Version 0.1.0 did not mark its videos, but x264 stores its settings in them.
_UNMARKED_VIDEO = re.compile(rb"x264 .* me=dia subme=1 .* threads=1 .* bframes=0 .* crf=22\.0 ")
# A picture of fields is three panels by two, each under a dark caption.
_PANEL_SIDE, _CAPTION_HEIGHT, _CAPTION_COLOUR, _JPEG_ERROR = 240, 26, (32, 33, 36), 8
_EVIDENCE_SIDE = 540


class Kind(NamedTuple):
    """`name` completes the words "it is not", and `matches` looks into an existing file.

    A video carries the name of its kind as a comment.
    """

    name: str
    matches: Callable[[Path], bool]


def sealed(text: str) -> str:
    """Fill in the first `BLANK_SEAL`, so that a later edit in another program can be told."""
    return text.replace(BLANK_SEAL, _seal_of(text.encode()), 1)


def subtitles(texts: Collection[str]) -> Kind:
    """SubRip has no place for a mark, so ours are those in which every cue is one of `texts`."""

    def is_label(cue: str) -> bool:
        return any(cue == text or cue.endswith(f": {text}") for text in texts)  # After a region.

    def matches(path: Path) -> bool:
        if not _starts(rb"WEBVTT\n|1\n")(path):
            return False
        content = re.sub(r"\AWEBVTT\n\n?", "", path.read_bytes().decode(errors="replace"))
        return not _CUE.sub("", content) and all(map(is_label, set(_CUE.findall(content))))

    return Kind("unedited subtitles from gbhlfd with these labels", matches)


def _starts(pattern: bytes, within: int = _HEAD_BYTES) -> Callable[[Path], bool]:
    def matches(path: Path) -> bool:
        with path.open("rb") as file:
            return re.match(pattern, file.read(within), re.DOTALL) is not None

    return matches


def _seal_of(content: bytes) -> str:
    return f"gbhlfd checksum {zlib.crc32(content):08x}"


def _is_sealed(path: Path) -> bool:
    if not _starts(b".*" + _SEAL.pattern)(path):
        return False
    content = path.read_bytes()
    blanked = _SEAL.sub(BLANK_SEAL.encode(), content, count=1)
    return _seal_of(blanked).encode() in _SEAL.findall(content)[:1]


def _archive_with(member: str, content: bytes = b"") -> Callable[[Path], bool]:
    def matches(path: Path) -> bool:
        try:
            with zipfile.ZipFile(path) as archive, archive.open(member) as file:
                return content in file.read(_HEAD_BYTES)
        except zipfile.BadZipFile, zlib.error, KeyError, OSError, RuntimeError:
            return False

    return matches


def _video(name: str) -> Kind:
    def matches(path: Path) -> bool:
        try:
            with open_file(path, str(path)) as container:
                tags = {key.lower(): value for key, value in container.metadata.items()}
                if "comment" in tags or len(container.streams) != 1:
                    return tags.get("comment") == name
                return _UNMARKED_VIDEO.search(bytes(next(container.demux()))) is not None
        except VideoError, av.FFmpegError:
            return False

    return Kind(name, matches)


def _is_fields_picture(path: Path) -> bool:
    try:
        with Image.open(path, formats=["PNG", "JPEG"]) as image:
            panel = image.width / 3, image.height / 2 - _CAPTION_HEIGHT
            # With a model, it is one frame under a caption.
            evidence = min(image.width, image.height - _CAPTION_HEIGHT)
            if min(panel) != _PANEL_SIDE and evidence != _EVIDENCE_SIDE:
                return False
            corner = np.asarray(image.convert("RGB").crop((0, 0, 2, 2)), int)
            return bool(np.abs(corner - _CAPTION_COLOUR).max() <= _JPEG_ERROR)
    except OSError, SyntaxError, ValueError, Image.DecompressionBombError:
        return False


MODEL = Kind(
    "a gbhlfd model", _starts(rb'.{8}\{"__metadata__":\{.*?"format":"gbhlfd"', _MODEL_HEAD_BYTES)
)
VECTORS = Kind("vectors from gbhlfd", _archive_with("vectors.npy"))
WINDOW_SCORES = Kind("window scores from gbhlfd", _starts(rb'start,end,"?raw:'))
FRAME_TABLE = Kind(
    "an unedited per-frame table from gbhlfd", _starts(FRAME_TITLE.encode() + b",background")
)
ANNOTATIONS = Kind("an unedited timeline from gbhlfd", _is_sealed)
TIMELINE_PAGE = Kind("a timeline page from gbhlfd", _starts(_PAGE + b"\n<title>" + _TIMELINE_TITLE))
REPORT_PAGE = Kind(
    "a report from gbhlfd", _starts(_PAGE + b"\n<title>(?!" + _TIMELINE_TITLE + b")")
)
BUDGET_SHEET = Kind("time budgets from gbhlfd", _starts(rb"[^\n]*share[^\n]*latency"))
BUDGET_WORKBOOK = Kind(BUDGET_SHEET.name, _archive_with("docProps/core.xml", b">gbhlfd<"))
LABELLED_VIDEO = _video("a labelled video from gbhlfd")
FIELDS_VIDEO = _video("a video from gbhlfd show")
FIELDS_PICTURE = Kind("a picture from gbhlfd show", _is_fields_picture)


def usual_kind(path: Path) -> Kind:
    """The kind that a suffix stands for where a command names none. A report may have any name."""
    return {".csv": BUDGET_SHEET, ".xlsx": BUDGET_WORKBOOK}.get(path.suffix.lower(), REPORT_PAGE)
