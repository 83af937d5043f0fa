"""Telling which form of labels a file or a folder holds."""

from collections.abc import Callable, Iterable
from pathlib import Path

from gbhlfd.errors import DatasetError
from gbhlfd.labels.benchmarks import LIST_FOLDERS, read_official_splits, split_number
from gbhlfd.labels.boris_export import is_boris_export, read_boris_export
from gbhlfd.labels.boris_observations import samples_of
from gbhlfd.labels.boris_project import is_boris_project, read_boris_project
from gbhlfd.labels.dataset import Dataset, Sample
from gbhlfd.labels.delimited import find_table
from gbhlfd.labels.elan import is_elan, read_elan
from gbhlfd.labels.folder_sheet import describes_clips, read_beside_class_folders
from gbhlfd.labels.folders import entries, is_video_file, read_class_folders, subfolders
from gbhlfd.labels.frame_columns import is_frame_table
from gbhlfd.labels.frame_table import read_frame_table
from gbhlfd.labels.mmaction import is_list, read_list, read_list_pairs
from gbhlfd.labels.project_folder import LABELS_FILE, is_project
from gbhlfd.labels.project_rows import read_project
from gbhlfd.labels.reading import Reading
from gbhlfd.labels.sheet import has_labels, has_paths, is_sheet, read_sheets
from gbhlfd.labels.table import IsHeader, Table
from gbhlfd.labels.text import read_text
from gbhlfd.labels.workbook import WORKBOOK_SUFFIXES, find_worksheet_tables

_TABLE_SUFFIXES = (".csv", ".tsv", *WORKBOOK_SUFFIXES)
# Where DeepEthogram's and SimBA's projects keep their tables.
_PROJECT_FOLDERS = ("DATA", "csv/targets_inserted", "project_folder/csv/targets_inserted")


def read_file(path: Path, reading: Reading) -> list[Dataset]:
    # As a plain sheet, the time that nobody has watched would be learnt as background.
    if path.name == LABELS_FILE and is_project(path.parent):
        return read_folder(path.parent, reading)
    if (number := split_number(path)) is not None:
        return read_official_splits(path.parent, reading.videos, only=number)
    return [Dataset(path.name, tuple(_samples_in_file(path, reading)))]


def read_folder(folder: Path, reading: Reading) -> list[Dataset]:
    if is_project(folder):
        return [read_project(folder, reading, _samples_in_file)]
    for place in (folder, *(folder / name for name in LIST_FOLDERS)):
        if place.is_dir() and (datasets := read_official_splits(place, reading.videos)):
            return datasets
    name = folder.resolve().name
    tables = _tables_in_folder(folder)
    if samples := _annotations_in_folder(folder, tables, reading):
        return [Dataset(name, tuple(samples))]
    if datasets := read_list_pairs(folder, reading.videos):
        return datasets
    # Beside a sheet, a lone folder is where the videos are, and not a class.
    has_classes = len(subfolders(folder)) > 1
    if sheet := _main_sheet(folder, tables, has_classes=has_classes):
        read = read_beside_class_folders if has_classes else read_sheets
        if (listed := read(sheet, reading)) is not None:
            return [Dataset(sheet[0].path.name, tuple(listed))]
    if per_video := _per_video_tables(folder, [] if has_classes else tables):
        samples = [sample for table in per_video for sample in _read_tables([table], reading)]
        return [Dataset(name, tuple(samples))]
    return [Dataset(name, tuple(read_class_folders(folder)))]


def _samples_in_file(path: Path, reading: Reading) -> list[Sample]:
    if is_video_file(path):
        raise DatasetError(f"{path}: this is a video; give a folder of classes or a label file")
    if is_boris_project(path):
        return samples_of(read_boris_project(path), reading)
    if is_elan(path):
        return read_elan([path], reading)
    if tables := _tables(path, _is_labels):
        return _read_tables(tables, reading)
    if path.suffix.lower() not in WORKBOOK_SUFFIXES and is_list(path):
        return list(read_list(path, reading.videos))
    raise DatasetError(
        f"{path}: no header with the columns path and label, and not a BORIS export, "
        'a table of 0 and 1 per frame or a list of "path label" lines either'
    )


def _is_labels(table: Table) -> bool:
    return is_boris_export(table) or is_sheet(table)


def _tables(path: Path, is_header: IsHeader) -> list[Table]:
    """A per-frame table has no titles to know it by, so it is looked for last."""
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        return find_worksheet_tables(path, is_header, is_frame_table)
    text = read_text(path)
    table = find_table(path, text, is_header) or find_table(path, text, is_frame_table)
    return [table] if table else []


def _read_tables(tables: list[Table], reading: Reading) -> list[Sample]:
    if exports := list(filter(is_boris_export, tables)):
        return samples_of([o for table in exports for o in read_boris_export(table)], reading)
    if sheets := list(filter(is_sheet, tables)):
        return read_sheets(sheets, reading)
    return [sample for table in tables for sample in read_frame_table(table, reading)]


def _table_files(folder: Path) -> Iterable[Path]:
    return (path for path in entries(folder) if path.suffix.lower() in _TABLE_SUFFIXES)


def _is_named_labels(path: Path) -> bool:
    return path.stem.lower() == "labels"


def _tables_in_folder(folder: Path) -> list[Table]:
    tables: list[Table] = []
    failures = []
    for path in _table_files(folder):
        try:
            tables += _tables(path, lambda table: _is_labels(table) or describes_clips(table))
        except DatasetError as error:
            if _is_named_labels(path):
                raise
            failures.append(error)
    # An unreadable sheet is no matter beside class folders, but may be one export among many.
    if failures and (tables or len(subfolders(folder)) < 2):
        raise failures[0]
    return tables


def _annotations_in_folder(folder: Path, tables: list[Table], reading: Reading) -> list[Sample]:
    """From ELAN and BORIS. A project is read only without exports, which would repeat it."""
    observations = [o for t in filter(is_boris_export, tables) for o in read_boris_export(t)]
    elan_files = _elan_files(folder)
    if not (observations or elan_files or any(map(is_sheet, tables))):
        projects = filter(is_boris_project, entries(folder))
        observations = [o for path in projects for o in read_boris_project(path)]
    samples = read_elan(elan_files, reading) if elan_files else []
    return samples + samples_of(observations, reading)


def _main_sheet(folder: Path, tables: list[Table], *, has_classes: bool) -> list[Table]:
    """The worksheets of the one file that lists the folder's videos, if there is one."""
    wanted: Callable[[Table], bool] = describes_clips if has_classes else is_sheet
    sheets = [table for table in tables if has_paths(table) and not is_frame_table(table)]
    named = [table for table in sheets if _is_named_labels(table.path)]
    sheets = list(filter(has_labels, named)) or list(filter(wanted, named or sheets))
    if len(files := {table.path.name for table in sheets}) > 1:
        raise DatasetError(f"{folder}: it holds {len(files)} label sheets; give one of them")
    return sheets


def _per_video_tables(folder: Path, tables: list[Table]) -> list[Table]:
    """Those among `tables`, or else those of a project or of a folder per recording."""
    tables = [table for table in tables if is_sheet(table) or is_frame_table(table)]
    if tables:
        # DeepEthogram keeps its own answers beside the labels.
        return [t for t in tables if not t.path.stem.endswith("_predictions")] or tables
    if (folder / "project_config.yaml").is_file() or any(
        (folder / place / "project_config.ini").is_file() for place in ("", "project_folder")
    ):
        for place in (folder / name for name in _PROJECT_FOLDERS):
            if place.is_dir():
                return _per_video_tables(place, _tables_in_folder(place))
    files = [
        path for inner in subfolders(folder) for path in sorted(inner.glob("[!.]*_labels.csv"))
    ]
    return [table for path in files for table in _tables(path, is_frame_table)]


def _elan_files(folder: Path) -> list[Path]:
    """Those in the folder, or else those of a folder per recording."""
    if found := list(filter(is_elan, entries(folder))):
        return found
    for recording in subfolders(folder):
        inside = list(filter(is_elan, entries(recording)))
        if not inside:
            return []
        found += inside
    return found
