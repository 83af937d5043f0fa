"""Which samples train and which test."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
lazy from sklearn import model_selection

from gbhlfd.errors import DatasetError
from gbhlfd.labels import Dataset, Sample
from gbhlfd.labels.recordings import is_background
from gbhlfd.video.fingerprint import fingerprint

_MOST_GROUP_FOLDS = 10
_STRATIFIED_FOLDS = 5
_TEST_SHARE = 0.3


class Fold(NamedTuple):
    train: list[Sample]
    test: list[Sample]


class Protocol(NamedTuple):
    """`left_out` counts a saved model's training videos, and is None if they cannot be told."""

    description: str
    folds: list[Fold]
    left_out: int | None = 0


def training_side(dataset: Dataset) -> list[Sample]:
    return [sample for sample in dataset.samples if sample.split != "test"]


def for_saved_model(dataset: Dataset) -> Protocol:
    """The test rows if there is a split, and otherwise everything."""
    test = [sample for sample in _regrouped(dataset).samples if sample.split != "train"]
    if not test:
        raise DatasetError(f"{dataset.name}: no row has the split 'test'")
    rows = "the test rows" if test[0].split else "every row"
    return Protocol(f"a saved model on {rows}", [Fold([], test)])


def for_training(datasets: Sequence[Dataset], *, repeats: int | None, seed: int) -> Protocol:
    """The data's own splits, or else whole groups held out, or else stratified folds."""
    dataset = datasets[0]
    originals = _originals(sample.path for each in datasets for sample in each.samples)
    sides = {sample.split for sample in dataset.samples}
    if repeats is None and "test" in sides:
        if "train" not in sides:
            raise DatasetError(f"{dataset.name}: every row is a test row, so pass --model")
        folds = [Fold(training_side(d), for_saved_model(d).folds[0].test) for d in datasets]
        description = "the given split" if len(folds) == 1 else f"{len(folds)} given splits"
        return _without_copies(description, folds, originals)
    dataset = _regrouped(dataset)
    # A file without a group is a group of its own, so a video never lies on both sides.
    units = [
        f"group {s.group}" if s.group else f"file {originals[s.path]}" for s in dataset.samples
    ]
    description, splits = _splits(dataset, units, repeats, seed)
    samples = dataset.samples
    try:
        folds = [Fold(*([samples[i] for i in side] for side in sides)) for sides in splits]
    except ValueError as error:
        raise DatasetError(f"{dataset.name}: cannot make {description}: {error}") from None
    protocol = _without_copies(description, folds, originals)
    for fold in protocol.folds if dataset.has_intervals else ():
        if all(is_background(sample.label) for sample in fold.train):
            raise DatasetError(
                f"{dataset.name}: with {protocol.description}, one fold has only background to "
                "learn from; label behaviour in more groups or videos"
            )
    return protocol


def _originals(paths: Iterable[Path]) -> dict[Path, Path]:
    """Each video's first path, since a copy under another name must not lie on the other side."""
    firsts: dict[object, Path] = {}
    return {p: firsts.setdefault(fingerprint(p) or p, p) for p in dict.fromkeys(paths)}


def _without_copies(
    description: str, folds: list[Fold], originals: Mapping[Path, Path]
) -> Protocol:
    """Two groups or sides may hold copies of one video, and are still the user's. A split may
    also divide one file by time, on purpose."""

    def cleared(fold: Fold) -> Fold:
        tested = {(sample.path, sample.crop) for sample in fold.test}
        seen = {(originals[path], crop) for path, crop in tested}
        train = [
            sample
            for sample in fold.train
            if (sample.path, sample.crop) in tested
            or (originals[sample.path], sample.crop) not in seen
        ]
        return Fold(train, fold.test)

    kept = [cleared(fold) for fold in folds]
    if kept != folds:
        description += ", never training on a copy of a test video"
    return Protocol(description, kept)


def _regrouped(dataset: Dataset) -> Dataset:
    """Gives all the rows of one picture one group, by joining the groups that share any.

    Otherwise a video would lie on both sides, with one side's events as the other's background.
    """
    joined: dict[str, frozenset[str]] = {}
    of_picture: dict[object, str] = {}

    def picture(sample: Sample) -> object:
        return sample.path, sample.crop

    for sample in dataset.samples:
        if sample.group:
            first = of_picture.setdefault(picture(sample), sample.group)
            if sample.group not in joined.setdefault(first, frozenset([first])):
                members = joined[first].union(joined.get(sample.group, [sample.group]))
                joined.update(dict.fromkeys(members, members))
    names = {members: " + ".join(sorted(members)) for members in set(joined.values())}

    def regroup(sample: Sample) -> Sample:
        first = of_picture.get(picture(sample))
        return replace(sample, group=names[joined[first]]) if first else sample

    return replace(dataset, samples=tuple(map(regroup, dataset.samples)))


def _splits(
    dataset: Dataset, groups: list[str], repeats: int | None, seed: int
) -> tuple[str, Iterable[Any]]:
    samples = dataset.samples
    labels = [sample.label for sample in samples]
    count = len(set(groups))
    if count < 2:
        raise DatasetError(f"{dataset.name}: holding out needs at least two groups or videos")
    grouped = dataset.has_intervals or count < len(samples)
    unit = "group" if any(sample.group for sample in samples) else "video"
    if repeats is not None:
        kind = (
            model_selection.GroupShuffleSplit if grouped else model_selection.StratifiedShuffleSplit
        )
        splitter = kind(repeats, test_size=_TEST_SHARE, random_state=seed)
        description = f"{repeats} random 70/30 splits" + (f" by {unit}" if grouped else "")
        return description, _lazily(splitter, labels, groups if grouped else None)
    if grouped and count <= _MOST_GROUP_FOLDS:
        splitter = model_selection.LeaveOneGroupOut()
        return f"one {unit} held out at a time ({count} folds)", _lazily(splitter, labels, groups)
    if grouped:
        splitter = model_selection.GroupKFold(_MOST_GROUP_FOLDS)
        if dataset.has_intervals:
            splitter, groups = model_selection.LeaveOneGroupOut(), _dealt(labels, groups)
        return f"{_MOST_GROUP_FOLDS} folds of whole {unit}s", _lazily(splitter, labels, groups)
    rarest, fewest = Counter(labels).most_common()[-1]
    if fewest < 2:
        raise DatasetError(f"{dataset.name}: the class {rarest!r} has one clip, and needs two")
    folds = min(fewest, _STRATIFIED_FOLDS)
    splitter = model_selection.StratifiedKFold(folds, shuffle=True, random_state=seed)
    return f"{folds} stratified folds", _lazily(splitter, labels, None)


def _dealt(labels: list[str], groups: list[str]) -> list[str]:
    """Each row's fold. Groups are dealt out busiest first, which spreads events and quiet alike."""
    events: Counter[str] = Counter()
    for label, group in zip(labels, groups, strict=True):
        events[group] += not is_background(label)
    fold = {group: rank % _MOST_GROUP_FOLDS for rank, (group, _) in enumerate(events.most_common())}
    return [str(fold[group]) for group in groups]


def _lazily(splitter: Any, labels: list[str], groups: list[str] | None) -> Iterable[Any]:
    yield from splitter.split(np.zeros(len(labels)), labels, groups)
