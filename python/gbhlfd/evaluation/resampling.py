"""Confidence intervals, by drawing whole groups with replacement."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
lazy from scipy.special import betaincinv, gammaincinv, ndtr, stdtrit

LEVEL = 0.95
_TAIL = (1 - LEVEL) / 2
# All of n groups fall on one side of the truth with a chance of 2 / 2^n, and no resample can reach
# past them. That chance is under 1 - LEVEL only from six groups on.
ENOUGH_GROUPS = 6
_RESAMPLES = 2000
_WEIGHTS_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class Resampler:
    """Draws the same resamples each time. `unit` is what the groups are: "group" or "video"."""

    groups: int
    unit: str

    def sums(self, table: Any) -> NDArray[np.float64]:
        """From a (groups, k) table of counts, dense or sparse, the (resamples, k) totals."""
        random = np.random.default_rng(0)
        batch = max(_WEIGHTS_AT_ONCE // self.groups, 1)
        totals = []
        for done in range(0, _RESAMPLES, batch):
            draws = random.integers(self.groups, size=(min(batch, _RESAMPLES - done), self.groups))
            weights = np.array([np.bincount(row, minlength=self.groups) for row in draws], float)
            totals.append(weights @ table)
        return np.concatenate(totals)

    def interval(
        self, resampled: NDArray[np.float64], at_least: Sequence[float] = ()
    ) -> list[float] | None:
        """The low and high end, from a figure's value in each resample. NaN is undefined.

        This is the expanded percentile interval: plain percentiles are too narrow for few groups,
        by the ratio of the normal distribution to Student's, and by sqrt((n - 1) / n). It is
        widened to hold `at_least`, because groups that agree by luck would give it no width.
        """
        defined, n = resampled[~np.isnan(resampled)], self.groups
        if n < 2 or len(defined) == 0:
            return None
        tail = ndtr(math.sqrt(n / (n - 1)) * stdtrit(n - 1, _TAIL))
        ends = [*np.quantile(defined, [tail, 1 - tail]), *at_least]
        return [float(min(ends)), float(max(ends))]

    @property
    def note(self) -> str:
        """What the intervals are worth, in a sentence or two."""
        units = f"{self.groups:,} {self.unit}s"
        if self.groups < 2:
            return f"One {self.unit} gives no confidence interval."
        if self.groups < ENOUGH_GROUPS:
            return (
                f"{units} are too few for {LEVEL:.0%} confidence, which needs {ENOUGH_GROUPS}. "
                f"A new {self.unit} may well fall outside these ranges."
            )
        return f"Ranges are {LEVEL:.0%} confidence intervals, from resampling the {units}."

    def as_json(self) -> dict[str, Any]:
        return {
            "unit": self.unit,
            "count": self.groups,
            "level": LEVEL,
            "enough": self.groups >= ENOUGH_GROUPS,
            "note": self.note,
        }


def binomial_interval(hits: float, trials: float) -> tuple[float, float]:
    """Clopper and Pearson's exact interval of a share, for independent trials."""
    misses = trials - hits
    return (
        betaincinv(hits, misses + 1, _TAIL) if hits else 0,
        betaincinv(hits + 1, misses, 1 - _TAIL) if misses else 1,
    )


def poisson_interval(count: float) -> tuple[float, float]:
    """Garwood's exact interval of the expected number of independent events."""
    return gammaincinv(count, _TAIL) if count else 0, gammaincinv(count + 1, 1 - _TAIL)


def unit_of(groups: Iterable[str | None]) -> str:
    return "group" if any(groups) else "video"


def ratio(above: ArrayLike, below: ArrayLike) -> NDArray[np.float64]:
    """NaN where there is nothing to divide by."""
    return np.asarray(np.divide(above, np.where(np.asarray(below) == 0, np.nan, below)))


def plain(value: Any) -> float | None:
    """A figure as JSON holds it."""
    return None if math.isnan(value) else float(value)
