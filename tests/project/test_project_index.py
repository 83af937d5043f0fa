"""`gbhlfd index`, and what becomes of a project when its files change."""

import json
import os
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import gbhlfd
import sway
from gbhlfd.features import window_jobs
from gbhlfd.features.pieces import Piece
from gbhlfd.features.windows import Keeper
from gbhlfd.project.adding import add_videos, create
from gbhlfd.project.codebooks import codebooks_for
from gbhlfd.project.encoder import Encoder
from gbhlfd.project.tracks import tracks_of
from gbhlfd.runtime.jobs import Jobs
from gbhlfd.training import codebook_sample
from gbhlfd.training.busy_parts import shortened
from video.scene import write_video

X264 = {"preset": "ultrafast", "g": "60"}


def names(project):
    return [video.name for video in project.videos]


def tracks(project):
    return tracks_of(project.folder, Encoder.load(project.folder), project.videos)


def files(project):
    return {file.name: file.read_bytes() for file in project.folder.glob("index/*-?.*")}


def test_what_is_known_of_a_video(project):
    video = project.video("videos/2.mp4")
    assert video == project.video("../videos/2.mp4") == project.videos[1]
    assert (video.path, video.problem) == (Path("videos/2.mp4").resolve(), None)
    assert (video.duration, video.frame_rate, video.size) == (11, 25, (160, 120))


def test_the_index_holds_the_sketch_of_each_window(project):
    track, encoder = tracks(project)[0], Encoder.load(project.folder)
    (piece,) = next(
        window_jobs.map_windows(
            "", encoder.windows, [(track.video.clip, Keeper())], Jobs(), lambda _, p: list(p)
        )
    )
    sketch, expected = encoder.sketch, np.zeros((encoder.sketch.size, len(piece["values"])))
    np.add.at(expected, sketch.sums, (piece["values"][:, sketch.sources] * sketch.weights).T)
    stored = track.sketches(np.arange(55))
    assert np.abs(stored - expected.T).max() <= np.abs(expected).max() / 250
    assert track.blocks.tolist() == piece["blocks"][list(track.blocks.dtype.names)].tolist()
    weights = np.random.default_rng(0).normal(size=(sketch.even, 2)).astype(np.float32)
    assert np.allclose(track.products(weights), stored[:, : sketch.even] @ weights, atol=1e-4)


def test_only_new_videos_are_read(project, command, decoded):
    sway.write(Path("videos/10.mp4"), sway.clip("down", 3))
    Path("videos/bad.mp4").write_text("no video")
    _, out, err = command("index", "videos", "videos/../videos/10.mp4", "-o", "project", code=1)
    assert out == "Indexed 1. project holds 3 videos, 0:23 in all.\n"
    assert err.count("error: ") == err.count("bad.mp4") == 1
    assert [path.name for path in decoded] == ["10.mp4"]
    assert names(project) == [f"../videos/{n}.mp4" for n in (1, 2, 10)]


def test_a_changed_video_is_named_and_indexed_again(project, label, command, refusal):
    label("1.mp4,1,3,across", "2.mp4,0,1,background")
    sway.write(Path("videos/2.mp4"), sway.clip("down", 3))
    assert [video.problem for video in project.videos] == [None, "changed"]
    with pytest.warns(gbhlfd.GbhlfdWarning, match=r"2\.mp4 has changed"):
        found = [*project.search("videos/1.mp4", 1, 3), *project.suggest()]
    assert {Path(segment.path).name for segment in found} == {"1.mp4"}
    assert "2.mp4 has changed" in refusal("train", "project", "-o", "m.gbh")
    assert "2.mp4 has changed" in refusal("search", "project", "--like", "videos/2.mp4")
    assert "check that its labels" in command("index", "videos", "-o", "project").err
    assert (project.videos[1].problem, project.videos[1].duration) == (None, 1.2)
    assert len(files(project)) == 4


def test_a_moved_video_is_found_again_with_its_labels(project, label, command, refusal, decoded):
    label("1.mp4,1,3,across")
    Path("videos/1.mp4").rename("monday.mp4")
    assert "1.mp4 is missing" in refusal("train", "project", "-o", "m.gbh")
    assert "1.mp4 is missing" in command("index", "videos", "-o", "project").err
    with pytest.warns(gbhlfd.GbhlfdWarning, match=r"1\.mp4 is missing"):
        assert len(project.suggest()) == 3
    assert "1.mp4 is now at" in command("index", "monday.mp4", "-o", "project").out
    assert decoded == []
    assert gbhlfd.read_datasets("project")[0].samples[0].path.samefile("monday.mp4")
    assert len(project.suggest()) == 3
    sway.write(Path("videos/1.mp4"), sway.clip("down", 3))
    assert "rename the file" in command("index", "videos", "-o", "project", code=1).err


def test_a_video_is_forgotten_but_not_deleted(project, label, command):
    label("1.mp4,1,3,across")
    command("index", "videos/1.mp4", "-o", "project", "--forget")
    assert (names(project), len(files(project))) == (["../videos/2.mp4"], 2)
    assert Path("videos/1.mp4").exists()
    assert project.learn().left_out == ("labels.csv, row 2: 1.mp4 is not in the project",)


def test_a_view_is_kept_until_it_is_replaced(project, command, decoded):
    Image.fromarray(np.tri(120, 160, -100, bool)).save("mask.png")
    command("index", "videos/1.mp4", "-o", "project", "--region=a=0,0,140,120", "--ignore=mask.png")
    os.remove("mask.png")  # noqa: PTH107
    video = project.videos[0]
    assert (video.regions, video.masks[0].width) == ((("a", (0, 0, 140, 120)),), 160)
    command("index", "videos", "-o", "project")
    assert len(decoded) == 1
    with pytest.raises(gbhlfd.VideoError, match="'far'"):
        project.set_view(video, {"far": (500, 0, 50, 50)})
    assert project.videos[0] == video
    assert project.set_view(video).view == project.videos[1].view
    assert len(files(project)) == 4


def test_a_label_may_last_until_a_videos_duration(project, shared):
    gbhlfd.Project.index("project", [shutil.copy(shared / "awkward/vfr.mp4", "project")])
    duration = project.video("vfr.mp4").duration
    project.labels_path.write_text(f"path,start,end,label\nvfr.mp4,0,{duration},a")
    assert gbhlfd.read_datasets("project")[0].samples[0].end == 2


def test_images_get_a_rate(project):
    Path("frames").mkdir()
    for number, frame in enumerate(sway.clip("down", 3)):
        Image.fromarray(frame).save(f"frames/{number}.bmp")
    gbhlfd.Project.index("project", [gbhlfd.Clip("frames", fps=20)])
    video = project.video("frames")
    assert (video.fps, video.duration, video.problem) == (20, 1.5, None)
    project.labels_path.write_text("path,start frame,end frame,label\n../frames,10,19,down")
    (row,) = gbhlfd.read_datasets("project")[0].samples
    assert (row.start, row.end) == (0.5, 1)


def test_a_stopped_run_resumes_and_gives_the_index_of_the_whole(project, monkeypatch):
    frames = np.concatenate([sway.recording(1)[:, ::2, ::2]] * 5)
    clip = gbhlfd.Clip(write_video(Path("long.mp4"), frames, options=X264))
    shutil.copytree("project", "whole")

    def stop_late(stage, done, total):
        if done > 0.8 * total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        add_videos(project.folder, [clip], None, Jobs(1, stop_late))
    assert len(project.videos) == 2
    passes, read = [], window_jobs.read_pieces
    monkeypatch.setattr(window_jobs, "read_pieces", lambda *a: passes.append(a[2]) or read(*a))
    gbhlfd.Project.index("project", [clip], n_jobs=2)
    assert passes
    assert all(row[0].first_frame > 0 for row in passes)
    assert not list(project.folder.glob("index/*.pieces"))
    monkeypatch.setattr(window_jobs, "pieces_of", lambda *_: [Piece(None, None, 55)])
    assert files(project) == files(gbhlfd.Project.index("whole", [clip]))


@pytest.mark.parametrize("name", ["idle.mp4", "idle.ts"])
def test_codebooks_are_learnt_where_something_moves(tmp_path, monkeypatch, empty_cache, name):
    labels = np.full(1500, None)
    labels[1310:1350] = "down"
    path = write_video(tmp_path / name, sway.draw(labels, 0)[:, ::2, ::2], options=X264)
    read, push = [], codebook_sample.push_frames
    monkeypatch.setattr(codebook_sample, "push_frames", lambda *a: read.append(a[1]) or push(*a))
    codebooks_for([gbhlfd.Clip(path)] * 16, gbhlfd.Recipe(sway.RECIPE), Jobs())
    assert sum(part.end - part.start for part in read) == pytest.approx(3 * 3.2)
    assert any(part.start <= 52.4 < 54 <= part.end for part in read)


def test_the_middle_stands_for_a_video_whose_packets_tell_nothing():
    part = shortened(gbhlfd.Clip(np.zeros((1500, 8, 8), np.uint8)), videos=16, rate=25)
    assert (part.start, part.end) == pytest.approx((25.2, 34.8))


def test_a_second_maker_leaves_the_first_ones_encoder(project):
    codebooks = Encoder.load(project.folder).windows.codebooks
    create(project.folder, replace(codebooks, recipe=codebooks.recipe.replace(seed=1)))
    assert gbhlfd.Project("project").recipe["seed"] == 0


def test_links_do_not_tie_a_project_to_its_place(project):
    Path("link").symlink_to(".")
    sway.write(Path("videos/3.mp4"), sway.clip("down", 3))
    gbhlfd.Project.index("link/project", [Path("link/videos/3.mp4").absolute()])
    assert names(project)[2] == "../videos/3.mp4"


def test_damaged_tracks_are_named_and_mended(project, command, refusal):
    before = files(project)
    os.truncate(next(project.folder.glob("index/*.sketches")), 1000)
    assert "index is damaged" in refusal("search", "project", "--like", "videos/1.mp4")
    command("index", "videos", "-o", "project")
    assert files(project) == before


@pytest.mark.parametrize("pattern", ["project.json", "index/encoder.npz", "index/*.json"])
def test_other_damage_names_the_file(project, refusal, pattern):
    file = next(project.folder.glob(pattern))
    os.truncate(file, 100)
    assert file.name in refusal("search", "project", "--like", "videos/1.mp4")


def test_what_is_refused(project, refusal):
    assert "another recipe (fast)" in refusal("index", "videos", "-o", "project", "--preset=gbh")
    assert "not a project" in refusal("search", "videos", "--like", "videos/1.mp4")
    assert "is a file" in refusal("index", "videos", "-o", "videos/1.mp4")
    assert "absent.mp4" in refusal("index", "absent.mp4", "-o", "new")
    assert not Path("new").exists()
    Path("videos/project.json").write_text("{}")
    assert "choose another folder" in refusal("index", "videos", "-o", "videos")
    with pytest.raises(gbhlfd.VideoError, match="whole files"):
        gbhlfd.Project.index("project", [gbhlfd.Clip("videos/1.mp4", start=2)])
    settings = project.folder / "project.json"
    settings.write_text(json.dumps(json.loads(settings.read_text()) | {"format": 2}))
    assert "upgrade gbhlfd" in refusal("index", "videos", "-o", "project")
