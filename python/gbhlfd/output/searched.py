"""What was found in one video, in the form that every writer takes."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gbhlfd.errors import VideoError
from gbhlfd.labels.scope import Scope
from gbhlfd.output.text import terminal_text
from gbhlfd.timeline import Segment, Timeline
from gbhlfd.video.clip import Clip
from gbhlfd.video.view import Mask

# A last frame's end is known only roughly, so this much may be missing from a whole video.
_SLACK_SECONDS = 0.25


@dataclass(frozen=True)
class SearchedVideo:
    """A video's timelines, one per region. A live source has no `video`.

    `fps` is the override, if any, with which it was read. `thumbnails` holds RGB pictures of
    events, for those that cannot be fetched from `video`. `was_read_to_end` saves measuring it.
    If it `is_partly_labelled`, nothing is known of the time outside its segments.
    """

    timelines: tuple[Timeline, ...]
    video: Path | None
    fps: float | None = None
    thumbnails: Mapping[Segment, NDArray[np.uint8]] = field(default_factory=dict)
    was_read_to_end: bool = False
    is_partly_labelled: bool = False

    @property
    def source(self) -> str:
        return self.timelines[0].source

    @property
    def start(self) -> float:
        return min(timeline.start for timeline in self.timelines)

    @property
    def end(self) -> float:
        return max(timeline.end for timeline in self.timelines)

    @cached_property
    def segments(self) -> list[Segment]:
        """Those of all regions, by starting time."""
        found = (segment for timeline in self.timelines for segment in timeline.segments)
        return sorted(found, key=lambda segment: (segment.start, segment.end))

    @cached_property
    def labels(self) -> list[str]:
        """The model's classes, then any others that occur."""
        classes = (label for timeline in self.timelines for label in timeline.classes)
        return list(dict.fromkeys(map(str, [*classes, *(s.label for s in self.segments)])))

    @property
    def masks(self) -> tuple[Mask, ...]:
        """No picture may show what lies under them."""
        return self.timelines[0].masks

    @property
    def clip(self) -> Clip:
        """For a recorded video."""
        assert self.video is not None
        return Clip(self.video, self.fps, ignore=self.masks)

    @cached_property
    def length(self) -> float:
        """The whole video's seconds, or the end of the search if they cannot be found."""
        if self.video is None or self.was_read_to_end:
            return self.end
        try:
            return max(self.end, self.clip.span()[1])
        except VideoError:
            return self.end

    @property
    def is_partial(self) -> bool:
        """Whether some of the video was not searched."""
        return self.start > 0 or self.end < self.length - _SLACK_SECONDS

    @property
    def scope(self) -> Scope:
        crops = {terminal_text(each.region or ""): each.crop for each in self.timelines}
        return Scope(None if self.is_partly_labelled else (self.start, self.end), crops)

    def lanes(self) -> Iterator[tuple[Timeline, str, list[Segment]]]:
        """Each region with each label, and its segments, even if there are none."""
        for timeline in self.timelines:
            by_label: dict[str, list[Segment]] = {label: [] for label in self.labels}
            for segment in timeline.segments:
                by_label[segment.label].append(segment)
            yield from ((timeline, label, segments) for label, segments in by_label.items())

    def path_from(self, output: Path) -> str:
        """The video as a file at `output` should name it: relative to that file's folder.

        If the two share no folder, they will not move together, and the path is absolute.
        """
        if self.video is None:
            return self.source
        folder, video = output.parent.resolve(), self.video.absolute()
        if ".." in video.parts or not video.is_relative_to(folder):
            # After a link, ".." leads out of the real folder and not back.
            video = video.parent.resolve() / video.name
        if video.parts[:2] != folder.parts[:2]:
            return video.as_posix()
        return Path(os.path.relpath(video, folder)).as_posix()


def lane_name(region: str | None, label: str) -> str:
    return str(label) if region is None else f"{region}: {label}"


def milliseconds(segment: Segment) -> tuple[int, int]:
    """Its start and end for formats in which an event must end after it starts."""
    start = max(round(1000 * segment.start), 0)
    return start, max(round(1000 * segment.end), start + 1)


def disjoint(segments: list[Segment]) -> list[tuple[int, int, float]]:
    """Start and end in milliseconds, and score, with overlapping segments joined."""
    bouts: list[tuple[int, int, float]] = []
    for segment in segments:
        (start, end), score = milliseconds(segment), float(segment.score)
        if bouts and start < bouts[-1][1]:
            start, earlier_end, earlier_score = bouts.pop()
            end, score = max(end, earlier_end), max(score, earlier_score)
        bouts.append((start, end, score))
    return bouts
