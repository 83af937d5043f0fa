import csv
import json
import shutil
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sway
from gbhlfd.evaluation.observations import observations_of
from gbhlfd.evaluation.time_budgets import Budgets
from gbhlfd.labels import Sample

pytestmark = pytest.mark.filterwarnings("default::gbhlfd.errors.GbhlfdWarning")

FIGURES = "behaviour count total_s mean_s share latency_s"
RELEASED_HEADER = "start,end,label,score,start_frame,end_frame\n"
SHEET = """path,label,start,end,group
day.mp4,walk,1,3,a
day.mp4,walk,4,8,a
day.mp4,rest,9,10,a
calm.mp4,,,,a
gone.mp4,walk,5,6,b
gone.mp4,background,6,20,b
"""


@pytest.fixture
def budgets(command, sway_day):
    """Runs the command beside two videos of 11 s, and gives some columns of its CSV."""
    for name in ("day.mp4", "calm.mp4"):
        shutil.copy(sway_day, name)
    Path("labels.csv").write_text(SHEET)

    def run(titles, *arguments):
        command("summary", *arguments, "-o", "out.csv")
        with Path("out.csv").open(encoding="utf-8") as file:
            return [" ".join(row[t] or "-" for t in titles.split()) for row in csv.DictReader(file)]

    return run


def test_each_video_has_a_row_for_each_behaviour(budgets):
    assert budgets(f"video {FIGURES} share_of", "labels.csv") == [
        "day.mp4 rest 1 1.0 1.0 0.090909 9.0 whole video",
        "day.mp4 walk 2 6.0 3.0 0.545455 1.0 whole video",
        "calm.mp4 rest 0 0 - 0.0 - whole video",
        "calm.mp4 walk 0 0 - 0.0 - whole video",
        "gone.mp4 rest 0 0 - 0.0 - scored part",
        "gone.mp4 walk 1 1.0 1.0 0.05 5.0 scored part",
    ]


def test_groups_pool_their_videos_in_bins(budgets):
    rows = budgets(f"group bin_start_s {FIGURES}", "labels.csv", "--by", "group", "--bin", "0:05")
    assert [row for row in rows if row.startswith("a") and "walk" in row] == [
        "a 0.0 walk 2 3.0 3.0 0.3 1.0",
        "a 5.0 walk 0 3.0 - 0.3 -",
        "a 10.0 walk 0 0 - 0.0 -",
    ]


def test_the_table_says_what_a_share_is_of(command, budgets):
    _, out, err = command("summary", "labels.csv")
    assert err == ""
    assert out.splitlines()[2].split()[:8] == [
        "day.mp4",
        "a",
        "walk",
        "2",
        "6.00",
        "3.00",
        "54.5%",
        "1.00",
    ]


def test_a_share_of_an_unknown_length_is_left_blank(command, budgets):
    Path("t.csv").write_text("path,label,start,end\ngone.mp4,walk,1,3\ngone.mp4,walk,5,6\n")
    assert budgets("count total_s share observed_s share_of", "t.csv") == [
        "2 3.0 - - unknown length"
    ]
    assert budgets("share", "t.csv", "--bin", 4) == ["0.5", "-"]
    assert budgets("share", "t.csv", "--partly-labelled") == ["1.0"]
    Path("u.csv").write_text("path,label,start,end\nday.mp4,walk,1,3\n")
    assert budgets("count share", "t.csv", "u.csv", "--by", "all") == ["3 -"]
    _, out, err = command("summary", "t.csv", "--json", "-o", "t.html")
    assert "gone.mp4 is absent" in err
    assert [(row["total_s"], row["share"]) for row in json.loads(out)] == [(3, None)]


@pytest.mark.parametrize("name", ["all.csv", "all.json", "all.boris"])
def test_timelines_need_no_video_and_keep_the_quiet_ones(command, budgets, sway_model_file, name):
    sway.write(Path("calm.mp4"), sway.clip(None, 0, frames=50))
    command("detect", sway_model_file, "day.mp4", "calm.mp4", "-o", name)
    with_videos = budgets("behaviour share observed_s", name, "--by", "all")
    assert [row.split()[2] for row in with_videos] == ["13.0", "13.0"]
    for video in ("day.mp4", "calm.mp4"):
        Path(video).unlink()
    assert budgets("behaviour share observed_s", name, "--by", "all") == with_videos


def test_time_that_is_described_twice_is_not_pooled(command, budgets):
    rows = {
        "ann": f"{Path('day.mp4').absolute()},walk,1,3,\ncalm.mp4,walk,0,1,\ncalm.mp4,walk,0,1,",
        "early": "day.mp4,walk,1,2,0 to 5",
        "late": "day.mp4,walk,7,9,5 to 11",
    }
    for name, text in rows.items():
        Path(f"{name}.csv").write_text(f"path,label,start,end,watched\n{text}\n")
    figures = "count total_s observed_s"
    assert budgets(figures, "early.csv", "late.csv", "--by", "all") == ["2 3.0 11.0"]
    files = [f"{name}.csv" for name in rows]
    assert budgets(f"account {figures}", *files, "--by", "all", "-o", "page.html") == [
        "ann.csv 2 3.0 22.0",
        "early.csv and 1 more 2 3.0 11.0",
    ]


def test_events_of_nobody_add_no_observed_time(budgets):
    text = "path,label,start,end,subject\nday.mp4,walk,1,3,Al\nday.mp4,dark,4,5,\n"
    Path("t.csv").write_text(text)
    assert budgets("behaviour observed_s", "t.csv", "--by", "all") == ["dark 11.0", "walk 11.0"]


def test_subjects_regions_and_scored_parts_have_their_own_rows(budgets):
    rows = ("walk,4,6,Al,left,2-10", "walk,5,6,Bo,left,2-10", "background,7,8,,left,2-10")
    lines = ["path,label,start,end,subject,region,watched", *(f"day.mp4,{row}" for row in rows)]
    Path("two.csv").write_text("\n".join(lines))
    assert budgets("region subject share latency_s share_of", "two.csv") == [
        "left Al 0.25 2.0 scored part",
        "left Bo 0.125 3.0 scored part",
    ]


def test_our_timelines_of_today_and_of_the_release_agree(command, budgets, sway_model_file):
    command("detect", sway_model_file, "day.mp4", "-o", "new.csv", "-o", "new.json")
    events = [dict(list(e.items())[:6]) for e in json.loads(Path("new.json").read_text())]
    Path("day.json").write_text(json.dumps(events))
    lines = (",".join(map(str, event.values())) + "\n" for event in events)
    Path("day.csv").write_text(RELEASED_HEADER + "".join(lines))
    titles = f"video {FIGURES} share_of"
    expected = budgets(titles, "new.csv")
    assert [row.split()[:3] for row in expected] == [
        ["day.mp4", "across", "2"],
        ["day.mp4", "down", "1"],
    ]
    for name in ("new.json", "day.json", "day.csv"):
        assert budgets(titles, name) == expected
    for name, nothing in (("calm.csv", RELEASED_HEADER), ("calm.json", "[]\n")):
        Path(name).write_text(nothing)
        assert budgets("video count observed_s", "day.csv", name)[-1] == "calm.mp4 0 11.0"
    assert budgets("video", "day.csv", "./day.csv", "day.json")[1:3] == [
        "day.mp4 (day.csv)",
        "day.mp4 (day.json)",
    ]


def test_a_clip_is_one_bout(budgets, sway_clips):
    rows = budgets("behaviour count total_s share", sway_clips, "--by", "all")
    assert rows == ["across 4 4.8 0.5", "down 4 4.8 0.5"]


def test_text_stays_text_in_sheets(command, budgets):
    labels = ["#N/A", "+1", "=1+1", "a\x1bb"]
    events = [{"start": 0, "end": 1, "label": label, "region": "@a"} for label in labels]
    Path("day.json").write_text(json.dumps(events))
    assert budgets("region behaviour", "day.json")[1:] == ["'@a '+1", "'@a '=1+1", "'@a a\\x1bb"]
    for _ in range(2):  # The second run replaces the first's file.
        command("summary", "day.json", "--bin", 10, "-o", "out.xlsx")
    workbook = openpyxl.load_workbook("out.xlsx")
    assert workbook.sheetnames == ["Videos", "Regions", "Videos in bins", "Regions in bins"]
    cells = [(cell.value, cell.data_type) for cell in workbook["Regions"]["B"][1:]]
    assert cells == [(text, "s") for text in (*labels[:3], "a\\x1bb")]
    assert workbook["Regions"]["D2"].value == 1


@pytest.mark.parametrize(
    ("content", "arguments", "cause"),
    [
        ("", "labels.csv -o labels.csv", "it is the input"),
        ("", "labels.csv -o out.pdf", "must end in one of"),
        ("", "labels.csv --bin 0", "--bin takes"),
        ('[{"start": 0, "end": 1e9, "label": "a"}]', "t.json --bin 1", "the limit is 1,000,000"),
        ('[{"start": 2, "end": NaN, "label": "a"}]', "t.json", "t.json, event 1"),
        ("[{", "t.json", "not valid JSON"),
        ("{}", "t.json", "a timeline is a list"),
        ("path,label,start,end\ngone.mp4,walk,3,", "t.csv", "to the end of gone.mp4"),
        ("", "missing.json", "missing.json"),
    ],
)
def test_bad_input(refusal, budgets, content, arguments, cause):
    for name in ("t.json", "t.csv"):
        Path(name).write_text(content)
    assert cause in refusal("summary", *arguments.split())


@given(st.sets(st.tuples(st.integers(0, 30), st.integers(1, 9)), min_size=1), st.integers(1, 12))
def test_bins_agree_with_counting_tenths_of_a_second(bouts, size):
    watched = 0, max(map(sum, bouts)) / 10
    samples = [
        Sample(Path("x"), "a", start=s / 10, end=(s + n) / 10, watched=watched) for s, n in bouts
    ]
    table = Budgets(observations_of({Path("f"): samples}, None), "all", size / 10)
    active = np.zeros(max(map(sum, bouts)))
    for start, length in bouts:
        active[start : start + length] = 1
    expected = []
    for first in range(0, len(active), size):
        own = [(start - first, length) for start, length in bouts if 0 <= start - first < size]
        part = active[first : first + size]
        mean, latency = (np.mean(own, axis=0)[1] / 10, min(own)[0] / 10) if own else (None, None)
        expected.append(
            pytest.approx([len(own), part.sum() / 10, mean, part.mean(), latency], abs=1e-6)
        )
    assert [row[3:8] for row in table.rows()] == expected
