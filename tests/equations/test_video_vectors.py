import numpy as np
import pytest

from equations.papers import drifting_texture
from equations.super_vectors import fisher, normalised, vlad
from gbhlfd import GbhlfdError, Recipe, VideoEncoder, describe
from gbhlfd.learning.mixture import fit_gaussians
from gbhlfd.learning.residuals import residual_gaussians
from gbhlfd.runtime.jobs import Jobs

VIDEOS = [drifting_texture(22, 48, 64, seed) for seed in range(4)]
SMALL = {"short_side": 48, "words": 6, "patches": 300, "smallest_size": 10, "dimensions": [9, 17]}
RECIPES = [
    Recipe("gbh", **SMALL),
    Recipe("gbh+mbh", **SMALL, power=1),
    Recipe("sm-hmg", **SMALL, whiten=True),
    Recipe("dense-hog", **SMALL, encoding="vlad", word_norm=True),
]


def expected_vector(encoder, video):
    parts = []
    for name, rows in describe(video, encoder.recipe_).channels.items():
        projection, words = encoder.codebooks_.projection(name), encoder.codebooks_.words(name)
        rows = rows @ projection.matrix + projection.offset
        if words.variances is None:
            blocks = vlad(rows, words.means)
        else:
            tensors, temperature = encoder.codebooks_.tensors, encoder.recipe_["temperature"]
            residuals = [tensor for key, tensor in tensors.items() if f"{name}.residual_" in key]
            blocks = fisher(
                rows, words.weights, words.means, words.variances, temperature, residuals
            )
        parts.append(
            normalised(blocks, encoder.recipe_["power"], True, encoder.recipe_["word_norm"])
        )
    return np.concatenate(parts)


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: recipe.name)
@pytest.mark.parametrize("backend", ["native", "vlfeat"])
def test_a_vector_is_its_descriptors_projected_and_encoded(recipe, backend):
    if backend == "vlfeat":
        pytest.importorskip("cyvlfeat")
    encoder = VideoEncoder(recipe, n_jobs=1, backend=backend).fit(VIDEOS[1:])
    expected = expected_vector(encoder, VIDEOS[0])
    for runs_in in {backend, "native"}:
        found = encoder.set_params(backend=runs_in).transform(VIDEOS[:1])[0]
        assert np.linalg.norm(found - expected) < 0.01


def test_a_temperature_flattens_the_posteriors():
    cold, warm = (VideoEncoder(RECIPES[0].replace(temperature=t)).fit(VIDEOS[1:]) for t in (1, 3))
    found = warm.transform(VIDEOS[:1])[0]
    assert np.linalg.norm(found - expected_vector(warm, VIDEOS[0])) < 0.01
    assert np.linalg.norm(found - expected_vector(cold, VIDEOS[0])) > 0.1


@pytest.mark.parametrize("word_dimensions", [3, 8, 100])
def test_some_values_choose_the_words_and_all_give_residuals(word_dimensions):
    recipe = Recipe("fast", **SMALL, posterior_floor=1e-6, field_weights=1)
    encoder = VideoEncoder(recipe.replace(word_dimensions=word_dimensions)).fit(VIDEOS[1:])
    assert encoder.codebooks_.words("gbh").means.shape == (6, min(word_dimensions, 17))
    found = encoder.transform(VIDEOS[:1])[0]
    assert len(found) == 2 * 6 * (9 + 17 + 17)
    assert np.linalg.norm(found - expected_vector(encoder, VIDEOS[0])) < 0.01


def test_the_residuals_of_the_sample_average_zero_at_any_temperature():
    rows = np.random.default_rng(0).gamma(2, size=(20_000, 5)).astype(np.float32)
    words = fit_gaussians(rows[:, :3], 4, iterations=10, seed=0, jobs=Jobs())
    mixture = words.weights, words.means, words.variances
    residuals = residual_gaussians(rows, words, 3, 1e-6, None)
    assert np.abs(fisher(rows, *mixture, 3, residuals)).max() < 0.002
    assert np.abs(fisher(rows[:, :3], *mixture, 3)).max() > 0.1


def test_vlfeat_refuses_a_temperature():
    with pytest.raises(GbhlfdError, match="temperature of 1"):
        VideoEncoder(RECIPES[0].replace(temperature=2), backend="vlfeat").fit(VIDEOS)


def test_the_projection_is_pca_without_whitening():
    encoder = VideoEncoder(RECIPES[0], n_jobs=1).fit(VIDEOS)
    rows = np.concatenate([describe(v, encoder.recipe_).channels["gbh.root"] for v in VIDEOS])
    projected = encoder.codebooks_.projection("gbh.root")(rows)
    largest = np.linalg.eigvalsh(np.cov(rows.T))[::-1][:9]
    np.testing.assert_allclose(np.cov(projected.T), np.diag(largest), atol=1e-2 * largest[0])
    np.testing.assert_allclose(projected.mean(axis=0), 0, atol=1e-4)
