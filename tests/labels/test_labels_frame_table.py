import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gbhlfd.errors import DatasetError, GbhlfdWarning
from gbhlfd.labels import read_datasets
from gbhlfd.labels.reader import parse_datasets
from gbhlfd.labels.recordings import recordings_of
from gbhlfd.video.clip import ClipOptions
from labels.files import intervals, touch, write, write_blank_video

DIG = [("a.mp4", "background", 0, 0.2), ("a.mp4", "dig", 0.2, 0.6), ("a.mp4", "background", 0.6, 1)]
FLAGS = [0, 1, 1, 0, 0]


def table(header, row):
    rows = [row.format(n=n, next=n + 1, t=n / 5, on=on, off=1 - on) for n, on in enumerate(FLAGS)]
    return "\n".join([header, *rows]) + "\n"


@pytest.mark.parametrize(
    ("header", "row"),
    [
        (",background,dig", "{n},{off},{on}"),
        ("background,dig,", "{off},{on},{n}"),
        ('dig,""', '{on},"{next}"'),
        ("dig;", "{on};{n}"),
        ("dig,", "{on},"),
        ("dig", "{on}"),
        ("frame,dig,note", "{n},{on},blurred"),
        ("dig,rear", "{on},"),
        ('"",dig', '"{next}",{on}'),
        ("\ufeffCage 2;;\r\n\r\nFrame;Time (s);dig", "{n};{t};{on},0"),
        ("time\tdig", "{t}\t{on}.0"),
        ("path,frame,dig,speed", "a.mp4,{n},{on},3.5"),
        (",nose_x,nose_y,in zone,Probability_dig,dig", "{n},4.5,8,1,0.3,{on}"),
    ],
)
def test_layouts(tmp_path, header, row):
    write_blank_video(tmp_path / "a.mp4", seconds=1)
    assert intervals(write(tmp_path / "a.csv", table(header, row))) == DIG


def test_row_numbers_that_come_last_are_the_frames(tmp_path):
    path = write(tmp_path / "a.csv", "dig,\n0,10\n1,11\n1,12\n")
    assert [(s.start, s.end) for s in parse_datasets(path, fps=1)[0].samples] == [
        (10, 11),
        (11, 13),
    ]


def test_a_split_decimal_is_not_taken_for_row_numbers(tmp_path):
    with pytest.raises(DatasetError, match="more cells than the header"):
        parse_datasets(write(tmp_path / "a.csv", "time,dig,\n0,0,1\n0,1,1\n1,0,0\n"))


def test_a_deepethogram_project(tmp_path):
    touch(tmp_path, "project_config.yaml", "DATA/b/b.mp4")
    write_blank_video(tmp_path / "DATA/a/a.mp4", seconds=1)
    write(tmp_path / "DATA/a/a_labels.csv", table(",background,dig", "{n},{off},{on}"))
    write(tmp_path / "DATA/a/a_predictions.csv", table(",background,dig", "{n},0,1"))
    for folder in ("", "DATA", "DATA/a"):
        assert intervals(tmp_path / folder) == DIG


def test_a_simba_project(tmp_path):
    write_blank_video(tmp_path / "project_folder/videos/a.mp4", seconds=1)
    text = table(",nose_x,nose_y,in zone,dig", "{n},4.5,8,1,{on}")
    path = write(tmp_path / "project_folder/csv/targets_inserted/a.csv", text)
    with pytest.warns(GbhlfdWarning, match="last 0/1 columns for behaviours: in zone, dig"):
        read_datasets(path)
    assert intervals(path, tiers=["dig"]) == DIG
    write(tmp_path / "project_folder/project_config.ini", "[SML settings]\ntarget_name_1 = dig")
    assert intervals(path) == intervals(tmp_path) == DIG


def test_times_do_without_the_video(tmp_path):
    path = write(tmp_path / "a.csv", table("frame,time,dig", "{n},{t},{on}"))
    assert [(s.start, s.end) for s in parse_datasets(path)[0].samples] == [r[2:] for r in DIG]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("0,1\n1,0\n2,2", "row 4: 'dig' is '2', not 0, 1 or -1"),
        ("0,1\n1,0\n1,0", "row 4: the frame is blank, or not after"),
        ("0,1\n9,1", "past the end of a.mp4"),
    ],
)
def test_mistakes_are_named(tmp_path, rows, message):
    write_blank_video(tmp_path / "a.mp4", seconds=1)
    with pytest.raises(DatasetError, match=message):
        read_datasets(write(tmp_path / "a.csv", f"frame,dig\n{rows}"))


ROWS = st.sampled_from([(0, 0), (0, 1), (1, 0), (1, 1), (-1, -1), (1, -1), (0, -1), None])


@given(st.lists(ROWS, max_size=30), st.booleans())
def test_training_sees_each_frame_as_the_table_has_it(tmp_path_factory, rows, partly_labelled):
    rows = [(1, 0), *rows]
    lines = [f"{n},{row[0]},{row[1]}" for n, row in enumerate(rows) if row]
    path = write(tmp_path_factory.getbasetemp() / "frames.csv", "\n".join([",a,b", *lines]))
    (recording,) = recordings_of(parse_datasets(path, fps=1)[0].samples, ClipOptions())
    seen = {
        frame: stretch.labels
        for stretch in recording.stretches(0, 99, partly_labelled=partly_labelled)
        for frame in np.arange(stretch.start, stretch.end)
    }
    assert seen == {
        n: {name for name, flag in zip("ab", row, strict=True) if flag == 1}
        for n, row in enumerate(rows)
        if row and (1 in row or -1 not in row)
    }
