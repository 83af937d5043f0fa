"""A file that is decoded with shortcuts gives in pieces what it gives in one pass."""

import pytest

import sway
from gbhlfd.features import frame_loop
from gbhlfd.features.windows import Keeper
from gbhlfd.video import long_mp4
from pieces.test_pieces import assert_as_in_one_pass, were_split


@pytest.fixture
def as_if_large_and_long(monkeypatch):
    monkeypatch.setattr(frame_loop, "_LEAST_SHRINKING", 0)
    monkeypatch.setattr(long_mp4, "_FEWEST_FRAMES", 0x100)
    monkeypatch.setattr("gbhlfd.video.mp4_tables.ROWS_AT_ONCE", 0x80)
    monkeypatch.setattr(Keeper, "most_pieces", 1)


def test_pieces_equal_the_whole(sway_model, long_video, long_events, passes, request):
    exact = sway_model.timeline(long_video)
    passes.clear()
    request.getfixturevalue("as_if_large_and_long")
    quick = assert_as_in_one_pass(sway_model, long_video)
    assert were_split(passes)
    assert (quick.windows.raw != exact.windows.raw).any()
    places = ["start", "end", "first_frame", "last_frame"]
    assert quick.windows.blocks[places].tolist() == exact.windows.blocks[places].tolist()
    assert sway.are_the_events([(s.start, s.end, s.label) for s in quick.segments], long_events)
