"""The review page in Chromium."""

import errno
from pathlib import Path

import pytest

import gbhlfd
import sway
from gbhlfd.labels.timeline_json import read_timeline_json
from gbhlfd.review.label import Label, behaviour_name
from review.driver import rows_of
from video.scene import shown_index

FIRST = Label("../a.mp4", "", "across", 1, 3)


def test_marking_stepping_dragging_and_undoing(open_tab):
    tab = open_tab()
    tab.page.wait_for_selector(".tile")  # With no labels, it opens on a varied sample.
    tab.add_behaviour("across")
    tab.press("Escape")
    tab.click(1.02)
    tab.press("1", "Shift+ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft")
    tab.wait_for_clock("0:02.040")
    tab.press("1")
    assert tab.saved() == [("across", 1, 2.08)]
    tab.drag(2.07, 3, "across")
    assert tab.saved() == [("across", 1, 3)]
    tab.drag(3.2, 4.4, "background")
    tab.press("0")
    assert tab.saved() == [("across", 1, 3), ("background", 3.2, 4.4)]
    tab.click(2, "across")
    tab.press("Delete")
    assert tab.saved() == [("background", 3.2, 4.4)]
    tab.press(*["Control+z"] * 3)
    assert tab.saved() == [("across", 1, 2.08)]
    tab.press("Control+Shift+z", "ArrowUp")
    assert (tab.saved(), tab.page.evaluate("player.playbackRate")) == ([("across", 1, 3)], 1.5)


def test_an_avi_plays_through_previews_at_its_own_times(session, open_tab):
    session.store.add_new([FIRST])
    tab = open_tab()
    tab.press("PageDown")
    tab.click(3.98)
    assert shown_index(tab.picture()) == 99 % 60
    tab.press("ArrowRight")
    tab.wait_for_clock("0:04.000")
    assert shown_index(tab.picture()) == 100 % 60
    tab.click(9)
    assert shown_index(tab.picture()) == 109 % 60
    tab.press("ArrowRight")
    tab.wait_for_clock("0:12.800")
    assert shown_index(tab.picture()) == 110 % 60
    tab.click(3)
    tab.page.select_option("#speed", "16×")  # noqa: RUF001
    tab.press("Space")
    tab.page.wait_for_function("() => player.ended")
    tab.wait_for_clock("0:13.560")


def test_suggestions_become_labels_only_when_they_are_accepted(session, project, open_tab):
    empty = [Label("../a.mp4", "", "background", t, t + 0.9) for t in (3.1, 4.1, 5.1, 6.1)]
    session.store.add_new([FIRST, *empty])
    tab = open_tab()
    tab.page.wait_for_selector("#accept-in-view")
    tab.press("n")
    assert "Suggested across" in tab.page.inner_text("#selection-text")
    assert len(rows_of(project.labels_path)) == 5
    tab.press("Enter")
    name, *span = tab.saved()[5]
    assert (name, sway.overlap(span, sway.EVENTS[2]) > 0.5) == ("across", True)
    assert float(tab.page.inner_text(".figure")) > 0.8


def test_a_timeline_is_gone_through_from_one_recording_to_the_next(session, open_tab):
    session.offer([FIRST, FIRST._replace(video="../b.avi", name="down")])
    tab = open_tab()
    tab.page.wait_for_selector("#accept-in-view")
    tab.press("n", "x")
    tab.page.wait_for_selector("text=Suggested down")
    tab.press("Enter")
    assert tab.saved() == [("background", 1, 3), ("down", 1, 3)]


def test_more_like_this_is_accepted_and_rejected_by_key(session, open_tab):
    session.store.add_new([FIRST])
    tab = open_tab()
    tab.click(2, "across")
    tab.press("f")
    tab.page.wait_for_function("() => document.querySelector('.tile video')?.currentTime > 0")
    tab.press("Enter")
    name, *span = tab.saved()[1]
    assert (name, sway.overlap(span, sway.EVENTS[2]) > 0.5) == ("across", True)
    tab.page.click("#sources [value=varied]")
    tab.page.wait_for_selector(".tile")
    tab.press("x")
    assert tab.saved()[2][0] == "background"
    assert tab.page.locator(".decided .badge").all_inner_texts() == ["Nothing happens"]


def test_a_full_disk_a_second_tab_and_a_spreadsheet(session, project, open_tab, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    session.store.add_new([FIRST])
    opened = project.labels_path.read_text()
    other, tab = open_tab(), open_tab()
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", full)
        tab.drag(8, 10, "across")
        tab.press("1")
        tab.page.wait_for_selector("#saving:text-is('1 edit not saved')")
        assert "No space left" in tab.page.inner_text("#notices")
        with tab.page.expect_download() as download:
            tab.page.click("text=Download them")
    (rescued,) = read_timeline_json(download.value.path(), None)
    assert session.places.label_of(rescued) == FIRST._replace(start=8, end=10)
    other.drag(4, 5, "across")
    other.press("0")
    other.saved()
    both = [("across", 1, 3), ("across", 8, 10), ("background", 4, 5)]
    assert sorted(tab.saved()) == both
    project.labels_path.write_text(opened)
    tab.page.click("text=Put them back")
    tab.page.wait_for_selector(".notice", state="detached")
    assert sorted(tab.saved()) == both


def test_names_stay_text(session, project, open_tab, hostile, tmp_path):
    names = list(map(behaviour_name, hostile))
    session.store.add_new([FIRST._replace(name=name) for name in names])
    session.behaviours.including(names)
    session.offer([FIRST._replace(name=names[1], start=5, end=6)])
    tab = open_tab()
    assert tab.page.locator("#behaviours .name").all_text_contents()[:-1] == names
    tab.press("t")
    assert tab.page.inner_text(".badge") == f"{names[1]}?"
    tab.page.once("dialog", lambda dialog: dialog.accept("renamed"))
    tab.page.locator(".rename").first.click()
    tab.page.wait_for_selector("#behaviours li:first-child .name:text-is('renamed')")
    assert tab.saved()[0] == ("renamed", 1, 3)


@pytest.mark.release
def test_regions_are_drawn_and_a_model_is_trained_and_exported(session, project, open_tab):
    session.store.add_new([Label("../a.mp4", "", name, a, b) for a, b, name in sway.EVENTS])
    session.store.add_new([Label("../a.mp4", "", "background", a, a + 1) for a in (0, 3.3, 6.8)])
    tab = open_tab()
    tab.page.click("#edit-view")
    at = """([x, y]) => {
        const point = new DOMPoint(x, y).matrixTransform(overlay.getScreenCTM());
        return [point.x, point.y];
    }"""
    for tool, *corners in [("region", (10, 4), (150, 116)), ("mask", (12, 6), (30, 16))]:
        tab.page.click(f"#draw-{tool}")
        tab.drag_between(*(tab.page.evaluate(at, corner) for corner in corners))
    tab.page.fill("#areas input >> nth=0", "cage")
    tab.page.click("text=Apply and index again")
    tab.page.wait_for_selector("text=regions and masks are in use")
    video = project.videos[0]
    assert video.regions == (("cage", (10, 4, 140, 112)),)
    assert video.masks[0].rectangles == ((12, 6, 18, 10),)
    tab.drag(10.2, 10.8, "across")
    tab.press("x")
    tab.saved()
    assert project.labels_path.read_text().endswith('background,cage,"10,4,140,112"\n')
    tab.page.click("#train")
    tab.page.wait_for_selector(".notice:has-text('Trained ')", timeout=200_000)
    assert gbhlfd.load(project.folder / "model.gbh").classes_.tolist() == ["across", "down"]
    tab.page.click("#export")
    tab.page.click("text=Workbook")
    tab.page.wait_for_selector("text=Exported to")
    assert len(list(project.folder.glob("exports/*/time-budgets.xlsx"))) == 1
