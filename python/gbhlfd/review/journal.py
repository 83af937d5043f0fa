"""A record of the page's edits, kept beside the sheet.

A spreadsheet that opened the sheet earlier saves its own, older rows over it. The record tells
which edits that undid, so that they can be put back.
"""

import json
import os
from bisect import bisect_left
from collections.abc import Mapping, Sequence, Set
from contextlib import suppress
from pathlib import Path
from typing import Any

from gbhlfd.review.label import Change, Label
from gbhlfd.review.sheet import Notes

# A spreadsheet saves only the digits that it shows.
_ROUNDING_SECONDS = 0.001


class Journal:
    """A line of JSON per edit. `added` and `removed` are what they all come to."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._read_to = 0
        # With the label that it took the place of, if any.
        self.added: dict[Label, Label | None] = {}
        self.removed: set[Label] = set()
        self.notes: dict[Label, Notes] = {}

    def refresh(self) -> None:
        """Takes in the lines that have been added, also by another server."""
        with suppress(FileNotFoundError), self._path.open("rb") as file:
            file.seek(self._read_to)
            for line in file:
                if not line.endswith(b"\n"):
                    break
                self._read_to += len(line)
                with suppress(ValueError, TypeError, KeyError):  # A kill can cut a line short.
                    self._take(json.loads(line))

    def record(self, changes: Sequence[Change], notes: Mapping[Label, Notes]) -> None:
        self._append({"changes": changes, "notes": [pair for pair in notes.items() if pair[1]]})

    def forget(self, changes: Sequence[Change]) -> None:
        self._append({"forget": changes})

    def undone(self, labels: Set[Label]) -> list[Change]:
        """The edits that a sheet with these labels lacks."""
        back = self.removed & labels
        missing = {new: old for new, old in self.added.items() if new not in labels}
        others = sorted(labels - self.added.keys() - back) if missing else []
        lost = [
            Change(old if old in back else None, new)
            for new, old in missing.items()
            if not _is_rounded_in(others, new)
        ]
        return lost + [Change(old, None) for old in sorted(back - {old for old, _ in lost})]

    def _append(self, entry: Mapping[str, Any]) -> None:
        with self._path.open("ab") as file:
            # The first line break ends any line that was cut short.
            file.write(b"\n" * (file.tell() != self._read_to) + json.dumps(entry).encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())
        self.refresh()

    def _take(self, entry: Any) -> None:
        if "forget" in entry:
            for label in (Label.of_json(each) for pair in entry["forget"] for each in pair if each):
                self.added.pop(label, None)
                self.removed.discard(label)
            return
        for pair in entry["changes"]:
            old, new = (None if each is None else Label.of_json(each) for each in pair)
            first = old and (self.added.pop(old, None) or old)
            if old:
                self.removed.add(old)
            if new:
                self.removed.discard(new)
                self.added[new] = first
        self.notes.update((Label.of_json(label), _notes(own)) for label, own in entry["notes"])


def _notes(stored: Any) -> Notes:
    return {title: str(cell) for title, cell in dict(stored).items()}


def _is_rounded_in(in_order: Sequence[Label], label: Label) -> bool:
    first, stop = (
        bisect_left(in_order, (*label[:3], label.start + sign * _ROUNDING_SECONDS))
        for sign in (-1, 1)
    )
    return any(abs(each.end - label.end) < _ROUNDING_SECONDS for each in in_order[first:stop])
