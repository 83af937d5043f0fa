"""What a project's sheet says of the blocks of each track."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gbhlfd.labels.dataset import NoLabelsError, Sample
from gbhlfd.labels.reader import parse_datasets
from gbhlfd.labels.recordings import Stretch, recordings_of
from gbhlfd.learning.arrays import Flags
from gbhlfd.project.tracks import Track
from gbhlfd.video.clip import ClipOptions

# Times in a sheet are rounded, so a label may reach this far into a block and not claim it.
_ROUNDING = 0.002


class TrackLabels(NamedTuple):
    """The labelled stretches of each track, and why any row is of no track."""

    stretches: list[list[Stretch]]
    left_out: list[str]

    @property
    def classes(self) -> list[str]:
        return sorted({label for own in self.stretches for s in own for label in s.labels})


def read_track_labels(folder: Path, tracks: Sequence[Track]) -> TrackLabels:
    try:
        samples = parse_datasets(folder)[0].samples
    except NoLabelsError:
        samples = ()
    numbers = {(t.video.name, t.video.view.places[t.number][1]): n for n, t in enumerate(tracks)}
    rows: dict[int, list[Sample]] = defaultdict(list)
    left_out = []
    for row in samples:
        if row.indexed is None:
            left_out.append(f"{row.origin}: {row.path.name} is not in the project")
        elif (number := numbers.get((row.indexed.name, row.crop))) is None:
            left_out.append(f"{row.origin}: it names none of the regions of {row.path.name}")
        elif (row.start or 0) >= row.indexed.duration:
            left_out.append(f"{row.origin}: it starts after the end of {row.path.name}")
        else:
            rows[number].append(row)
    return TrackLabels(
        [_stretches(t, rows[n]) if rows[n] else [] for n, t in enumerate(tracks)], left_out
    )


def touched(track: Track, stretches: Sequence[Stretch], margin: float = 0) -> Flags:
    """Which blocks are labelled in part, or lie within ``margin`` seconds of a label."""
    blocks, margin = track.blocks, margin - _ROUNDING
    changes = np.zeros(len(blocks) + 1, np.int32)
    if stretches:
        np.add.at(changes, blocks["end"].searchsorted([s.start - margin for s in stretches]), 1)
        np.add.at(changes, blocks["start"].searchsorted([s.end + margin for s in stretches]), -1)
    return np.cumsum(changes[:-1]) > 0


def _stretches(track: Track, rows: list[Sample]) -> list[Stretch]:
    (recording,) = recordings_of(rows, ClipOptions())
    return recording.stretches(0, track.video.duration, partly_labelled=False)
