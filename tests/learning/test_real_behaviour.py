"""Twitches, keeping still, idle hours, unscored time and things that were never seen."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit

import gbhlfd
import sway
from gbhlfd import ActionClassifier, GbhlfdError, GbhlfdWarning
from gbhlfd.inference import stages
from gbhlfd.learning.codebooks import Codebooks
from gbhlfd.learning.prototypes import limit_for_bouts
from gbhlfd.synthetic import draw_clip
from gbhlfd.training import labelled_windows
from gbhlfd.training.look_alikes import allowances


def recording(parts, seed):
    """From (label, frames) pairs. None keeps still."""
    labels = [label for label, frames in parts for _ in range(frames)]
    edges = np.cumsum([0] + [frames for _, frames in parts]) / 25
    events = [(a, b, label) for a, b, (label, _) in zip(edges, edges[1:], parts, strict=False)]
    return sway.draw(labels, seed)[..., 1], events


def only(events, label, name=None):
    return [(start, end, name or label) for start, end, own in events if own == label]


def found(model, video):
    return [(s.start, s.end, s.label) for s in model.detect(video)]


def test_a_twitch_and_a_long_state_each_get_their_own_scale():
    parts = [(None, 33), ("down", 6)] * 4 + [(None, 30), ("across", 240), (None, 30)]
    videos, events = zip(*(recording(parts, seed) for seed in range(4)), strict=True)
    labelled = [event for event in events[0] if event[2]]
    model = ActionClassifier(sway.RECIPE).fit_intervals(videos[:3], [labelled] * 3)
    assert sway.are_the_events(found(model, videos[3]), labelled)
    delays = model.stream().delays
    assert delays["down"] < 1 < 2 < delays["across"] < 5


def test_keeping_still_is_a_behaviour():
    parts = [("across", 48), (None, 60)] * 3 + [("across", 48)]
    videos, events = zip(*(recording(parts, seed) for seed in range(3)), strict=True)
    freezing = only(events[0], None, "freeze")
    model = ActionClassifier(sway.RECIPE).fit_intervals(videos[:2], [freezing] * 2)
    assert sway.are_the_events(found(model, videos[2]), freezing)
    long, events = recording([("across", 48), (None, 1500), ("across", 48)], 5)
    (segment,) = model.detect(long)
    assert (segment.start, segment.end) == pytest.approx(events[1][:2], abs=0.5)
    assert segment.box is not None


def test_idle_time_does_not_crowd_out_unwanted_activity(monkeypatch):
    monkeypatch.setattr(labelled_windows, "_EVEN_WINDOWS", 150)
    videos = [sway.recording(seed)[..., 1] for seed in (1, 2)]
    idle = np.broadcast_to(videos[0][0], (7500, 120, 160))
    wanted = only(sway.EVENTS, "across")
    model = ActionClassifier(sway.RECIPE).fit_intervals([*videos, idle], [wanted, wanted, []])
    assert sway.are_the_events(found(model, sway.recording(50)), wanted)


def test_rare_hard_background_is_mined(monkeypatch):
    """The wanted action, labelled as background once, is what a thin sample most needs to see."""
    monkeypatch.setattr(labelled_windows, "_EVEN_WINDOWS", 60)
    mined, mine = [], labelled_windows.WindowReader.hard_sample
    monkeypatch.setattr(
        labelled_windows.WindowReader,
        "hard_sample",
        lambda *arguments: mined.extend(hard := mine(*arguments)) or hard,
    )
    parts = [("across", 100), ("down", 900), ("across", 50), ("down", 900), ("across", 100)]
    video, events = recording(parts, 1)
    ActionClassifier(sway.RECIPE).fit_intervals([video], [[events[0], events[4]]])
    of_background = [window.block / 5 for window in mined if 4 < window.block / 5 < 78]
    assert len(of_background) > 2
    assert all(39 <= time <= 43 for time in of_background), of_background


@pytest.mark.parametrize("likeness", [0, 0.5, 0.9, 1.2])
def test_a_vector_unlike_its_class_is_doubted(sway_model, likeness):
    core = sway_model.model_.core
    tensors, block = core.tensors(), stages.Block(0, 0.2, 0, 4, True, True)
    weights, prototype = tensors["output.weights"][0], tensors["prototypes.moving"][0]
    weights = weights + Codebooks(sway_model.recipe_, tensors).core.mirror(weights)
    # It lies far on the class's side, at a chosen angle to its prototype.
    along = prototype / np.linalg.norm(prototype)
    across = weights - along * (weights @ along)
    cosine = likeness / np.linalg.norm(prototype)
    vector = cosine * along + np.sqrt(1 - cosine**2) * across / np.linalg.norm(across)
    ((_, raw),) = stages.window_scores(sway_model, [(block, vector)])
    odds = tensors["detection.gain"] * core.classify(vector, True)[0] + tensors["detection.offset"]
    assert odds[0] > 0
    assert raw[0] == pytest.approx(expit(odds[0] - 10 * max(1 - likeness, 0)), rel=1e-3)


def test_a_model_of_clips_takes_a_rival_from_a_score():
    labels = ["wave", "walk", "jump"] * 3
    model = ActionClassifier(sway.RECIPE).fit(map(draw_clip, labels, range(9), strict=True), labels)
    core, block = model.model_.core, stages.Block(0, 0.2, 0, 4, True, True)
    tensors = core.tensors()
    vector = tensors["prototypes.moving"].sum(axis=0)
    vector *= 1.01 / (tensors["prototypes.moving"] @ vector).min()
    odds = tensors["detection.gain"] * core.classify(vector, True)[0] + tensors["detection.offset"]
    rivals = np.array([np.delete(odds, own).max() for own in range(3)])
    assert rivals.max() > -4
    ((_, raw),) = stages.window_scores(model, [(block, vector)])
    np.testing.assert_allclose(raw, expit(odds - 0.7 * np.maximum(rivals + 4.5, 0)), rtol=1e-3)


def test_a_class_is_forgiven_half_of_its_usual_rival():
    """Class 0 always resembles class 1. The others each resemble another only once."""
    targets = np.repeat(np.eye(3, dtype=bool), 3, axis=0)
    log_odds = np.where(targets, 5.0, -6.0)
    log_odds[:3, 1], log_odds[3, 2], log_odds[8, 0] = (-1, 0, 2), 3, 3
    assert allowances(log_odds, targets, (0.7, -4)) == pytest.approx([0.7 * 4 / 2, 0, 0])


def test_only_brief_classes_with_several_bouts_are_held_to_a_close_likeness():
    assert limit_for_bouts([0.5, 1, 9]) > limit_for_bouts([4, 6]) > limit_for_bouts([60, 90])
    assert limit_for_bouts([1]) < limit_for_bouts([60, 90])


def test_an_end_that_seems_unscored_is_named():
    parts = [(None, 25), ("across", 48), (None, 25), ("down", 48)] * 6
    videos, events = zip(*(recording(parts, seed) for seed in range(3)), strict=True)
    wanted = only(events[0], "across")
    with pytest.warns(GbhlfdWarning, match="from 14.6 to 35.0 s it is full of") as warned:
        ActionClassifier(sway.RECIPE).fit_intervals(videos, [wanted[:3]] * 3)
    assert len(warned) == 3


@pytest.mark.filterwarnings("ignore:.*is learnt as background")
def test_a_look_alike_after_the_last_label_is_learnt_as_background():
    """Only one recording shows it, so while that is held out, it may pass for the behaviour."""
    video, events = recording([(None, 25), ("across", 48)] * 4 + [(None, 25)], 1)
    with_look_alike = np.concatenate([video, 255 - video])
    wanted = only(events, "across")
    model = ActionClassifier(sway.RECIPE).fit_intervals([with_look_alike], [wanted])
    assert sway.are_the_events(found(model, with_look_alike), wanted)


def test_a_class_can_be_tuned_alone(sway_model, sway_day, tmp_path):
    def labels(**rules):
        sway_model.tuned(**rules).save(tmp_path / "tuned.gbh")
        return [s.label for s in gbhlfd.load(tmp_path / "tuned.gbh").detect(sway_day)]

    assert labels(threshold={"down": 0.99999}) == ["across", "across"]
    assert labels(least_bout={"across": 5}) == ["down"]
    assert labels(threshold={"down": 0.99999}, bridge_gap=6) == ["across"]
    assert labels() == ["across", "down", "across"]
    with pytest.raises(GbhlfdError, match="no class 'up'; its classes are across, down"):
        labels(least_bout={"up": 1})


def test_tuning_and_delays_on_the_command_line(command, refusal, workspace):
    flags = "--threshold", "0.4", "--least-bout", "across=0:05", "--bridge-gap", "0.1"
    segments = json.loads(command("detect", "model.gbh", "day.mp4", "--json", *flags).out)
    assert [segment["label"] for segment in segments] == ["down"]
    assert "NUMBER" in refusal("detect", "model.gbh", "day.mp4", "--threshold", "down=high")
    assert list(json.loads(command("info", "model.gbh", "--json").out)["delays"]) == [
        "across",
        "down",
    ]


def test_training_ends_with_a_table(command, workspace):
    rows = [f"day.mp4,{start},{end},{label},a" for start, end, label in sway.EVENTS]
    Path("data.csv").write_text("\n".join(["path,start,end,label,subject", *rows]))
    lines = command("train", "data.csv", "-o", "m.gbh", *sway.FLAGS).out.splitlines()
    expected = ["Class Bouts Seconds", "across 2 4.0", "down 1 2.0", "background 5.0", "Groups: 1"]
    assert [" ".join(line.split()) for line in lines[1:]] == expected


def test_falls_in_real_video(command, shared):
    header, *rows = (shared / "data" / "le2i.csv").read_text().splitlines()
    falls = [row for row in rows if row.endswith(",home") and ",fall," in row]
    for name, chosen in (("train.csv", falls[:24:2]), ("test.csv", falls[1:12:2])):
        Path(name).write_text("\n".join([header, *chosen]))
    where = "--videos", shared / "data"
    command("train", "train.csv", "-o", "m.gbh", "--preset", "fast", *where)
    result = json.loads(command("evaluate", "test.csv", "--model", "m.gbh", "--json", *where).out)
    assert result["per_class"]["fall"]["event_recall"] >= 5 / 6
    assert result["predicted"] <= 7
