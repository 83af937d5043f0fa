"""labels.csv as a document: rows change, and all else stays as its owner saved it."""

import codecs
import csv
import io
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gbhlfd.errors import DatasetError
from gbhlfd.labels.delimited import find_table
from gbhlfd.labels.identity import file_identity
from gbhlfd.labels.reading import Reading
from gbhlfd.labels.sheet import has_paths, is_sheet, read_sheets
from gbhlfd.labels.text import read_text
from gbhlfd.labels.video_times import VideoTimes
from gbhlfd.review.columns import TITLES, Columns
from gbhlfd.review.label import Change, Label
from gbhlfd.review.places import Places

Notes = Mapping[str, str]
"""A row's cells in the user's own columns, by title."""

_DECIMAL_COMMA = re.compile(r"[\d:]*,\d+")


@dataclass(frozen=True)
class Sheet:
    """`labels` has an entry for each of `rows`: None for a comment or a video of no project."""

    places: Places
    columns: Columns
    rows: Sequence[list[str]] = ()
    labels: Sequence[Label | None] = ()
    preamble: str = ""
    line_end: str = "\n"
    strangers: int = 0

    @classmethod
    def read(cls, path: Path, content: bytes, places: Places) -> Sheet:
        """`content` is what the file held a moment ago, and is empty if there is none."""
        text = read_text(path) if content else ""
        if not text.strip():
            text = ",".join(TITLES)
        table = find_table(path, text, lambda table: is_sheet(table) and has_paths(table))
        if table is None:
            raise DatasetError(f"{path}: no header with the columns path and label")
        *above, _, body = (text + "\n" * (text[-1] != "\n")).split("\n", len(table.preamble) + 1)
        times = VideoTimes(None)
        times.own_rates |= {file_identity(v.path): v.fps for v in places.videos.values() if v.fps}
        samples = read_sheets([table], Reading(None, times))
        rows = list(
            csv.reader(io.StringIO(body), skipinitialspace=True, delimiter=table.delimiter or ",")
        )
        labels: list[Label | None] = [None] * len(rows)
        for sample in samples:
            number = int(sample.origin.rpartition(" ")[2])
            labels[number - len(above) - 2] = places.label_of(sample)
        columns = Columns(table)
        cells = (row[index] for row in rows for index in columns.times if index < len(row))
        columns.decimal_mark = "," if any(map(_DECIMAL_COMMA.fullmatch, cells)) else "."
        mark = "\ufeff" * content.startswith(codecs.BOM_UTF8)
        return cls(
            places,
            columns,
            rows,
            labels,
            preamble=mark + "".join(f"{line}\n" for line in above),
            line_end="\r\n" if b"\r\n" in content else "\n",
            strangers=len(samples) - sum(label is not None for label in labels),
        )

    def content(self) -> bytes:
        text = io.StringIO()
        text.write(self.preamble.replace("\n", self.line_end))
        writer = csv.writer(
            text, lineterminator=self.line_end, delimiter=self.columns.table.delimiter or ","
        )
        writer.writerow(self.columns.table.titles)
        writer.writerows(self.rows)
        return text.getvalue().encode()

    def changed(
        self, changes: Sequence[Change], notes: Mapping[Label, Notes]
    ) -> tuple[Sheet, dict[Label, Notes]]:
        """The new sheet, and the notes of the rows that left it. A row gets back its `notes`."""
        columns = self.columns.completed()
        rows: list[list[str] | None] = list(map(columns.widened, self.rows))
        labels = list(self.labels)
        wanted = {label for change in changes for label in change if label}
        numbers: dict[Label, list[int]] = defaultdict(list)
        for number, label in enumerate(labels):
            if label in wanted:
                numbers[label].append(number)
        siblings = {(label[:2]): row for label, row in zip(labels, rows, strict=True) if label}
        removed: dict[Label, Notes] = {}
        for old, new in changes:
            own = numbers.pop(old, []) if old else []
            if new and not numbers[new]:
                if not own:
                    own = [len(rows)]
                    rows.append(columns.new_row(siblings.get(new[:2]), notes.get(new, {})))
                    labels.append(None)
                for number in own:
                    _, crop = self.places.region(new.video, new.region)
                    rows[number] = columns.filled(rows[number] or [], labels[number], new, crop)
                    labels[number] = new
                numbers[new] = own
            elif old:
                for number in own:
                    removed[old] = {**removed.get(old, {}), **columns.notes(rows[number] or [])}
                    rows[number] = None
        kept = [number for number, row in enumerate(rows) if row is not None]
        return replace(
            self,
            columns=columns,
            rows=[row for row in rows if row is not None],
            labels=[labels[number] for number in kept],
        ), removed
