from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logsumexp
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture

from equations.super_vectors import fisher, log_densities, normalised, relative_distance, vlad
from gbhlfd import DatasetError, FisherVector, GbhlfdError, Vlad

OPTIONS = [
    {"power": power, "normalize": whole, "normalize_components": each}
    for power, whole, each in product([0.3, 0.5, 1], [False, True], [False, True])
]
VLFEAT_OPTIONS = [options for options in OPTIONS if options["power"] != 0.3]


def clusters(count, dimensions, seed=0):
    centres = np.random.default_rng(dimensions).normal(0, 2, (6, dimensions))
    random = np.random.default_rng(seed)
    rows = centres[random.integers(6, size=count)] + random.normal(size=(count, dimensions))
    return rows.astype(np.float32)


TRAINING, ROWS = clusters(2000, 7), clusters(150, 7, seed=1)


def mixture_of(encoder):
    return encoder.weights_, encoder.means_, encoder.covariances_


@pytest.fixture(scope="module")
def gaussians():
    return FisherVector(5).fit([TRAINING])


@pytest.fixture(scope="module")
def centres():
    return Vlad(5).fit([TRAINING])


@given(st.integers(1, 70), st.integers(1, 40), st.integers(0, 130))
def test_any_dimension_and_count(dimensions, words, count):
    training, rows = [clusters(600, dimensions)], clusters(count, dimensions, seed=1)
    soft, hard = (kind(words, max_iter=2).fit(training) for kind in (FisherVector, Vlad))
    for encoder, blocks in [
        (soft, fisher(rows, *mixture_of(soft))),
        (hard, vlad(rows, hard.cluster_centers_)),
    ]:
        assert np.linalg.norm(encoder.transform([rows])[0] - normalised(blocks)) < 0.01


@pytest.mark.parametrize(("offset", "scale"), [(1000, 1), (-1e5, 30), (0, 1e6), (1, 0.02)])
def test_large_offsets_and_scales(offset, scale):
    training, rows = ([offset + scale * values] for values in (TRAINING, ROWS))
    soft, hard = FisherVector(5).fit(training), Vlad(5).fit(training)
    assert (
        np.linalg.norm(soft.transform(rows) - normalised(fisher(*rows, *mixture_of(soft)))) < 0.01
    )
    assert (
        np.linalg.norm(hard.transform(rows) - normalised(vlad(*rows, hard.cluster_centers_))) < 0.01
    )


@pytest.mark.parametrize("options", OPTIONS)
def test_fisher_options(gaussians, options):
    expected = normalised(fisher(ROWS, *mixture_of(gaussians)), **options)
    found, empty = gaussians.set_params(**options).transform([ROWS, ROWS[:0]])
    assert relative_distance(found, expected) < 0.01
    assert not empty.any()


@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("by_mass", [False, True])
def test_vlad_options(centres, options, by_mass):
    centres.set_params(normalize_mass=by_mass, **options)
    for rows in (ROWS, ROWS[:2], ROWS[:0]):
        expected = normalised(vlad(rows, centres.cluster_centers_, by_mass), **options)
        assert relative_distance(centres.transform([rows])[0], expected) < 0.01


def test_fisher_vector_is_vlfeats(gaussians):
    oracle = pytest.importorskip("cyvlfeat.fisher").fisher
    weights, means, variances = (values.astype(np.float32) for values in mixture_of(gaussians))
    expected = oracle(ROWS, means, variances, weights, improved=True)
    found = gaussians.set_params(power=0.5, normalize=True, normalize_components=False)
    assert np.linalg.norm(found.transform([ROWS])[0] - expected) < 0.01


@pytest.mark.parametrize("options", VLFEAT_OPTIONS)
@pytest.mark.parametrize("kind", ["fisher", "vlad", "vlad by mass"])
def test_both_backends_encode_alike(kind, options):
    pytest.importorskip("cyvlfeat")
    encoder = FisherVector(5) if kind == "fisher" else Vlad(5, normalize_mass=kind != "vlad")
    encoder.set_params(backend="vlfeat", **options).fit([TRAINING])
    sets = [ROWS, ROWS[:2], ROWS[:0]]
    if kind == "fisher" and options["normalize_components"]:
        with pytest.raises(GbhlfdError, match="only for VLAD"):
            encoder.transform(sets)
        return
    theirs = encoder.transform(sets)
    ours = encoder.set_params(backend="native").transform(sets)
    assert max(map(relative_distance, ours, theirs, strict=True)) < 0.01


@pytest.mark.parametrize("backend", ["native", "vlfeat"])
def test_fitting_is_as_good_as_scikit_learns_and_repeats(backend):
    if backend == "vlfeat":
        pytest.importorskip("cyvlfeat")
    soft, hard = (kind(12, backend=backend).fit([TRAINING]) for kind in (FisherVector, Vlad))
    likelihood = logsumexp(log_densities(TRAINING, *mixture_of(soft)), axis=1).mean()
    peer = GaussianMixture(12, covariance_type="diag", random_state=0).fit(TRAINING)
    assert likelihood > peer.score(TRAINING) - 0.05
    inertia = ((TRAINING[:, None] - hard.cluster_centers_) ** 2).sum(axis=2).min(axis=1).sum()
    assert inertia < 1.03 * KMeans(12, random_state=0).fit(TRAINING).inertia_
    assert np.array_equal(clone(soft).fit([TRAINING]).means_, soft.means_)
    assert np.array_equal(clone(hard).fit([TRAINING]).cluster_centers_, hard.cluster_centers_)


@pytest.mark.parametrize("backend", ["native", "vlfeat"])
def test_repeated_rows_stop_at_the_variance_floor(backend):
    if backend == "vlfeat":
        pytest.importorskip("cyvlfeat")
    rows = np.repeat(TRAINING[:3], 50, axis=0)
    encoder = FisherVector(3, variance_floor=0.01, backend=backend).fit([rows])
    np.testing.assert_allclose(encoder.covariances_, 0.01, rtol=1e-3)


@pytest.mark.parametrize("kind", [FisherVector, Vlad])
def test_the_job_count_changes_nothing(kind):
    sets = [clusters(10_000, 3, seed) for seed in range(3)]
    one, two = (
        kind(4, max_iter=3, max_samples=26_000, n_jobs=n).fit_transform(sets) for n in (1, 2)
    )
    assert np.array_equal(one, two)


@pytest.mark.parametrize(
    ("sets", "cause"),
    [
        ([], "at least as many"),
        ([ROWS[:3]], "at least as many"),
        (ROWS, "item 0"),
        ([ROWS, ROWS[:, :2]], "item 1"),
        ([ROWS * np.nan], "finite"),
    ],
)
def test_bad_sets_are_refused(sets, cause):
    with pytest.raises(DatasetError, match=cause):
        FisherVector(5).fit(sets)
