"""What `detect` writes is read back as the same labels."""

import json
from pathlib import Path

import numpy as np
import pytest

import sway
from gbhlfd.labels import read_datasets
from gbhlfd.output.timeline_files import write_timeline
from gbhlfd.timeline import Segment, Timeline


def samples_in(path):
    return read_datasets(path)[0].samples


@pytest.mark.parametrize(
    ("option", "name"),
    [("-o", "out/a.csv"), ("-o", "out/a.eaf"), ("-o", "out/a.boris"), ("--per-frame", "day.csv")],
)
def test_events_come_back(command, workspace, option, name):
    Path("out").mkdir()
    found = json.loads(command("detect", "model.gbh", "day.mp4", "--json", option, name).out)
    events = [sample for sample in samples_in(name) if sample.label != "background"]
    assert [sample.label for sample in events] == [event["label"] for event in found]
    times = [(event["start"], event["end"]) for event in found]
    np.testing.assert_allclose([(sample.start, sample.end) for sample in events], times, atol=1e-3)
    assert all(sample.path.samefile("day.mp4") for sample in events)


def test_the_csv_trains_as_it_is_from_a_linked_folder(command, workspace):
    sway.write(Path("=still.mp4"), sway.clip(None, 0))
    sway.write(Path("night.mp4"), sway.recording(51))
    Path("deep/down").mkdir(parents=True)
    Path("out").symlink_to("deep/down")
    command("detect", "model.gbh", "day.mp4", "night.mp4", "=still.mp4", "-o", "out/all.csv")
    quiet = samples_in("out/all.csv")[-1]
    assert (quiet.path.name, quiet.label, quiet.start) == ("=still.mp4", "background", 0)
    command("train", "out/all.csv", "-o", "again.gbh", *sway.FLAGS)
    found = json.loads(command("detect", "again.gbh", "day.mp4", "--json").out)
    assert sway.are_the_events([(event["start"], event["end"], event["label"]) for event in found])


@pytest.mark.parametrize("name", ["a.csv", "a.boris", "a.eaf"])
def test_regions_and_text_like_formulas_come_back(tmp_path, sway_day, name):
    video = tmp_path / "-day.mp4"
    video.write_bytes(sway_day.read_bytes())
    event = Segment(1, 2, "=up", 1, 25, 49)
    left = Timeline("a", (), 0, 11, (event,), region="+left", crop=(0, 0, 80, 120))
    right = Timeline("a", (), 0, 11, (), region="right", crop=(80, 0, 80, 120))
    write_timeline([left, right], tmp_path / name, video=video)
    found = samples_in(tmp_path / name)
    assert [(s.path, s.label, min(s.end, 11), s.region, s.crop, s.group) for s in found] == [
        (video, "=up", 2, "+left", left.crop, None),
        (video, "background", 11, "right", right.crop, None),
    ]


@pytest.mark.parametrize(
    ("option", "name"),
    [("-o", "a.csv"), ("-o", "a.boris"), ("-o", "a.eaf"), ("--per-frame", "day.csv")],
)
def test_only_the_searched_range_counts_as_watched(command, workspace, option, name):
    command("detect", "model.gbh", "day.mp4", "--start", 3.8, "--end", 7.4, option, name)
    assert {sample.watched for sample in samples_in(name)} == {(3.8, 7.4)}


def test_a_quiet_range_says_nothing_of_the_rest(command, workspace):
    for _ in range(2):
        command("detect", "model.gbh", "day.mp4", "--start", 3.2, "--end", 4.4, "-o", "a.csv")
    assert Path("a.csv").read_text().count("\n3.2,4.4,background,,,,day.mp4,,,3.2 to 4.4,") == 1
    assert [(s.label, s.start, s.end) for s in samples_in("a.csv")] == [("background", 3.2, 4.4)]
