"""The memory aid: one page that shows what happened when, and plays it."""

import math
import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import numpy as np
from numpy.typing import NDArray

from gbhlfd.output.page import write_page
from gbhlfd.output.palette import class_colours
from gbhlfd.output.thumbnails import thumbnail_url, thumbnails_at
from gbhlfd.timeline import Segment, Timeline


@dataclass(frozen=True)
class _Activity:
    label: str
    colour: str
    seconds: float
    events: list[tuple[int, Segment]]  # With each event's place among all the events.


def write_memory_aid(
    timeline: Timeline,
    path: Path,
    video: Path | None,
    thumbnails: Mapping[Segment, NDArray[np.uint8]],
    fps: float | None,
) -> None:
    segments = timeline.segments
    activities = _activities(timeline)
    seen = {activity.label: number for number, activity in enumerate(activities)}
    playable = video is not None and video.is_file()
    write_page(
        path,
        "memory_aid.html",
        title=Path(timeline.source).name if video else timeline.source,
        timeline=timeline,
        span=max(timeline.end - timeline.start, 1e-3),
        segments=segments,
        activities=activities,
        activity_numbers=seen,
        unseen=[label for label in timeline.classes if label not in seen],
        pictures=_pictures(segments, video, thumbnails, fps),
        video_link=_link(video, path) if video and playable else None,
    )


def _activities(timeline: Timeline) -> list[_Activity]:
    """Return the activities that occurred, longest first."""
    events = defaultdict(list)
    for number, segment in enumerate(timeline.segments):
        events[segment.label].append((number, segment))
    colours = class_colours(timeline)
    activities = [
        _Activity(label, colours[label], math.fsum(s.end - s.start for _, s in own), own)
        for label, own in events.items()
    ]
    return sorted(activities, key=lambda activity: -activity.seconds)


def _pictures(
    segments: Sequence[Segment],
    video: Path | None,
    given: Mapping[Segment, NDArray[np.uint8]],
    fps: float | None,
) -> dict[Segment, str | None]:
    middles = {s: (s.start + s.end) / 2 for s in segments if s not in given}
    fetched = thumbnails_at(video, middles.values(), fps=fps) if video else {}
    return {s: thumbnail_url(given[s]) if s in given else fetched.get(middles[s]) for s in segments}


def _link(video: Path, page: Path) -> str:
    try:
        relative = Path(os.path.relpath(video, page.parent))
    except ValueError:  # They are on different Windows drives.
        return video.absolute().as_uri()
    return quote(os.fsencode(relative.as_posix()))
