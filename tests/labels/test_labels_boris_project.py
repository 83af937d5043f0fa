import json
import math

import pytest

from gbhlfd.errors import DatasetError, GbhlfdWarning
from gbhlfd.labels import read_datasets
from gbhlfd.labels.reader import parse_datasets
from labels.files import intervals, samples_of, write, write_blank_video

LENGTHS = {"a.mp4": 10, "b.mp4": 6}


def observation(files, *events, media=(), **settings):
    return {
        "type": "MEDIA",
        "file": {"1": files, "2": []},
        "media_info": {"length": LENGTHS, **dict(media)},
        "events": [[time, "", code, "", "", 0] for time, code in events],
        **{key.replace("__", " "): value for key, value in settings.items()},
    }


@pytest.fixture
def project(tmp_path):
    for name, seconds in LENGTHS.items():
        write_blank_video(tmp_path / name, seconds)
    ethogram = {
        "0": {"code": "dig", "type": "State event"},
        "1": {"code": "hop", "type": "Point event"},
        "2": {"code": "Background", "type": "State event"},
    }
    return lambda **observations: write(
        tmp_path / "study.boris",
        json.dumps({"behaviors_conf": ethogram, "observations": observations}),
    )


def test_states_points_and_a_video_that_is_scored_as_background(project):
    path = project(
        o=observation(["a.mp4"], (101, "dig"), (102, "hop"), (103, "dig"), time__offset=100),
        p=observation(["b.mp4"], (0, "Background"), (6, "Background")),
    )
    expected = [("a.mp4", "dig", 1, 3), ("a.mp4", "hop", 1.75, 2.25), ("b.mp4", "background", 0, 6)]
    assert intervals(path) == intervals(path.parent) == expected
    for name in LENGTHS:
        (path.parent / name).unlink()
    assert [sample.length for sample in parse_datasets(path)[0].samples] == [10, 10, 6]


@pytest.mark.parametrize("interval", [[0, 0], [1, 4]])
def test_an_observation_without_events_says_nothing(project, interval):
    unscored = observation(["b.mp4"], observation__time__interval=interval)
    with pytest.warns(GbhlfdWarning, match="'p': the observation has no events"):
        found = intervals(project(o=observation(["a.mp4"], (1, "dig"), (2, "dig")), p=unscored))
    assert found == [("a.mp4", "dig", 1, 2)]


def test_observations_of_one_video_may_each_score_their_own_behaviour(project):
    digging = observation(["a.mp4"], (1, "dig"), (4, "dig"))
    with pytest.warns(GbhlfdWarning, match="different behaviours.*'o' and 'p'"):
        assert len(intervals(project(o=digging, p=observation(["a.mp4"], (2, "hop"))))) == 2


@pytest.mark.parametrize(
    ("interval", "expected"),
    [
        ([0, 0], [("dig", 5, 6, None)]),
        ([4, 8], [("dig", 5, 6, (4, 8))]),
        ([4, 12], [("dig", 5, 6, (4, math.inf)), ("background", 0, 2, (0, 2))]),
        ([4, 0], [("dig", 5, 6, (4, math.inf)), ("background", 0, math.inf, (0, math.inf))]),
    ],
)
def test_the_interval_says_what_was_watched(project, interval, expected):
    settings = {"time__offset": 50, "observation__time__interval": interval}
    path = project(o=observation(["a.mp4", "b.mp4"], (55, "dig"), (56, "dig"), **settings))
    assert [(s.label, s.start, s.end, s.watched) for s in samples_of(path)] == expected


def test_times_that_count_from_each_creation_date(project):
    dates = {"media_creation_time": {"a.mp4": 1.7e9, "b.mp4": 1.7e9 + 500}}
    events = (1.7e9 + 501, "dig"), (1.7e9 + 503, "dig")
    dated = observation(
        ["a.mp4", "b.mp4"], *events, media=dates, media_creation_date_as_offset=True
    )
    assert intervals(project(o=dated)) == [("b.mp4", "dig", 1, 3)]


def test_a_variable_names_the_animal(project):
    path = project(
        o=observation(["a.mp4"], (1, "hop"), independent_variables={"Animal ID": "m1"}),
        p=observation(["b.mp4"], (1, "hop"), independent_variables={"Animal ID": "m2"}),
    )
    assert [sample.group for sample in samples_of(path)] == ["m1", "m2"]


def test_observations_without_a_video_are_left_out(project):
    path = project(o=observation(["a.mp4"], (1, "hop")), p={"type": "LIVE", "file": []})
    with pytest.warns(GbhlfdWarning, match="observation 'p': the observation is live"):
        assert len(intervals(path)) == 1


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        (observation(["a.mp4"], (1, "dig")), "'o', event 1: 'dig' has a START but no STOP"),
        (observation(["a.mp4"], (1, "fly")), "'fly' is not in the project's ethogram"),
        (observation(["a.mp4"], (math.nan, "hop")), "the event has no time"),
        ({"type": "IMAGES"}, "is of pictures"),
        (observation(["a.mp4"]), "has no events"),
        (observation(["a.mp4"], independent_variables={"gbhlfd scope": "{"}), "is damaged"),
        ([], "not a BORIS project"),
    ],
)
def test_mistakes_are_named(project, entry, message):
    with pytest.raises(DatasetError, match=message):
        read_datasets(project(o=entry))
