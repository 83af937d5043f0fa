"""Telling that two paths are one file."""

import os
from collections.abc import Hashable, Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

from gbhlfd.labels.dataset import Sample


def file_identity(path: str | os.PathLike[str]) -> Hashable:
    """Equal for every spelling of a file, and for links to it."""
    try:
        status = Path(path).stat()
    except OSError, ValueError:
        return os.path.normpath(Path(path).absolute())
    # Some network drives give every file the number 0.
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)


def with_one_spelling(samples: Iterable[Sample]) -> list[Sample]:
    """Each video goes by the first path that names it, so that paths can be compared."""
    firsts: dict[Hashable, Path] = {}

    @cache
    def first(path: Path) -> Path:
        return firsts.setdefault(file_identity(path), path)

    return [s if first(s.path) == s.path else replace(s, path=first(s.path)) for s in samples]
