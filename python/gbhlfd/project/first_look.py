"""Learning a new project's codebooks from a small part of its videos."""

from __future__ import annotations

from collections.abc import Sequence

from gbhlfd.learning.codebooks import Codebooks
from gbhlfd.recipe import Recipe
from gbhlfd.runtime.cache import Cache
from gbhlfd.runtime.jobs import Jobs
from gbhlfd.training.codebook_sample import fit_codebooks
from gbhlfd.video.clip import Clip


def codebooks_for(clips: Sequence[Clip], recipe: Recipe, jobs: Jobs) -> Codebooks:
    places = [place for clip in clips for place in clip.each_region()]
    return fit_codebooks(places, [0] * len(places), recipe, jobs, cache=Cache())
