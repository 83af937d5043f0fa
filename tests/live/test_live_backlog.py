import numpy as np
import pytest

from gbhlfd.live.backlog import Backlog, Schedule
from gbhlfd.video import Layout, RawFrame


def test_the_backlog_holds_few_large_frames():
    backlog = Backlog(max_lag=0.5)
    frames = [RawFrame(0, number, (), (), Layout(3840, 2160, "yuv420")) for number in range(4)]
    assert [backlog.offer(frame, np.inf) for frame in frames] == [True, True, True, False]
    assert backlog.offer(frames[3], np.inf, evict=True)
    assert (backlog.dropped, backlog.take().number) == (1, 1)


def test_the_schedule_spreads_a_burst_and_then_returns_to_the_live_edge():
    schedule = Schedule()
    assert [schedule.due(n / 10, 100, 0) for n in range(21)][-1] == pytest.approx(102)
    paced = [schedule.due(2 + n / 10, 100 + n / 10, 0.1) for n in range(1, 51)]
    assert paced[-1] == pytest.approx(105)


def test_a_stall_is_forgiven_to_the_source_but_not_to_the_consumer():
    for waited, due in ((5, 105), (0, 100.1)):
        schedule = Schedule()
        schedule.due(0, 100, 0)
        assert schedule.due(0.1, 105, waited) == pytest.approx(due)
