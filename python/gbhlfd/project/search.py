"""Finding the moments that are most like an example.

With m the mean sketch of the project and q that of the example, a block x scores

    (x - m) . (q - m) / |q - m|^2

which is 1 for the example and 0 for what is usual. Only the part that mirroring keeps counts, so a
fall to the left finds falls to the right.
"""

import heapq
from collections.abc import Sequence
from itertools import islice

import numpy as np

from gbhlfd.project.example import Example
from gbhlfd.project.peaks import events, smoothed, tightened
from gbhlfd.project.pool import Pool
from gbhlfd.project.tracks import Track
from gbhlfd.runtime.jobs import Jobs
from gbhlfd.timeline import Segment

# A longer example is matched by its mean over this many blocks on each side.
_MOST_REACH = 10


def most_like(
    example: Example, tracks: Sequence[Track], pool: Pool, top: int, jobs: Jobs
) -> list[Segment]:
    even = tracks[0].sketch.even
    usual = pool.sketches[:, :even].mean(axis=0)
    weights = example.sketch[:even] - usual
    weights /= max(weights @ weights, 1e-12)
    reach = min((example.blocks - 1) // 2, _MOST_REACH)

    def best_in(track: Track) -> list[tuple[float, slice, Track]]:
        ends_run = track.blocks["ends_run"]
        curve = smoothed(track.products(weights[:, None])[:, 0] - usual @ weights, ends_run, reach)
        taken = np.zeros(len(curve), bool)
        taken[example.places.get(track, slice(0))] = True
        return [
            (curve[peak], span, track) for peak, span in islice(events(curve, ends_run, taken), top)
        ]

    found = (hit for hits in jobs.map_here(None, best_in, tracks) for hit in hits)
    best = heapq.nlargest(top, found, key=lambda hit: hit[0])
    return [
        track.segment(tightened(span, example.blocks), "", score) for score, span, track in best
    ]
