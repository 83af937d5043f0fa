"""`encode`, `show`, `bench`, `info`, `cache` and `demo`."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import gbhlfd
import sway
from gbhlfd.cli import demo


def test_encode_gives_the_encoders_vectors(command, sway_clips):
    paths, labels = sway.listed(sway_clips)
    assert "Wrote 8 vectors" in command("encode", sway_clips, "-o", "a.npz", *sway.FLAGS).out
    with np.load("a.npz") as stored:
        assert stored["paths"].tolist() == list(map(str, paths))
        assert stored["labels"].tolist() == labels
        expected = gbhlfd.VideoEncoder(sway.RECIPE).fit_transform(paths)
        assert np.array_equal(stored["vectors"], expected)


def test_encode_takes_folders_without_labels(command, refusal, workspace):
    Path("clips/down/notes.txt").write_text("Filmed on the second day.")
    Image.new("RGB", (8, 8)).save("clips/down/cover.png")
    command("encode", "clips", "--model", "model.gbh", "-o", "labelled.npz")
    command("encode", "clips/across", "clips/down", "--model", "model.gbh", "-o", "both.npz")
    assert "Wrote 4 vectors" in command("encode", "clips/down", "-o", "a.npz", *sway.FLAGS).out
    with np.load("labelled.npz") as labelled, np.load("both.npz") as both, np.load("a.npz") as one:
        assert np.array_equal(both["vectors"], labelled["vectors"])
        assert one.files == ["vectors", "paths"]
        assert one["paths"].tolist() == labelled["paths"][4:].tolist()
    Path("clips/down/labels.csv").write_text("path,label\ngone.mp4,a\n")
    assert "gone.mp4" in refusal("encode", "clips/down", "-o", "a.npz")


def test_encode_windows_of_several_videos(command, workspace):
    before = set(workspace.iterdir())
    videos = ["day.mp4", "gone.mp4", "clips/down/1.mp4"]
    err = command("encode", *videos, "--model", "model.gbh", "--windows", "-o", "a.npz").err
    assert "skipped gone.mp4" in err
    assert set(workspace.iterdir()) - before == {workspace / "a.npz"}
    with np.load("a.npz") as stored:
        day = stored["paths"] == "day.mp4"
        assert set(stored["paths"][~day]) == {videos[2]}
        assert len(stored["vectors"]) == len(day)
        assert (stored["start"][day][0], stored["end"][day][-1]) == pytest.approx((0, 11))
        np.testing.assert_allclose(stored["start"][day][1:], stored["end"][day][:-1])


def test_encode_takes_each_interval_as_a_clip(command, workspace):
    rows = (f"day.mp4,{start},{end},{label}\n" for start, end, label in sway.EVENTS)
    Path("data.csv").write_text("path,start,end,label\n" + "".join(rows))
    command("encode", "data.csv", "--model", "model.gbh", "-o", "a.npz")
    with np.load("a.npz") as stored:
        assert (
            list(zip(stored["start"], stored["end"], stored["labels"], strict=True)) == sway.EVENTS
        )
        first, other, same = stored["vectors"]
        assert first @ same > first @ other


def test_show_draws_motion_only_where_there_is_some(command, workspace):
    def flow_panel(name):
        sheet = np.asarray(Image.open(name))
        return sheet[-240:, :320]

    assert command("show", "day.mp4").out == "Wrote day-fields.png\n"
    command("show", "day.mp4", "--start", 0.5, "-o", "still.png")
    assert flow_panel("day-fields.png").mean() > 10 > flow_panel("still.png").mean()
    command("show", "day.mp4", "--end", 0.2, "--crop", "0,0,120,120", "-o", "a.mp4")
    assert [frame.shape[1] for _, frame in gbhlfd.read_video("a.mp4")] == [720] * 4


@pytest.mark.parametrize("start", [0, 0.04])
def test_show_passes_over_a_repeated_frame(command, start):
    video = sway.write(Path("twice.mp4"), sway.clip("down", 0, frames=5).repeat(2, axis=0))
    command("show", video, "--start", start, "-o", "a.png")
    assert np.asarray(Image.open("a.png"))[-240:, :320].mean() > 10


@pytest.mark.parametrize("flags", [["--model", "model.gbh"], sway.FLAGS])
def test_bench_gives_each_stage(command, workspace, flags):
    (speed,) = json.loads(command("bench", "clips", *flags, "--rounds", 1, "--json").out).values()
    stages = speed["seconds_per_frame"]
    assert speed["decodes"] == pytest.approx(sum(stages.values()) / stages["decode"])
    assert "30 frames" in command("bench", "clips/down/1.mp4", "--model", "model.gbh").out


def test_info(command, sway_model, sway_model_file):
    facts = json.loads(command("info", sway_model_file, "--json").out)
    assert (facts["classes"], facts["training_examples"]) == (["across", "down"], 8)
    assert facts["settings"] == sway_model.recipe_.settings
    assert "across, down" in command("info", sway_model_file).out
    assert json.loads(command("info", "--json").out)["presets"] == gbhlfd.Recipe.presets()
    assert command("info", "--cmake-dir").out.strip().endswith("gbhlfd")


def test_clearing_the_cache_spares_other_files(command, empty_cache, sway_clips):
    (empty_cache / "notes.txt").touch()
    command("train", sway_clips, "-o", "m.gbh", *sway.FLAGS)
    assert command("cache").out.startswith(f"{empty_cache}: 17 entries")
    assert "0 entries" in command("cache", "--clear").out
    assert [path.name for path in empty_cache.iterdir()] == ["notes.txt"]


def test_demo(command, refusal, monkeypatch):
    monkeypatch.setattr(demo, "_TRAINING_CLIPS", 2)
    monkeypatch.setattr(demo, "_TEST_CLIPS", 1)
    monkeypatch.setattr(demo, "_EVENING_SECONDS", 5)
    _, out, err = command("demo", "kept", "--preset", "fast")
    assert "synthetic" in err
    assert "Accuracy" in out
    assert len(gbhlfd.load("kept/demo.gbh").classes_) == 6
    assert Path("kept/day.html").exists()
    assert "gbhlfd review kept/project" in out
    assert len(gbhlfd.Project("kept/project").varied(5)) == 5
    Path("day.mp4").touch()
    assert "would replace day.mp4" in refusal("demo", ".")


def test_version(command):
    assert command("--version").out == f"gbhlfd {gbhlfd.__version__}\n"
