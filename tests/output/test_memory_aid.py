import io
import shutil

import numpy as np
import pytest
from PIL import Image

from gbhlfd.errors import GbhlfdWarning
from gbhlfd.output import memory_aid
from gbhlfd.output.text import terminal_text
from gbhlfd.output.timeline_files import write_timeline
from gbhlfd.timeline import Segment, Timeline
from gbhlfd.video.view import Mask

SEGMENTS = (
    Segment(2, 4, "walk", 0.9, 20, 39),
    Segment(7, 8.5, "pay_cash", 0.8, 70, 84),
    Segment(6, 12, "walk", 0.7, 60, 119),
    Segment(15, 17, "drink", 0.6, 150, 169),
)


@pytest.fixture
def day(tmp_path, ramp):
    """A page whose video is in another folder, under a name that needs quoting."""
    video = tmp_path / 'a:b #1 100%? "é" <x>.mp4'
    shutil.copy(ramp, video)
    path = tmp_path / "pages" / "day.HTML"
    path.parent.mkdir()
    classes = ("drink", "pay_cash", "sleep", "walk")
    write_timeline(Timeline(str(video), classes, 0, 20, SEGMENTS), path, video=video)
    return path


def shown(page):
    return page.locator(".event:visible .label").all_text_contents()


def seek_by_clicking(page, target):
    """Return where the player went; it is kept from playing, so that it stays there."""
    player = page.locator("#player")
    player.evaluate("""video => {
        video.play = async () => {};
        window.arrival = new Promise(resolve => {
            video.onseeked = () => resolve(video.currentTime);
            setTimeout(resolve, 20000);
        });
    }""")
    target.click()
    return page.evaluate("window.arrival")


def test_the_page_shows_events_totals_and_pictures(day, visit):
    page = visit(day)
    assert shown(page) == ["walk", "walk", "pay_cash", "drink"]
    assert page.locator(".choice .total").all_text_contents() == [
        "2 events · 8.0 s",
        "1 event · 2.0 s",
        "1 event · 1.5 s",
    ]
    assert "sleep" in page.inner_text("#unseen")
    widths = "images => Promise.all(images.map(i => i.decode().then(() => i.naturalWidth)))"
    assert page.locator(".event img").evaluate_all(widths) == [128] * 4
    track, mark = (page.locator(s).bounding_box() for s in ("#axis", '.mark[data-event="3"]'))
    assert (mark["x"] - track["x"]) / track["width"] == pytest.approx(15 / 20, abs=0.005)
    assert mark["width"] / track["width"] == pytest.approx(2 / 20, abs=0.005)


def test_filtering_by_click_and_by_search(day, visit):
    page = visit(day)
    page.click('.choice[title="drink"]')
    assert (shown(page), page.locator(".mark:visible").count()) == (["drink"], 1)
    page.click('.choice[title="pay_cash"]')
    assert (shown(page), page.inner_text("#shown")) == (["pay_cash", "drink"], "2 of 4")
    page.click("#show-all")
    assert len(shown(page)) == 4
    page.fill("#search", "Pay c")
    assert shown(page) == ["pay_cash"]


def test_clicks_seek_the_video_after_both_have_moved(day, visit, tmp_path_factory):
    moved = day.parent.parent.rename(tmp_path_factory.mktemp("elsewhere") / "moved")
    page = visit(moved / "pages" / day.name)
    assert seek_by_clicking(page, page.locator(".event").nth(2)) == 7
    assert seek_by_clicking(page, page.locator('.mark[data-event="3"]')) == 15
    assert seek_by_clicking(page, page.locator("#axis")) == pytest.approx(10, abs=0.1)


def test_a_video_that_the_browser_cannot_play_is_explained(tmp_path, visit):
    video = tmp_path / "a.avi"
    video.write_bytes(b"not a video")
    with pytest.warns(GbhlfdWarning, match="thumbnails are missing"):
        write_timeline(Timeline("a.avi", (), 0, 20, SEGMENTS), tmp_path / "a.html", video=video)
    page = visit(tmp_path / "a.html")
    page.wait_for_selector("#unplayable:visible")
    page.locator(".event").first.click()


def test_hostile_names_stay_text(tmp_path, visit, hostile):
    segments = tuple(Segment(n, n + 1, label, 1, n, n) for n, label in enumerate(hostile))
    timeline = Timeline(hostile[2], (*hostile, hostile[0] + "!"), 0, 9, segments)
    write_timeline(timeline, tmp_path / "a.html", video=None)
    page = visit(tmp_path / "a.html")
    assert shown(page) == [terminal_text(label) for label in hostile]
    assert page.inner_text("h1") == hostile[2]
    page.fill("#search", "<img")
    assert shown(page) == [hostile[1]]


def test_each_region_has_its_own_lanes(tmp_path, visit):
    left = Timeline("a", ("walk",), 0, 20, SEGMENTS[:1], region="left")
    right = Timeline("a", ("walk",), 0, 20, SEGMENTS[1:3], region="<b>right")
    write_timeline([left, right], tmp_path / "a.html", video=None)
    page = visit(tmp_path / "a.html")
    names = ["left: walk", "<b>right: walk", "<b>right: pay_cash"]
    assert page.locator(".lane[data-activity] .name").all_text_contents() == names
    page.fill("#search", "right")
    assert shown(page) == names[1:]


def test_no_events_and_no_video(tmp_path, visit):
    write_timeline(Timeline("camera 0", ("walk",), 0, 0, ()), tmp_path / "a.html", video=None)
    page = visit(tmp_path / "a.html")
    assert "No activity was found" in page.inner_text("main")
    assert page.locator("video").count() == 0
    page.locator("#zoom").fill("1")


def test_hours_of_events_in_101_classes_fit_any_screen(tmp_path, visit):
    classes = tuple(f"class {number:03}" for number in range(101))
    segments = tuple(Segment(9 * n, 9 * n + 20, classes[n % 101], 1, 0, 0) for n in range(2020))
    pictures = {segments[100]: np.zeros((720, 1280, 3), np.uint8)}
    timeline = Timeline("camera 0", classes, 0, 18200, segments)
    write_timeline(timeline, tmp_path / "a.html", video=None, thumbnails=pictures)
    page = visit(tmp_path / "a.html")
    page.fill("#search", "class 100")
    assert (page.inner_text("#shown"), page.locator(".event img").count()) == ("20 of 2020", 1)
    page.locator("#zoom").fill("1")
    assert page.locator(".mark:visible").first.bounding_box()["width"] > 100
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_day_of_events_is_reached_by_scrolling_a_small_document(tmp_path, visit):
    segments = tuple(Segment(3 * n, 3 * n + 1, "ab"[n % 2], 1, 0, 0) for n in range(28_800))
    last = {segments[-1]: np.zeros((144, 192, 3), np.uint8)}
    timeline = Timeline("camera 0", ("a", "b"), 0, 86_400, segments)
    write_timeline(timeline, tmp_path / "a.html", video=None, thumbnails=last)
    page = visit(tmp_path / "a.html")
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    page.wait_for_selector(".event:last-child:has-text('23:59:57') img")
    assert 0 < page.locator(".event").last.bounding_box()["y"] < 860
    assert page.locator("*").count() < 3000
    page.locator(".mark").first.click()
    assert page.inner_text(".event[aria-current] .when").startswith(("11:5", "12:0"))


def test_small_pictures_are_drawn_again_from_the_video(tmp_path, ramp, visit, monkeypatch):
    monkeypatch.setattr(memory_aid, "_FULL_SIZE_PICTURES", 1)
    video = shutil.copy(ramp, tmp_path)
    write_timeline(Timeline("a", (), 0, 20, SEGMENTS), tmp_path / "a.html", video=video)
    page = visit(tmp_path / "a.html")
    last = page.locator(".event").last
    assert last.locator("img").evaluate("i => i.decode().then(() => i.naturalWidth)") == 24
    grey = Image.open(io.BytesIO(last.locator("canvas").screenshot())).getpixel((40, 60))[1]
    assert grey == pytest.approx(160 + 20, abs=3)

    masked = Timeline("a", (), 0, 20, SEGMENTS, masks=(Mask(((0, 0, 2, 3),), 4, 3),))
    write_timeline(masked, tmp_path / "masked.html", video=video)
    canvas = visit(tmp_path / "masked.html").locator(".event").last.locator("canvas")
    picture = Image.open(io.BytesIO(canvas.screenshot()))
    assert [picture.getpixel((x, 60))[1] for x in (40, 110)] == pytest.approx([0, 180], abs=3)
