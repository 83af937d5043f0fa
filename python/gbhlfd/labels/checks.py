"""Mistakes that only show across rows, or against the files."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from gbhlfd.errors import DatasetError, VideoError
from gbhlfd.labels.dataset import Dataset, Sample
from gbhlfd.labels.listing import list_some
from gbhlfd.labels.locator import exists
from gbhlfd.labels.video_times import MAX_OVERHANG, VideoTimes
from gbhlfd.video import frame_rate
from gbhlfd.video.seek_points import read_header

# An end that was rounded to a tenth of a second may be this far past the last frame's.
_ROUNDING_SECONDS = 0.05 + 1e-6


def check_rows(dataset: Dataset) -> None:
    samples = dataset.samples
    _report(
        [
            *_backward_intervals(samples),
            *_case_clashes(samples),
            *_leaks(samples, "clip", lambda sample: str(sample.path)),
            *_leaks(samples, "group", lambda sample: sample.group),
        ]
    )


def check_files(datasets: Sequence[Dataset], times: VideoTimes) -> list[Dataset]:
    """The datasets, with intervals that end in the sound after the last frame cut to that frame."""
    samples = [sample for dataset in datasets for sample in dataset.samples]
    indexed = {sample.path: sample.indexed for sample in samples if sample.indexed}
    _report(list(filter(None, (video.complaint for video in indexed.values()))))
    origins: dict[Path, str] = {}
    for sample in samples:
        for path in filter(None, (sample.path, sample.gaze)):
            origins.setdefault(path, sample.origin)
    if missing := [f"{path} ({origin})" for path, origin in origins.items() if not exists(path)]:
        hint = " (--videos names their folder)" if len(missing) == len(origins) else ""
        counted = "1 file is" if len(missing) == 1 else f"{len(missing)} files are"
        raise DatasetError(f"{counted} missing{hint}: {list_some(missing)}")
    videos = {sample.path for sample in samples if sample.start is not None}
    lengths = {path: _length(path, times) for path in videos}
    heard = cache(_playing_time)

    def trimmed(sample: Sample) -> Sample:
        if sample.start is None or sample.end is None:
            return sample
        length = lengths[sample.path]
        overhangs = sample.start < length < sample.end <= length + MAX_OVERHANG
        has_own_times = overhangs and not times.fps_of(sample.path)
        if has_own_times and sample.end <= heard(sample.path) + _ROUNDING_SECONDS:
            return replace(sample, end=length)
        return sample

    datasets = [Dataset(d.name, tuple(map(trimmed, d.samples))) for d in datasets]
    _report([problem for d in datasets for problem in _overruns(d.samples, lengths)])
    return datasets


def _report(problems: list[str]) -> None:
    if problems:
        raise DatasetError(list_some(problems))


def _backward_intervals(samples: Sequence[Sample]) -> Iterator[str]:
    for sample in samples:
        if sample.start is None or sample.end is None:
            continue
        if sample.start < 0:
            yield f"{sample.origin}: the interval starts {-sample.start:g} s before its video"
        elif sample.end <= sample.start:
            yield (
                f"{sample.origin}: the end ({sample.end:g} s) "
                f"is not after the start ({sample.start:g} s)"
            )


def _case_clashes(samples: Sequence[Sample]) -> Iterator[str]:
    firsts: dict[str, Sample] = {}
    reported = set()
    for sample in samples:
        first = firsts.setdefault(sample.label.casefold(), sample)
        if sample.label != first.label and sample.label not in reported:
            reported.add(sample.label)
            yield (
                f"{sample.origin}: the label {sample.label!r} differs only in case "
                f"from {first.label!r} ({first.origin})"
            )


def _leaks(
    samples: Sequence[Sample], what: str, identify: Callable[[Sample], str | None]
) -> Iterator[str]:
    firsts: dict[str, Sample] = {}
    reported = set()
    for sample in samples:
        identity = identify(sample) if sample.split else None
        if identity is None or identity in reported:
            continue
        first = firsts.setdefault(identity, sample)
        if sample.split != first.split:
            reported.add(identity)
            yield (
                f"{sample.origin}: the {what} {identity!r} is on both sides of the split: "
                f"in {sample.split} here and in {first.split} at {first.origin}"
            )


def _overruns(samples: Sequence[Sample], lengths: dict[Path, float]) -> Iterator[str]:
    for sample in samples:
        if sample.start is None or sample.end is None:
            continue
        length = lengths[sample.path]
        if sample.start >= length or length + _ROUNDING_SECONDS < sample.end < math.inf:
            verb, time = (
                ("starts", sample.start) if sample.start >= length else ("ends", sample.end)
            )
            yield (
                f"{sample.origin}: the interval {verb} at {time:.10g} s, "
                f"past the end of {sample.path.name} ({round(length, 3):.10g} s)"
            )


def _length(path: Path, times: VideoTimes) -> float:
    """Infinite where it is unknown. A video that cannot be read is named when it is decoded."""
    length, fps = times.length(path), times.fps_of(path)
    if not length:
        return math.inf
    return length * (frame_rate(path) or fps) / fps if fps else length


def _playing_time(path: Path) -> float:
    try:
        return read_header(path, str(path)).seconds
    except VideoError:
        return 0.0
