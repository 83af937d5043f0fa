"""Excel workbooks, with each cell as the text that it would have in a CSV."""

import datetime
import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing
from functools import cache, partial
from itertools import islice, product
from pathlib import Path
from typing import Any

lazy from openpyxl import load_workbook
lazy from openpyxl.utils import column_index_from_string

from gbhlfd.errors import DatasetError, GbhlfdWarning
from gbhlfd.labels.folders import may_name_a_video
from gbhlfd.labels.table import MAX_PREAMBLE_ROWS, IsHeader, Table
from gbhlfd.labels.text import MAX_MEGABYTES, MAX_ROWS, read_bytes, trim

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
_MAX_CELLS = 50_000_000
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})"')


def find_worksheet_tables(path: Path, *header_tests: IsHeader) -> list[Table]:
    """The table of each visible worksheet that has one, by the first test that any row passes."""
    tables = []
    for title, rows in _worksheets(path).items():
        name = f"{path.name}, worksheet {title!r}"
        top = rows[:MAX_PREAMBLE_ROWS]
        for is_header, (index, titles) in product(header_tests, enumerate(top)):
            records = partial(_records, rows, index + 1)
            table = Table(path, name, title, titles, None, records, rows[:index])
            if is_header(table):
                tables.append(table)
                break
        else:
            if any(may_name_a_video(cell) for cells in top for cell in cells):
                message = f"{name}: left out, because it has no header with path and label"
                warnings.warn(message, GbhlfdWarning, stacklevel=2)
    return tables


def _records(rows: list[list[str]], first: int) -> Iterator[tuple[int, list[str]]]:
    return enumerate(islice(rows, first, None), first + 1)


def _worksheets(path: Path) -> dict[str, list[list[str]]]:
    content = read_bytes(path)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_MEGABYTES * 1_000_000:
                raise DatasetError(f"{path}: unpacked, larger than the limit of {MAX_MEGABYTES} MB")
        with warnings.catch_warnings():
            # openpyxl warns of styles and extensions that it would lose on saving.
            warnings.filterwarnings("ignore", module="openpyxl")
            return _read_cells(path, content)
    except DatasetError:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise.
        raise DatasetError(
            f"{path}: not a workbook that can be read; it is damaged or has a password"
        ) from error


def _read_cells(path: Path, content: bytes) -> dict[str, list[list[str]]]:
    @cache
    def load(*, data_only: bool) -> Any:
        book = load_workbook(io.BytesIO(content), read_only=True, data_only=data_only)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # Some programs state a wrong size.
        return books.enter_context(closing(book))

    def results(title: str) -> Iterator[tuple[int, Any]]:
        """The workbook is read a second time only if a formula is met."""
        yield from enumerate(load(data_only=True)[title].iter_rows())

    worksheets: dict[str, list[list[str]]] = {}
    rows_left, cells_left = MAX_ROWS, _MAX_CELLS
    with ExitStack() as books:
        for sheet in load(data_only=False).worksheets:
            if sheet.sheet_state != "visible":
                continue
            rows = worksheets[sheet.title] = []
            for cells in _rows(sheet, results(sheet.title)):
                rows_left, cells_left = rows_left - 1, cells_left - len(cells)
                if min(rows_left, cells_left) < 0:
                    raise DatasetError(
                        f"{path}: more than the limit of {MAX_ROWS:,} rows or {_MAX_CELLS:,} cells"
                    )
                rows.append([_text(cell) for cell in cells])
            _fill_merged_cells(sheet, rows)
    return worksheets


def _rows(written: Any, results: Iterator[tuple[int, Any]]) -> Iterator[Any]:
    """A formula gives its saved result. Without one it stays a formula, and is not a blank."""
    for index, cells in enumerate(written.iter_rows()):
        if any(cell.data_type == "f" for cell in cells):
            values = next(row for number, row in results if number == index)
            yield [
                cell if value.value is None and value.data_type != "str" else value
                for cell, value in zip(cells, values, strict=True)
            ]
        else:
            yield cells


def _fill_merged_cells(sheet: Any, rows: list[list[str]]) -> None:
    """A cell that is merged down over several rows, such as a subject's name, is in them all."""
    # openpyxl lists merged cells only if it holds the whole workbook in memory.
    with sheet._get_source() as source:
        ranges = sorted(_MERGED.findall(source.read()), key=lambda merged: int(merged[1]))
    filled_until: dict[int, int] = defaultdict(int)
    for letters, first, last in ranges:
        column, top = column_index_from_string(letters.decode()) - 1, int(first) - 1
        if filled_until[column] <= top < len(rows) and column < len(rows[top]):
            filled_until[column] = int(last)
            for cells in rows[top + 1 : int(last)]:
                cells += [""] * (column + 1 - len(cells))
                cells[column] = rows[top][column]


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime.time):
        value = datetime.datetime.combine(datetime.date.min, value) - datetime.datetime.min
    if isinstance(value, datetime.timedelta):
        return _clock(value, cell.number_format.lower())
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else trim(str(value))


def _clock(time: datetime.timedelta, style: str) -> str:
    """In the fields that Excel shows: it stores a typed 1:05 as an hour and five minutes."""
    sign = "-" if time < datetime.timedelta() else ""
    minutes, milliseconds = divmod(round(1000 * abs(time.total_seconds())), 60_000)
    hours, minute = divmod(minutes, 60)
    seconds = f"{milliseconds / 1000:06.3f}".removesuffix(".000")
    if "h" not in style:
        return f"{sign}{minutes}:{seconds}"
    if "s" not in style and not milliseconds:
        return f"{sign}{hours}:{minute:02}"
    return f"{sign}{hours}:{minute:02}:{seconds}"
