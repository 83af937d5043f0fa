import csv
import html
import json
import re
from dataclasses import asdict

import av
import numpy as np
import pytest

from gbhlfd.errors import GbhlfdError
from gbhlfd.output.searched import SearchedVideo
from gbhlfd.output.tables import segment_record, write_window_scores
from gbhlfd.output.text import terminal_text
from gbhlfd.output.timeline_files import write_timeline
from gbhlfd.timeline import Segment, Timeline, WindowScores
from gbhlfd.video import read_video

PAY = Segment(3.0, 5.0, "pay", 0.75, 30, 49)
WALK = Segment(2.0, 6.5, "walk, fast", 0.5, 20, 64)


def timeline_of(*segments, windows=None, start=0, end=20):
    return Timeline("day.mp4", ("pay", "walk, fast"), start, end, segments, windows)


def written(path, *segments):
    write_timeline(timeline_of(*segments), path, video=None)
    return path.read_text("utf-8")


def unsealed(text):
    return re.sub(r"gbhlfd checksum \w+", "", text).splitlines()


def test_csv_is_in_order_of_start(tmp_path):
    assert unsealed(written(tmp_path / "a.CSV", PAY, WALK)) == [
        "start,end,label,score,start_frame,end_frame,path,region,crop,watched,checksum",
        ('2.0,6.5,"walk, fast",0.5,20,64,day.mp4,,,0.0 to 20.0,'),
        "3.0,5.0,pay,0.75,30,49,day.mp4,,,0.0 to 20.0,",
    ]


def test_json_takes_numpy_values(tmp_path):
    segment = Segment(np.float32(3), 5.0, np.str_("pay"), np.float32(0.75), np.int64(30), 49)
    assert json.loads(written(tmp_path / "a.json", segment)) == [
        asdict(PAY) | {"path": "day.mp4", "watched": [0, 20]}
    ]
    assert json.loads(json.dumps(segment_record(segment))) == asdict(PAY)


def test_webvtt_rounds_up_into_the_next_hour(tmp_path):
    late = Segment(3599.9996, 3599.9997, "pay", 1, 0, 0)
    assert written(tmp_path / "a.vtt", late, PAY) == (
        "WEBVTT\n\n00:00:03.000 --> 00:00:05.000\npay\n\n01:00:00.000 --> 01:00:00.001\npay\n"
    )


def test_no_events_give_valid_files(tmp_path):
    assert unsealed(written(tmp_path / "a.csv"))[1:] == [",,,,,,day.mp4,,,0.0 to 20.0,"]
    assert json.loads(written(tmp_path / "a.json")) == []
    assert written(tmp_path / "a.vtt") == "WEBVTT\n"


def test_hostile_labels_stay_text(tmp_path, hostile):
    segments = [Segment(n, n + 1, label, 1, n, n) for n, label in enumerate(hostile)]
    records = json.loads(written(tmp_path / "a.json", *segments))
    assert tuple(record["label"] for record in records) == hostile
    rows = list(csv.DictReader(written(tmp_path / "a.csv", *segments).splitlines()))
    assert (len(rows), rows[3]["label"]) == (len(hostile), "'=1+1")
    assert "<" not in written(tmp_path / "a.vtt", *segments)
    with av.open(tmp_path / "a.vtt") as container:
        cues = [html.unescape(bytes(cue).decode()) for cue in container.demux() if cue.size]
    assert cues == [terminal_text(label) for label in hostile]


def test_window_scores_have_a_column_per_class_and_kind(tmp_path):
    windows = WindowScores(np.zeros(1), np.ones(1), np.array([[-1.5, 2]]), np.array([[0.25, 0.75]]))
    write_window_scores(SearchedVideo((timeline_of(windows=windows),), None), tmp_path / "a.csv")
    [row] = csv.DictReader((tmp_path / "a.csv").read_text().splitlines())
    assert {name: float(value) for name, value in row.items()} == {
        "start": 0,
        "end": 1,
        "raw:pay": -1.5,
        "raw:walk, fast": 2,
        "smoothed:pay": 0.25,
        "smoothed:walk, fast": 0.75,
    }
    with pytest.raises(GbhlfdError, match="not kept"):
        write_window_scores(SearchedVideo((timeline_of(),), None), tmp_path / "b.csv")


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".AVI"])
def test_labels_are_drawn_on_exactly_their_frames(tmp_path, ramp, suffix):
    path = tmp_path / f"labelled{suffix}"
    write_timeline(timeline_of(PAY, WALK, start=1, end=8), path, video=ramp)
    times, frames = zip(*read_video(path), strict=True)
    assert times == pytest.approx(np.arange(70) / 10)
    colourful_rows = [(np.ptp(frame, axis=2) > 80).any(axis=1).sum() for frame in frames]
    badges = [round(rows / 16) for rows in colourful_rows]
    assert badges == [0] * 10 + [1] * 10 + [2] * 20 + [1] * 15 + [0] * 15


def test_a_regions_labels_are_drawn_inside_it(tmp_path, ramp):
    top = Timeline("a", ("pay",), 2, 6, (PAY,), region="top", crop=(0, 0, 128, 48))
    bottom = Timeline("a", ("pay",), 2, 6, (WALK,), region="low", crop=(0, 48, 128, 48))
    write_timeline([top, bottom], tmp_path / "a.mp4", video=ramp)
    colourful = np.array(
        [np.ptp(frame, axis=2) > 80 for _, frame in read_video(tmp_path / "a.mp4")]
    )
    assert np.flatnonzero(colourful[:, :48].any(axis=(1, 2))).tolist() == list(range(10, 30))
    assert colourful[:, 48:].any(axis=(1, 2)).all()


def test_impossible_outputs_are_refused(ramp):
    with pytest.raises(GbhlfdError, match=r"must end in one of \.csv"):
        write_timeline(timeline_of(), "a.txt", video=None)
    with pytest.raises(GbhlfdError, match="recorded video"):
        write_timeline(timeline_of(), "a.mp4", video=None)
    with pytest.raises(GbhlfdError, match="is the input"):
        write_timeline(timeline_of(PAY), ramp, video=ramp)
