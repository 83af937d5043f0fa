"""Suggestions from the index, and the final model from the project's sheet."""

import json
from itertools import combinations
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score

import gbhlfd
import sway
from gbhlfd.labels.recordings import recordings_of
from gbhlfd.project import project as project_module
from gbhlfd.project import ridge, training_rows
from gbhlfd.project.learnt import _precision
from gbhlfd.video.clip import ClipOptions

FIRST = [f"1.mp4,{start},{end},{label}" for start, end, label in sway.EVENTS]
QUIET = ["1.mp4,0,0.9,background", "1.mp4,3.2,4.4,background", "1.mp4,6.8,7.8,background"]
HALVES = {"left": (0, 0, 140, 120), "right": (20, 0, 140, 120)}


def events(segments, video):
    return [(s.start, s.end, s.label) for s in segments if Path(s.path).name == video]


@pytest.mark.parametrize("text", [None, "", "\ufeff\n", "path,start,end,label,region,crop\n"])
def test_no_labels_teach_nothing(project, refusal, text):
    if text is not None:
        project.labels_path.write_text(text, encoding="utf-8")
    assert project.suggest() == []
    assert "gbhlfd review" in refusal("train", "project", "-o", "m.gbh")


def test_one_label_is_enough(project, label, decoded):
    label(FIRST[0])
    across = sway.EVENTS[::2]
    assert sway.are_the_events(events(project.suggest(), "1.mp4"), across[1:])
    assert sway.are_the_events(events(project.suggest(), "2.mp4"), across)
    assert project.learn().held_out == {"across": (None, 1, 0)}
    assert decoded == []


def test_several_classes(project, label):
    label(*FIRST, *QUIET)
    learnt = project.learn()
    assert events(learnt.suggestions, "1.mp4") == []
    assert sway.are_the_events(events(learnt.suggestions, "2.mp4"))
    assert learnt.held_out == {"across": (1, 2, 4), "down": (None, 1, 5)}
    curves = learnt.curves[1]
    assert curves.scores.shape == (len(curves.start), len(learnt.classes))
    assert (curves.scores[curves.start.searchsorted([2, 3.8, 5.6])] > 0.5).tolist() == [
        [True, False],
        [False, False],
        [False, True],
    ]


def test_a_rejected_suggestion_stays_away(project, label):
    label(FIRST[0], "2.mp4,1,3,background")
    assert all(start > 3.5 for start, *_ in events(project.suggest(), "2.mp4"))


@given(st.lists(st.tuples(st.integers(0, 109), st.integers(1, 60), st.integers(0, 2)), max_size=5))
def test_nothing_is_offered_in_labelled_time(indexed_study, tmp_path_factory, rows):
    project = gbhlfd.Project(indexed_study / "project", n_jobs=1)
    spans = [(a / 10, min(a + n, 110) / 10, ("a", "b", "background")[k]) for a, n, k in rows]
    lines = ["path,start,end,label", *("../videos/1.mp4,{},{},{}".format(*span) for span in spans)]
    project.labels_path.write_text("\n".join(lines))
    try:
        learnt = project.learn()
    finally:
        project.labels_path.unlink()
    offered = events(learnt.suggestions + learnt.queue, "1.mp4")
    assert all(sway.overlap(found, span) < 0.01 for found in offered for span in spans)
    assert all(sway.overlap(*pair) <= 0 for pair in combinations(events(learnt.queue, "2.mp4"), 2))
    assert all(0 <= c.scores.min() <= c.scores.max() <= 1 for c in learnt.curves)


def test_the_queue_asks_for_the_class_that_is_short_of_labels(project, label):
    label(FIRST[0], *QUIET)
    first = project.learn().queue[0]
    assert first.score > 0.5
    assert max(sway.overlap((first.start, first.end), event) for event in sway.EVENTS[::2]) > 0.5


def test_a_bounded_share_of_the_labels_is_enough(project, label, monkeypatch):
    monkeypatch.setattr(training_rows, "_MOST_LABELLED", 15)
    label(*FIRST, *QUIET)
    assert sway.are_the_events(events(project.suggest(), "2.mp4"))


def test_held_out_scores_are_those_of_a_fit_without_the_group():
    random = np.random.default_rng(0)
    sketches, targets = random.normal(size=(30, 12)).astype("f4"), random.random((30, 2)) < 0.3
    groups = np.repeat([0, 1, 2, -1, -1], 6)
    fit = ridge.fit_ridge(sketches, 12, targets, groups)
    rows = sketches - sketches.mean(axis=0)
    rows = np.column_stack([rows / np.sqrt((rows**2).sum(axis=1).mean()), np.ones(30)])
    worth = 1 / np.where(groups < 0, ridge._UNLABELLED_DOUBT, ridge._LABELLED_DOUBT)

    def scores(worth):
        return rows @ np.linalg.solve(rows.T * worth @ rows + np.eye(13), rows.T * worth @ targets)

    assert np.allclose(sketches @ fit.weights + fit.bias, scores(worth), atol=1e-4)
    assert np.allclose(fit.fitted, scores(worth), atol=1e-4)
    assert np.allclose(fit.held_out[6:12], scores(worth * (groups != 1))[6:12], atol=1e-4)


@pytest.mark.parametrize("others", [3, 4, 25])
def test_the_held_out_figure_weighs_both_sides_alike(others):
    is_on = np.arange(12 + others) < 12
    scores = np.random.default_rng(others).normal(is_on, 1)
    rows = SimpleNamespace(bouts=np.arange(len(is_on)), targets=is_on[:, None])
    weights = np.where(is_on, others, 12)
    expected = average_precision_score(is_on, scores, sample_weight=weights)
    found = _precision(rows, SimpleNamespace(held_out=scores[:, None]), 0)
    assert found == (pytest.approx(expected) if others > 3 else None)


def test_learning_outlasts_a_new_view(project, label, monkeypatch):
    label(FIRST[0])
    read_track_labels = project_module.read_track_labels

    def meanwhile(*arguments):
        project.set_view("videos/2.mp4", HALVES)
        return read_track_labels(*arguments)

    monkeypatch.setattr(project_module, "read_track_labels", meanwhile)
    assert [curves.region for curves in project.learn().curves] == [None, "left", "right"]


def test_rows_get_the_projects_regions_and_masks(project, label, refusal):
    video = project.set_view("videos/1.mp4", HALVES, [(0, 0, 9, 9)])
    label('1.mp4,1,3,across,right,"1,1,99,99"', "1.mp4,0,1,background")
    right, left = recordings_of(gbhlfd.read_datasets("project")[0].samples, ClipOptions())
    assert (left.clip.crop, right.clip.crop) == tuple(HALVES.values())
    assert left.clip.ignore == right.clip.ignore == video.masks
    assert right.stretches(0, 11, partly_labelled=False) == [(0, 1, set()), (1, 3, {"across"})]
    label("1.mp4,1,3,across", "2.mp4,12,13,across")
    assert len(project.learn().left_out) == 2
    label("1.mp4,1,3,across")
    assert "which region" in refusal("train", "project", "-o", "m.gbh")


def test_the_final_model_takes_only_listed_time_as_known(project, label, command):
    for video in project.videos:
        project.set_view(video, ignore=[(0, 0, 9, 9)])
    rows = [*FIRST[:2], *QUIET]
    label(*rows, *(row.replace("1.mp4", "2.mp4") for row in rows))
    command("train", "project", "-o", "m.gbh", *sway.FLAGS)
    model = gbhlfd.load("m.gbh")
    assert model.model_.training_data().background_seconds == pytest.approx(6.2)
    assert model.model_.viewing(gbhlfd.Clip("videos/1.mp4")).ignore == project.videos[0].masks
    assert sway.are_the_events([(s.start, s.end, s.label) for s in model.detect("videos/2.mp4")])
    figures = json.loads(command("evaluate", "project", "--json", *sway.FLAGS).out)
    across = figures["per_class"]["across"]
    assert (across["event_recall"], across["false_alarms_per_hour"]) == (1, 0)
