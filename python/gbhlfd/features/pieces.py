"""Dividing a long file into pieces that give the same windows as the whole, from its times."""

import math
import os
from collections import deque
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gbhlfd import _core
from gbhlfd.recipe import Recipe
from gbhlfd.video import has_times
from gbhlfd.video.clip import Clip
from gbhlfd.video.notes import holding_notes
from gbhlfd.video.seek_points import SeekPoint, read_header, seek_points
from gbhlfd.video.span import Span

# A video with fewer working frames is not worth a look at all its packets.
_FEWEST_FRAMES = 1200
# A cut's entry lies within a lead-in of the cut, so only recent seek points are kept.
_RECENT_POINTS = 4096
_TIMES_AT_ONCE = 256


class Cut(NamedTuple):
    """A piece is read from ``entry_frame``, and holds the blocks from ``first_frame`` on."""

    entry_frame: int
    seconds: float
    clock: tuple[Any, ...]
    first_frame: int
    point: SeekPoint


class Piece(NamedTuple):
    """From one cut to the next. None is the clip's start, or its end."""

    cut: Cut | None
    next_cut: Cut | None
    seconds: float

    @property
    def is_whole(self) -> bool:
        return self.cut is None and self.next_cut is None

    @property
    def first_frame(self) -> int:
        return self.cut.first_frame if self.cut else 0

    @property
    def end_frame(self) -> float:
        return self.next_cut.first_frame if self.next_cut else math.inf


def pieces_of(clip: Clip, recipe: Recipe, plan: _core.WindowPlan) -> list[Piece]:
    """They do not depend on the number of jobs. What is short, or not a file, is one piece."""
    span = Span.between(clip.start, clip.end, clip.name)
    video = clip.video
    if isinstance(video, np.ndarray) or not has_times(video):
        frames = len(video) if isinstance(video, np.ndarray) else 1
        return [Piece(None, None, frames / recipe.frame_rate)]
    path = Path(os.fsdecode(video))
    stated = read_header(path, clip.name).seconds
    seconds = min(span.end, stated or math.inf) - span.start
    # A caller's own function may remember earlier frames, or expect one thread.
    has_function = recipe.outside_flow == "given" or callable(clip.weights)
    if has_function or (seconds * recipe.frame_rate < _FEWEST_FRAMES and not clip.fps):
        return [Piece(None, None, max(seconds, 0) if stated else 1)]
    with holding_notes() as notes:
        cuts, end = _cuts(path, clip, span, plan)
    # Only a pass over the whole can say how much of a file is damaged.
    cuts = [] if notes.are_coming else cuts
    edges = [span.start, *(cut.seconds for cut in cuts), end]
    return [
        Piece(*ends, max(later - earlier, 0))
        for ends, (earlier, later) in zip(
            pairwise([None, *cuts, None]), pairwise(edges), strict=True
        )
    ]


def _cuts(path: Path, clip: Clip, span: Span, plan: _core.WindowPlan) -> tuple[list[Cut], float]:
    """The cuts, and the time of the last frame."""
    finder = _core.CutFinder(plan)
    cuts: list[Cut] = []
    recent: deque[SeekPoint] = deque(maxlen=_RECENT_POINTS)
    times: list[float] = []
    number, time = -1, 0.0

    def look_for_cuts() -> None:
        for found in finder.push(times, number + 1 - len(times)):
            if (age := number - found[0]) < len(recent):
                point = recent[-1 - age]
                # Without a key frame since the last cut, this piece would decode that one too.
                if point.key_time > (cuts[-1].point.key_time if cuts else 0):
                    cuts.append(Cut(*found, point))
        times.clear()

    with closing(seek_points(path, clip.name)) as points:
        for point in points:
            time = (number + 1) / clip.fps if clip.fps else point.time
            if time >= span.end:
                break
            number += 1
            recent.append(point)
            if time >= span.start:
                times.append(time)
            if len(times) == _TIMES_AT_ONCE:
                look_for_cuts()
    look_for_cuts()
    return cuts, time
