"""A new project's codebooks, from so little of its videos that each is read about once."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from gbhlfd.errors import DatasetError
from gbhlfd.learning.codebooks import Codebooks
from gbhlfd.recipe import Recipe
from gbhlfd.runtime.cache import Cache
from gbhlfd.runtime.jobs import Jobs
from gbhlfd.training.busy_parts import FEWEST_PARTS, shortened
from gbhlfd.training.codebook_sample import fit_codebooks
from gbhlfd.video.clip import Clip
from gbhlfd.video.notes import holding_notes


def codebooks_for(clips: Sequence[Clip], recipe: Recipe, jobs: Jobs) -> Codebooks:
    # Every video gives a part, so many short ones would be read almost whole.
    count = min(len(clips), FEWEST_PARTS)
    some = [clips[n] for n in np.linspace(0, len(clips) - 1, count).round().astype(int)]
    some = jobs.map_here(None, partial(shortened, videos=count, rate=recipe.frame_rate), some)
    with suppress(DatasetError):  # Nothing moves in those parts, but something may elsewhere.
        return _fit(some, recipe, jobs, busy_only=True)
    return _fit(clips, recipe, jobs, busy_only=False)


def _fit(clips: Sequence[Clip], recipe: Recipe, jobs: Jobs, *, busy_only: bool) -> Codebooks:
    places = [place for clip in clips for place in clip.each_region()]
    strata = [0] * len(places)
    # What is wrong with a video is said when it is indexed.
    with holding_notes():
        return fit_codebooks(places, strata, recipe, jobs, cache=Cache(), busy_only=busy_only)
