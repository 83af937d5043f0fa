"""A sheet beside class folders, which says what folders cannot, such as who is in each clip."""

import warnings
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from gbhlfd.errors import DatasetError, GbhlfdWarning
from gbhlfd.labels.dataset import Sample
from gbhlfd.labels.folders import clips_in_class_folders
from gbhlfd.labels.identity import file_identity
from gbhlfd.labels.listing import list_some
from gbhlfd.labels.locator import exists
from gbhlfd.labels.reading import Reading
from gbhlfd.labels.sheet import has_groups, has_paths, read_sheets
from gbhlfd.labels.table import Table
from gbhlfd.labels.time_columns import roles_of


def describes_clips(table: Table) -> bool:
    return has_groups(table) and has_paths(table) and "start" not in roles_of(table.keys).values()


def read_beside_class_folders(tables: Sequence[Table], reading: Reading) -> list[Sample] | None:
    """The sheet's rows, with the labels and sides that it leaves to the folders."""
    rows = read_sheets(tables, reading)
    if any(row.start is not None for row in rows):
        return rows
    clips, _ = clips_in_class_folders(tables[0].path.parent)
    by_file = {file_identity(clip.path): clip for clip in clips}
    by_name: dict[str, list[Sample]] = defaultdict(list)
    for clip in clips:
        for name in {clip.path.name, clip.path.stem}:
            by_name[name.casefold()].append(clip)

    def clip_of(row: Sample) -> Sample | None:
        if exists(row.path):
            return by_file.get(file_identity(row.path))
        found = by_name[row.path.name.casefold()]
        if len(found) > 1:
            found = [clip for clip in found if clip.label == (row.label or row.path.parent.name)]
        return found[0] if len(found) == 1 else None

    matches = [clip_of(row) for row in rows]
    if not any(matches) and tables[0].path.stem.lower() != "labels":
        return None
    listed = {clip.path for clip in matches if clip}
    if unlisted := [clip.origin for clip in clips if clip.path not in listed]:
        message = (
            f"left out {len(unlisted)} clips that it does not list: {list_some(unlisted, ', ')}"
        )
        warnings.warn(f"{tables[0].name}: {message}", GbhlfdWarning, stacklevel=2)
    return list(map(_completed, rows, matches, strict=True))


def _completed(row: Sample, clip: Sample | None) -> Sample:
    if clip:
        return replace(
            row, path=clip.path, label=row.label or clip.label, split=row.split or clip.split
        )
    if not row.label:
        raise DatasetError(f"{row.origin}: {row.path.name} is not in exactly one class folder")
    return row
