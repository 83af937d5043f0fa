"""The formats that timelines are written in, and choosing one by a file's suffix."""

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gbhlfd.errors import GbhlfdError
from gbhlfd.output import subtitles, tables, timeline_kinds
from gbhlfd.output.boris_project import write_boris
from gbhlfd.output.elan_file import write_elan
from gbhlfd.output.searched import SearchedVideo
from gbhlfd.output.video_writer import VIDEO_FORMATS
from gbhlfd.runtime import file_kinds
from gbhlfd.runtime.atomic import check_output
from gbhlfd.runtime.file_kinds import Kind
from gbhlfd.timeline import Segment, Timeline
lazy from gbhlfd.output.labelled_video import write_labelled_video
lazy from gbhlfd.output.memory_aid import write_memory_aid

_Writer = Callable[[Sequence[SearchedVideo], Path], None]


class Cost(IntEnum):
    """What writing a format takes."""

    TEXT = 0
    SOME_FRAMES = 1
    EVERY_FRAME = 2


@dataclass(frozen=True)
class Format:
    """`kind` is what it may replace. Subtitles have none, as their labels tell them apart."""

    write: _Writer
    kind: Kind | None
    holds_many_videos: bool = False
    cost: Cost = Cost.TEXT

    def kind_for(self, labels: Collection[str]) -> Kind:
        texts = {text for label in labels for text in subtitles.cue_texts(label)}
        return self.kind or timeline_kinds.as_remembered(file_kinds.subtitles(texts))


def _of_one_video(write: Callable[[SearchedVideo, Path], None]) -> _Writer:
    def write_only(videos: Sequence[SearchedVideo], path: Path) -> None:
        (searched,) = videos
        write(searched, path)

    return write_only


def _remembered(write: Callable[[SearchedVideo, Path], None]) -> _Writer:
    def write_and_remember(searched: SearchedVideo, path: Path) -> None:
        write(searched, path)
        timeline_kinds.remember(path)

    return _of_one_video(write_and_remember)


def _write_page(searched: SearchedVideo, path: Path) -> None:
    write_memory_aid(searched, path)


def _write_video(searched: SearchedVideo, path: Path) -> None:
    write_labelled_video(searched, path)


WINDOW_SCORES = Format(_of_one_video(tables.write_window_scores), file_kinds.WINDOW_SCORES)
FRAME_TABLE = Format(
    _remembered(tables.write_frame_table), timeline_kinds.as_remembered(file_kinds.FRAME_TABLE)
)
PAGE = Format(_of_one_video(_write_page), file_kinds.TIMELINE_PAGE, cost=Cost.SOME_FRAMES)
_VIDEO = Format(_of_one_video(_write_video), file_kinds.LABELLED_VIDEO, cost=Cost.EVERY_FRAME)
_BY_SUFFIX = {
    ".csv": Format(tables.write_sheet, timeline_kinds.SHEET, holds_many_videos=True),
    ".json": Format(tables.write_json, timeline_kinds.JSON, holds_many_videos=True),
    ".boris": Format(write_boris, timeline_kinds.ANNOTATIONS, holds_many_videos=True),
    ".eaf": Format(_of_one_video(write_elan), timeline_kinds.ANNOTATIONS),
    ".vtt": Format(_remembered(subtitles.write_webvtt), None),
    ".srt": Format(_remembered(subtitles.write_subrip), None),
    ".html": PAGE,
    **dict.fromkeys(VIDEO_FORMATS, _VIDEO),
}


def format_of(path: Path, *, has_video: bool = True) -> Format:
    """`has_video` is false for a live source, whose frames cannot be read a second time."""
    found = _BY_SUFFIX.get(path.suffix.lower())
    if found is None:
        choices = ", ".join(_BY_SUFFIX)
        raise GbhlfdError(f"cannot write {path}: the name must end in one of {choices}")
    if found is _VIDEO and not has_video:
        raise GbhlfdError(f"cannot write {path}: labels can only be drawn on a recorded video")
    return found


def write_timeline(
    timeline: Timeline | Sequence[Timeline],
    path: str | os.PathLike[str],
    *,
    video: Path | None,
    thumbnails: Mapping[Segment, NDArray[np.uint8]] | None = None,
    fps: float | None = None,
) -> None:
    """Write a video's timeline, or one for each of its regions, as the suffix of `path` says.

    The page takes an event's RGB picture from `thumbnails`, or else from `video`. `fps` is the
    override, if any, with which `video` was read for detection.
    """
    timelines = (timeline,) if isinstance(timeline, Timeline) else tuple(timeline)
    if len({each.source for each in timelines}) != 1:
        raise GbhlfdError(f"cannot write {path}: give the timelines of one video")
    video = None if video is None else Path(video)
    searched = SearchedVideo(timelines, video, fps, thumbnails or {})
    chosen = format_of(Path(path), has_video=video is not None)
    check_output(path, filter(None, [video]), chosen.kind_for(searched.labels))
    chosen.write([searched], Path(path))
