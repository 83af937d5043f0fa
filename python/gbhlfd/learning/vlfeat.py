"""Fitting and encoding through VLFeat itself, for `backend="vlfeat"`."""

import ctypes
from importlib import import_module
from typing import Any

import numpy as np

from gbhlfd.errors import GbhlfdError
from gbhlfd.learning.arrays import Floats
from gbhlfd.learning.mixture import VARIANCE_FLOOR, Words
from gbhlfd.recipe import Recipe


def uses_vlfeat(backend: str) -> bool:
    if backend not in ("native", "vlfeat"):
        raise GbhlfdError(f"backend must be 'native' or 'vlfeat', got {backend!r}")
    return backend == "vlfeat"


def suited_recipe(recipe: Recipe) -> Recipe:
    """VLFeat's words have no mirror twins or residuals apart, and its posteriors no temperature."""
    if any(b["temperature"] != 1 and b["encoding"] == "fisher" for b in recipe.branches):
        raise GbhlfdError("backend='vlfeat' needs a temperature of 1")
    return recipe.replace(mirror=False, word_dimensions=0)


def _module(name: str) -> Any:
    try:
        return import_module(f"cyvlfeat.{name}")
    except ImportError:
        raise GbhlfdError("backend='vlfeat' needs cyvlfeat; see docs/install.md") from None


def _as_float32(values: Floats | None) -> Floats:
    return np.ascontiguousarray(values, dtype=np.float32)


def _restart_generator(seed: int) -> None:
    """cyvlfeat does not expose VLFeat's seed or threads, and results depend on both."""
    library = ctypes.CDLL(_module("gmm.cygmm").__file__)
    library.vl_get_rand.restype = ctypes.c_void_p
    library.vl_rand_seed(ctypes.c_void_p(library.vl_get_rand()), ctypes.c_uint32(seed))
    library.vl_set_num_threads(ctypes.c_size_t(1))


def fit_words(
    sample: Floats,
    count: int,
    *,
    gaussians: bool,
    iterations: int,
    seed: int,
    variance_floor: float = VARIANCE_FLOOR,
) -> Words:
    _restart_generator(seed)
    if not gaussians:
        return Words(
            _module("kmeans").kmeans(
                _as_float32(sample), count, initialization="PLUSPLUS", max_num_iterations=iterations
            )
        )
    # cyvlfeat gives the bound the sample's type, and VLFeat reads it as doubles.
    means, variances, weights, _, _ = _module("gmm").gmm(
        sample.astype(np.float64),
        n_clusters=count,
        max_num_iterations=iterations,
        covariance_bound=np.full(sample.shape[1], variance_floor),
        init_mode="kmeans",
    )
    return Words(means, np.minimum(weights, 1), variances)


def encode(
    words: Words, rows: Floats, *, by_count: bool, power: float, by_word: bool, length: float
) -> Floats:
    """VLFeat's vector. It has no other powers than 1 and 0.5, and no per-word norm for Fisher's."""
    gaussians = words.variances is not None
    if power not in (0.5, 1) or (gaussians and by_word):
        raise GbhlfdError("backend='vlfeat' needs a power of 0.5 or 1, and word_norm only for VLAD")
    if len(rows) == 0:
        return np.zeros(words.means.size * (2 if gaussians else 1), np.float32)
    rows, means = _as_float32(rows), _as_float32(words.means)
    if gaussians:
        vector = _module("fisher").fisher(
            rows,
            means,
            _as_float32(words.variances),
            _as_float32(words.weights),
            normalized=length > 0,
            square_root=power == 0.5,
        )
    else:
        nearest = _module("kmeans").kmeans_quantize(rows, means)
        vector = _module("vlad").vlad(
            rows,
            means,
            np.eye(len(means), dtype=np.float32)[nearest],
            unnormalized=length == 0,
            square_root=power == 0.5,
            normalize_components=by_word,
            normalize_mass=by_count,
        )
    return _as_float32(vector * (length or 1))
