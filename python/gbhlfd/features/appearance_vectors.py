"""The appearance of many clips, or of many moments in recordings, in batches among the jobs."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

import numpy as np

from gbhlfd.errors import ModelError, VideoError
from gbhlfd.features.frame_loop import naming
from gbhlfd.features.looks import look_at_clip, looks_at_slices, slice_at
from gbhlfd.video.notes import holding_notes
lazy from gbhlfd.features.appearance import Appearance, Pixels, Vector
lazy from gbhlfd.recipe import Recipe
lazy from gbhlfd.runtime.jobs import Jobs, Meter
lazy from gbhlfd.video.clip import Clip

_STAGE = "Describing appearance"
_FRAMES_PER_BATCH = 64


def of_clips(
    appearance: Appearance | None,
    clips: Sequence[Clip],
    recipe: Recipe,
    jobs: Jobs,
    *,
    cached: bool = True,
) -> Iterator[Vector | VideoError]:
    """A bad clip gives its error in place of a vector. Without an ``appearance``, all are empty."""
    if appearance is None:
        yield from np.empty((len(clips), 0), np.float32)
        return
    size = _looks_per_batch(appearance)
    batches = [clips[first : first + size] for first in range(0, len(clips), size)]
    meter = jobs.meter(_STAGE, list(map(len, batches)))
    for number, results in enumerate(
        jobs.map(None, partial(_of_batch, appearance, recipe, cached), batches)
    ):
        meter.complete(number)
        yield from results


def of_moments(
    appearance: Appearance,
    moments: Sequence[tuple[Clip, Sequence[float]]],
    recipe: Recipe,
    jobs: Jobs,
) -> list[Vector]:
    """For each recording in turn, the vector of the slice at each of its times."""
    slices = [[slice_at(time, appearance.source) for time in times] for _, times in moments]
    work = [(n, clip, sorted(set(slices[n]))) for n, (clip, _) in enumerate(moments)]
    meter = jobs.meter(_STAGE, [len(wanted) for *_, wanted in work])
    vectors = []
    for number, found in enumerate(
        jobs.map(None, partial(_of_slices, appearance, recipe, meter), work)
    ):
        meter.complete(number)
        vectors += [found[each] for each in slices[number]]
    return vectors


def as_rows(vectors: Sequence[Vector]) -> Vector:
    if len(sizes := sorted(set(map(len, vectors)))) > 1:
        raise ModelError(
            f"the appearance function gave vectors of {sizes[0]} and of {sizes[-1]} numbers"
        )
    return np.array(vectors)


def _looks_per_batch(appearance: Appearance) -> int:
    return _FRAMES_PER_BATCH // appearance.source.frames


def _of_batch(
    appearance: Appearance, recipe: Recipe, cached: bool, clips: Sequence[Clip]
) -> list[Vector | VideoError]:
    errors: dict[int, VideoError] = {}

    def looks() -> Iterator[Pixels]:
        for number, clip in enumerate(clips):
            try:
                with naming(clip.name), holding_notes():  # The pass for motion gives them.
                    look = look_at_clip(clip, recipe, appearance.source)
            except VideoError as error:
                errors[number] = error
            else:
                yield look

    vectors = iter(appearance.vectors(looks(), cached=cached))
    return [errors.get(number) or next(vectors) for number in range(len(clips))]


def _of_slices(
    appearance: Appearance, recipe: Recipe, meter: Meter, work: tuple[int, Clip, list[int]]
) -> dict[int, Vector]:
    number, clip, slices = work
    vectors: list[Vector] = []
    looks = looks_at_slices(clip, recipe, appearance.source, slices)
    with naming(clip.name), holding_notes():
        while slices and (batch := appearance.vectors(islice(looks, _looks_per_batch(appearance)))):
            vectors += batch
            meter.set(number, len(vectors))
    return dict(zip(slices, vectors, strict=True))
