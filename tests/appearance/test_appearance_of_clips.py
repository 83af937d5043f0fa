import json
import pickle

import numpy as np
import pytest
from sklearn.base import clone

import gbhlfd
import sway
from appearance import tints
from gbhlfd.features.clip_vectors import encode_clips
from gbhlfd.learning.codebooks import Codebooks
from gbhlfd.runtime.jobs import Jobs

TESTS, TRUTH = tints.clips(2, seed=100)


def with_function(model, function, tmp_path):
    with pytest.warns(gbhlfd.GbhlfdWarning, match="does not run alone: it needs the function"):
        model.save(tmp_path / "tints.gbh")
    return gbhlfd.load(tmp_path / "tints.gbh", appearance=function)


def test_classes_that_differ_only_in_colour_are_told_apart(tint_model):
    assert tint_model.predict(TESTS).tolist() == TRUTH
    assert tint_model.predict_proba(TESTS).max(axis=1).min() > 0.7
    assert tint_model.model_.appearance_record["share"] >= 0.5


def test_scores_are_those_of_the_model_files_equation(tint_model):
    core, recipe = tint_model.model_.core, tint_model.recipe_
    tensors, metadata = core.tensors(), core.metadata()
    del metadata["appearance"]
    codebooks = Codebooks.among(recipe, tensors)
    (motion,) = encode_clips([gbhlfd.Clip(TESTS[0])], codebooks, Jobs(), cache=None)
    of_motion, _ = type(core)(metadata, tensors).classify(motion.vector, True)
    centred = tints.mean_colour(TESTS[0][[0, 3, 5, 8, 11, 14, 16, 19]]) - tensors["appearance.mean"]
    length = max(np.linalg.norm(centred), tensors["appearance.radius"][0])
    expected = of_motion + tensors["appearance.weights"] @ centred / length
    assert tint_model.decision_function(TESTS[:1])[0] == pytest.approx(expected, abs=1e-5)


def test_the_function_sees_eight_even_frames_of_what_is_looked_at(tint_model, tmp_path):
    seen = []
    model = with_function(tint_model, lambda frames: seen.append(frames) or np.ones(3), tmp_path)
    video = sway.clip("across", 1, frames=40)
    model.predict([gbhlfd.Clip(video, start=0.2, end=1.36, crop=(20, 10, 100, 90))])
    assert np.array_equal(seen.pop(), video[5:34:4, 10:100, 20:120])
    model.predict([gbhlfd.Clip(video[..., 0].copy(), ignore=(0, 0, 30, 120))])
    assert seen[0].shape == (8, 120, 160, 3)
    assert not seen[0][:, :, :30].any()
    assert np.array_equal(seen[0][0, :, 40:, 2], video[0, :, 40:, 0])


def test_a_saved_or_pickled_model_scores_as_before(tint_model, tmp_path):
    expected = tint_model.decision_function(TESTS[:2])
    loaded = with_function(tint_model, tints.mean_colour, tmp_path).tuned(threshold=0.4)
    for copy in (loaded, pickle.loads(pickle.dumps(loaded)).set_params(n_jobs=2)):
        assert np.array_equal(copy.decision_function(TESTS[:2]), expected)
    assert clone(loaded).appearance is tints.mean_colour


def test_a_model_says_what_it_needs(tint_model, sway_model_file, tmp_path, command, refusal):
    needs = r"tints.gbh: the model needs the function mean_colour, passed as gbhlfd.load"
    for wrong in (None, "some/network"):
        with pytest.raises(gbhlfd.ModelError, match=needs):
            with_function(tint_model, wrong, tmp_path)
    assert needs in refusal("predict", "tints.gbh", "clip.mp4")
    about = json.loads(command("info", "tints.gbh", "--json").out)
    assert (about["appearance"]["name"], about["appearance"]["size"]) == ("mean_colour", 3)
    assert "the function mean_colour" in command("info", "tints.gbh").out
    with pytest.raises(gbhlfd.ModelError, match="trained without appearance"):
        gbhlfd.load(sway_model_file, appearance=tints.mean_colour)


@pytest.mark.parametrize(
    ("result", "cause"),
    [
        (np.ones((8, 3)), r"one vector .* not the shape \(8, 3\)"),
        ([], r"not the shape \(0,\)"),
        ([1, np.nan, 1], "not finite"),
        (None, "not finite"),
        ("red", "not a str"),
        (np.ones(4), "needs a vector of 3 finite values from mean_colour, and got 4"),
    ],
)
def test_a_bad_vector_is_refused(tint_model, tmp_path, result, cause):
    model = with_function(tint_model, lambda frames: result, tmp_path)
    for use in (lambda: model.predict(TESTS[:1]), lambda: model.detect(TESTS[0])):
        with pytest.raises(gbhlfd.ModelError, match=cause):
            use()


def test_a_bad_clip_is_skipped_and_the_others_keep_their_vectors(tmp_path):
    videos, labels = tints.clips(3)
    model = gbhlfd.ActionClassifier(sway.RECIPE, n_jobs=2, appearance=tints.mean_colour)
    with pytest.warns(gbhlfd.GbhlfdWarning):
        model.fit([tmp_path / "missing.mp4", videos[0][:2], *videos], ["blue", "blue", *labels])
    assert len(model.skipped_) == 2
    assert model.predict(TESTS).tolist() == TRUTH


@pytest.mark.parametrize(
    "change", [{"size": 4}, {"frames": 0}, {"seconds": 1e9}, {"name": 1}, {"digest": None}]
)
def test_a_damaged_record_is_refused(tint_model, change):
    model = tint_model.model_
    with pytest.raises(gbhlfd.ModelError, match="appearance"):
        model.with_metadata(appearance=json.dumps(model.appearance_record | change))
