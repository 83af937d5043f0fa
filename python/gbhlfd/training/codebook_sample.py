"""The first pass over the training videos, which samples descriptors for the codebooks."""

import math
import os
import statistics
import zlib
from collections import Counter
from collections.abc import Hashable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from importlib import import_module
from itertools import islice
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from gbhlfd import _core
from gbhlfd.errors import DatasetError, VideoError
from gbhlfd.features.flow_plugins import flow_function
from gbhlfd.features.frame_loop import push_frames
from gbhlfd.learning import vlfeat
from gbhlfd.learning.codebooks import Codebooks, fit_channels
from gbhlfd.recipe import Recipe
from gbhlfd.runtime.buffers import BufferPool
from gbhlfd.runtime.cache import Arrays, Cache, digest, result_key
from gbhlfd.runtime.jobs import Jobs
from gbhlfd.training.busy_parts import busy_parts
from gbhlfd.video import has_times
from gbhlfd.video.clip import Clip
from gbhlfd.video.frame import DEFAULT_FPS
from gbhlfd.video.notes import holding_notes
from gbhlfd.video.seek_points import read_header

# A sample from more clips than this is no better, and decoding them is most of the first pass.
_CODEBOOK_CLIPS = 200
_PART_SECONDS = 20
_FEWEST_PARTS = 3
# Bounds the sample of recipes with very long descriptors, to 1.2 GB.
_SAMPLE_VALUES = 300_000_000


def fit_codebooks(
    clips: Sequence[Clip],
    strata: Sequence[Hashable],
    recipe: Recipe,
    jobs: Jobs,
    *,
    backend: str = "native",
    cache: Cache,
    errors: dict[int, VideoError] | None = None,
    busy_only: bool = False,
) -> Codebooks:
    """Learns from clips spread over the strata, exactly as if the bad clips were not there.

    ``errors`` receives those that were met, by index. With ``busy_only``, only the busiest seconds
    of long files are read.
    """
    if vlfeat.uses_vlfeat(backend):
        recipe = vlfeat.suited_recipe(recipe)
    values = sum(channel.descriptor_values for channel in recipe.core.channels())
    budget = min(recipe["codebook_sample"], _SAMPLE_VALUES // values)
    errors = {} if errors is None else errors
    rates: dict[int, float | None] = {}
    lengths: dict[int, float] = {}
    samples: dict[int, Arrays] = {}
    plan = None
    # What is chosen, and how it is sampled, depends on which clips are good. So go on until no
    # chosen clip turns out bad, and keep what the rounds before have found.
    while chosen := _spread(clips, strata, errors):
        known_bad = len(errors)
        new = [index for index in chosen if index not in rates]
        for index, found in zip(
            new, jobs.map_here(None, _rate_and_length, [clips[i] for i in new]), strict=True
        ):
            if isinstance(found, VideoError):
                errors[index] = found
            else:
                rates[index], lengths[index] = found
        if len(errors) > known_bad:
            continue
        rate = recipe["frame_rate"] or _usual_rate([rates[index] for index in chosen])
        timed, quota = recipe.replace(frame_rate=rate), math.ceil(budget / len(chosen))
        if plan != (rate, len(chosen)):
            plan, samples = (rate, len(chosen)), {}
        missing = [index for index in chosen if index not in samples]
        divide = partial(_parts, len(chosen), rate, busy_only)
        divided = jobs.map_here(None, divide, [(clips[i], lengths[i]) for i in missing])
        parts = [(i, part) for i, row in zip(missing, divided, strict=True) for part in row]
        counts = Counter(index for index, _ in parts)
        describers = {
            count: BufferPool(partial(_new_describer, timed, math.ceil(quota / count)))
            for count in set(counts.values())
        }
        work = partial(_sample_part, timed, quota, describers, cache)
        items = [(part, counts[i], part is clips[i]) for i, part in parts]
        results = jobs.map("Sampling descriptors", work, items)
        for index in missing:
            own = list(islice(results, counts[index]))
            # It takes most of a second, in which this thread would only have waited for the jobs.
            import_module("sklearn.cluster")
            # A part may lie in a gap of its video.
            if good := [part for part in own if not isinstance(part, VideoError)]:
                samples[index] = {name: np.concatenate([p[name] for p in good]) for name in good[0]}
            else:
                errors[index] = next(part for part in own if isinstance(part, VideoError))
        next(results, None)  # The jobs end when they are asked for more.
        if len(errors) == known_bad:
            keys = [result_key(clips[index], timed, f"{quota} {busy_only}") for index in chosen]
            key = None if None in keys else digest("codebooks", backend, *map(str, keys))
            by_channel = {name: [samples[i][name] for i in chosen] for name in samples[chosen[0]]}
            with threadpool_limits(1):
                tensors = cache.through(
                    key, partial(fit_channels, timed, by_channel, jobs, backend)
                )
            return Codebooks(timed, dict(tensors))
    if not errors:
        raise DatasetError("there are no videos to learn from")
    raise DatasetError(f"none of the {len(clips)} videos can be used; {errors[min(errors)]}")


def _spread(
    clips: Sequence[Clip], strata: Sequence[Hashable], bad: dict[int, VideoError]
) -> list[int]:
    """Takes clips from each stratum in turn, in an order that no other clip affects."""
    taken: Counter[Hashable] = Counter()
    turns = {}
    for scramble, index in sorted((_scramble(c), i) for i, c in enumerate(clips) if i not in bad):
        turns[index] = taken[strata[index]], str(strata[index]), scramble
        taken[strata[index]] += 1
    return sorted(sorted(turns, key=turns.__getitem__)[:_CODEBOOK_CLIPS])


def _scramble(clip: Clip) -> int:
    video = clip.video
    if isinstance(video, str | os.PathLike):
        return zlib.crc32(os.fsencode(Path(video).name))
    return zlib.crc32(np.asarray(video).flat[:4096].tobytes())


def _rate_and_length(clip: Clip) -> tuple[float | None, float] | VideoError:
    """The length is 0 unless parts of the video can be read without decoding what is before."""
    try:
        if isinstance(clip.video, np.ndarray) and clip.video.ndim > 2:
            return clip.rate(), len(clip.video) / (clip.fps or DEFAULT_FPS)
        if clip.fps or not has_times(clip.video):
            return clip.rate(), 0
        header = read_header(Path(clip.name), clip.name)
        return clip.rate(), header.seconds if header.has_index else 0
    except VideoError as error:
        return error


def _parts(clips: int, rate: float, busy_only: bool, video: tuple[Clip, float]) -> list[Clip]:
    """Evenly spaced parts of a long video, so that jobs can share it, and need not read it all."""
    clip, length = video
    if busy_only and not isinstance(clip.video, np.ndarray):
        return busy_parts(clip, length, clips, rate)
    start, end = clip.start or 0, min(clip.end or length, length)
    if end - start <= 3 * _PART_SECONDS:
        return [clip]
    count = min(int((end - start) / _PART_SECONDS), max(_CODEBOOK_CLIPS // clips, _FEWEST_PARTS))
    middles = start + (np.arange(count) + 0.5) * (end - start) / count
    starts = np.maximum(middles - _PART_SECONDS / 2, start).tolist()
    return [replace(clip, start=first, end=first + _PART_SECONDS) for first in starts]


def _usual_rate(rates: list[float | None]) -> float:
    known = [rate for rate in rates if rate]
    return round(min(max(statistics.median_low(known), 0.001), 2000), 3) if known else DEFAULT_FPS


def _new_describer(recipe: Recipe, quota: int) -> _core.Describer:
    return _core.Describer(recipe.core, None, quota, flow_function(recipe))


def _sample_part(
    recipe: Recipe,
    quota: int,
    describers: dict[int, BufferPool[_core.Describer]],
    cache: Cache,
    part: tuple[Clip, int, bool],
) -> Arrays | VideoError:
    """``part`` is a clip, how many such share their video's quota, and whether it is all of it."""
    clip, count, is_whole = part

    def compute() -> Arrays:
        # What is wrong with a part is said of the whole video, when that is read.
        quiet = nullcontext() if is_whole else holding_notes()
        with quiet, describers[count].borrowed() as describer:
            return {name: rows for name, (_, rows) in push_frames(describer, clip, recipe).items()}

    try:
        key = result_key(clip, recipe, "sample", f"{quota}/{count}")
        return cache.through_video(key, clip.name, compute)
    except VideoError as error:
        return error
