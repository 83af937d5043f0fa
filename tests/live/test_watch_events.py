"""From frames to events, with no thread and no waiting."""

import time
from datetime import datetime
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sway
from gbhlfd.cli.alarms.announcer import STOPPED, Announcer
from gbhlfd.live import time_of_day
from gbhlfd.video import raw_frames
from live.running import are_paired

DAY = list(raw_frames(sway.recording(50), fps=25))
# A minute before summer time begins in Europe.
EPOCH = datetime.fromisoformat("2030-03-31T00:59:00+00:00").timestamp()


@pytest.fixture
def clocks(monkeypatch):
    """Monotonic time is `now`, and the system's clock is `ahead` of it."""
    fake = SimpleNamespace(now=0.0, ahead=EPOCH)
    fake.monotonic, fake.time = lambda: fake.now, lambda: fake.now + fake.ahead
    monkeypatch.setattr(time_of_day, "time", fake)
    return fake


def announcing(model, labels=sway.DIRECTIONS, **view):
    lines = []
    announcer = Announcer("hall", model.stream(**view), labels, lambda line, _: lines.append(line))
    return announcer, lines


def seconds_of(clock):
    return datetime.fromisoformat(clock).timestamp() - EPOCH


def test_ongoing_segments_come_early_and_become_the_ended_ones(sway_model):
    stream, first_seen, ended = sway_model.stream(), [], []
    for frame in DAY:
        ended += stream.push(frame)
        if len(first_seen) == len(ended) and stream.ongoing:
            first_seen.append((frame.time, *stream.ongoing))
    ended += stream.finish()
    assert stream.ongoing == []
    assert len(ended) == 3
    for (now, early), whole in zip(first_seen, ended, strict=True):
        assert early.label == whole.label
        assert early.start == pytest.approx(whole.start, abs=0.2)
        assert early.end <= now < whole.start + 2


def test_the_ends_are_what_detect_finds(sway_model):
    announcer, lines = announcing(sway_model)
    for frame in DAY:
        announcer.see(frame)
    announcer.lose("the video ended")
    assert [line["event"] for line in lines] == ["online", *["start", "end"] * 3, "offline"]
    ends = [(line["label"], line["start_frame"], line["end_frame"]) for line in lines[2:-1:2]]
    found = sway_model.detect(sway.recording(50))
    assert ends == [(s.label, s.start_frame, s.end_frame) for s in found]
    assert lines[-1]["time"] == 11


@pytest.mark.parametrize(("seconds", "starts"), [(3, 0), (5, 1)])
def test_a_least_bout_holds_the_start_back(sway_model, seconds, starts):
    announcer, lines = announcing(sway_model.tuned(least_bout={"down": 3.5}))
    for frame in raw_frames(sway.clip("down", 1, 25 * seconds), fps=25):
        announcer.see(frame)
    assert [line["end"] - line["start"] >= 3.5 for line in lines[1:]] == [True] * starts
    announcer.lose(STOPPED)
    assert [line["reason"] for line in lines[1 + starts :]] == [STOPPED] * (starts + 1)


def test_a_start_comes_with_a_frame_from_the_time_of_its_box(sway_model):
    sent = []
    announcer = Announcer(
        "hall", sway_model.stream(), ["down"], lambda *both: sent.append(both), keeps_frames=True
    )
    for frame in DAY:
        announcer.see(frame)
    ((start, pictured),) = ((line, frame) for line, frame in sent if frame)
    assert pictured.time == pytest.approx(start["end"], abs=0.13)


def test_labels_are_chosen_and_regions_have_their_own_events(sway_model):
    regions = {"a": (0, 0, 150, 120), "b": (10, 0, 150, 120)}
    announcer, lines = announcing(sway_model, ["down"], regions=regions)
    for frame in DAY:
        announcer.see(frame)
    starts = {(line["label"], line["region"]) for line in lines if line["event"] == "start"}
    assert (lines[0]["regions"], starts) == (["a", "b"], {("down", "a"), ("down", "b")})


@settings(max_examples=10)
@given(st.sets(st.integers(0, 120), max_size=4))
def test_wherever_the_source_is_lost_each_start_gets_one_end(sway_model, losses):
    announcer, lines = announcing(sway_model)
    for frame in DAY[:120]:
        for _ in range(2 * (frame.number in losses)):
            announcer.lose("gone")
        announcer.see(frame)
    announcer.lose("gone")
    assert are_paired(lines)
    assert sum(line["event"] == "offline" for line in lines) == len(losses - {120}) + 1


def test_the_clock_is_right_after_a_leap_a_reconnection_and_a_new_time(sway_model, clocks):
    announcer, lines = announcing(sway_model)

    def play(first, its_first):
        for frame in raw_frames(sway.clip("across", 1, 50), fps=25):
            clocks.now = first + frame.time
            announcer.see(frame._replace(time=its_first + frame.time))

    play(0, 0)
    play(2, 5000)  # The camera's clock leaps.
    clocks.now += 10
    announcer.lose("gone")
    clocks.ahead -= 3600
    play(100, 5003)
    assert [line["event"] for line in lines[3:]] == ["start", "end", "offline", "online", "start"]
    moments = [seconds_of(line["clock"]) for line in lines]
    assert moments == pytest.approx([0, 0, 2, 2, 4, 4, -3500, -3500], abs=0.01)


@pytest.mark.parametrize("rate", [0.999, 1.001])
def test_the_clock_follows_a_drifting_camera_through_jitter(clocks, rate):
    clock, random = time_of_day.TimeOfDay(), np.random.default_rng(0)
    for filmed in range(3000):
        clocks.now = max(filmed + random.choice([0, 0.4, 3]), clocks.now)
        clock.see(rate * filmed)
    assert seconds_of(clock.at(rate * filmed)) == pytest.approx(filmed, abs=0.05)


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the zone cannot be set")
def test_the_clock_has_the_offset_of_its_moment():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        texts = [time_of_day.clock_text(EPOCH + seconds) for seconds in (0, 60)]
    time.tzset()
    assert texts == ["2030-03-31T01:59:00.000+01:00", "2030-03-31T03:00:00.000+02:00"]
