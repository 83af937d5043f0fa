from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest

from gbhlfd.live import pacing
from gbhlfd.video import RawFrame

TIMES = np.arange(500) / 25


def given_at(monkeypatch, holding, arrivals):
    """When each frame comes out, if it is in the socket from its arrival on."""
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now, thread_time=lambda: 0)
    monkeypatch.setattr(pacing, "time", clock)

    def sleep(seconds):
        clock.now += max(seconds, 0)

    def frames():
        for time, arrival in zip(TIMES, arrivals, strict=True):
            sleep(arrival - clock.now)
            yield RawFrame(time, 0, (), (), None)

    return np.array([clock.now for _ in holding(frames(), sleep=sleep)])


def test_a_file_comes_at_its_own_pace(monkeypatch):
    assert given_at(monkeypatch, pacing.at_own_pace, 7 + 0 * TIMES) == pytest.approx(7 + TIMES)


@pytest.mark.parametrize(
    "arrivals",
    [TIMES, 1.0005 * TIMES, np.maximum(TIMES - 5, 0), TIMES // 4 * 4, TIMES + 3 * (TIMES > 2)],
    ids=["steady", "drifting", "after a burst", "in bursts", "after a pause"],
)
def test_batches_are_few_and_never_late(monkeypatch, arrivals):
    given = given_at(monkeypatch, partial(pacing.in_batches, seconds=0.2), arrivals)
    assert (given - arrivals).max() <= 0.2 + 1e-9
    assert (np.diff(given) > 0.01).sum() <= len(TIMES) / 5


def test_a_reader_that_is_behind_does_not_sleep(monkeypatch):
    given = given_at(monkeypatch, partial(pacing.in_batches, seconds=0.2), 2 * TIMES)
    assert given[20:] == pytest.approx(2 * TIMES[20:])


@pytest.mark.parametrize(
    ("arrivals", "given"),
    [
        ([30, 31, 41, 51, 51, 51], 2),
        ([30, 31, 41, 41, 42], 5),
        ([30, 31, *[41] * 40], 42),
    ],
    ids=["flushed", "going on", "catching up"],
)
def test_frames_after_a_stall_count_only_if_more_follow(monkeypatch, arrivals, given):
    now = [0]
    monkeypatch.setattr(pacing, "time", SimpleNamespace(monotonic=lambda: now[-1]))
    frames = (now.append(arrival) or number for number, arrival in enumerate(arrivals))
    assert list(pacing.without_stragglers(frames, timeout=10)) == list(range(given))
