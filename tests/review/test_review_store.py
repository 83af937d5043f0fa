"""No edit is lost, whatever else happens to the sheet."""

import errno
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gbhlfd.errors import DatasetError, GbhlfdError
from gbhlfd.labels import read_datasets
from gbhlfd.review.label import Change, Label, behaviour_name
from gbhlfd.review.places import Places
from gbhlfd.review.session import Session
from gbhlfd.review.sheet import Sheet
from gbhlfd.review.store import RefusedEdit

HEADER = "path,start,end,label,region,crop\n"


def label(start, end, name="walk", video="../a.mp4"):
    return Label(video, "", name, start, end)


def add(session, *labels):
    session.store.apply([Change(None, each) for each in labels])


def on_disk(project):
    return list(Session(project).store.read().labels)


def test_the_sheet_is_ordinary(project, session):
    add(session, label(1, 2.5), label(3, 4, "background"))
    rows = "../a.mp4,1,2.5,walk,,\n../a.mp4,3,4,background,,\n"
    assert project.labels_path.read_text() == HEADER + rows


def test_a_users_sheet_keeps_its_form_and_its_columns(project, session):
    lines = [
        "\ufeffMy study",
        "Notes;Behaviour;File;Start (s);End (s);Animal",
        '"first; odd";walk;../a.mp4;1,5;2;m1',
        "",
        "# checked to here",
        "kept;rest;../elsewhere.mp4;0:01;0:02;m2",
        "gone;walk;../a.mp4;5;6;m1",
    ]
    project.labels_path.write_bytes("\r\n".join(lines).encode())
    assert session.store.read().sheet.strangers == 1
    session.edit([Change(label(1.5, 2), label(1.5, 2.125)), Change(label(5, 6), None)])
    session.edit([Change(None, label(7.5, 8, "run"))])
    session.edit([Change(None, label(5, 6))])  # As undo does.
    assert project.labels_path.read_bytes().decode().split("\r\n") == [
        lines[0],
        lines[1] + ";region;crop",
        '"first; odd";walk;../a.mp4;1,5;2,1250;m1;;',
        *lines[3:5],
        lines[5] + ";;",
        ";run;../a.mp4;7,5;8;m1;;",
        lines[6] + ";;",
        "",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "path,label,start_ms,end_ms\n../a.mp4,walk,1000,2000",
        "path,label,start_frame,end_frame\n../a.mp4,walk,25,49",
        "path\tlabel\tonset\tduration\n../a.mp4\twalk\t1\t1",
        "path,label,Start (mm:ss),End (mm:ss),split\n../a.mp4,walk,0:01,0:02,train",
        "start,end,label,score,start_frame,end_frame,path\n1,2,walk,0.9,25,49,../a.mp4",
    ],
)
def test_times_are_written_in_the_sheets_own_units(project, session, text):
    project.labels_path.write_text(text)
    add(session, label(4.123, 5, video="../b.avi"))
    assert on_disk(project) == [label(1, 2), label(4.123, 5, video="../b.avi")]
    session.edit([Change(label(1, 2), label(1, 3.25))])
    rows = read_datasets(project.folder)[0].samples
    assert [(row.start, row.end) for row in rows] == [(1, 3.25), (4.123, 5)]


names = st.text("ab =@'\",;#\n\x1bé<", min_size=1, max_size=4).filter(lambda s: s.strip("' \n"))
labels = st.builds(label, st.sampled_from([0, 1.001, 2.5]), st.just(3), names.map(behaviour_name))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(0, 5), st.none() | labels), max_size=8))
def test_any_edits_read_back_as_a_set_would_hold_them(project, session, edits):
    path, expected = project.labels_path, []
    sheet = Sheet.read(path, b"", session.places)
    for number, new in edits:
        old = expected.pop(number) if number < len(expected) else None
        expected += [new] * (new is not None and new not in expected)
        sheet, _ = sheet.changed([Change(old, new)], {})
    path.write_bytes(sheet.content())
    assert sorted(on_disk(project)) == sorted(expected)
    assert not any(row[3].startswith(("=", "@")) for row in sheet.rows)


def test_two_servers_lose_nothing(project):
    sessions = [Session(project), Session(project)]
    wanted = [label(n / 10, 5) for n in range(12)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, sessions * 6, wanted))
    assert sorted(on_disk(project)) == wanted
    assert sessions[0].store.undone() == []


def test_an_edit_sent_twice_counts_once_and_a_stale_one_is_refused(project, session):
    add(session, label(1, 2))
    for _ in range(2):
        session.edit([Change(label(1, 2), label(1, 3))])
    with pytest.raises(RefusedEdit, match="another tab"):
        session.edit([Change(label(1, 2), label(1, 4))])
    with pytest.raises(RefusedEdit, match="only in case"):
        session.edit([Change(None, label(5, 6, "Walk"))])
    session.edit([Change(label(1, 3), label(1, 3, "Walk"))])
    assert on_disk(project) == [label(1, 3, "Walk")]


@pytest.mark.parametrize("restore", [True, False])
def test_a_spreadsheet_that_saves_older_rows_is_noticed(project, session, restore):
    add(session, label(1, 2), label(3, 4))
    opened = project.labels_path.read_text()
    session.edit([Change(label(1, 2), label(1, 2.5)), Change(label(3, 4), None)])
    add(session, label(5, 6))
    project.labels_path.write_text(opened + "../a.mp4,8,9,typed,,\n")
    later = Session(project)
    add(later, label(9, 10))
    assert len(later.store.undone()) == 3
    later.store.settle(restore=restore)
    ours = [label(1, 2.5), label(5, 6)] if restore else [label(1, 2), label(3, 4)]
    assert sorted(on_disk(project)) == [label(8, 9, "typed"), *ours, label(9, 10)]
    assert later.store.undone() == []


def test_rounded_times_and_a_new_region_are_not_taken_for_lost_edits(project, session):
    add(session, label(1.234567, 2.345678))
    project.labels_path.write_text(HEADER + "../a.mp4,1.2346,2.3457,walk,,\n")
    assert session.store.undone() == []
    add(session, label(3, 4))
    caged = replace(project.videos[0], regions=(("cage", (0, 0, 80, 80)),))
    session.store.places = Places(project.folder, [caged])
    assert {each.region for each in session.store.read().labels} == {"cage"}
    assert session.store.undone() == []


def test_a_save_in_the_middle_of_an_edit_is_not_overwritten(project, session, monkeypatch):
    fsync = os.fsync

    def save_meanwhile(descriptor):
        monkeypatch.undo()
        project.labels_path.write_text(HEADER + "../a.mp4,8,9,walk,,\n")
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", save_meanwhile)
    with pytest.raises(GbhlfdError, match="another program is saving"):
        add(session, label(1, 2))
    add(session, label(1, 2))
    assert on_disk(project) == [label(8, 9), label(1, 2)]


@pytest.mark.parametrize("row", [b"../a.mp4,soon,2,walk", b"../a.mp4,1,2,caf\xe9", b'"a\nb'])
def test_a_sheet_that_cannot_be_read_is_left_alone(project, session, row):
    project.labels_path.write_bytes(HEADER.encode() + row)
    with pytest.raises(DatasetError, match=r"labels\.csv"):
        add(session, label(3, 4))
    assert project.labels_path.read_bytes() == HEADER.encode() + row


def test_a_full_disk_keeps_the_sheet_and_the_edit_can_be_sent_again(project, session, monkeypatch):
    def half_written(path, content):
        with path.open("wb") as file:
            file.write(content[:40])
        raise OSError(errno.ENOSPC, "No space left on device")

    add(session, label(1, 2))
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", half_written)
        with pytest.raises(OSError, match=r"No space.*labels\.csv"):
            add(session, label(3, 4))
    assert on_disk(project) == [label(1, 2)]
    with (project.folder / "review" / "edits.jsonl").open("a") as journal:
        journal.write('{"changes": [[null, ["../a')
    add(session, label(3, 4))
    project.labels_path.unlink()
    Session(project).store.settle(restore=True)
    assert on_disk(project) == [label(1, 2), label(3, 4)]


WRITER = """
import itertools, sys
from gbhlfd import Project
from gbhlfd.review.label import Change, Label
from gbhlfd.review.session import Session
store = Session(Project(sys.argv[1])).store
for n in itertools.count():
    store.apply([Change(None, Label("../a.mp4", "", "walk", n / 1000, 9))])
    print(n, flush=True)
"""


def test_a_kill_keeps_every_edit_that_was_answered(project, session):
    command = [sys.executable, "-c", WRITER, project.folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as writer:
        answered = [writer.stdout.readline() for _ in range(10)]
        writer.kill()
        answered += writer.stdout.readlines()
    add(session, label(9, 10))
    assert on_disk(project)[: len(answered)] == [label(int(n) / 1000, 9) for n in answered]
