"""Spelling a label in the columns that a sheet has, whatever their order, titles and units."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

from gbhlfd.labels.dataset import Crop
from gbhlfd.labels.groups import is_subject_title
from gbhlfd.labels.numerals import FRAMES
from gbhlfd.labels.sheet import GROUP_KEYS, LABEL_KEYS, path_column
from gbhlfd.labels.table import Table
from gbhlfd.labels.time_columns import MINUTES_AND_SECONDS, SECONDS_IN, TimeColumns
from gbhlfd.output.text import spreadsheet_path, spreadsheet_text
from gbhlfd.review.label import DECIMALS, Label
from gbhlfd.video.view import area_text

TITLES = ("path", "start", "end", "label", "region", "crop")


class Columns:
    def __init__(self, table: Table, decimal_mark: Literal[".", ","] = ".") -> None:
        self.table, self.decimal_mark = table, decimal_mark
        self._roles = TimeColumns(table).by_role
        self.times = [column.index for columns in self._roles.values() for column in columns]
        self._texts = {
            "path": path_column(table),
            "label": table.column(LABEL_KEYS),
            "region": table.column(["region"]),
            "crop": table.column(["crop"]),
        }
        # These describe the video, and a row without them would contradict its other rows.
        self._inherited = [
            index
            for index, key in enumerate(table.keys)
            if key in (*GROUP_KEYS, "split", "gaze") or is_subject_title(key)
        ]

    def completed(self) -> Columns:
        """With a last column for each part of a label that has none."""
        titles = [name for name, index in self._texts.items() if index is None]
        for role, columns in self._roles.items():
            if role != "duration" and all(column.unit == FRAMES for column in columns):
                titles.append(role)
        if not titles:
            return self
        return Columns(replace(self.table, titles=self.table.titles + titles), self.decimal_mark)

    def widened(self, row: list[str]) -> list[str]:
        missing = len(self.table.titles) - len(row)
        return row + [""] * missing if missing > 0 and len(row) > 1 else row

    def new_row(self, sibling: list[str] | None, notes: Mapping[str, str]) -> list[str]:
        """`sibling` is a row of the same video and region."""
        row = ["train" if key == "split" else "" for key in self.table.keys]
        for index in self._inherited if sibling else ():
            row[index] = (sibling or row)[index]
        return [notes.get(key, cell) for key, cell in zip(self._note_keys(), row, strict=True)]

    def notes(self, row: list[str]) -> dict[str, str]:
        ours = {*self.times, *self._texts.values()}
        cells = enumerate(zip(self._note_keys(), row, strict=False))
        return {key: cell for index, (key, cell) in cells if cell and index not in ours}

    def filled(
        self, row: list[str], old: Label | None, label: Label, crop: Crop | None
    ) -> list[str]:
        """The cells that need not change stay as they are spelt."""
        row = row + [""] * (len(self.table.titles) - len(row))
        texts = {} if old and old.name == label.name else {"label": spreadsheet_text(label.name)}
        if not old or old[:2] != label[:2]:
            texts["path"] = spreadsheet_path(label.video)
            texts["region"] = spreadsheet_text(label.region)
            # A crop without a name would tie the row to that crop, even after it is redrawn.
            texts["crop"] = area_text(crop) if crop and label.region else ""
        for name, index in self._texts.items():
            if index is not None and name in texts:
                row[index] = texts[name]
        if old and old[3:] == label[3:]:
            return row
        times = {"start": label.start, "end": label.end, "duration": label.end - label.start}
        for role, columns in self._roles.items():
            for column in columns:
                row[column.index] = self._time_text(times[role], column.unit)
        return row

    def _note_keys(self) -> list[str]:
        titles = self.table.titles
        return [f"{titles[:index].count(title)} {title}" for index, title in enumerate(titles)]

    def _time_text(self, seconds: float, unit: str) -> str:
        if unit == FRAMES:
            return ""  # The seconds count, and the old frame would disagree with them.
        decimals = DECIMALS if SECONDS_IN[unit] <= 1 else 2 * DECIMALS
        text = f"{seconds / SECONDS_IN[unit]:.{decimals}f}".rstrip("0").rstrip(".")
        if len(text.partition(".")[2]) == 3 and (self.decimal_mark == "," or unit == "ms"):
            text += "0"  # Or it could be read as thousands.
        return text.replace(".", self.decimal_mark) + "s" * (unit == MINUTES_AND_SECONDS)
