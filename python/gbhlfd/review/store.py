"""Keeping labels.csv: each edit is applied to the sheet as it is now, and is on disk on return."""

import hashlib
import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from filelock import FileLock, Timeout

from gbhlfd.errors import DatasetError, GbhlfdError
from gbhlfd.labels.locator import exists
from gbhlfd.labels.text import read_bytes
from gbhlfd.review.journal import Journal
from gbhlfd.review.label import Change, Label
from gbhlfd.review.places import Places
from gbhlfd.review.sheet import Sheet
from gbhlfd.runtime.atomic import replacing

_LOCK_SECONDS = 10


class RefusedEdit(GbhlfdError):
    """Trying again will not help."""


@dataclass(frozen=True)
class Snapshot:
    """The sheet at one moment."""

    content: bytes
    sheet: Sheet

    @cached_property
    def revision(self) -> str:
        return f"{hashlib.sha256(self.content).hexdigest()[:16]}-{self.sheet.places.revision}"

    @cached_property
    def labels(self) -> dict[Label, None]:
        return dict.fromkeys(filter(None, self.sheet.labels))

    @cached_property
    def names(self) -> list[str]:
        return list(dict.fromkeys(label.name for label in self.labels))


class LabelStore:
    """Safe to use from several threads and processes. `folder` holds its lock and its journal."""

    def __init__(self, path: Path, folder: Path, places: Places) -> None:
        self.places = places
        self._path, self._folder = path, folder
        self._journal = Journal(folder / "edits.jsonl")
        self._threads = threading.RLock()
        self._processes = FileLock(folder / "lock", timeout=_LOCK_SECONDS)
        self._last: Snapshot | None = None

    def read(self) -> Snapshot:
        with self._threads:
            content, last = self._content(), self._last
            if not (last and last.content == content and last.sheet.places is self.places):
                last = self._last = Snapshot(content, Sheet.read(self._path, content, self.places))
            return last

    def apply(self, changes: Sequence[Change]) -> tuple[Snapshot, Snapshot]:
        """Returns the sheet before and after. An edit that is sent twice counts once."""
        with self._locked():
            before = self.read()
            _check(changes, before)
            sheet, notes = before.sheet.changed(changes, self._journal.notes)
            after = Snapshot(sheet.content(), sheet)
            if any(notes.values()):
                self._journal.record([], notes)  # Before their only other copy goes.
            with replacing(self._path) as temporary:
                temporary.write_bytes(after.content)
                # Syncing is slow, and the last look must come just before the rename.
                with temporary.open("rb+") as file:
                    os.fsync(file.fileno())
                if self._content() != before.content:
                    raise GbhlfdError(f"{self._path}: another program is saving it")
            self._last = after
            self._journal.record(changes, {})
            return before, after

    def add_new(self, labels: Sequence[Label]) -> int:
        """Leaves out those that are there, or were and have been corrected. Returns how many."""
        with self._locked():
            known = self.read().labels.keys() | self._journal.removed | self._journal.added.keys()
            new = [Change(None, label) for label in dict.fromkeys(labels) if label not in known]
            if new:
                self.apply(new)
            return len(new)

    def undone(self) -> list[Change]:
        """The edits that were made here, and that another program has saved the sheet without."""
        with self._threads:
            self._journal.refresh()
            undone = self._journal.undone(self.read().labels.keys())
            return [c for c in undone if all(self.places.holds(each) for each in c if each)]

    def settle(self, *, restore: bool) -> None:
        """Puts back the edits that were undone, or else accepts the sheet without them."""
        with self._locked():
            (self.apply if restore else self._journal.forget)(self.undone())

    def _content(self) -> bytes:
        return read_bytes(self._path) if exists(self._path) else b""

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            self._folder.mkdir(exist_ok=True)
            with self._threads, self._processes:
                self._journal.refresh()
                yield
        except Timeout:
            raise DatasetError(f"{self._path}: another gbhlfd review is writing it") from None


def _check(changes: Sequence[Change], now: Snapshot) -> None:
    """A label that was changed elsewhere is not changed again blindly."""
    made = {new for _, new in changes}
    for old, new in changes:
        if old and new and not (old in now.labels or new in now.labels or old in made):
            raise RefusedEdit(f"That {old.name} label was changed in another tab or program.")
    spellings = {name.casefold(): name for name in now.names}
    leaving = {old for old, _ in changes}
    for name in {new.name for new in made if new}:
        other = spellings.setdefault(name.casefold(), name)
        is_used = (
            each.name == other and each not in leaving for each in (*now.labels, *made) if each
        )
        if other != name and any(is_used):
            raise RefusedEdit(f"{name} differs only in case from {other}.")
