"""Writing time budgets as CSV, a workbook or a page."""

import csv
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

lazy from openpyxl import Workbook
lazy from openpyxl.cell import WriteOnlyCell
lazy from openpyxl.utils import get_column_letter

from gbhlfd.errors import GbhlfdError
from gbhlfd.evaluation.observations import UNKNOWN_LENGTH, Observation
from gbhlfd.evaluation.time_budgets import Budgets, Cell, Level, levels_of
from gbhlfd.output import ethogram
from gbhlfd.output.clock import duration_text
from gbhlfd.output.figure_text import figure_text
from gbhlfd.output.palette import class_colours
from gbhlfd.output.text import spreadsheet_text, terminal_text
from gbhlfd.runtime.atomic import replacing, replacing_text
lazy from gbhlfd.output.page import write_page

_TABLE_NAMES: Mapping[Level, str] = {
    "video": "Videos",
    "region": "Regions",
    "group": "Groups",
    "all": "All videos",
}
_ROWS_ON_PAGE = 3000
_COLUMN_WIDTHS = {"video": 40, "account": 30, "behaviour": 20, "share_of": 20}


def budget_writer(path: Path) -> Callable[[Budgets, Path], None]:
    writers = {".csv": _write_csv, ".xlsx": _write_workbook, ".html": _write_page}
    if path.suffix.lower() not in writers:
        raise GbhlfdError(f"cannot write {path}: the name must end in one of {', '.join(writers)}")
    return writers[path.suffix.lower()]


def readable_table(budgets: Budgets, most_rows: int | None = None) -> list[list[str]]:
    """Titles and then rows, spelt for people, without the columns that are blank throughout."""
    titles = budgets.titles
    rows = [
        list(map(_cell_text, titles, row, strict=True)) for row in islice(budgets.rows(), most_rows)
    ]
    used = [n for n in range(len(titles)) if any(row[n] for row in rows)]
    head = [title.replace("bin_start", "from").replace("bin_end", "to") for title in titles]
    head = [title.removesuffix("_s") + " (s)" * title.endswith("_s") for title in head]
    head = [title.replace("_", " ").capitalize() for title in head]
    return [[row[n] for n in used] for row in (head, *rows)]


def note_on_shares(observations: Sequence[Observation]) -> str | None:
    unknown = {each.video for each in observations if each.basis == UNKNOWN_LENGTH}
    if not unknown:
        return None
    videos = f"{len(unknown):,} videos are" if len(unknown) > 1 else f"{min(unknown)} is"
    return (
        f"{videos} absent, unreadable or shorter than the labels, so shares that need the whole "
        "length are left blank; --videos names the videos' folder"
    )


def _cell_text(title: str, cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    if cell is None or title == "share":
        return figure_text(cell)
    return f"{cell:,}" if title == "count" else f"{cell:,.2f}"


def _tables(budgets: Budgets) -> dict[str, Budgets]:
    """Every level as a whole, and then every level in bins."""
    levels = levels_of(budgets.observations)
    return {
        _TABLE_NAMES[level] + " in bins" * bool(size): replace(
            budgets, level=level, bin_seconds=size
        )
        for size in dict.fromkeys([None, budgets.bin_seconds])
        for level in levels
    }


def _write_csv(budgets: Budgets, path: Path) -> None:
    with replacing_text(path) as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(budgets.titles)
        for row in budgets.rows():
            table.writerow([spreadsheet_text(c) if isinstance(c, str) else c for c in row])


def _write_workbook(budgets: Budgets, path: Path) -> None:
    tables = _tables(budgets)
    workbook = Workbook(write_only=True)
    workbook.properties.creator = "gbhlfd"
    with replacing(path) as temporary:
        for name, table in tables.items():
            sheet = workbook.create_sheet(name)
            sheet.freeze_panes = "A2"
            for number, title in enumerate(table.titles, 1):
                width = _COLUMN_WIDTHS.get(title, 12)
                sheet.column_dimensions[get_column_letter(number)].width = width
            sheet.append(table.titles)
            for row in table.rows():
                sheet.append(_worksheet_cells(sheet, row))
        workbook.save(temporary)


def _worksheet_cells(sheet: Any, row: list[Cell]) -> Iterator[Any]:
    for value in row:
        if not isinstance(value, str):
            yield value
        elif value.lstrip().startswith(tuple("=+-@#")):
            cell = WriteOnlyCell(sheet, terminal_text(value))
            # Otherwise "=1+1" is stored as a formula, and "#N/A" as an error.
            cell.data_type, cell.quotePrefix = "s", True
            yield cell
        else:
            yield terminal_text(value) or None


def _write_page(budgets: Budgets, path: Path) -> None:
    observations, colours = budgets.observations, class_colours(budgets.behaviours)
    overall = replace(budgets, level="all", bin_seconds=None)
    write_page(
        path,
        "budgets.html",
        videos=len({observation.video for observation in observations}),
        note=note_on_shares(observations),
        colours=colours,
        overall=overall.records(),
        tables={
            name: readable_table(table, _ROWS_ON_PAGE + 1)
            for name, table in _tables(budgets).items()
            if table.level != "all" or table.bin_seconds
        },
        most_rows=_ROWS_ON_PAGE,
        blocks=[_block(observation, colours) for observation in observations],
    )


def _block(observation: Observation, colours: Mapping[str, str]) -> dict[str, Any]:
    bouts = sorted(observation.bouts.items())
    lanes = [ethogram.lane(name, colours[name], spans) for name, spans in bouts]
    about = (
        observation.region,
        observation.subject if observation.subject != observation.group else None,
        observation.group,
        duration_text(observation.end - observation.start),
    )
    return ethogram.block(observation.video, about, observation.observed, lanes)
