"""Starting from other labels, and exporting ours."""

import csv
from dataclasses import replace
from pathlib import Path

import pytest

from gbhlfd.errors import DatasetError, GbhlfdWarning
from gbhlfd.labels import Dataset, Sample, read_datasets
from gbhlfd.labels.reader import parse_datasets
from gbhlfd.labels.recordings import recordings_of
from gbhlfd.project.indexing import write_record
from gbhlfd.review.exports import WRITERS, export
from gbhlfd.review.label import Change, Label
from gbhlfd.review.places import Places
from gbhlfd.review.starting import labels_in
from gbhlfd.video.clip import ClipOptions
from gbhlfd.video.view import masks_of

LABELS = [
    Label("../a.mp4", "", "=walk", 1, 3),
    Label("../a.mp4", "", "background", 5, 7),
    Label("../b.avi", "", "run", 0.5, 1),
]


def imported(session, *samples, partly_labelled=False):
    found = labels_in(Dataset("old", samples), session.places, partly_labelled=partly_labelled)
    return sorted(label[2:] for label in found)


def test_watched_time_between_intervals_becomes_background(session, tmp_path):
    row = Sample(tmp_path / "a.mp4", "walk", start=3, end=4, watched=(2, 9))
    assert imported(session, row) == [("background", 2, 3), ("background", 4, 9), ("walk", 3, 4)]
    assert imported(session, row, partly_labelled=True) == [("walk", 3, 4)]
    assert imported(session, Sample(tmp_path / "a.mp4", "walk")) == [("walk", 0, 11)]


def test_a_video_is_found_by_its_name_only_if_that_is_certain(session, tmp_path):
    moved = Sample(Path("/lab/day1/A.MP4"), "walk")
    with pytest.warns(GbhlfdWarning, match=r"not in the project.*c\.mp4"):
        assert imported(session, moved, Sample(Path("c.mp4"), "run")) == [("walk", 0, 11)]
    with pytest.raises(DatasetError, match="could both be"):
        imported(session, moved, replace(moved, path=Path("/lab/day2/a.mp4")))
    (namesake := tmp_path / "project" / "a.mp4").touch()
    with pytest.raises(DatasetError, match="none of its videos"):
        imported(session, Sample(namesake, "walk"))


def test_labels_must_say_which_region_they_are_of(project, tmp_path):
    regions = (("left", (0, 0, 80, 120)), ("right", (80, 0, 80, 120)))
    places = Places(project.folder, [replace(project.videos[0], regions=regions)])
    row = Sample(tmp_path / "a.mp4", "walk", start=1, end=2)
    rows = (replace(row, crop=regions[1][1]), replace(row, label="background", start=0, end=1))
    found = labels_in(Dataset("old", rows), places, partly_labelled=True)
    assert sorted(label[1:3] for label in found) == [
        ("left", "background"),
        ("right", "background"),
        ("right", "walk"),
    ]
    with pytest.raises(DatasetError, match=r"none of the regions.*left; right"):
        labels_in(Dataset("old", (row,)), places, partly_labelled=True)


def test_adding_labels_again_does_not_bring_back_what_was_corrected(session):
    assert session.store.add_new(LABELS) == 3
    session.edit([Change(LABELS[0], None)])
    assert session.store.add_new(LABELS) == 0


@pytest.mark.parametrize("name", [name for name in WRITERS if name.startswith("labels")])
def test_exported_labels_read_back(project, session, name):
    session.store.add_new(LABELS)
    first, second = export(project.folder, name), export(project.folder, name)
    assert first != second
    found = labels_in(parse_datasets(first)[0], session.places, partly_labelled=False)
    assert sorted(found) == LABELS


def learnt_from(data):
    """Each view with its known time, as training gets them."""
    return {
        (r.clip.name, r.clip.view, r.group): r.stretches(0, 99, partly_labelled=False)
        for r in recordings_of(read_datasets(data)[0].samples, ClipOptions())
    }


@pytest.mark.parametrize("name", [name for name in WRITERS if name.startswith("labels")])
def test_an_export_teaches_what_the_project_does(project, name):
    video, regions = project.videos[0], {"left": (0, 0, 80, 120), "right": (80, 0, 80, 120)}
    video = replace(video, regions=tuple(regions.items()))
    write_record(project.folder, replace(video, masks=masks_of((0, 0, 9, 9))))
    rows = ["1,3,walk,left", "1,3,walk,right", "4,5,run,right", "6,8,background,"]
    lines = [*(f"../a.mp4,{row}" for row in rows), "../b.avi,0.5,1,run,"]
    project.labels_path.write_text("\n".join(["path,start,end,label,region", *lines]))
    exported, expected = export(project.folder, name), learnt_from(project.folder)
    assert len(expected) == 3
    assert learnt_from(exported) == expected

    # Away from the project, the file itself still says all but the masks.
    elsewhere = (project.folder / "exports").rename(project.folder / "sent")
    write_record(project.folder, video)
    found = learnt_from(elsewhere / exported.relative_to(project.folder / "exports"))
    resolved = {(str(Path(key[0]).resolve()), *key[1:]): known for key, known in found.items()}
    assert resolved == learnt_from(project.folder)


def test_time_budgets_are_shares_of_the_labelled_time(project, session):
    session.store.add_new(LABELS)
    with export(project.folder, "time-budgets.csv").open() as file:
        walk = next(row for row in csv.DictReader(file) if row["behaviour"] == "'=walk")
    assert [float(walk[key]) for key in ("total_s", "observed_s", "share")] == [2, 4, 0.5]


def test_a_failure_to_train_is_reported(session):
    session.start_training()
    session.chores.wait()
    assert session.chores.report.has_failed
    assert "no labels yet" in session.chores.report.message


def test_training_can_be_stopped(project, session):
    session.store.add_new(LABELS)
    session.start_training()
    session.close()
    assert session.chores.report.message == "Stopped."
    assert not (project.folder / "model.gbh").exists()
