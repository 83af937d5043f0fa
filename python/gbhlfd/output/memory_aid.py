"""The memory aid: one page that shows what happened when, and plays it."""

import math
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from gbhlfd.errors import VideoError
from gbhlfd.output.browser_video import browser_seconds
from gbhlfd.output.clock import duration_text
from gbhlfd.output.page import link_from, write_page
from gbhlfd.output.palette import class_colours
from gbhlfd.output.searched import SearchedVideo, lane_name
from gbhlfd.output.thumbnails import pictures_at, thumbnail_url, zoomed, zoomed_area
from gbhlfd.timeline import Segment
from gbhlfd.video.view import Area

# With more events than this, the pictures shrink so that together they stay about as large.
_FULL_SIZE_PICTURES = 1500
_SMALLEST_SCALE = 0.25
# A page opens in a time that grows with its bytes, so pictures that it will draw again are tiny.
_PLACEHOLDER_SCALE = 0.125


@dataclass(frozen=True)
class _Activity:
    label: str
    colour: str
    seconds: float
    count: int


class _Picture(NamedTuple):
    """With the `area` of the video that it shows, the page can draw it again at full size."""

    url: str | None = None
    area: Area | None = None


def write_memory_aid(searched: SearchedVideo, path: Path) -> None:
    video = searched.video
    activities = _activities(searched)
    seen = {activity.label: number for number, activity in enumerate(activities)}
    lanes = (lane_name(timeline.region, label) for timeline, label, _ in searched.lanes())
    segments = searched.segments
    scale = max(
        math.sqrt(_FULL_SIZE_PICTURES / max(len(segments), _FULL_SIZE_PICTURES)), _SMALLEST_SCALE
    )
    pictures = defaultdict(_Picture, _pictures(searched, scale))
    write_page(
        path,
        "memory_aid.html",
        title=Path(searched.source).name if video else searched.source,
        timeline=searched,
        span=max(searched.end - searched.start, 1e-3),
        events=[_event(s, seen[lane_name(s.region, s.label)], pictures[s]) for s in segments],
        activities=activities,
        unseen=[name for name in lanes if name not in seen],
        pictures=[pictures[segment].url for segment in segments],
        masks=searched.masks if scale < 1 else (),
        video_link=link_from(path, video) if video and video.is_file() else None,
    )


def _activities(searched: SearchedVideo) -> list[_Activity]:
    """Return the activities that occurred, by region and then longest first."""
    events = defaultdict(list)
    for segment in searched.segments:
        events[segment.region, segment.label].append(segment)
    colours = class_colours(searched.labels)
    seconds = {lane: math.fsum(s.end - s.start for s in own) for lane, own in events.items()}
    regions = [timeline.region for timeline in searched.timelines]
    return [
        _Activity(lane_name(*lane), colours[lane[1]], seconds[lane], len(events[lane]))
        for lane in sorted(events, key=lambda lane: (regions.index(lane[0]), -seconds[lane]))
    ]


def _pictures(searched: SearchedVideo, scale: float) -> dict[Segment, _Picture]:
    given, video = searched.thumbnails, searched.video
    pictures = {
        s: _Picture(thumbnail_url(given[s], scale)) for s in searched.segments if s in given
    }
    wanted = defaultdict(list)
    for timeline in searched.timelines:
        for segment in (s for s in timeline.segments if s not in given):
            wanted[(segment.start + segment.end) / 2].append((segment, timeline.crop))
    # With another frame rate, the player's times are not ours.
    is_redrawn = scale < 1 and not searched.fps
    if is_redrawn and video:
        with suppress(VideoError):  # Fetching the pictures warns of it.
            scale = _PLACEHOLDER_SCALE if browser_seconds(video) else scale
    for middle, rgb in pictures_at(searched.clip, wanted) if video else ():
        for segment, crop in wanted[middle]:
            url = thumbnail_url(zoomed(rgb, segment.box, crop), scale)
            area = zoomed_area(rgb, segment.box, crop) if is_redrawn else None
            pictures[segment] = _Picture(url, area)
    return pictures


def _event(segment: Segment, activity: int, picture: _Picture) -> list[object]:
    """As memory_aid.js unpacks it."""
    times = (round(float(time), 6) for time in (segment.start, segment.end))
    length = duration_text(segment.end - segment.start)
    areas = (area and list(map(int, area)) for area in (segment.box, picture.area))
    return [activity, *times, length, f"{segment.score:.2f}", *areas]
