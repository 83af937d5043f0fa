"""A damaged label file is read or refused with one of our errors, by `train` and by `summary`."""

import io
import json
import zipfile
from contextlib import closing
from datetime import time

import pytest
from hypothesis import given
from openpyxl import Workbook

from fuzz.mutations import (
    BYTES,
    JSON,
    TEXT,
    fuzz_file,
    many_examples,
    mutated,
    only_our_errors,
    randoms,
)
from gbhlfd import read_datasets
from gbhlfd.cli.alarms.event_log import EventLog
from gbhlfd.cli.summary import read_labels
from gbhlfd.evaluation.observations import observations_of
from gbhlfd.evaluation.time_budgets import Budgets
from gbhlfd.labels import read_gaze
from gbhlfd.output.budget_files import readable_table
from labels.files import write, write_blank_video
from labels.test_labels_boris import AGGREGATED, OLD_TABULAR, TABULAR
from labels.test_labels_boris_project import observation
from labels.test_labels_elan import aligned, document, referring

pytestmark = pytest.mark.release

EVENT = {"start": 1.0, "end": 2.5, "label": "dig", "score": 0.8, "path": "a.mp4", "region": "left"}
LOG = [
    {"event": "online", "time": 0.0, "regions": ["left"]},
    {"event": "start", "id": "1", **EVENT},
    {"event": "end", "id": "1", **EVENT},
    {"event": "start", "id": "2", **EVENT, "start": 3.0, "end": 4.0},
    {"event": "offline", "time": 5.0},
    {"event": "online", "time": 0.0},
]
PROJECT = {
    "behaviors_conf": {
        "0": {"code": "dig", "type": "State event"},
        "1": {"code": "hop", "type": "Point event"},
    },
    "observations": {
        "o": observation(
            ["a.mp4", "b.mp4"],
            *((2, "dig"), (3, "hop"), (12, "dig")),
            time__offset=1,
            observation__time__interval=[1, 15],
            independent_variables={"animal": "m1"},
        )
    },
}
FILES = {
    "clips.csv": "path,label,group,split,gaze\na.mp4,dig,m1,train,gaze.csv\nb.mp4,hop,m2,test,\n",
    "intervals.csv": "Title\n\npath;label;start;end;watched;crop;region;animal\n"
    "a.mp4;dig;1,5;0:03.5;0 to 9;0,0,8,8;left;m1\na.mp4;hop;4;;0 to 9;0,0,8,8;left;m1\n"
    "b.mp4;;;;;;;m2\n",
    "units.csv": "video,behavior,Onset (ms),duration (min)\na.mp4,dig,1000,0.1\nb,hop,0,0.05\n",
    "frames.csv": "path,label,start frame,end frame\na.mp4,dig,3,9\nb.mp4,hop,0,20\n",
    "a_labels.csv": "frame,background,dig,hop\n0,1,0,0\n1,0,1,0\n2,0,1,1\n3,-1,-1,-1\n4,0,0,1\n",
    "b.csv": "time,nose_x,dig,Probability_dig\n0.0,1.5,0,0.1\n0.2,1.7,1,0.9\n0.4,2.5,1,0.8\n",
    "aggregated.csv": AGGREGATED
    + "o,player #1:a.mp4;b.mp4,0.5,10.000;6.000,noon,m1,dig,STATE,9,11,a.mp4\n"
    "o,player #1:a.mp4;b.mp4,0.5,10.000;6.000,noon,m1,hop,POINT,3,NA,a.mp4\n",
    "tabular.csv": TABULAR + "o,m1,dig,deep,START,1,a.mp4\no,m1,dig,deep,STOP,2,a.mp4\n",
    "old_tabular.tsv": OLD_TABULAR
    + "101\ta.mp4\t16\t5\tm1\tdig\t\tSTART\n112\tb.mp4\t16\t5\tm1\tdig\t\tSTOP\n",
    "study.boris": json.dumps(PROJECT),
    "a.eaf": document(
        aligned("a1", "dig") + aligned("a2", "hop", last="loose") + aligned("a3", "x", "loose"),
        referring("r1", "left", "a1") + referring("r2", "right", "a1", after="r1"),
        media='<MEDIA_DESCRIPTOR MEDIA_URL="file:///C:/a.mp4" MIME_TYPE="video/mp4" '
        'RELATIVE_MEDIA_URL="./a.mp4" TIME_ORIGIN="200"/>',
    ),
    "list.txt": "a.mp4 0\nb.mp4 1\n",
    "trainlist01.txt": "dig/v_dig_g01_c01.mp4 1\nhop/v_hop_g02_c01.mp4 2\n",
    "dig_test_split1.txt": "v_dig_g01_c01.mp4 1\nv_dig_g03_c01.mp4 2\nabsent.mp4 0\n",
    "timeline.csv": "start,end,label,score,start_frame,end_frame,path,region,crop,watched\n"
    '1.0,2.5,dig,0.8,5,12,a.mp4,left,"0,0,8,8",0.0 to 9.0\n',
    "timeline.json": json.dumps(
        [EVENT, EVENT | {"path": None, "watched": [0, 9], "box": [1, 2, 3, 4]}]
    ),
    "log.jsonl": "".join(
        json.dumps(line | {"source": "hall", "clock": f"2027-01-04T16:40:0{n}+01:00"}) + "\n"
        for n, line in enumerate(LOG)
    ),
}
GAZE = "time,x,y\n0,0.5,0.5\n0.1,NaN,\n0.2,0.4,0.6\n"


@pytest.fixture
def folder(tmp_path):
    clips = ("dig/v_dig_g01_c01.mp4", "dig/v_dig_g03_c01.mp4", "hop/v_hop_g02_c01.mp4")
    for name, seconds in {"a.mp4": 10, "b.mp4": 6, **dict.fromkeys(clips, 1)}.items():
        write_blank_video(tmp_path / name, seconds)
    write(tmp_path / "gaze.csv", GAZE)
    return tmp_path


def summarise(path):
    samples = read_labels(path, None).samples
    return readable_table(Budgets(observations_of({path: samples}, None), "video", None))


def survives(path, data, readers=(read_datasets, summarise)):
    path.write_bytes(data)
    for read in readers:
        with only_our_errors():
            read(path)


@pytest.mark.parametrize("name", FILES)
def test_text_files(folder, name):
    if name == "trainlist01.txt":
        write(folder / "testlist01.txt", "dig/v_dig_g03_c01.mp4\n")
    assert len(summarise(write(folder / name, FILES[name]))) > 1
    changes = JSON if name.endswith((".boris", ".json", ".jsonl")) else TEXT

    @many_examples
    @given(randoms)
    def check(random):
        survives(folder / name, mutated(random, FILES[name].encode(), changes))

    check()


def test_gaze(tmp_path):
    fuzz_file(write(tmp_path / "gaze.csv", GAZE), TEXT, read_gaze)


def test_the_log_that_watch_takes_up_again(tmp_path):
    def take_up(path):
        with closing(EventLog(path, [])) as log:
            json.dumps(list(log.missing_lines()))

    unfinished = "".join(FILES["log.jsonl"].splitlines(keepends=True)[:4])
    fuzz_file(write(tmp_path / "log.jsonl", unfinished), JSON, take_up)


def test_workbooks(folder):
    book, path = Workbook(), folder / "study.xlsx"
    for row in (["path", "label", "start", "end"], ["a.mp4", "dig", 1.5, time(0, 0, 3)]):
        book.active.append(row)
    book.active.append([None, "hop", "0:04", 5])
    book.active.merge_cells("A2:A3")
    book.save(path)
    assert len(summarise(path)) == 3
    sound = path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist() if "theme" not in name}

    @many_examples
    @given(randoms)
    def check(random):
        chosen, packed = random.choice([*parts, *["xl/worksheets/sheet1.xml"] * 8]), io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for name, part in parts.items():
                archive.writestr(name, mutated(random, part, TEXT) if name == chosen else part)
        survives(path, packed.getvalue(), [read_datasets])
        survives(path, mutated(random, sound, BYTES), [read_datasets])

    check()
