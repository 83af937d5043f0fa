"""Rows of text under a header, from delimited text or from a worksheet."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path

from gbhlfd.errors import DatasetError
from gbhlfd.labels.numerals import UNITS, DecimalMarks

MAX_PREAMBLE_ROWS = 500
BLANK = frozenset({""})
NO_VALUE = BLANK | {"-", ".", "--", "na", "n/a", "#n/a", "nan", "none", "null"}
_UNIT_CELLS = frozenset({"", "-", "px", "pixels", "mm:ss", "hh:mm:ss", *UNITS})
# Before these, an apostrophe only tells a spreadsheet that the cell is no formula.
_FORMULA_GUARD = re.compile(r"'\s*[-=+@\uff1d\uff0b\uff0d\uff20]")


def column_key(title: str) -> str:
    """Makes "Start (s)", "start_s" and "START S" the same."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", title)).casefold()


def unguarded(text: str) -> str:
    return text[1:].lstrip() if text[:1] == "'" and _FORMULA_GUARD.match(text) else text


@dataclass(slots=True)
class Row:
    origin: str
    cells: list[str]
    marks: DecimalMarks

    def text(self, column: int | None) -> str:
        return "" if column is None or column >= len(self.cells) else unguarded(self.cells[column])

    def required(self, column: int | None, what: str) -> str:
        if not (text := self.text(column)):
            raise DatasetError(f"{self.origin}: the {what} is blank")
        return text

    def number(
        self, column: int | None, parse: Callable[[str], float], missing: Set[str] = NO_VALUE
    ) -> float | None:
        """None for a cell that holds one of the `missing` words."""
        text = self.text(column)
        if text.lower() in missing:
            return None
        self.marks.note(text, self.origin)
        return self.parsed(column, parse)

    def parsed[T](self, column: int | None, parse: Callable[[str], T]) -> T | None:
        """None for a blank cell."""
        try:
            return parse(text) if (text := self.text(column)) else None
        except DatasetError as error:
            raise DatasetError(f"{self.origin}: {error}") from None


@dataclass
class Table:
    """`name` is for messages. `stem` is the file's or the worksheet's own name."""

    path: Path
    name: str
    stem: str
    titles: list[str]
    delimiter: str | None
    records: Callable[[], Iterator[tuple[int, list[str]]]]
    preamble: list[list[str]] = field(default_factory=list)

    @cached_property
    def keys(self) -> list[str]:
        return [column_key(title) for title in self.titles]

    def columns(self, names: Sequence[str]) -> list[int]:
        """The columns that have the first of these keys to be present."""
        name = next((name for name in names if name in self.keys), None)
        return [index for index, key in enumerate(self.keys) if key == name]

    def column(self, names: Sequence[str]) -> int | None:
        found = self.columns(names)
        if len(found) > 1:
            title = self.titles[found[0]]
            raise DatasetError(f"{self.name}: {len(found)} columns are named {title!r}")
        return found[0] if found else None

    def first_records(self, count: int) -> list[list[str]]:
        """The first rows that are not blank, unchecked."""
        near = islice(self.records(), MAX_PREAMBLE_ROWS)
        try:
            return list(islice((cells for _, cells in near if any(cells)), count))
        except DatasetError:
            return []

    def units(self) -> dict[int, str]:
        """By column, the keys in a row of units under the header."""
        rows = filter(_holds_only_units, self.first_records(1))
        return {index: column_key(cell) for cells in rows for index, cell in enumerate(cells)}

    def rows(self, untitled: int | None = None) -> Iterator[Row]:
        """Leaves out blank rows, comments, a row of units and repeats of the header.

        `untitled` is a column that is known to be one, though it may have no title.
        """
        marks = DecimalMarks(self.delimiter)
        width = 1 + max(n for n, title in enumerate(self.titles) if title or n == untitled)
        # Between commas, a cell with no title is likely the second half of a decimal.
        surplus = slice(width if self.delimiter == "," else len(self.titles), None)
        for number, cells in self.records():
            is_comment = not any(cells[1:]) and "".join(cells).startswith(("#", "```"))
            if is_comment or cells == self.titles or _holds_only_units(cells):
                continue
            origin = f"{self.name}, row {number}"
            if self.delimiter and any(cells[surplus]):
                raise DatasetError(
                    f"{origin}: more cells than the header has titles; "
                    f"put quotes around a value that holds {self.delimiter!r}"
                )
            yield Row(origin, cells, marks)
        marks.check()


IsHeader = Callable[[Table], bool]


def _holds_only_units(cells: list[str]) -> bool:
    return all(cell.strip("()[]") in _UNIT_CELLS for cell in cells)
