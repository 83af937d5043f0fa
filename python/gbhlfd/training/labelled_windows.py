"""The passes over labelled recordings that choose the windows to learn from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
lazy from numpy.typing import NDArray

from gbhlfd.errors import VideoError
from gbhlfd.features.window_jobs import map_windows
from gbhlfd.features.window_vectors import WindowVectors
from gbhlfd.features.windows import BLOCK_DTYPE
from gbhlfd.labels.recordings import Recording, Stretch
from gbhlfd.runtime.cache import Arrays, Cache, result_key
from gbhlfd.runtime.jobs import Jobs
from gbhlfd.runtime.skipping import note_skipped
from gbhlfd.training.kept_windows import KeptWindows, rank_of, unpacked
from gbhlfd.training.window_pool import Candidate, Window, WindowPool
from gbhlfd.video.notes import holding_notes
lazy from gbhlfd.learning.arrays import Flags, Floats, Indices

# Together they stay under the most rows that are trained on one Gram matrix.
_EVEN_WINDOWS = 3000
_HARD_WINDOWS = 900
# Moving background is more varied than any one action, so it gets this many shares of the pool.
_BACKGROUND_SHARES = 3
# Scores aim at -1 and 1. A window is hard if one of them is not this far on its right side.
_MARGIN = 0.3


@dataclass
class Labelled:
    """A recording, the time in it of which the labels are known, and, once read, its blocks."""

    recording: Recording
    stretches: list[Stretch]
    blocks: NDArray[Any] = field(default_factory=lambda: np.empty(0, BLOCK_DTYPE))

    @cached_property
    def _spans(self) -> Floats:
        return np.array([stretch[:2] for stretch in self.stretches], order="F")

    def labels_at(self, block: int) -> frozenset[Any]:
        return self.stretches[int(self.stretch_of(self.blocks[block : block + 1])[0])].labels

    def stretch_of(self, blocks: NDArray[Any]) -> Indices:
        """The stretch that holds each block's middle, or -1."""
        middles = (blocks["start"] + blocks["end"]) / 2
        found = np.searchsorted(self._spans[:, 0], middles, side="right") - 1
        return np.asarray(np.where(middles <= self._spans[found, 1], found, -1))

    def seconds_inside(self, blocks: NDArray[Any]) -> Floats:
        """How far each block's middle is from the nearer end of its stretch."""
        middles, spans = (blocks["start"] + blocks["end"]) / 2, self._spans[self.stretch_of(blocks)]
        return np.asarray(np.minimum(middles - spans[:, 0], spans[:, 1] - middles))

    def targets(self, stretches: Indices, classes: Sequence[Any]) -> Flags:
        present, place = np.unique(stretches, return_inverse=True)
        rows = [[label in self.stretches[index].labels for label in classes] for index in present]
        return np.array(rows, bool).reshape(-1, len(classes)).take(place, axis=0)


# Given a video's number, some of its blocks, their numbers and their packed vectors.
_Choose = Callable[[int, "NDArray[Any]", "Indices", "NDArray[np.int8]"], Iterator[Candidate]]


class WindowReader:
    """Reads the recordings' windows, from the cache if they are still there."""

    def __init__(
        self, videos: Sequence[Labelled], source: WindowVectors, cache: Cache, jobs: Jobs
    ) -> None:
        self._videos, self._source, self._cache, self._jobs = videos, source, cache, jobs
        # Both passes must read the same pieces, and some unknown time must part the known.
        margins = np.array([-1, 1]) * source.seconds_seen
        self._wanted = [np.array([s[:2] for s in video.stretches]) + margins for video in videos]

    def even_sample(self, skipped: list[str]) -> list[Window]:
        """Each set of labels gets its share, and stillness never crowds out motion."""

        def choose(
            video: int, blocks: NDArray[Any], numbers: Indices, vectors: NDArray[np.int8]
        ) -> Iterator[Candidate]:
            labelled, source = self._videos[video], self._source
            stretches, ranks = labelled.stretch_of(blocks), rank_of(blocks["start"], source.seconds)
            # Background that borders on an action shows where that action ends.
            is_beside = labelled.seconds_inside(blocks) < source.seconds_seen
            for row in np.flatnonzero(stretches >= 0):
                labels, moved = labelled.stretches[stretches[row]].labels, blocks["moved"][row]
                kind = labels, bool(moved), bool(is_beside[row] and not labels)
                weight = _BACKGROUND_SHARES if kind == (frozenset(), True, False) else 1
                window = Window(video, int(numbers[row]), vectors[row].copy())
                yield Candidate(kind, weight, ranks[row], window)

        return self._pool("Encoding", _EVEN_WINDOWS, choose, skipped)

    def hard_sample(
        self,
        known: Sequence[Window],
        classes: Sequence[Any],
        score: Callable[[Floats], Floats],
    ) -> list[Window]:
        """Of the moving windows that are not ``known``, those that ``score`` gets most wrong."""
        taken = {window[:2] for window in known}
        moving = sum(v.blocks["moved"][v.stretch_of(v.blocks) >= 0].sum() for v in self._videos)
        if moving == sum(self._videos[video].blocks["moved"][block] for video, block in taken):
            return []

        def choose(
            video: int, blocks: NDArray[Any], numbers: Indices, vectors: NDArray[np.int8]
        ) -> Iterator[Candidate]:
            labelled = self._videos[video]
            stretches = labelled.stretch_of(blocks)
            # A window at the edge of a stretch shows both sides, and is rightly in doubt.
            is_clear = labelled.seconds_inside(blocks) >= self._source.seconds_seen
            rows = np.flatnonzero(blocks["moved"] & is_clear & (stretches >= 0))
            signs = 2.0 * labelled.targets(stretches[rows], classes) - 1
            margins = (signs * score(unpacked(vectors[rows]))).min(axis=1)
            for row, margin in zip(rows, margins, strict=True):
                if margin < _MARGIN and (video, numbers[row]) not in taken:
                    window = Window(video, int(numbers[row]), vectors[row].copy())
                    yield Candidate(labelled.stretches[stretches[row]].labels, 1, margin, window)

        with holding_notes():  # The first pass has said them.
            return self._pool("Finding hard windows", _HARD_WINDOWS, choose, None)

    def _pool(
        self, stage: str, size: int, choose: _Choose, skipped: list[str] | None
    ) -> list[Window]:
        def join(video: int, pieces: Iterator[Arrays]) -> WindowPool:
            own, blocks, count = WindowPool(size), [], 0
            for piece in pieces:
                if len(kept := piece["kept"]):
                    own.extend(choose(video, piece["blocks"][kept], count + kept, piece["values"]))
                blocks.append(piece["blocks"])
                count += len(blocks[-1])
            self._videos[video].blocks = np.concatenate(blocks)
            return own

        source, pool = self._source, WindowPool(size)
        parts = source.codebooks.key, repr(source.shape)
        clips = [video.recording.clip for video in self._videos]
        keys = [result_key(clip, source.recipe, *parts) for clip in clips]
        requests = [
            (clip, KeptWindows(self._cache, key, source.seconds, spans))
            for clip, key, spans in zip(clips, keys, self._wanted, strict=True)
        ]
        for result in map_windows(stage, source, requests, self._jobs, join):
            if not isinstance(result, VideoError):
                pool.extend(result)
            elif skipped is not None:
                note_skipped(result, skipped)
        self._cache.prune()
        return pool.windows()
