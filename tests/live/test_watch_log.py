"""The log: appending to it, mending it after a kill, and its time budgets."""

import csv
import json
import sys
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest

from gbhlfd.cli.alarms.event_log import EventLog
from gbhlfd.errors import GbhlfdError, GbhlfdWarning
from gbhlfd.live.time_of_day import clock_text
from live.running import are_paired

EPOCH = 1_900_000_000


def line(kind, zero, *times, source="hall", **fields):
    """A line of a run whose second 0 came at `zero`."""
    moment = times[-1] if kind == "end" else times[0]
    head = {"event": kind, "source": source, "clock": clock_text(EPOCH + zero + moment)}
    if len(times) == 1:
        return head | {"time": moment} | fields
    start, end = times
    return head | {"id": f"{zero}-{start}", "start": start, "end": end, "label": "fall"} | fields


def run(zero, **fields):
    """100 s with one event of 10 s."""
    events = [line("start", zero, 20, 21, **fields), line("end", zero, 20, 30, **fields)]
    return [line("online", zero, 0, **fields), *events, line("offline", zero, 100, **fields)]


def write(path, lines):
    Path(path).write_text("".join(f"{json.dumps(each)}\n" for each in lines))


@pytest.fixture
def budgets(command):
    def of(lines, *flags, name="log.jsonl"):
        write(name, lines)
        assert command("summary", name, "-o", "b.csv", *flags).err == ""
        return list(csv.DictReader(Path("b.csv").read_text(encoding="utf-8-sig").splitlines()))

    return of


def figures(rows, *columns):
    return [tuple(float(row[column]) for column in columns) for row in rows]


def test_what_a_kill_left_open_is_closed_once(tmp_path):
    path = tmp_path / "log.jsonl"
    whole = [*run(0), line("online", 500, 0), line("start", 500, 7, 8, snapshot="a.jpg")]
    write(path, whole)
    with path.open("a") as file:
        file.write('{"event": "en')
    with closing(EventLog(path, [])) as log, pytest.warns(GbhlfdWarning, match="line 7"):  # noqa: PT031
        end, offline = log.missing_lines()
        log.append(end)
        log.append(offline)
        assert list(log.missing_lines()) == []
    assert are_paired([*whole, end, offline])
    assert (end["reason"], end["end"], "snapshot" in end) == ("interrupted", 8, False)
    assert datetime.fromisoformat(end["clock"]).timestamp() == EPOCH + 508
    assert path.read_text().splitlines()[-3:] == ['{"event": "en', *map(json.dumps, (end, offline))]


def test_a_log_that_is_moved_away_begins_again(tmp_path):
    path = tmp_path / "log.jsonl"
    with closing(EventLog(path, [])) as log:
        log.append({"event": 1})
        path.rename(tmp_path / "old")
        log.append({"event": 2})
    assert path.read_text() == '{"event": 2}\n'


@pytest.mark.skipif(sys.platform == "win32", reason="the log is not locked there")
def test_two_runs_do_not_share_a_log(tmp_path):
    with closing(EventLog(tmp_path / "a", [])), pytest.raises(GbhlfdError, match="another"):
        EventLog(tmp_path / "a", [])


@pytest.mark.parametrize("restart", [1000, -3600], ids=["later", "clock set back"])
def test_a_share_is_of_the_time_online_over_all_runs(budgets, restart):
    absent = {"event": "offline", "source": "hall", "clock": clock_text(EPOCH - 50), "time": None}
    rows = budgets([absent, *run(0), *run(restart)])
    assert [row["video"] for row in rows] == ["hall"]
    assert figures(rows, "count", "total_s", "observed_s", "share") == [(2, 20, 200, 0.1)]


def test_bins_follow_the_clock(budgets):
    rows = budgets([*run(0), *run(1000)], "--bin", "500")
    assert figures(rows, "bin_start_s", "count", "observed_s") == [(0, 1, 100), (1000, 1, 100)]


def test_quiet_sources_and_regions_have_rows_whatever_files_there_are(budgets, workspace):
    quiet = [line("online", 0, 0, source="day.mp4"), line("offline", 0, 50, source="day.mp4")]
    rows = budgets([*quiet, *run(0, regions=["bed", "door"], region="bed")])
    assert [row["region"] for row in rows] == ["", "bed", "door"]
    assert figures(rows, "count", "observed_s") == [(0, 50), (1, 100), (0, 100)]


def test_a_log_may_begin_and_end_in_the_middle_of_an_event(budgets):
    rows = budgets([line("end", 0, 20, 30), line("start", 0, 50, 52)], name="log.jsonl.1")
    assert figures(rows, "count", "total_s", "observed_s") == [(2, 12, 32)]


@pytest.mark.parametrize(
    "bad", [[], 3, {"event": "other"}, line("end", 0, 1, 2) | {"end": "2"}, {"event": []}]
)
def test_other_lines_are_left_out_with_a_warning(command, refusal, bad):
    write("a.jsonl", [bad, *run(0)])
    assert "left out line 1" in command("summary", "a.jsonl").err
    write("a.jsonl", [bad])
    assert "holds no time" in refusal("summary", "a.jsonl")
