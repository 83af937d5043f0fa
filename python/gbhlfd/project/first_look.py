"""Learning a new project's codebooks from a small part of its videos, so that each is read about
once. Most of a long recording may be still, so the parts are taken where it is likely to move:
where its packets are larger than they are at rest. That needs no decoding."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gbhlfd.errors import DatasetError, VideoError
from gbhlfd.learning.arrays import Floats, Indices
from gbhlfd.learning.codebooks import Codebooks
from gbhlfd.recipe import Recipe
from gbhlfd.runtime.cache import Cache
from gbhlfd.runtime.jobs import Jobs
from gbhlfd.training.codebook_sample import fit_codebooks
from gbhlfd.video import frame_count
from gbhlfd.video.clip import Clip
from gbhlfd.video.container import open_file, video_stream
from gbhlfd.video.notes import holding_notes
from gbhlfd.video.packets import PacketReader
from gbhlfd.video.seek_points import read_header

_SHARE = 0.08
_PART_SECONDS = 4.0
_FEWEST_PARTS = 20
_MOST_PARTS = 150
_MOST_VIDEOS = 200
# The weight of a part whose packets are as at rest, or tell nothing. That of a busy one is 1.
_AT_REST = 0.001
_UNKNOWN = 0.2
# With fewer parts, a video does not show what its rest looks like.
_FEWEST_TO_COMPARE = 8


class _Survey(NamedTuple):
    """A weight for each part of a clip."""

    clip: Clip
    weights: Floats
    can_seek: bool


def codebooks_for(clips: Sequence[Clip], recipe: Recipe, jobs: Jobs) -> Codebooks:
    def fit(chosen: Sequence[Clip]) -> Codebooks:
        places = [place for clip in chosen for place in clip.each_region()]
        # What is wrong with a video is said when it is indexed.
        with holding_notes():
            return fit_codebooks(places, [0] * len(places), recipe, jobs, cache=Cache())

    if parts := busy_parts(clips, jobs):
        with suppress(DatasetError):  # Nothing moves in them, but something may elsewhere.
            return fit(parts)
    return fit(clips)


def busy_parts(clips: Sequence[Clip], jobs: Jobs) -> list[Clip]:
    """Nothing if the videos are so short that they may as well be read whole."""
    spread = np.linspace(0, len(clips) - 1, min(len(clips), _MOST_VIDEOS)).round().astype(int)
    surveys = list(filter(None, jobs.map(None, _survey, [clips[n] for n in spread])))
    weights = np.concatenate([np.empty(0), *(survey.weights for survey in surveys)])
    count = int(np.clip(_SHARE * len(weights), _FEWEST_PARTS, _MOST_PARTS))
    if len(weights) <= count:
        return []
    # A weighted sample without replacement (Efraimidis and Spirakis).
    waits = np.random.default_rng(0).exponential(size=len(weights)) / weights
    is_chosen = waits <= np.sort(waits)[count - 1]
    each = np.split(is_chosen, np.cumsum([len(survey.weights) for survey in surveys]))
    return [
        part
        for survey, own in zip(surveys, each, strict=False)
        for part in _parts(survey, np.flatnonzero(own))
    ]


def _parts(survey: _Survey, numbers: Indices) -> Iterator[Clip]:
    """Where each part would be decoded from the video's start, one longer part stands for all."""
    length = 1 if survey.can_seek else len(numbers)
    for number in numbers[:: length or 1].tolist():
        start = number * _PART_SECONDS
        yield replace(survey.clip, start=start, end=start + length * _PART_SECONDS)


def _survey(clip: Clip) -> _Survey | None:
    """None for a video that cannot be read."""
    try:
        with holding_notes():
            if frame_count(clip.video) is not None:
                count = max(int(clip.span()[1] / _PART_SECONDS), 1)
                return _Survey(clip, np.full(count, _UNKNOWN), True)
            can_seek = not clip.fps and read_header(Path(clip.name), clip.name).has_index
            return _Survey(clip, _weights(_packet_sizes(clip)), can_seek)
    except VideoError:
        return None


def _packet_sizes(clip: Clip) -> Floats:
    """The mean in each part, without key frames. A part without frames has 0."""
    times, sizes, rate = array("d"), array("d"), clip.rate() or 1
    with open_file(Path(clip.name), clip.name) as container:
        stream = video_stream(container, clip.name)
        tick = float(stream.time_base or 0)
        for number, packet in enumerate(PacketReader(container, stream, clip.name)):
            stamp = None if clip.fps else packet.pts
            times.append(number / rate if stamp is None else stamp * tick)
            sizes.append(0 if packet.is_keyframe else packet.size)
    seconds = np.array(times) - min(times, default=0)
    # A stray time must not ask for a huge array.
    parts = np.minimum(seconds / _PART_SECONDS, 10 * len(times)).astype(int)
    counts = np.bincount(parts, minlength=1)
    means = (np.bincount(parts, sizes, minlength=1) + (counts > 0)) / np.maximum(counts, 1)
    return np.asarray(means[: max(len(means) - 1, 1)])  # The last part is cut short.


def _weights(sizes: Floats) -> Floats:
    if np.count_nonzero(sizes) < _FEWEST_TO_COMPARE:
        return np.where(sizes > 0, _UNKNOWN, _AT_REST)
    excess = sizes / np.quantile(sizes[sizes > 0], 0.25) - 1
    return np.asarray(np.clip(excess, 0, 1) ** 2 + _AT_REST)
