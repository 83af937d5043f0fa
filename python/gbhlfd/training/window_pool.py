"""A bounded set of windows, in which rare kinds keep all theirs and the others share the rest."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

lazy import numpy as np
lazy from numpy.typing import NDArray

_FEWEST_PER_KIND = 20
# Thinning waits until the pool is this much over its size.
_SLACK = 1.2


class Window(NamedTuple):
    """A recording's number, a block's number in it, and the packed vector of its window."""

    video: int
    block: int
    vector: NDArray[np.int8]


class Candidate(NamedTuple):
    """A kind gets ``weight`` shares of the pool, and keeps its windows of the lowest ``rank``."""

    kind: Hashable
    weight: float
    rank: float
    window: Window


class WindowPool:
    def __init__(self, size: int) -> None:
        self._size, self._count = size, 0
        self._kinds: dict[Hashable, list[Candidate]] = defaultdict(list)

    def extend(self, candidates: Iterable[Candidate]) -> None:
        for candidate in candidates:
            self._kinds[candidate.kind].append(candidate)
            self._count += 1
            if self._count > _SLACK * max(self._size, _FEWEST_PER_KIND * len(self._kinds)):
                self._thin()

    def __iter__(self) -> Iterator[Candidate]:
        self._thin()
        return (candidate for kind in self._kinds.values() for candidate in kind)

    def windows(self) -> list[Window]:
        """In the order of their videos and times."""
        return sorted((candidate.window for candidate in self), key=lambda window: window[:2])

    def _thin(self) -> None:
        room, weight_left = self._size, sum(kind[0].weight for kind in self._kinds.values())
        for kind in sorted(self._kinds.values(), key=lambda kind: len(kind) / kind[0].weight):
            kind.sort(key=lambda candidate: (candidate.rank, candidate.window[:2]))
            del kind[max(int(room * kind[0].weight / weight_left), _FEWEST_PER_KIND) :]
            room, weight_left = room - len(kind), weight_left - kind[0].weight
        self._count = sum(map(len, self._kinds.values()))
