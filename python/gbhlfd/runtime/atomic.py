"""Writing a file so that it is either complete or untouched."""

import os
import secrets
import shutil
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from stat import S_IWUSR
from typing import TextIO

from gbhlfd.errors import GbhlfdError
from gbhlfd.labels.identity import file_identity
from gbhlfd.runtime.file_kinds import Kind, usual_kind
from gbhlfd.video import listed_files
from gbhlfd.video.images import is_numbered_image

type _Name = str | os.PathLike[str]


@contextmanager
def replacing(path: _Name) -> Iterator[Path]:
    """Yield an empty temporary file, with the same suffix, that becomes `path` on success.

    A symbolic link is written through, and a file that is replaced keeps its permissions.
    """
    target = _target(path)
    # The name does not include the target's, which may already be as long as names can be.
    temporary = target.with_name(f".gbhlfd-{secrets.token_hex(6)}{Path(path).suffix[:16]}")
    temporary.touch(exist_ok=False)
    try:
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        with suppress(OSError):  # There may be no previous file, or no permissions on this disk.
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as error:
        if error.strerror and error.filename in (None, str(temporary)):
            error.filename = os.fspath(path)
        raise
    finally:
        temporary.unlink(missing_ok=True)
    _sync_folder(target.parent)


@contextmanager
def replacing_text(path: _Name) -> Iterator[TextIO]:
    """Like `replacing`, but yield an open UTF-8 file that leaves line ends as they are."""
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        yield file


def check_output(path: _Name, inputs: Iterable[_Name], kind: Kind | None = None) -> None:
    """Raise `GbhlfdError` now if writing `path` later would fail or destroy something.

    It may replace only an empty file or an earlier output of its `kind`, which by default follows
    from its suffix, and never one of `inputs`.
    """
    check_outputs({Path(path): kind or usual_kind(Path(path))}, inputs)


def check_outputs(outputs: Mapping[Path, Kind], inputs: Iterable[_Name]) -> None:
    """Like `check_output` for each, but the inputs are looked at once."""
    roles = cache(partial(_roles, inputs))
    for path, kind in outputs.items():
        try:
            target = _target(path)
            if not target.parent.is_dir():
                raise GbhlfdError(f"cannot write {path}: there is no folder {target.parent}")
            if target.exists() and (role := _objection(target, kind, roles())):
                raise GbhlfdError(f"cannot write {path}: it is {role}")
        except OSError as error:
            raise GbhlfdError(f"cannot write {path}: {error.strerror}") from error
        if not os.access(target.parent, os.W_OK | os.X_OK):
            raise GbhlfdError(f"cannot write {path}: the folder {target.parent} is not writable")


def _roles(inputs: Iterable[_Name]) -> dict[Hashable, str]:
    """What each file that will be read is to the user."""
    roles: dict[Hashable, str] = {}
    for source in dict.fromkeys(inputs):
        parts = [(part, f"a part of the input {source}") for part in listed_files(source)]
        for file, role in [(Path(source), f"the input {source}"), *parts]:
            roles.setdefault(file_identity(file), role)
    return roles


def _objection(target: Path, kind: Kind, roles: Mapping[Hashable, str]) -> str | None:
    if role := roles.get(file_identity(target)):
        return role
    if is_numbered_image(target) and (role := roles.get(file_identity(target.parent))):
        return f"a frame of {role}"
    if target.stat().st_size and not kind.matches(target):
        return f"not {kind.name}; choose another name, or delete it first"
    return None


def _target(path: _Name) -> Path:
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise GbhlfdError(f"cannot write {path}: it is a folder")
    # Renaming over a device or a pipe would replace it for every other program.
    if target.exists() and not target.is_file():
        raise GbhlfdError(f"cannot write {path}: it is not a regular file")
    # A rename asks only the folder's permission, and root is allowed everything.
    if target.exists() and not (target.stat().st_mode & S_IWUSR and os.access(target, os.W_OK)):
        raise GbhlfdError(f"cannot write {path}: it is read-only")
    return target


def _sync_folder(folder: Path) -> None:
    """Make a rename survive a power cut, on the systems that can open a folder."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
