"""The options that override a class's threshold, least bout and gap to bridge."""

from collections.abc import Callable, Sequence
from typing import Annotated

from typer import Option

from gbhlfd.cli.options import seconds_from
from gbhlfd.errors import GbhlfdError
lazy from gbhlfd.inference.model import Model
lazy from gbhlfd.inference.tuning import tuned, with_shared_threshold
lazy from gbhlfd.timeline import DEFAULT_THRESHOLD

_PER_CLASS = "With LABEL=, for that class alone. May be repeated."
Thresholds = Annotated[
    list[str] | None,
    Option(
        "--threshold",
        metavar="[LABEL=]SCORE",
        help=f"The score that a segment must reach, between 0 and 1; 0.5 by default. {_PER_CLASS}",
    ),
]
LeastBouts = Annotated[
    list[str] | None,
    Option("--least-bout", metavar="[LABEL=]TIME", help=f"Drop shorter segments. {_PER_CLASS}"),
]
BridgeGaps = Annotated[
    list[str] | None,
    Option("--bridge-gap", metavar="[LABEL=]TIME", help=f"Join across such pauses. {_PER_CLASS}"),
]


def tuning_from(
    thresholds: Sequence[str] | None,
    least_bouts: Sequence[str] | None,
    bridge_gaps: Sequence[str] | None,
) -> tuple[float, Callable[[Model], Model]]:
    """The threshold that classes share, and a function that applies the rest to a model."""
    threshold, own_thresholds = _parsed(thresholds, _score)
    least_bout, own_bouts = _parsed(least_bouts, lambda t: seconds_from(t, "--least-bout"))
    bridge_gap, own_gaps = _parsed(bridge_gaps, lambda t: seconds_from(t, "--bridge-gap"))

    def tune(model: Model) -> Model:
        model = model if threshold is None else with_shared_threshold(model)
        model = tuned(model, least_bout=least_bout, bridge_gap=bridge_gap)
        return tuned(model, threshold=own_thresholds, least_bout=own_bouts, bridge_gap=own_gaps)

    return DEFAULT_THRESHOLD if threshold is None else threshold, tune


def _parsed(
    texts: Sequence[str] | None, read: Callable[[str], float]
) -> tuple[float | None, dict[str, float] | None]:
    """The value for all classes, and those for single ones."""
    values = {label: read(text) for label, _, text in (t.rpartition("=") for t in texts or ())}
    return values.pop("", None), values or None


def _score(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise GbhlfdError(f"--threshold takes a number or LABEL=NUMBER, got {text!r}") from None
