"""What happened when in a recording."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gbhlfd import _core
from gbhlfd.errors import GbhlfdError

DEFAULT_THRESHOLD = 0.5
_BLOCKS_AT_ONCE = 4096


@dataclass(frozen=True, slots=True)
class Segment:
    """One event. Segments with different labels may overlap.

    `start` and `end` are in seconds, and `end_frame` is the last frame inside the event. `path`
    and `region` are those of its timeline. `box` is the x, y, width and height of the place where
    it happened, in pixels of the upright picture.
    """

    start: float
    end: float
    label: str
    score: float
    start_frame: int
    end_frame: int
    # A stream has no path, and its segments still equal those of the same frames in a file.
    path: str | None = field(default=None, compare=False)
    region: str | None = None
    box: tuple[int, int, int, int] | None = None

    @classmethod
    def of_core(cls, s: _core.Segment) -> Segment:
        frames = s.start_frame, s.end_frame
        return cls(s.start, s.end, s.label, s.score, *frames, region=s.region or None, box=s.box)


@dataclass(frozen=True)
class WindowScores:
    """Scores of n sliding windows: `start` and `end` are (n,) seconds, the scores (n, classes).

    `blocks` and `rules` are the rest of what it takes to find segments in them.
    """

    start: NDArray[np.floating]
    end: NDArray[np.floating]
    raw: NDArray[np.floating]
    smoothed: NDArray[np.floating]
    blocks: NDArray[Any] | None = field(default=None, repr=False)
    rules: _core.SegmentRules | None = field(default=None, repr=False)

    @classmethod
    def of_blocks(
        cls,
        blocks: NDArray[Any],
        raw: NDArray[Any],
        smoothed: NDArray[Any],
        rules: _core.SegmentRules,
    ) -> WindowScores:
        raw, smoothed = np.array([raw, smoothed], float).reshape(2, len(blocks), -1)
        return cls(blocks["start"], blocks["end"], raw, smoothed, blocks, rules)


@dataclass(frozen=True)
class Timeline:
    """The events found in `source` between `start` and `end` seconds, by starting time.

    `crop` is the x, y, width and height that were looked at, and `region` is a name for them.
    `frames` holds the numbers of the frames that were read, and `masks` what was ignored.
    """

    source: str
    classes: tuple[str, ...]
    start: float
    end: float
    segments: tuple[Segment, ...]
    windows: WindowScores | None = None
    region: str | None = None
    crop: tuple[int, int, int, int] | None = None
    frames: range | None = None
    masks: tuple[Any, ...] = field(default=(), repr=False, compare=False)

    def __post_init__(self) -> None:
        # A detector gives segments as they end.
        in_order = sorted(self.segments, key=lambda segment: (segment.start, segment.end))
        named = (replace(segment, path=self.source, region=self.region) for segment in in_order)
        object.__setattr__(self, "segments", tuple(named))

    def with_threshold(self, threshold: float) -> Timeline:
        """The timeline that another threshold gives. Nothing is decoded."""
        windows = self.windows
        if windows is None or windows.blocks is None or windows.rules is None:
            raise GbhlfdError(f"{self.source}: the scores of the windows were not kept")
        segmenter = _core.Segmenter(windows.rules, threshold)
        segments, _ = segment_windows(segmenter, windows.blocks, windows.raw)
        return replace(self, segments=tuple(segments))


class Extent:
    """Follows the times of frames, to say when the first starts and the last ends."""

    def __init__(self) -> None:
        self.frames = 0
        self.numbers = range(0)
        self.start = self.end = self._last = 0.0

    def add(self, time: float, number: int) -> None:
        if self.frames == 0:
            self.start = self._last = time
        self.numbers = range(self.numbers.start if self.frames else number, number + 1)
        self.frames += 1
        self.end, self._last = 2 * time - self._last, time

    def add_all(self, times: NDArray[np.float64], first: int) -> None:
        """Frames with consecutive numbers, of which only those at the ends matter."""
        for index in sorted({0, max(len(times) - 2, 0), len(times) - 1}):
            self.add(float(times[index]), first + index)

    def timeline(
        self,
        source: str,
        classes: Sequence[str],
        segments: Iterable[Segment],
        windows: WindowScores | None,
        region: str | None,
        crop: tuple[int, int, int, int] | None,
        masks: tuple[Any, ...],
    ) -> Timeline:
        found = tuple(segments)
        end = max([self.end, *(segment.end for segment in found)])
        return Timeline(
            source,
            tuple(classes),
            self.start,
            end,
            found,
            windows,
            region,
            crop,
            self.numbers,
            masks,
        )


def segment_windows(
    segmenter: _core.Segmenter, blocks: NDArray[Any], raw: NDArray[Any]
) -> tuple[list[Segment], NDArray[np.float32]]:
    """The segments that these windows end, and the smoothed scores that they complete, flat."""
    segments: list[Segment] = []
    smoothed = [np.empty(0, np.float32)]
    for first in range(0, len(blocks), _BLOCKS_AT_ONCE):
        rows = slice(first, first + _BLOCKS_AT_ONCE)
        ended, scores = segmenter.push(blocks[rows].tolist(), raw[rows])
        segments += map(Segment.of_core, ended)
        smoothed.append(scores)
    return segments, np.concatenate(smoothed)
