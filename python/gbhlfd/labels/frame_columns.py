"""Recognising a per-frame table, and which of its columns are behaviours."""

import configparser
import re
from pathlib import Path

from gbhlfd.errors import DatasetError
from gbhlfd.labels.dataset import BACKGROUND
from gbhlfd.labels.groups import is_subject_title
from gbhlfd.labels.locator import exists
from gbhlfd.labels.sheet import PATH_KEYS, has_labels
from gbhlfd.labels.table import NO_VALUE, Row, Table, unguarded
from gbhlfd.labels.text import read_text, tidy_name

UNLABELLED, BLANK, OTHER = -1, 2, 3
_CODES = {
    **dict.fromkeys(NO_VALUE, UNLABELLED),
    **{f"{n}{tail}": n for n in (-1, 0, 1) for tail in ("", ".0", ",0", ".00", ",00", ".000")},
    "\u22121": UNLABELLED,
    "false": 0,
    "true": 1,
    "": BLANK,
}
FRAME_KEYS = ("frame", "frames", "framenumber", "frameindex", "frameidx", "frameno", "frameid")
INDEX_KEYS = ("", "unnamed0", "index", "scorer")
TIME_UNITS = {
    word + unit: "ms" if unit == "ms" else "s"
    for word in ("time", "timestamp")
    for unit in ("", "s", "sec", "seconds", "ms")
}
_NO_BEHAVIOURS = {*FRAME_KEYS, *INDEX_KEYS, *TIME_UNITS, *PATH_KEYS, "crop", "region", "group"}
_NUMBER = re.compile(r"[-+\d][-+\d.,:e]*")
_ROWS_TO_JUDGE_BY = 50


def is_frame_table(table: Table) -> bool:
    """Titles that are words, above rows of numbers that have a column of flags."""
    is_number = _NUMBER.fullmatch
    if not any(table.keys) or any(map(is_number, table.titles)) or has_labels(table):
        return False
    if any(delimiter in table.titles[0] for delimiter in ",;\t") and len(table.titles) == 1:
        return False
    if table.columns(PATH_KEYS) and not table.columns([*FRAME_KEYS, *TIME_UNITS]):
        return False
    rows = table.first_records(2)
    if not rows or any(rows[-1][len(table.titles) :]):
        return False
    cells = _pick(rows[-1], _value_columns(table))
    is_numeric = all(is_number(cell) or cell.lower() in _CODES for cell in cells)
    may_have_notes = bool(table.columns([*FRAME_KEYS, BACKGROUND]))
    return (is_numeric or may_have_notes) and bool(_flag_columns(table))


def flags_in(row: Row, columns: list[int]) -> list[int]:
    """0 or 1 for each column, or else UNLABELLED, BLANK or OTHER."""
    return [_CODES.get(cell.lower(), OTHER) for cell in _pick(row.cells, columns)]


def index_column(table: Table) -> int | None:
    """The row numbers that pandas and R write. Unless they come first, they must count up."""
    for column in (index for index, key in enumerate(table.keys) if key in INDEX_KEYS):
        cells = [_pick(row, [column])[0] for row in table.first_records(_ROWS_TO_JUDGE_BY)]
        numbers = [int(cell) for cell in cells if re.fullmatch("[0-9]{1,12}", cell)]
        if column == 0 or (len(numbers) == len(cells) and numbers == sorted(set(numbers))):
            return column
    return None


def _pick(cells: list[str], columns: list[int]) -> list[str]:
    return [cells[column] if column < len(cells) else "" for column in columns]


def _value_columns(table: Table) -> list[int]:
    keys = enumerate(table.keys)
    return [index for index, key in keys if key not in _NO_BEHAVIOURS and not is_subject_title(key)]


def _flag_columns(table: Table) -> list[int]:
    columns = _value_columns(table)
    rows = [_pick(cells, columns) for cells in table.first_records(_ROWS_TO_JUDGE_BY)]
    found = []
    for column, cells in zip(columns, zip(*rows, strict=True), strict=False):
        filled = [cell.lower() for cell in cells if cell]
        if 2 * sum(cell in _CODES for cell in filled) >= len(filled):
            found.append(column)
    return found


def behaviour_columns(table: Table, chosen: tuple[str, ...]) -> tuple[list[int], bool]:
    """Their columns, and whether those are only a guess. SimBA's follow poses and features."""
    titles = [tidy_name(unguarded(title)) for title in table.titles]
    if missing := [name for name in chosen if name not in titles]:
        raise DatasetError(f"{table.name}: it has no column {missing[0]!r}")
    predicted = [title for title in titles if f"Probability_{title}" in titles]
    if names := chosen or [name for name in _simba_targets(table) if name in titles] or predicted:
        return [titles.index(name) for name in dict.fromkeys(names)], False
    columns = _flag_columns(table)
    if not any(title.endswith("_x") and f"{title[:-1]}y" in titles for title in titles):
        return columns, False
    last_measure = max(set(_value_columns(table)) - set(columns), default=-1)
    if columns[-1] < last_measure:
        raise DatasetError(f"{table.name}: it does not end in 0/1 columns; name them with --tier")
    return [column for column in columns if column > last_measure], True


def simba_project(table: Table) -> Path:
    """Its tables are in a folder such as project_folder/csv/targets_inserted."""
    return table.path.resolve().parent.parent.parent


def _simba_targets(table: Table) -> list[str]:
    path = simba_project(table) / "project_config.ini"
    if not exists(path):
        return []
    settings = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        settings.read_string(read_text(path))
        items = settings.items("SML settings")
    except configparser.Error:
        raise DatasetError(f"{path}: not a SimBA project's settings") from None
    return [name for key, name in items if key.startswith("target_name_")]
