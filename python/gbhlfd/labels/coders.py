"""Noticing that one video was scored twice, as it is when two people's agreement is checked."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from gbhlfd.errors import DatasetError, GbhlfdWarning
from gbhlfd.labels.dataset import Sample
from gbhlfd.labels.identity import file_identity
from gbhlfd.labels.listing import list_some
from gbhlfd.labels.recordings import is_background


class Account(NamedTuple):
    """What one person scored in one sitting: an observation, or an annotator's tiers."""

    name: str
    samples: Sequence[Sample]


class _Part(NamedTuple):
    """An account's events of one subject in one video."""

    start: float
    end: float
    name: str
    labels: frozenset[str]


def joined(accounts: Iterable[Account], place: str, kind: str, remedy: str) -> list[Sample]:
    """All their samples, with an account that only repeats another taken once.

    Accounts of the same time may each score their own behaviours. If they share one, nothing says
    whose bouts are right, and using both would count each twice.
    """
    distinct: dict[object, Account] = {}
    for account in accounts:
        events = ((s.path, s.crop, s.subjects, s.label, s.start, s.end) for s in account.samples)
        distinct.setdefault(frozenset(events), account)
    pairs = set()
    for first, second in _simultaneous(distinct.values()):
        names = f"{first.name} and {second.name}"
        if shared := first.labels & second.labels:
            raise DatasetError(
                f"{place}: the {kind} {names} both score {min(shared)!r} at the same time of one "
                f"video, so its bouts would count twice; {remedy}"
            )
        pairs.add(names)
    if pairs:
        warnings.warn(
            f"{place}: some {kind} score different behaviours at the same time of one video, "
            f"and the events of both are used: {list_some(sorted(pairs))}",
            GbhlfdWarning,
            stacklevel=2,
        )
    return [sample for account in distinct.values() for sample in account.samples]


def _simultaneous(accounts: Iterable[Account]) -> Iterator[tuple[_Part, _Part]]:
    parts: dict[object, list[_Part]] = defaultdict(list)
    for account in accounts:
        events = defaultdict(list)
        for sample in account.samples:
            if not is_background(sample.label):
                events[sample.path, sample.crop, sample.subjects].append(sample)
        for (path, crop, subjects), own in events.items():
            span = min(s.start or 0 for s in own), max(s.end or 0 for s in own)
            part = _Part(*span, account.name, frozenset(s.label for s in own))
            parts[file_identity(path), crop, tuple(filter(None, subjects))].append(part)
    for alike in parts.values():
        ongoing: list[_Part] = []
        for part in sorted(alike, key=lambda part: part[:3]):
            ongoing = [earlier for earlier in ongoing if earlier.end > part.start]
            yield from ((earlier, part) for earlier in ongoing)
            ongoing.append(part)
