"""Timelines of recordings."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
lazy from numpy.typing import NDArray

from gbhlfd import _core
from gbhlfd.errors import VideoError
from gbhlfd.features.cached_pieces import CachedPieces
from gbhlfd.features.frame_loop import naming
from gbhlfd.features.pieces import Piece
from gbhlfd.features.window_jobs import map_windows
from gbhlfd.runtime.cache import Arrays, Cache, result_key
from gbhlfd.runtime.jobs import Jobs
from gbhlfd.timeline import (
    DEFAULT_THRESHOLD,
    Extent,
    Segment,
    Timeline,
    WindowScores,
    segment_windows,
)
lazy from gbhlfd.inference.model import Model
lazy from gbhlfd.video.clip import Clip


class _UntilDone(CachedPieces):
    """Keeps the pieces of a divided video only in case the run is stopped."""

    def all_done(self, pieces: Sequence[Piece]) -> None:
        for piece in pieces:
            self.forget(piece)

    def _key(self, piece: Piece) -> str | None:
        return None if piece.is_whole else super()._key(piece)


class _RegionWindows:
    """One region's segments so far, and its windows if they are to be kept."""

    def __init__(self, rules: _core.SegmentRules, threshold: float, keep: bool) -> None:
        self.segments: list[Segment] = []
        self._rules, self._segmenter = rules, _core.Segmenter(rules, threshold)
        self._kept: list[tuple[NDArray[Any], ...]] | None = [] if keep else None

    def add(self, blocks: NDArray[Any], raw: NDArray[Any]) -> None:
        ended, smoothed = segment_windows(self._segmenter, blocks, raw)
        self.segments += ended
        if self._kept is not None:
            self._kept.append((blocks, raw.ravel(), smoothed))

    def scores(self) -> WindowScores | None:
        if self._kept is None:
            return None
        blocks, raw, smoothed = map(np.concatenate, zip(*self._kept, strict=True))
        return WindowScores.of_blocks(blocks, raw, smoothed, self._rules)


def detect_regions(
    model: Model,
    clips: Sequence[Clip],
    jobs: Jobs,
    *,
    threshold: float = DEFAULT_THRESHOLD,
    keep_windows: bool = False,
) -> Iterator[tuple[Timeline, ...] | VideoError]:
    """Each clip's timelines, one per region, or its error. Long files are shared among the jobs,
    in pieces."""
    rules = model.core.segment_rules()
    _core.Segmenter(rules, threshold)  # A bad threshold is refused before any work.
    cache, clips = Cache(), [model.viewing(clip) for clip in clips]
    videos = [
        (c, _UntilDone(cache, result_key(c, model.recipe, "scores", model.key))) for c in clips
    ]

    def join(video: int, pieces: Iterator[Arrays]) -> tuple[Timeline, ...]:
        clip, extent = clips[video], Extent()
        found = [(p, _RegionWindows(rules, threshold, keep_windows)) for p in clip.view.places]
        for piece in pieces:
            extent.add_all(piece["times"], int(piece["first_frame"]))
            for turn, (_, windows) in enumerate(found):
                own = slice(turn, None, len(found))
                windows.add(piece["blocks"][own], piece["values"][own])
        return tuple(
            extent.timeline(
                clip.name, model.class_names, own.segments, own.scores(), *place, clip.view.ignore
            )
            for place, own in found
        )

    return map_windows("Detecting", model, videos, jobs, join, takes_regions=True)


def detect_all(
    model: Model,
    clips: Sequence[Clip],
    jobs: Jobs,
    *,
    threshold: float = DEFAULT_THRESHOLD,
    keep_windows: bool = False,
) -> Iterator[Timeline | VideoError]:
    """Each clip's one timeline, or its error. Several regions are refused before any work."""
    clips = [model.viewing(clip) for clip in clips]
    for clip in clips:
        with naming(clip.name):
            clip.view.only_crop()
    found = detect_regions(model, clips, jobs, threshold=threshold, keep_windows=keep_windows)
    return (each if isinstance(each, VideoError) else each[0] for each in found)


def detect(
    model: Model,
    clip: Clip,
    jobs: Jobs | None = None,
    *,
    threshold: float = DEFAULT_THRESHOLD,
    keep_windows: bool = False,
) -> Timeline:
    (timeline,) = detect_all(
        model, [clip], jobs or Jobs(), threshold=threshold, keep_windows=keep_windows
    )
    if isinstance(timeline, VideoError):
        raise timeline
    return timeline
