"""Warning of the starts and ends of recordings that nobody seems to have scored.

An edge is the unlisted time before a video's first label, or after its last. A behaviour that was
not labelled scores like one that was, so half of its windows pass the median held-out score of the
labelled ones. With p the share of an edge's windows that pass it, and f that of sure background:

    share of behaviour in the edge = (p - f) / (1/2 - f)

Such an edge is still learnt as background. An unwanted activity that resembles the behaviour scores
just the same while it is held out, and is the background that a model most needs to see.
"""

import math
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from gbhlfd.video.notes import note
lazy from gbhlfd.learning.arrays import Flags, Floats
lazy from gbhlfd.training.labelled_windows import Labelled

# A video's number, and a stretch's within it.
Edge = tuple[int, int]
# Gives the held-out scores of a stretch's windows, and its classes.
ScoresIn = Callable[[int, int], tuple["Floats", "Flags"]]

# An edge is full of behaviour if it has this much of the share that scored time has...
_OF_USUAL_SHARE = 1 / 3
# ... and that adds up to this many usual bouts, so that one false alarm does not count.
_FEWEST_BOUTS = 1.2


def warn_of_unscored_edges(videos: Sequence[Labelled], scores_in: ScoresIn) -> None:
    for number, index in _full_edges(videos, scores_in):
        start, end, _ = videos[number].stretches[index]
        note(
            videos[number].recording.clip.name,
            f"from {start:.1f} to {end:.1f} s it is full of what looks like labelled behaviour, "
            "and is learnt as background; if that time was not scored, label the gaps that were "
            "`background`, and train with --partly-labelled",
        )


def _full_edges(videos: Sequence[Labelled], scores_in: ScoresIn) -> list[Edge]:
    edges = set(_edges(videos))
    scored = [
        ((number, index), stretch)
        for number, video in enumerate(videos)
        for index, stretch in enumerate(video.stretches)
        if (number, index) not in edges
    ]
    if not edges:
        return []
    by_class: dict[int, list[Floats]] = defaultdict(list)
    for place, stretch in scored:
        if stretch.labels:
            scores, own = scores_in(*place)
            for label in np.flatnonzero(own).tolist():
                by_class[label].append(scores[:, label])
    medians = {c: np.median(s) for c, parts in by_class.items() if len(s := np.concatenate(parts))}

    def passing(places: Iterable[Edge]) -> float:
        passed = [
            (scores_in(*place)[0][:, list(medians)] > list(medians.values())).any(axis=1)
            for place in places
        ]
        return float(sum(map(np.sum, passed)) / max(sum(map(np.size, passed)), 1))

    by_chance = passing(place for place, stretch in scored if not stretch.labels)
    if by_chance > 0.25:  # The scores say too little.
        return []
    bouts = [s.end - s.start for _, s in scored if s.labels]
    least_share = _OF_USUAL_SHARE * sum(bouts) / sum(s.end - s.start for _, s in scored)
    least_seconds = _FEWEST_BOUTS * statistics.median(bouts)

    def is_full(edge: Edge) -> bool:
        stretch = videos[edge[0]].stretches[edge[1]]
        share = min((passing([edge]) - by_chance) / (0.5 - by_chance), 1)
        return share >= least_share and share * (stretch.end - stretch.start) >= least_seconds

    return list(filter(is_full, sorted(edges)))


def _edges(videos: Sequence[Labelled]) -> Iterator[Edge]:
    for number, video in enumerate(videos):
        recording = video.recording
        listed = [*recording.intervals, *recording.background]
        if recording.watched == ((0, math.inf),) and any(s.labels for s in video.stretches):
            first, last = min(i.start for i in listed), max(i.end for i in listed)
            for index, stretch in enumerate(video.stretches):
                if stretch.end <= first or stretch.start >= last:
                    yield number, index
