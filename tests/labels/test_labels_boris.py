import math

import pytest

from gbhlfd.errors import DatasetError
from gbhlfd.labels import read_datasets
from gbhlfd.labels.reader import parse_datasets
from labels.files import intervals, samples_of, touch, write, write_blank_video

AGGREGATED = (
    "Observation id,Source,Time offset (s),Media duration (s),Time,Subject,Behavior,"
    "Behavior type,Start (s),Stop (s),Media file name\n"
)
OLD_AGGREGATED = "Observation id,Media file,Total length,Behavior,Start (s),Stop (s)\n"
TABULAR = "Observation id,Subject,Behavior,Modifier #1,Behavior type,Time,Media file name\n"
OLD_TABULAR = (
    "Observation id\tcage 1\n\nMedia file(s)\nPlayer #1\ta.mp4\nPlayer #1\tb.mp4\n"
    "Player #2\tside.mp4\nTime offset (s)\t100.0\n\nvariable\tvalue\n\n"
    "Time\tMedia file path\tTotal length\tFPS\tSubject\tBehavior\tComment\tStatus\n"
)


@pytest.fixture
def export(tmp_path):
    write_blank_video(tmp_path / "a.mp4", seconds=10)
    write_blank_video(tmp_path / "b.mp4", seconds=6)
    return lambda text: write(tmp_path / "events.csv", text)


def test_aggregated(export):
    common = "o,player #1:D:/lab/a.mp4,0.5,10.000,morning,m1"
    rows = f"{common},dig,STATE,1.800,8.125,D:/lab/a.mp4\n{common},bark,POINT,3,NA,D:/lab/a.mp4\n"
    text = AGGREGATED + rows
    for saved in (text, text.replace(",", ";").replace(".", ",").replace(",mp4", ".mp4")):
        assert intervals(export(saved)) == [
            ("a.mp4", "dig", 1.3, 7.625),
            ("a.mp4", "bark", 2.25, 2.75),
        ]


def test_times_run_on_across_files(export):
    common = "o,player #1:a.mp4;b.mp4|player #2:side.mp4,0,10.000;6.000|16.000,,m1"
    rows = f"{common},dig,STATE,9,11,a.mp4\n{common},eat,STATE,12,16,b.mp4\n"
    assert intervals(export(AGGREGATED + rows)) == [
        ("a.mp4", "dig", 9, math.inf),
        ("b.mp4", "dig", 0, 1),
        ("b.mp4", "eat", 2, 6),
    ]


def test_old_aggregated(export):
    rows = "o,b.mp4,{0},eat,12,13\no,a.mp4,{0},dig,1,2\np,b.mp4,6,eat,0,1\n"
    assert intervals(export(OLD_AGGREGATED + rows.format(16))) == [
        ("a.mp4", "dig", 1, 2),
        ("b.mp4", "eat", 2, 3),
        ("b.mp4", "eat", 0, 1),
    ]
    with pytest.raises(
        DatasetError, match="length is 17 s and that of the files that it names 16 s"
    ):
        read_datasets(export(OLD_AGGREGATED + rows.format(17)))


def test_tabular_rows_pair_by_subject_and_modifier(export):
    rows = ["m1,dig,,START,1", "m2,dig,,START,2", "m1,dig,deep,START,3", "m1,dig,deep,STOP,4"]
    rows += ["m1,dig,,START,5", "m1,dig,,STOP,5", "m2,dig,,STOP,6", "m1,dig,,STOP,7"]
    path = export(TABULAR + "".join(f"o,{row},a.mp4\n" for row in rows))
    assert [row[2:] for row in intervals(path)] == [(1, 5), (2, 6), (3, 4), (5, 7)]


def test_old_tabular(export):
    rows = "111.500\tb.mp4\t16\t5\t\teat\t\tSTART\n113.000\tb.mp4\t16\t5\t\teat\t\tSTOP\n"
    assert intervals(export(OLD_TABULAR + rows)) == [("b.mp4", "eat", 1.5, 3)]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["START,1,a.mp4", "START,2,a.mp4", "STOP,3,a.mp4"], "row 2: 'dig' has a START but no"),
        (["START,1,a.mp4"] * 2 + ["STOP,3,a.mp4"] * 2, "row 4: 'dig' has a STOP but no START"),
        (["STOP,1,a.mp4", "START,2,a.mp4"], "row 2: 'dig' has a STOP but no START"),
        (["START,1,NA", "STOP,2,NA"], "row 2: the observation is live"),
        (["START,1,a.mp4", "STOP,11,a.mp4"], "row 2: the interval ends at 11 s, past the end"),
    ],
)
def test_mistakes_are_named(export, rows, message):
    with pytest.raises(DatasetError, match=message):
        read_datasets(export(TABULAR + "".join(f"o,m1,dig,,{row}\n" for row in rows)))


def test_a_folder_of_exports(tmp_path):
    touch(tmp_path, "videos/a.mp4", "videos/b.mp4")
    write(tmp_path / "exports/1.csv", OLD_AGGREGATED + "o,a.mp4,9,dig,1,2")
    write(tmp_path / "exports/2.tsv", (OLD_AGGREGATED + "p,b.mp4,9,eat,3,4").replace(",", "\t"))
    write(tmp_path / "exports/weights.csv", "subject,grams\nm1,20")
    assert intervals(tmp_path / "exports") == [("a.mp4", "dig", 1, 2), ("b.mp4", "eat", 3, 4)]


def row(name, media, subject, start, stop, length="10.000"):
    return f"{name},player #1:{media},0,{length},,{subject},dig,STATE,{start},{stop},{media}\n"


def test_a_point_at_either_end_stays_inside_its_video(export):
    path = export(TABULAR + "o,,hop,,POINT,0.1,a.mp4\no,,hop,,POINT,10,a.mp4\n")
    assert [found[2:] for found in intervals(path)] == [(0, 0.35), (9.75, 10)]


def test_only_copies_on_other_machines_are_one_video(export):
    first = AGGREGATED + row("o", "/Users/x/lab/a.mp4", "", 1, 2)
    copy = export(first + row("p", "/Users/y/study/a.mp4", "", 3, 4))
    assert [found[0] for found in intervals(copy)] == ["a.mp4", "a.mp4"]
    for other, length in (("/Users/x/cage 2/a.mp4", "10.000"), ("D:/a.mp4", "9.000")):
        with pytest.raises(DatasetError, match="1 file is missing"):
            read_datasets(export(first + row("p", other, "", 3, 4, length)))


def test_two_coders_are_noticed_but_not_an_observation_per_animal(export):
    first = AGGREGATED + row("o", "a.mp4", "m1", 1, 3)
    assert len(intervals(export(first + row("p", "a.mp4", "m2", 2, 4)))) == 2
    with pytest.raises(DatasetError, match="observations 'o' and 'p' both score"):
        read_datasets(export(first + row("p", "a.mp4", "m1", 2, 4)))
    assert len(intervals(export(first + row("copy", "a.mp4", "m1", 1, 3)))) == 1


@pytest.mark.parametrize(
    ("subjects", "groups"),
    [
        (["m1", "m2", "m3", "m3"], ["m1 + m2", "m1 + m2", "m3", "m3"]),
        (["resident", "intruder", "resident", "intruder"], [None] * 4),
        (["No focal subject"] * 4, [None] * 4),
    ],
)
def test_subjects_are_groups(export, subjects, groups):
    rows = [row(v, f"{v}.mp4", name, 1, 2) for v, name in zip("aabb", subjects, strict=True)]
    assert [s.group for s in samples_of(export(AGGREGATED + "".join(rows)))] == groups


def test_the_videos_need_not_be_there(tmp_path):
    path = write(tmp_path / "e.csv", OLD_AGGREGATED + "o,a.mp4,9,dig,1,2\no,a.mp4,9,hop,4,4")
    assert [(s.start, s.end) for s in parse_datasets(path)[0].samples] == [(1, 2), (3.75, 4.25)]
