"""Finding the moments that are most like an example.

With m the mean sketch of the project and q that of the example, a block x scores

    (x - m) . (q - m) / |q - m|^2

which is 1 for the example and 0 for what is usual. Only the part that mirroring keeps counts, so a
fall to the left finds falls to the right.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from gbhlfd.errors import VideoError
from gbhlfd.features.window_jobs import map_windows
from gbhlfd.learning.arrays import Floats
from gbhlfd.project.encoder import Encoder
from gbhlfd.project.indexing import SketchedPieces
from gbhlfd.project.peaks import events, smoothed
from gbhlfd.project.pool import Pool
from gbhlfd.project.sketch import sketches_of
from gbhlfd.project.tracks import Track, blocks_between, middles_of
from gbhlfd.runtime.cache import Arrays, Cache
from gbhlfd.runtime.jobs import Jobs
from gbhlfd.timeline import Segment
from gbhlfd.video.clip import Clip

# Of a longer example, this many blocks are taken, evenly spread.
_MOST_BLOCKS = 600
_MOST_REACH = 10
# Patches and windows reach past a moment, and following its subject takes a while to begin.
_LEAD_SECONDS = 4.0
_TAIL_SECONDS = 2.0


class Example(NamedTuple):
    """``track`` and ``span`` are its own place, if it is in the project."""

    sketch: Floats
    blocks: int
    track: Track | None = None
    span: slice = slice(0)

    @classmethod
    def in_track(cls, track: Track, start: float, end: float) -> Example:
        span = track.between(start, end)
        numbers = np.arange(span.start, span.stop)
        return cls(track.sketches(_thinned(numbers)).mean(axis=0), len(numbers), track, span)

    @classmethod
    def in_clip(cls, encoder: Encoder, clip: Clip, start: float, end: float) -> Example:
        def join(_: int, pieces: Iterator[Arrays]) -> Example:
            arrays = [(piece["blocks"], piece["values"]) for piece in pieces]
            blocks, rows = map(np.concatenate, zip(*arrays, strict=True))
            rows = rows[blocks_between(middles_of(blocks), start, end)]
            return cls(sketches_of(rows[_thinned(np.arange(len(rows)))]).mean(axis=0), len(rows))

        part = replace(clip, start=max(start - _LEAD_SECONDS, 0), end=end + _TAIL_SECONDS)
        keeper = SketchedPieces(Cache(), None, encoder.sketch)
        (found,) = map_windows("Reading", encoder.windows, [(part, keeper)], Jobs(), join)
        if isinstance(found, VideoError):
            raise found
        return found


def most_like(
    example: Example, tracks: Sequence[Track], pool: Pool, top: int, jobs: Jobs
) -> list[Segment]:
    even = tracks[0].sketch.even if tracks else 0
    usual = pool.sketches[:, :even].mean(axis=0)
    weights = example.sketch[:even] - usual
    weights /= max(weights @ weights, 1e-12)
    reach = min((example.blocks - 1) // 2, _MOST_REACH)

    def best_in(track: Track) -> list[tuple[float, slice, Track]]:
        ends_run = track.blocks["ends_run"]
        curve = smoothed(track.products(weights[:, None])[:, 0] - usual @ weights, ends_run, reach)
        taken = np.zeros(len(curve), bool)
        taken[example.span] = track is example.track
        return [
            (curve[peak], span, track) for peak, span in islice(events(curve, ends_run, taken), top)
        ]

    found = (hit for hits in jobs.map_here(None, best_in, tracks) for hit in hits)
    best = heapq.nlargest(top, found, key=lambda hit: hit[0])
    return [track.segment(span, "", score) for score, span, track in best]


def _thinned(numbers: np.ndarray) -> np.ndarray:
    return numbers[:: -(-len(numbers) // _MOST_BLOCKS)]
