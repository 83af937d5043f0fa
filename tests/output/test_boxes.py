"""Pages, thumbnails and labelled video show where an event was."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ImageColor

from gbhlfd import Segment, Timeline, read_video
from gbhlfd.output.labelled_video import write_labelled_video
from gbhlfd.output.memory_aid import write_memory_aid
from gbhlfd.output.palette import class_colours
from gbhlfd.output.searched import SearchedVideo
from gbhlfd.output.snapshots import Snapshots
from gbhlfd.output.tables import segment_record
from gbhlfd.output.thumbnails import zoomed
from gbhlfd.video import raw_frames

EVENT = Segment(2, 3, "sniff", 0.9, 20, 29, box=(70, 40, 40, 50))


def searched(video):
    return SearchedVideo((Timeline("a", ("sniff",), 0, 4, (EVENT,)),), video)


def test_json_has_the_box():
    assert segment_record(EVENT)["box"] == [70, 40, 40, 50]
    assert segment_record(Segment(2, 3, "sniff", 0.9, 20, 29))["box"] is None


@given(st.integers(0, 560), st.integers(0, 400), st.integers(20, 80), st.integers(20, 80))
def test_a_thumbnail_shows_the_whole_box_large(x, y, width, height):
    frame = np.zeros((480, 640, 3), np.uint8)
    frame[y : y + height, x : x + width, 2] = 255
    picture = zoomed(frame, (x, y, width, height), None)
    rows, columns = np.nonzero(picture.max(axis=2) > 128)
    shown = np.ptp(columns) + 1, np.ptp(rows) + 1
    scale = min(192 / width, 144 / height) / 1.4
    assert shown == pytest.approx((scale * width, scale * height), rel=0.06, abs=2)


def test_a_live_thumbnail_zooms_and_stays_in_its_region():
    frames = np.zeros((1, 1080, 1920, 3), np.uint8)
    frames[:, :, 112:, 2] = 255
    frames[:, 40:90, 70:110, 1] = 255
    snapshots = Snapshots()
    snapshots.keep(next(raw_frames(frames)), 2.5)
    picture = snapshots.thumbnail(EVENT, (0, 0, 112, 112))
    assert 0.25 < (picture[..., 1] > 128).mean() < 0.6
    assert picture[..., 2].max() < 128


def test_labelled_video_outlines_the_box_while_it_lasts(ramp, tmp_path):
    write_labelled_video(searched(ramp), tmp_path / "a.mp4")
    colour = ImageColor.getrgb(class_colours(["sniff"])["sniff"])
    edges = [frame[88, 90].astype(int) for _, frame in read_video(tmp_path / "a.mp4")]
    assert [n for n, edge in enumerate(edges) if abs(edge - colour).max() < 50] == [*range(20, 30)]


def test_the_page_outlines_the_box_over_the_player(ramp, tmp_path, visit):
    write_memory_aid(searched(ramp), tmp_path / "a.html")
    page = visit(tmp_path / "a.html")
    page.wait_for_function("() => player.readyState > 0")
    page.evaluate("player.playbackRate = 0")
    page.click(".event")
    box, player = (page.locator(name).bounding_box() for name in ("#boxes rect", "#player"))
    scale = player["width"] / 128
    assert box["x"] - player["x"] == pytest.approx(70 * scale, abs=5)
    assert box["height"] == pytest.approx(50 * scale, abs=10)
    page.evaluate("player.currentTime = 3.5")
    page.wait_for_selector("#boxes rect", state="detached")
