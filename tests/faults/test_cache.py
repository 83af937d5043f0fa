import errno
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sway
from gbhlfd import ActionClassifier, Clip, GbhlfdWarning
from gbhlfd.runtime.cache import Cache, clip_key
from video.scene import write_video

ARRAYS = {"first": np.arange(60.0), "second": np.ones((30, 2), np.float32)}


def trained(folder, recipe=sway.RECIPE):
    return ActionClassifier(recipe).fit(*sway.listed(folder)).model_.core.to_bytes()


def test_a_second_run_decodes_nothing_unless_the_recipe_differs(sway_clips, empty_cache, decoded):
    first = trained(sway_clips)
    assert trained(sway_clips) == first
    assert len(decoded) == 16
    trained(sway_clips, sway.RECIPE.replace(power=0.4))
    assert len(decoded) > 16


def test_a_clip_replaced_with_the_same_size_and_time(sway_clips, tmp_path, empty_cache):
    clips = shutil.copytree(sway_clips, tmp_path / "clips")
    raw = [write_video(tmp_path / f"{n}.avi", sway.clip("down", n), "rawvideo") for n in (70, 71)]
    path = shutil.copy(raw[0], clips / "down" / "1.mp4")
    before, old = trained(clips), path.stat()
    path.write_bytes(raw[1].read_bytes())
    os.utime(path, ns=(old.st_atime_ns, old.st_mtime_ns))
    assert path.stat().st_size == old.st_size
    after = trained(clips)
    Cache().prune(keep_bytes=0)
    assert before != after == trained(clips)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_playlist_has_no_key_since_its_segments_may_change(tmp_path, encoding):
    (tmp_path / "a.m3u8").write_text("#EXTM3U\n#EXTINF:1,\na.ts\n", encoding)
    assert clip_key(Clip(tmp_path / "a.m3u8")) is None


def test_without_change_times_a_key_covers_the_content(tmp_path, monkeypatch):
    (path := tmp_path / "a.mp4").write_text("a")
    monkeypatch.setattr("gbhlfd.runtime.cache._HAS_CHANGE_TIMES", False)
    status = path.stat()
    monkeypatch.setattr(Path, "stat", lambda *_, **__: status)
    before = clip_key(Clip(path))
    path.write_text("b")
    assert before != clip_key(Clip(path))


def test_a_key_covers_all_that_a_clip_reads(tmp_path):
    (tmp_path / "frames").mkdir()
    frame, gaze = tmp_path / "frames" / "1.png", tmp_path / "gaze.csv"
    keys = []
    for change in (
        frame.touch,
        gaze.touch,
        lambda: frame.write_text("a"),
        lambda: gaze.write_text("a"),
    ):
        change()
        keys.append(clip_key(Clip(frame.parent, gaze=gaze)))
    for option in ({}, {"fps": 9}, {"start": 1}, {"end": 1}, {"crop": (0, 0, 9, 9)}):
        keys.append(clip_key(Clip(frame, **option)))
    assert len(set(keys)) == len(keys)


def test_what_the_cache_cannot_see_has_no_key(sway_day, tmp_path):
    playlist = tmp_path / "all.ffconcat"
    playlist.write_text("ffconcat version 1.0\nfile day.mp4\n")
    ones = np.ones((2, 2))
    clips = [Clip(playlist), Clip(ones), Clip(sway_day, weights=ones), Clip(sway_day, gaze=ones)]
    assert list(map(clip_key, clips)) == [None] * 4


@given(st.floats(0, 0.999), st.integers(0, 255))
def test_a_damaged_entry_is_computed_again(tmp_path_factory, place, flips):
    cache = Cache(tmp_path_factory.mktemp("damaged"))
    cache.through("key", lambda: ARRAYS)
    ((path, _),) = cache.entries()
    content = bytearray(path.read_bytes())
    at = int(place * len(content))
    content[at] ^= flips
    path.write_bytes(content if flips else content[:at])
    assert list(cache.through("key", lambda: {"fresh": np.zeros(1)})) == ["fresh"]
    assert list(cache.through("key", pytest.fail)) == ["fresh"]


def test_the_cap_drops_what_was_used_longest_ago(tmp_path):
    cache = Cache(tmp_path, cap=10_000)
    for number in range(30):
        for path, stat in cache.entries():
            os.utime(path, (0, stat.st_mtime - 1))
        cache.through(str(number), lambda: ARRAYS)
        cache.through("0", pytest.fail)
        assert sum(stat.st_size for _, stat in cache.entries()) <= 10_000
    assert list(cache.through("1", dict)) == []


def test_training_survives_a_cache_that_cannot_be_made(sway_clips, sway_model_file, monkeypatch):
    monkeypatch.setenv("GBHLFD_CACHE", str(sway_model_file / "cache"))
    with pytest.warns(GbhlfdWarning, match="cannot write to the cache"):
        assert trained(sway_clips) == sway_model_file.read_bytes()


def test_a_full_disk_leaves_no_part_of_an_entry(tmp_path, file_size_limit):
    with pytest.warns(GbhlfdWarning, match="cannot write to the cache"), file_size_limit(100):
        assert Cache(tmp_path).through("key", lambda: ARRAYS) is ARRAYS
    assert list(tmp_path.iterdir()) == []


def test_a_read_only_cache_still_serves(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    Cache(tmp_path).through("key", lambda: ARRAYS)
    monkeypatch.setattr(os, "utime", refuse)
    monkeypatch.setattr(Path, "unlink", refuse)
    cache = Cache(tmp_path, cap=1)
    cache.prune()
    assert list(cache.through("key", pytest.fail)) == list(ARRAYS)


def test_prediction_never_uses_the_cache(command, workspace, monkeypatch):
    monkeypatch.setattr(Cache, "through", lambda *_: pytest.fail("the cache was used"))
    assert "down" in command("predict", "model.gbh", "clips/down/1.mp4").out
    assert "down" in command("detect", "model.gbh", "day.mp4").out
    sway.write(Path("clips/down/unseen.mp4"), sway.clip("down", 99))
    assert "100.0%" in command("evaluate", "clips", "--model", "model.gbh").out
