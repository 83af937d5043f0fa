"""Timelines as rows: one per event in CSV or JSON, or one per window, or one per frame."""

import csv
import io
import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from gbhlfd.errors import GbhlfdError
from gbhlfd.labels.dataset import BACKGROUND
from gbhlfd.output.searched import SearchedVideo, lane_name
from gbhlfd.output.text import spreadsheet_path, spreadsheet_text
from gbhlfd.output.timeline_kinds import sealed_json
from gbhlfd.runtime.atomic import replacing_text
from gbhlfd.runtime.file_kinds import BLANK_SEAL, FRAME_TITLE, sealed
from gbhlfd.timeline import Segment

_DECIMALS = 6
_SHEET_TITLES = (
    *("start", "end", "label", "score", "start_frame", "end_frame"),
    *("path", "region", "crop", "watched", "checksum"),
)
_FRAMES_AT_ONCE = 1 << 14
_NOT_SEARCHED = -1  # As DeepEthogram marks a frame without labels.


def segment_record(segment: Segment) -> dict[str, object]:
    """Return the fields of `segment` as plain values, ready for `json.dumps`."""
    return {
        "start": round(float(segment.start), _DECIMALS),
        "end": round(float(segment.end), _DECIMALS),
        "label": str(segment.label),
        "score": round(float(segment.score), _DECIMALS),
        "start_frame": int(segment.start_frame),
        "end_frame": int(segment.end_frame),
        "path": segment.path,
        "region": segment.region,
        "box": list(map(int, segment.box)) if segment.box else None,
    }


def event_records(videos: Sequence[SearchedVideo]) -> Iterator[dict[str, object]]:
    """Each also says which part of its video was searched."""
    for searched in videos:
        watched = {"watched": _searched_range(searched)}
        yield from ({**segment_record(segment), **watched} for segment in searched.segments)


def _searched_range(searched: SearchedVideo) -> list[float]:
    return [round(float(time), _DECIMALS) for time in (searched.start, searched.end)]


def write_json(videos: Sequence[SearchedVideo], path: Path) -> None:
    """Among several timelines, one without events is a record of background, to name it."""
    has_several = sum(len(searched.timelines) for searched in videos) > 1
    records: list[dict[str, object]] = []
    for searched in videos:
        records += event_records([searched])
        records += _background_records(searched) if has_several else ()
    with replacing_text(path) as file:
        file.write(sealed_json(json.dumps(records, indent=2) + "\n") if records else "[]\n")


def _background_records(searched: SearchedVideo) -> Iterator[dict[str, object]]:
    start, end = watched = _searched_range(searched)
    for quiet in (timeline for timeline in searched.timelines if not timeline.segments):
        whole = Segment(start, end, BACKGROUND, 0, 0, 0, quiet.source, quiet.region)
        unscored = dict.fromkeys(("score", "start_frame", "end_frame"))
        yield segment_record(whole) | unscored | {"watched": watched}


def write_sheet(videos: Sequence[SearchedVideo], path: Path) -> None:
    """A valid label sheet, in which a region without events has a row that only names it.

    The first row holds the file's checksum.
    """
    text = io.StringIO()
    table = csv.DictWriter(text, _SHEET_TITLES, extrasaction="ignore", lineterminator="\n")
    table.writeheader()
    rows = (row for searched in videos for row in _sheet_rows(searched, path))
    table.writerow({**next(rows), "checksum": BLANK_SEAL})
    table.writerows(rows)
    with replacing_text(path) as file:
        file.write(sealed(text.getvalue()))


def _sheet_rows(searched: SearchedVideo, sheet: Path) -> Iterator[Mapping[str, object]]:
    name = searched.path_from(sheet)
    start, end = _searched_range(searched)
    quiet = {"start": start, "end": end, "label": BACKGROUND} if searched.is_partial else {}
    places = {
        timeline.region: {
            "path": spreadsheet_path(name) if searched.video else spreadsheet_text(name),
            "region": spreadsheet_text(timeline.region or ""),
            "crop": ",".join(map(str, timeline.crop or ())),
            "watched": f"{start} to {end}" if start < end else "",
        }
        for timeline in searched.timelines
    }
    for segment in searched.segments:
        label = spreadsheet_text(str(segment.label))
        yield {**segment_record(segment), "label": label, **places[segment.region]}
    yield from ({**quiet, **places[t.region]} for t in searched.timelines if not t.segments)


def write_window_scores(searched: SearchedVideo, path: Path) -> None:
    """Start, end, raw:LABEL for each class, then smoothed:LABEL, then any region."""
    classes = searched.timelines[0].classes
    names = [f"{kind}:{label}" for kind in ("raw", "smoothed") for label in classes]
    has_regions = any(timeline.region for timeline in searched.timelines)
    with replacing_text(path) as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["start", "end", *map(spreadsheet_text, names), *["region"] * has_regions])
        for timeline in searched.timelines:
            if (windows := timeline.windows) is None:
                raise GbhlfdError(f"cannot write {path}: the scores of the windows were not kept")
            region = [spreadsheet_text(timeline.region or "")] * has_regions
            rows = zip(windows.start, windows.end, windows.raw, windows.smoothed, strict=True)
            for start, end, raw, smoothed in rows:
                values = (f"{value:.{_DECIMALS}f}" for value in (start, end, *raw, *smoothed))
                table.writerow([*values, *region])


def write_frame_table(searched: SearchedVideo, path: Path) -> None:
    """The frame's number, background, then a 0/1 column for each region and label.

    Rows begin at frame 0 wherever the search did, because other programs go by their position.
    """
    frames = searched.timelines[0].frames
    if frames is None:
        raise GbhlfdError(f"cannot write {path}: the timeline does not say which frames were read")
    lanes = list(searched.lanes())
    titles = [spreadsheet_text(lane_name(timeline.region, label)) for timeline, label, _ in lanes]
    firsts = [np.sort([s.start_frame for s in segments]) for *_, segments in lanes]
    lasts = [np.sort([s.end_frame for s in segments]) for *_, segments in lanes]
    with replacing_text(path) as file:
        table = csv.writer(file, lineterminator="\n")
        file.write(FRAME_TITLE + ",")
        table.writerow([BACKGROUND, *titles])
        for first in range(0, frames.stop, _FRAMES_AT_ONCE):
            numbers = np.arange(first, min(first + _FRAMES_AT_ONCE, frames.stop))
            rows = np.zeros((len(numbers), 2 + len(lanes)), int)
            for column, (starts, ends) in enumerate(zip(firsts, lasts, strict=True), 2):
                # Inside an event, more have begun than have ended.
                rows[:, column] = starts.searchsorted(numbers, "right") > ends.searchsorted(numbers)
            rows[:, 1] = ~rows.any(axis=1)
            rows[numbers < frames.start] = _NOT_SEARCHED
            rows[:, 0] = numbers
            table.writerows(rows.tolist())
