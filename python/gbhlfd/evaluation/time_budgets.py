"""Time budgets: how often and how long each behaviour goes on."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from gbhlfd.errors import DatasetError
from gbhlfd.evaluation.observations import UNKNOWN_LENGTH, Observation, Span, merged

Level = Literal["video", "region", "group", "all"]
Cell = str | int | float | None

# What a worksheet can hold, roughly.
MOST_ROWS = 1_000_000
FIGURES = ("count", "total_s", "mean_s", "share", "latency_s", "observed_s", "share_of")
_NAMES: dict[Level, tuple[str, ...]] = {
    "video": ("video", "region", "group", "subject"),
    "region": ("region",),
    "group": ("group",),
    "all": (),
}
_DECIMALS = 6
# Keeps a time such as 3 * 0.1 on the edge of its bin.
_SLACK_SECONDS = 1e-6


@dataclass(slots=True)
class _Tally:
    """One behaviour in one bin. `observations` counts those in which a bout of it starts there."""

    seconds: float = 0
    bouts: int = 0
    bout_seconds: float = 0
    latencies: float = 0
    observations: int = 0

    def figures(self, observed: float | None) -> list[Cell]:
        return [
            self.bouts,
            round(self.seconds, _DECIMALS),
            _ratio(self.bout_seconds, self.bouts),
            _ratio(self.seconds, observed),
            _ratio(self.latencies, self.observations),
            observed and round(observed, _DECIMALS),
        ]


_NOTHING = _Tally()


@dataclass(frozen=True)
class Budgets:
    """A row for each behaviour, in each video, region or group, and each bin if there are any.

    Bins and latencies count from the start of each observation.
    """

    observations: Sequence[Observation]
    level: Level = "video"
    bin_seconds: float | None = None
    behaviours: list[str] = field(init=False, default_factory=list)

    def __post_init__(self) -> None:
        self.behaviours.extend(sorted({name for o in self.observations for name in o.bouts}))
        bins = sum(max(map(self._bin_count, pool)) for pool in self._pools.values())
        if (rows := bins * max(len(self.behaviours), 1)) > MOST_ROWS:
            raise DatasetError(
                f"the time budgets would have {rows:,} rows, and the limit is {MOST_ROWS:,}; "
                "give a longer --bin or fewer files"
            )

    @property
    def titles(self) -> list[str]:
        edges = ["bin_start_s", "bin_end_s"] if self.bin_seconds else []
        return [*self._names, *edges, "behaviour", *FIGURES]

    def rows(self) -> Iterator[list[Cell]]:
        for names, pool in self._pools.items():
            observed: dict[int, float] = defaultdict(float)
            tallies: dict[tuple[int, str], _Tally] = defaultdict(_Tally)
            # Events that name no subject lie in time that the video's subjects already count.
            peopled = {(each.video, each.region) for each in pool if each.subject}
            for observation in pool:
                adds_time = (
                    observation.subject or (observation.video, observation.region) not in peopled
                )
                for number, seconds in self._pieces(observation, observation.observed):
                    observed[number] += seconds if adds_time else 0
                self._add_bouts(observation, tallies)
            open_ended = (each for each in pool if each.basis == UNKNOWN_LENGTH)
            first_unknown = min(map(self._bin_count, open_ended), default=math.inf) - 1
            basis = " or ".join(sorted({observation.basis for observation in pool}))
            for number in sorted(observed) or [0]:
                known = observed[number] if number < first_unknown else None
                for name in self.behaviours:
                    figures = tallies.get((number, name), _NOTHING).figures(known)
                    yield [*names, *self._edges(number), name, *figures, basis]

    def records(self) -> list[dict[str, Cell]]:
        return [dict(zip(self.titles, row, strict=True)) for row in self.rows()]

    @cached_property
    def _names(self) -> tuple[str, ...]:
        """A video's name already says which file it is from."""
        is_divided = self.level != "video" and any(each.account for each in self.observations)
        return ("account",) * is_divided + _NAMES[self.level]

    @cached_property
    def _pools(self) -> dict[tuple[str, ...], list[Observation]]:
        pools = defaultdict(list)
        for observation in self.observations:
            names = tuple(getattr(observation, name) or "" for name in self._names)
            pools[names].append(observation)
        return pools

    def _add_bouts(self, observation: Observation, tallies: dict[tuple[int, str], _Tally]) -> None:
        """A bout counts in the bin where it starts, and its time in each bin that it reaches."""
        for name, bouts in observation.bouts.items():
            latest = None
            for start, end in bouts:
                number = self._bin_at(start - observation.start)
                tally = tallies[number, name]
                tally.bouts += 1
                tally.bout_seconds += end - start
                if number != latest:
                    waited = start - observation.start - number * (self.bin_seconds or 0)
                    tally.latencies += max(waited, 0)
                    tally.observations += 1
                    latest = number
            for number, seconds in self._pieces(observation, merged(bouts)):
                tallies[number, name].seconds += seconds

    def _pieces(
        self, observation: Observation, spans: Iterable[Span]
    ) -> Iterator[tuple[int, float]]:
        """Each span, cut at the edges of the bins: a bin's number and the seconds in it."""
        for start, end in spans:
            time, last = start - observation.start, end - observation.start
            number = self._bin_at(time)
            while (edge := (number + 1) * (self.bin_seconds or math.inf)) < last - _SLACK_SECONDS:
                yield number, edge - time
                time, number = edge, number + 1
            yield number, last - time

    def _bin_at(self, seconds: float) -> int:
        return int((seconds + _SLACK_SECONDS) / (self.bin_seconds or math.inf))

    def _bin_count(self, observation: Observation) -> int:
        return self._bin_at(observation.end - observation.start) + 1

    def _edges(self, number: int) -> list[Cell]:
        size = self.bin_seconds
        return [round(edge * size, _DECIMALS) for edge in (number, number + 1)] if size else []


def levels_of(observations: Sequence[Observation]) -> list[Level]:
    """Those that say something of these observations, finest first."""
    useful: dict[Level, bool] = {
        "video": True,
        "region": any(observation.region for observation in observations),
        "group": any(observation.group for observation in observations),
        "all": len(observations) > 1,
    }
    return [level for level, is_useful in useful.items() if is_useful]


def _ratio(above: float, below: float | None) -> float | None:
    return round(above / below, _DECIMALS) if below else None
