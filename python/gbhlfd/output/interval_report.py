"""The report on intervals: the figures, and the timelines and mistakes behind them."""

import heapq
import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from gbhlfd.errors import VideoError
from gbhlfd.evaluation.comparison import spans_by_label
from gbhlfd.evaluation.interval_results import IntervalResults, VideoResult
from gbhlfd.output import ethogram
from gbhlfd.output.figure_text import INTERVAL_FIGURES
from gbhlfd.output.page import counted, link_from, write_page
from gbhlfd.output.palette import class_colours
from gbhlfd.output.report_charts import budget_chart, threshold_chart
from gbhlfd.output.thumbnails import thumbnails_at
from gbhlfd.output.video_names import distinct_names
from gbhlfd.video import frame_rate
from gbhlfd.video.images import natural_order

_MISTAKES_LISTED = 12


class _Mistake(NamedTuple):
    """`video` is a place in the page's list. A missed event has no score."""

    video: int
    label: str
    start: float
    end: float
    score: float | None


def write_interval_report(results: IntervalResults, path: str | os.PathLike[str]) -> None:
    """Write one HTML page, which links to the videos. Those with mistakes are read for pictures."""
    figures = results.as_json()
    colours = class_colours(results.classes)
    videos = sorted(
        results.videos, key=lambda video: natural_order(Path(video.recording.clip.name))
    )
    sources = list(dict.fromkeys(video.recording.clip.name for video in videos))
    short_names = dict(zip(sources, distinct_names(sources), strict=True))
    blocks = [_block(v, short_names[v.recording.clip.name], colours, Path(path)) for v in videos]
    missed = heapq.nlargest(_MISTAKES_LISTED, _missed(videos), key=lambda m: m.end - m.start)
    false_alarms = heapq.nlargest(_MISTAKES_LISTED, _false_alarms(videos), lambda m: m.score or 0)
    write_page(
        path,
        "interval_report.html",
        figures=figures,
        titles=INTERVAL_FIGURES,
        colours=colours,
        threshold_charts={
            name: threshold_chart(figures, name, colours)
            for name in INTERVAL_FIGURES
            if figures["by_threshold"]
        },
        budget_chart=budget_chart(results, colours),
        blocks=blocks,
        missed=missed,
        false_alarms=false_alarms,
        pictures=_pictures(videos, missed + false_alarms),
    )


def _missed(videos: list[VideoResult]) -> Iterator[_Mistake]:
    for number, video in enumerate(videos):
        for label, spans in video.truth.intervals.items():
            for start, end in spans[video.comparison.missed[label]].tolist():
                yield _Mistake(number, label, start, end, None)


def _false_alarms(videos: list[VideoResult]) -> Iterator[_Mistake]:
    for number, video in enumerate(videos):
        flags = {label: iter(own) for label, own in video.comparison.false_alarms.items()}
        for segment in video.timeline.segments:
            if next(flags[segment.label]):
                yield _Mistake(number, segment.label, segment.start, segment.end, segment.score)


def _block(video: VideoResult, name: str, colours: dict[str, str], page: Path) -> dict[str, Any]:
    recording, comparison = video.recording, video.comparison
    sides = (
        ("true", video.truth.intervals, comparison.missed),
        ("found", spans_by_label(video.timeline), comparison.false_alarms),
    )
    lanes = [
        ethogram.lane(label, colours[label], spans.get(label, ()), side=side, wrong=wrong[label])
        for label in comparison.per_class
        for side, spans, wrong in sides
    ]
    missed, false_alarms = (sum(int(own.sum()) for own in wrong.values()) for *_, wrong in sides)
    about = (
        recording.region,
        recording.group,
        f"{missed:,} missed" if missed else None,
        counted(false_alarms, "false alarm") if false_alarms else None,
    )
    source = Path(recording.clip.name)
    return ethogram.block(name, about, video.truth.known, lanes) | {
        "extent": [video.timeline.start, video.timeline.end],
        "link": link_from(page, source) if source.is_file() else None,
        "stretch": _stretch(source, recording.clip.fps),
        "crop": video.timeline.crop,
        "boxes": [[s.start, s.end, s.box] for s in video.timeline.segments if s.box],
    }


def _stretch(video: Path, fps: float | None) -> float:
    """A player's seconds for each of ours, which differ if the frame rate was overridden."""
    with suppress(VideoError):
        if fps and (own_rate := frame_rate(video)):
            return fps / own_rate
    return 1


def _pictures(videos: list[VideoResult], mistakes: list[_Mistake]) -> dict[_Mistake, str | None]:
    middles: dict[int, dict[_Mistake, float]] = defaultdict(dict)
    for mistake in mistakes:
        middles[mistake.video][mistake] = (mistake.start + mistake.end) / 2
    pictures = {}
    for number, times in middles.items():
        clip = videos[number].recording.clip
        found = thumbnails_at(clip, times.values())
        pictures.update({mistake: found.get(time) for mistake, time in times.items()})
    return pictures
