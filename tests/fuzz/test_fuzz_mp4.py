"""An MP4 file with damaged tables is read, or refused with a VideoError."""

import re

import pytest
from hypothesis import given

from fuzz.mutations import BYTES, SAME_SIZE, many_examples, mutated, randoms
from gbhlfd.video import long_mp4, mp4_tables
from video.scene import write_video
from video.test_video_long_mp4 import FRAMES, KEYS, all_that_is_read, is_read_by_tables

pytestmark = pytest.mark.release

BOXES = rb"moov|trak|mdia|mdhd|hdlr|minf|stbl|edts|elst|st(sd|ts|ss|sc|sz|co)|ctts"


def test_the_head_of_each_box(tmp_path, monkeypatch):
    monkeypatch.setattr(long_mp4, "_FEWEST_FRAMES", 100)
    monkeypatch.setattr(mp4_tables, "ROWS_AT_ONCE", 47)
    path = write_video(tmp_path / "a.mp4", FRAMES[:160, :16, :16], options=KEYS)
    assert is_read_by_tables(path)
    sound = path.read_bytes()
    starts = [box.start() - 4 for box in re.compile(BOXES).finditer(sound, sound.rindex(b"moov"))]

    @many_examples
    @given(randoms)
    def check(random):
        start = random.choice(starts)
        head = mutated(random, sound[start : start + 32], (*BYTES, *SAME_SIZE * 5))
        path.write_bytes(sound[:start] + head + sound[start + 32 :])
        assert all_that_is_read(path)

    check()
