"""Telling the timelines that we wrote from those that someone has corrected since."""

import re
import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np

from gbhlfd.runtime import file_kinds
from gbhlfd.runtime.cache import Cache, digest
from gbhlfd.runtime.file_kinds import Kind

_NAME = file_kinds.ANNOTATIONS.name
_HEAD_BYTES = 4096
_BITS_AS_BLANKS = str.maketrans("01", " \t")
_TITLES = rb"start,end,label,score,start_frame,end_frame"
# Version 0.1.0 wrote no checksum, and just these fields.
_FIRST_SHEET = re.compile(_TITLES + rb"\n(?:[^,\n]+,[^,\n]+,[^\n]+,[\d.e-]+,\d+,\d+\n)*")
_FIRST_JSON = rb"\[\n  \{\n" + b"".join(rb'    "%s": .*\n' % t for t in _TITLES.split(b","))


def sealed_json(text: str) -> str:
    """JSON has no comments, so the checksum follows it as spaces and tabs, which readers skip."""
    return text + f"{zlib.crc32(text.encode()):032b}".translate(_BITS_AS_BLANKS) + "\n"


def remember(path: Path) -> None:
    """For a format with no place for a checksum, which the cache then keeps."""
    Cache(outlives_upgrades=True).store(_key(path), {"digest": np.array(digest(path.read_bytes()))})


def as_remembered(kind: Kind) -> Kind:
    """Of that kind, and not changed since `remember`, as far as the cache knows."""

    def matches(path: Path) -> bool:
        known = Cache(outlives_upgrades=True).load(_key(path))
        return kind.matches(path) and (
            not known or str(known["digest"]) == digest(path.read_bytes())
        )

    return Kind(kind.name, matches)


def _key(path: Path) -> str:
    return f"output {path.resolve()}"


def _starts(path: Path, pattern: bytes) -> bool:
    with path.open("rb") as file:
        return re.match(pattern, file.read(_HEAD_BYTES)) is not None


def _is_sealed(opening: bytes) -> Callable[[Path], bool]:
    return lambda path: _starts(path, opening) and file_kinds.ANNOTATIONS.matches(path)


def _is_sheet(path: Path) -> bool:
    if _starts(path, _TITLES + b"\n"):
        return _FIRST_SHEET.fullmatch(path.read_bytes()) is not None
    return _is_sealed(_TITLES)(path)


def _is_json(path: Path) -> bool:
    if _starts(path, rb"\[\]\n\Z|" + _FIRST_JSON + rb"  \}"):
        return True
    if not _starts(path, _FIRST_JSON):
        return False
    text = path.read_bytes().decode(errors="replace")
    return text == sealed_json(text.rstrip() + "\n")


SHEET = Kind(_NAME, _is_sheet)
JSON = Kind(_NAME, _is_json)
ANNOTATIONS = Kind(_NAME, _is_sealed(rb"[{<]"))
