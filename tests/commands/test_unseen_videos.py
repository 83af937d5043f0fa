"""A saved model is never scored on its own training videos."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import gbhlfd
import sway
from gbhlfd.inference.model import Model
from gbhlfd.video.fingerprint import fingerprint

RELEASED = Path(__file__).parents[1] / "released" / "version1" / "ours.gbh"


def test_training_videos_are_left_out_under_any_name(command, refusal, workspace):
    arguments = ["evaluate", "clips", "--model", "model.gbh"]
    for path in sorted(Path("clips").glob("*/*.mp4")):
        path.rename(path.with_stem(f"renamed {path.stem}"))
    assert "model.gbh was trained on all 8 videos" in refusal(*arguments)
    sway.write(Path("clips/down/new.mp4"), sway.clip("down", 99))
    assert "leaving out 8 videos that it was trained on" in command(*arguments).out
    figures = json.loads(command(*arguments, "--json").out)
    assert (figures["clips"], figures["training_videos_left_out"]) == (1, 8)


def test_a_model_of_intervals_knows_its_video_and_not_its_name(command, refusal, sway_day):
    shutil.copy(sway_day, "private.mp4")
    rows = (f"private.mp4,{start},{end},{label}" for start, end, label in sway.EVENTS)
    Path("data.csv").write_text("\n".join(["path,start,end,label", *rows]))
    command("train", "data.csv", "-o", "m.gbh", *sway.FLAGS)
    assert b"private" not in Path("m.gbh").read_bytes()
    assert "trained on the only video" in refusal("evaluate", "data.csv", "--model", "m.gbh")


@pytest.mark.filterwarnings("default::gbhlfd.errors.GbhlfdWarning")
def test_a_released_model_cannot_tell(command, sway_clips):
    _, out, err = command("evaluate", sway_clips, "--model", RELEASED, "--json")
    assert json.loads(out)["training_videos_left_out"] is None
    assert "cannot tell" in err


def test_arrays_are_known_however_they_lie_in_memory(tmp_path):
    labels = [*sway.DIRECTIONS] * 2
    clips = [sway.clip(label, seed) for seed, label in enumerate(labels)]
    gbhlfd.ActionClassifier(sway.RECIPE, n_jobs=1).fit(clips, labels).save(tmp_path / "m.gbh")
    known = Model.load(tmp_path / "m.gbh").training_videos()
    assert known == {fingerprint(np.asfortranarray(clip)) for clip in clips}
    assert len(known) == 4


def test_folders_and_playlists_are_known_by_their_files(tmp_path):
    for name, prefix, level in (("a", "", 0), ("copy", "frame", 0), ("other", "", 1)):
        (tmp_path / name).mkdir()
        for number in range(12):
            Image.new("L", (8, 8), number + level).save(tmp_path / name / f"{prefix}{number}.png")
        (tmp_path / name / "list.m3u8").write_text(f"#EXTM3U\n{prefix}0.png\n")
    for inside in ("", "list.m3u8"):
        first, copy, other = (fingerprint(tmp_path / n / inside) for n in ("a", "copy", "other"))
        assert first == copy != other


def test_a_small_file_counts_whole_and_a_huge_one_is_sampled(tmp_path):
    path, size, seen = tmp_path / "a.avi", 100_000, set()
    changed = range(0, size, 4999)
    for place in changed:
        path.write_bytes(bytes(place) + b"x" + bytes(size - place - 1))
        seen.add(fingerprint(path))
    assert len(seen) == len(changed)
    os.truncate(path, 2**33)
    assert fingerprint(path) not in {None, *seen}
    path.unlink()
    assert fingerprint(path) is None
