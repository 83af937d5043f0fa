"""Labels or timelines as what was seen of one subject in one video, and for how long."""

import math
import re
from collections import ChainMap, Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import pairwise
from pathlib import Path

from gbhlfd.errors import DatasetError, VideoError
from gbhlfd.labels import BACKGROUND, Sample
from gbhlfd.labels.identity import file_identity
from gbhlfd.labels.watch_log import is_watch_log
from gbhlfd.video.clip import Clip

Span = tuple[float, float]
_Who = tuple[str | None, str | None, str | None]  # Region, group and subject.
_Watched = dict[str | None, list[Span]]  # By subject.
_Covered = dict[Hashable, _Watched]  # By video and region.

WHOLE_VIDEO, SCORED_PART, UNKNOWN_LENGTH = "whole video", "scored part", "unknown length"
# Times that were typed or rounded may pass the last frame by this many seconds.
_SLACK_SECONDS = 0.25
_ADDRESS = re.compile(r"\w\w+:/")


@dataclass(frozen=True, slots=True)
class Observation:
    """`bouts` are in order, `observed` is disjoint and holds them, and `basis` says what it is.

    With `UNKNOWN_LENGTH`, the video went on past `observed` for all that is known. `account` names
    the files that are pooled together, if some time is described twice.
    """

    video: str
    region: str | None
    group: str | None
    subject: str | None
    bouts: Mapping[str, list[Span]]
    observed: list[Span]
    basis: str
    account: str | None = None

    @property
    def start(self) -> float:
        return self.observed[0][0] if self.observed else 0

    @property
    def end(self) -> float:
        return self.observed[-1][1] if self.observed else 0


def merged(in_order: Iterable[Span]) -> list[Span]:
    """The union. For a few spans at a time this is much quicker than `spans.covered`."""
    union: list[Span] = []
    for start, end in in_order:
        if union and start <= union[-1][1]:
            union[-1] = union[-1][0], max(end, union[-1][1])
        else:
            union.append((start, end))
    return union


def observations_of(
    files: Mapping[Path, Sequence[Sample]], fps: float | None, *, partly_labelled: bool = False
) -> list[Observation]:
    """From each file's samples. Two files' accounts of one video, as of two raters, stay apart."""
    length_of, identity_of = cache(partial(_length, fps=fps)), cache(file_identity)
    views = [(file, *view) for file, samples in files.items() for view in _views(samples)]
    times_named = Counter((identity_of(path), who) for _, path, who, _ in views)
    observations = []
    covered: dict[Path, _Covered] = defaultdict(lambda: defaultdict(dict))
    logs = set(filter(is_watch_log, files))
    for file, path, who, rows in views:
        name = f"{path} ({file})" if times_named[identity_of(path), who] > 1 else str(path)
        length = length_of(path) or rows[0].length
        seen = Observation(name, *who, *_seen(rows, length, partly_labelled))
        observations.append((file, seen))
        # Each run on a live source counts time from its own start.
        if not (file in logs or _ADDRESS.match(path.as_posix())):
            reach = [(0.0, math.inf)] if seen.basis == UNKNOWN_LENGTH else seen.observed
            covered[file][identity_of(path), seen.region][seen.subject] = reach
    accounts = _accounts({file: covered[file] for file in files})
    return [replace(seen, account=accounts.get(file)) for file, seen in observations]


@dataclass
class _Account:
    """Files that describe no time twice."""

    files: list[Path] = field(default_factory=list)
    known: dict[Hashable, list[_Watched]] = field(default_factory=lambda: defaultdict(list))

    def has_room_for(self, own: _Covered) -> bool:
        return not any(_repeats(own[view], other) for view in own for other in self.known[view])

    @property
    def name(self) -> str:
        first, *others = self.files
        return f"{first} and {len(others)} more" if others else str(first)


def _accounts(covered: Mapping[Path, _Covered]) -> dict[Path, str]:
    """The name of each file's account, if there are several."""
    accounts: list[_Account] = []
    for file, own in covered.items():
        account = next((each for each in accounts if each.has_room_for(own)), None)
        if account is None:
            accounts.append(account := _Account())
        account.files.append(file)
        for view, watched in own.items():
            account.known[view].append(watched)
    names = [dict.fromkeys(account.files, account.name) for account in accounts]
    return dict(ChainMap(*names)) if len(names) > 1 else {}


def _repeats(first: _Watched, second: _Watched) -> bool:
    """A timeline names no subject, and may be of any that the labels name."""
    pairs = (
        sorted(spans + others)
        for subject, spans in first.items()
        for other, others in second.items()
        if subject == other or None in (subject, other)
    )
    return any(b[0] < a[1] - _SLACK_SECONDS for spans in pairs for a, b in pairwise(spans))


def _views(samples: Sequence[Sample]) -> Iterator[tuple[Path, _Who, list[Sample]]]:
    """The rows of each video, region, group and subject."""
    pictures: dict[tuple[Path, str | None], list[Sample]] = defaultdict(list)
    for sample in samples:
        region = sample.region or (sample.crop and ",".join(map(str, sample.crop)))
        pictures[sample.path, region].append(sample)
    for (path, region), rows in pictures.items():
        groups = {row.group for row in rows if row.group}
        only_group = min(groups) if len(groups) == 1 else None
        owned: dict[_Who, list[Sample]] = defaultdict(list)
        for row in rows:
            subject = " + ".join(filter(None, row.subjects)) or None
            owned[region, row.group or only_group, subject].append(row)
        # Background that names nobody is everybody's, and not one more, idle subject.
        nobody = region, only_group, None
        is_shared = len(owned) > 1 and all(row.label == BACKGROUND for row in owned.get(nobody, ()))
        shared = owned.pop(nobody, []) if is_shared else []
        yield from ((path, who, own + shared) for who, own in owned.items())


def _seen(
    rows: list[Sample], length: float | None, partly_labelled: bool
) -> tuple[dict[str, list[Span]], list[Span], str]:
    scored = {row.watched for row in rows if row.watched} or {(0, math.inf)}
    last_scored = min(max(end for _, end in scored), length or math.inf)
    bouts: dict[str, set[Span]] = defaultdict(set)
    for row in rows:
        start, end = row.start or 0, row.end or math.inf
        if end == math.inf:
            start, end = max(start, row.watched[0] if row.watched else 0), last_scored
        if start < end < math.inf:
            bouts[row.label].add((start, end))
        elif row.label != BACKGROUND:
            cause = (
                "cannot be read; --videos names its folder" if end > start else "is over by then"
            )
            raise DatasetError(
                f"{row.origin}: {row.label!r} lasts to the end of {row.path}, which {cause}"
            )
    listed = [span for spans in bouts.values() for span in spans]
    last_listed = max((end for _, end in listed), default=0)
    in_order = {label: sorted(spans) for label, spans in bouts.items() if label != BACKGROUND}
    if partly_labelled:
        return in_order, merged(sorted(listed)), SCORED_PART
    if length is not None and last_listed > length + _SLACK_SECONDS:
        length = None
    # Background that comes last says how long the video was watched.
    has_end = any(end == last_listed for _, end in bouts.get(BACKGROUND, ()))
    limit = last_scored if all(end < math.inf for _, end in scored) else length or last_listed
    listed += [(start, min(end, limit)) for start, end in scored if start < limit]
    observed = merged(sorted(listed))
    if length is None:
        is_known = has_end or all(end < math.inf for _, end in scored)
        return in_order, observed, SCORED_PART if is_known else UNKNOWN_LENGTH
    is_whole = sum(end - start for start, end in observed) >= length - _SLACK_SECONDS
    return in_order, observed, WHOLE_VIDEO if is_whole else SCORED_PART


def _length(video: Path, fps: float | None) -> float | None:
    with suppress(VideoError, OSError, ValueError):
        if video.exists():
            return Clip(video, fps).span()[1]
    return None
