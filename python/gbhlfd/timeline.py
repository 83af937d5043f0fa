"""What happened when in a recording."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, slots=True)
class Segment:
    """One event. Segments with different labels may overlap.

    `start` and `end` are in seconds, and `end_frame` is the last frame inside the event.
    """

    start: float
    end: float
    label: str
    score: float
    start_frame: int
    end_frame: int


@dataclass(frozen=True)
class WindowScores:
    """Scores of n sliding windows: `start` and `end` are (n,) seconds, the rest (n, classes)."""

    start: NDArray[np.floating]
    end: NDArray[np.floating]
    raw: NDArray[np.floating]
    smoothed: NDArray[np.floating]


@dataclass(frozen=True)
class Timeline:
    """The events found in `source` between `start` and `end` seconds, by starting time."""

    source: str
    classes: tuple[str, ...]
    start: float
    end: float
    segments: tuple[Segment, ...]
    windows: WindowScores | None = None

    def __post_init__(self) -> None:
        # A detector gives segments as they end.
        in_order = sorted(self.segments, key=lambda segment: (segment.start, segment.end))
        object.__setattr__(self, "segments", tuple(in_order))
