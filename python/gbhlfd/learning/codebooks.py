"""Learning each channel's projection and words from a bounded sample of descriptors."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gbhlfd import _core
from gbhlfd.errors import DatasetError
from gbhlfd.learning import vlfeat
from gbhlfd.learning.arrays import Floats, Tensors
from gbhlfd.learning.mirror import MirrorBasis
from gbhlfd.learning.mixture import VARIANCE_FLOOR, Words, fit_centres, fit_gaussians
from gbhlfd.learning.projection import Projection, fit_projection, standardise
from gbhlfd.learning.residuals import residual_gaussians
from gbhlfd.recipe import Recipe
from gbhlfd.runtime.cache import digest
from gbhlfd.runtime.jobs import Jobs

# Whitened values have unit variance. From a few clips EM makes much tighter words, which fit one
# clip each. That clip's moments are then zero but for noise, and say nothing about its class.
_WHITENED_VARIANCE_FLOOR = 0.4


@dataclass(frozen=True)
class Codebooks:
    """A recipe with a frame rate, and the tensors that the core needs to encode with it."""

    recipe: Recipe
    tensors: Tensors

    @classmethod
    def among(cls, recipe: Recipe, tensors: Mapping[str, Floats]) -> Codebooks:
        """Picks them from all of a model's tensors."""
        prefixes = tuple(f"{channel.name}." for channel in recipe.core.channels())
        return cls(recipe, {n: t for n, t in tensors.items() if n.startswith(prefixes)})

    @cached_property
    def core(self) -> _core.Codebooks:
        return _core.Codebooks(self.recipe.core, self.tensors)

    @cached_property
    def key(self) -> str:
        return digest(
            self.recipe.to_json(), *(t.tobytes() for _, t in sorted(self.tensors.items()))
        )

    @property
    def vector_size(self) -> int:
        return sum(channel.encoded_values for channel in self.recipe.core.channels())

    def projection(self, channel: str) -> Projection:
        return Projection(
            *(self.tensors[f"{channel}.{n}"] for n in ("projection", "offset", "parity"))
        )

    def words(self, channel: str) -> Words:
        optional = (self.tensors.get(f"{channel}.{name}") for name in ("weights", "variances"))
        return Words(self.tensors[f"{channel}.means"], *optional)

    def mirror(self) -> MirrorBasis | None:
        """How a vector changes when its video is mirrored."""
        if not self.recipe["mirror"]:
            return None
        image = self.core.mirror(np.arange(1, self.vector_size + 1, dtype=np.float32))
        return MirrorBasis(np.abs(image).astype(int) - 1, np.sign(image))

    def __reduce__(self) -> tuple[Any, ...]:
        return Codebooks, (self.recipe, self.tensors)


def fit_channels(
    recipe: Recipe, samples: Mapping[str, list[Floats]], jobs: Jobs, backend: str
) -> Tensors:
    """``samples`` has each channel's descriptors, clip by clip."""
    channels = recipe.core.channels()
    if not any(len(rows) for parts in samples.values() for rows in parts):
        raise DatasetError("nothing moves in the training clips, so there is nothing to describe")
    # Many channels share the jobs among them; a few take them in turn.
    across, within = (jobs, Jobs()) if len(channels) > 3 else (Jobs(1, jobs.progress), jobs)

    def fit(channel: _core.Channel) -> Tensors:
        return _fit_channel(recipe, channel, np.concatenate(samples[channel.name]), within, backend)

    slowest_first = sorted(channels, key=lambda channel: -channel.descriptor_values)
    fitted = across.map_here("Learning codebooks", fit, slowest_first)
    return {name: values for tensors in fitted for name, values in tensors.items()}


def fit_words(
    sample: Floats,
    count: int,
    *,
    gaussians: bool,
    iterations: int,
    seed: int,
    jobs: Jobs,
    backend: str,
    parity: Floats | None = None,
    variance_floor: float = VARIANCE_FLOOR,
    relaxation: float = 1,
) -> Words:
    """Gaussians for Fisher vectors or centres for VLAD, by either backend."""
    if vlfeat.uses_vlfeat(backend):
        enough = np.resize(sample, (max(len(sample), count), sample.shape[1]))
        return vlfeat.fit_words(
            enough,
            count,
            gaussians=gaussians,
            iterations=iterations,
            seed=seed,
            variance_floor=variance_floor,
        )
    if not gaussians:
        return fit_centres(
            sample, count, iterations=iterations, seed=seed, jobs=jobs, parity=parity
        )
    return fit_gaussians(
        sample,
        count,
        iterations=iterations,
        seed=seed,
        jobs=jobs,
        parity=parity,
        variance_floor=variance_floor,
        relaxation=relaxation,
    )


def _fit_channel(
    recipe: Recipe, channel: _core.Channel, sample: Floats, jobs: Jobs, backend: str
) -> Tensors:
    branch = recipe.branches[channel.branch]
    if len(sample) < 2:  # The clips are too short for this branch, or too still.
        sample = np.zeros((2, channel.descriptor_values), np.float32)
    projection = _fit_projection(recipe, channel, sample)
    projected, choosing = projection(sample), slice(channel.word_dimensions or None)
    parity = projection.parity if recipe["mirror"] else None
    words = fit_words(
        projected[:, choosing],
        branch["words"],
        gaussians=branch["encoding"] == "fisher",
        iterations=recipe["codebook_iterations"],
        seed=recipe["seed"],
        jobs=jobs,
        backend=backend,
        parity=None if parity is None else parity[choosing],
        variance_floor=_WHITENED_VARIANCE_FLOOR if branch["whiten"] else VARIANCE_FLOOR,
    )
    learnt = {
        "projection": projection.matrix,
        "offset": projection.offset,
        "parity": projection.parity,
    }
    if channel.word_dimensions:
        learnt["residual_means"], learnt["residual_variances"] = residual_gaussians(
            projected, words, branch["temperature"], branch["posterior_floor"], parity
        )
    return {
        f"{channel.name}.{name}": np.ascontiguousarray(values, dtype=np.float32)
        for name, values in (learnt | vars(words)).items()
        if values is not None
    }


def _fit_projection(recipe: Recipe, channel: _core.Channel, sample: Floats) -> Projection:
    """PCA of the histograms. The context of a patch passes beside it, scaled to match."""
    split = channel.histogram_values
    context = channel.descriptor_values - split
    sources, signs = np.arange(channel.descriptor_values), np.ones(channel.descriptor_values)
    if recipe["mirror"]:
        sources[:], signs[:] = recipe.core.mirror(channel)
    projection = fit_projection(
        sample[:, :split],
        channel.dimensions - context,
        whiten=recipe.branches[channel.branch]["whiten"],
        mirror=MirrorBasis(sources[:split], signs[:split]) if recipe["mirror"] else None,
        seed=recipe["seed"],
    )
    if not context:
        return projection
    # The context follows the components that choose the words, so that it chooses them too.
    components = channel.dimensions - context
    place = max((channel.word_dimensions or channel.dimensions) - context, 0)
    order = np.r_[:place, components : channel.dimensions, place:components]
    return projection.beside(standardise(sample[:, split:], signs[split:])).reordered(order)
