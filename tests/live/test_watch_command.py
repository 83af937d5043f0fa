import json
import os
import shlex
import subprocess
import sys
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import pytest

import sway
from gbhlfd.cli.alarms import outlets
from gbhlfd.cli.alarms.sources import sources_from
from live.responses import UNAVAILABLE, sending
from live.running import PATIENCE, are_paired, eventually

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


def parsed(text):
    return list(map(json.loads, text.splitlines()))


def stalling(video):
    return sending([video.read_bytes()], then_stall=True)


def test_a_file_is_played_at_its_own_pace_to_every_outlet(command, sway_model_file, swaying):
    script = "e = input(); open('ran', 'a').write(e + '\\n'); open(json.loads(e)['snapshot'])"
    run = shlex.join([sys.executable, "-c", f"import json; {script}"])
    flags = ["--log", "log.jsonl", "--run", run, "--run-on", "start", "--snapshots", "new/seen"]
    began = datetime.now(UTC)
    _, out, err = command("watch", sway_model_file, f"hall={swaying}", *flags)
    online, start, end, offline = lines = parsed(out)
    assert are_paired(lines)
    assert (start["label"], end["reason"], end["end"]) == ("across", "offline", 2)
    first, last = (datetime.fromisoformat(line["clock"]) for line in (online, offline))
    assert began < first < last
    assert (datetime.now(UTC) - began).total_seconds() > 1.9
    assert Path("log.jsonl").read_text() == out
    assert parsed(Path("ran").read_text())[0] == start
    assert list(Path("new/seen").absolute().iterdir()) == [Path(start["snapshot"])]
    assert err.endswith("hall: 50 frames, 0 dropped, 0 reconnections\n")
    assert "across" in command("summary", "log.jsonl").out


def test_a_command_that_hangs_is_counted_and_a_bad_source_ends_alone(
    command, workspace, monkeypatch
):
    monkeypatch.setattr(outlets, "_GRACE_SECONDS", 0.5)
    sway.write(workspace / "a.mp4", sway.clip("down", 1, 20))
    flags = ["--run", "sleep 600", "--region", "bad:far=900,900,50,50"]
    _, out, err = command("watch", "model.gbh", "a.mp4", "bad=a.mp4", *flags, code=1)
    lines = parsed(out)
    assert are_paired(lines)
    assert [line["event"] for line in lines if line["source"] == "bad"] == ["offline"]
    assert "error: bad: " in err
    assert f"--run: {len(lines)} events were dropped" in err
    assert len(lines) == 5


def test_stalled_and_absent_sources_delay_no_other_and_come_back(watch, serve, swaying, tmp_path):
    other = sway.write(tmp_path / "down.ts", sway.clip("down", 1, 50))
    mute = serve(sending([], then_stall=True))
    late = serve(UNAVAILABLE, sending([swaying.read_bytes()]), UNAVAILABLE, stalling(other))
    run = watch(f"mute={mute}", f"late={late}?token=s3cret", "--timeout", "600")
    assert "cannot open" in run.until(event="offline")["reason"]
    assert run.until(event="end")["reason"] == "offline"
    run.until(event="start", label="down")
    run.stop()
    assert are_paired(run.lines)
    assert [line["reason"] for line in run.lines if line["source"] == "mute"] == ["stopped"]
    assert "s3cret" not in json.dumps(run.lines) + run.errors


def test_a_stall_ends_the_events(watch, serve, swaying):
    run = watch(serve(stalling(swaying)), "--timeout", "1")
    start = run.until(event="start")
    assert run.until(event="end", id=start["id"])["reason"] == "offline"
    assert run.until(event="offline")["time"] > 1.5


@pytest.mark.release
def test_a_full_pipe_stalls_neither_the_log_nor_the_exit(sway_model_file, swaying, tmp_path):
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    with suppress(BlockingIOError):
        while os.write(writing, bytes(4096)):
            continue
    os.set_blocking(writing, True)
    words = [sys.executable, "-m", "gbhlfd", "watch", sway_model_file, swaying, "--log", "log"]
    pipes = {"stdout": writing, "stderr": subprocess.PIPE, "text": True}
    done = subprocess.run(words, cwd=tmp_path, timeout=PATIENCE, check=True, **pipes)
    os.close(reading)
    os.close(writing)
    assert len(parsed((tmp_path / "log").read_text())) == 4
    assert "standard output: 4 events were dropped" in done.stderr


def test_a_restart_closes_what_a_kill_left_open(watch, serve, swaying, tmp_path):
    log = tmp_path / "log.jsonl"
    url = serve(stalling(swaying), stalling(swaying))
    first = watch(url, "--log", log, "--timeout", "600")
    start = first.until(event="start")
    eventually(lambda: start["id"] in log.read_text())
    first.close()
    second = watch(url, "--log", log, "--timeout", "600")
    assert second.until(event="end", id=start["id"])["reason"] == "interrupted"
    second.until(event="start")
    second.stop()
    assert second.lines[-2]["reason"] == "stopped"
    assert parsed(log.read_text()) == first.lines + second.lines
    assert are_paired(first.lines + second.lines)


def test_names_regions_and_passwords(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    Path("x=1.mp4").touch()
    monkeypatch.setenv("SECRET", "p@/ #")
    monkeypatch.setenv("YARD", "rtsp://u:p@yard/a")
    arguments = ["rtsp://nvr/a?c=1", "rtsp://nvr/a?c=2", "hall=rtsp://u:${SECRET}@cam/a=b"]
    arguments += ["${YARD}", "0", "x=1.mp4"]
    sources = sources_from(arguments, [], ["all=0,0,9,9", "hall:bed=1,1,9,9"], [], False)
    assert [source.name for source in sources] == [
        *("rtsp://nvr/*** (1)", "rtsp://nvr/*** (2)", "hall"),
        *("rtsp://***@yard/***", "camera 0", "x=1.mp4"),
    ]
    assert sources[2].address == "rtsp://u:p%40%2F%20%23@cam/a=b"
    assert sources[3].address == "rtsp://u:p@yard/a"
    assert [list(dict(s.view.regions)) for s in sources[1:3]] == [["all"], ["all", "bed"]]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("none.mp4", "none.mp4: no such file"),
        ("a=day.mp4 a=clips", "two sources have the name 'a'"),
        ("a=rtps://u:s3cret@127.0.0.1/s3cret", "no such file"),
        ("a=${NOT_SET_ANYWHERE}", "NOT_SET_ANYWHERE is not set"),
        ("hall=", "NAME=SOURCE"),
        ("--label fal", "no class 'fal'"),
        ("--region hal:bed=0,0,9,9", "names no source"),
        ("--log model.gbh", "it is the input"),
        ("--log clips/down/1.mp4", "not a log"),
        ("--log no/log.jsonl", "no folder"),
        ("--run no-such-program", "not found"),
        ("--run 'cat >> a'", "no shell"),
        ("--run-on start", "goes with --run"),
        ("--mqtt u:s3cret@127.0.0.1", "--mqtt takes"),
        ("--mqtt mqtt://u:1/s3cret@127.0.0.1", "--mqtt takes"),
        ("--snapshots day.mp4", "not a folder"),
        ("--snapshots s --snapshots-mb 0", "above 0"),
        ("--timeout nan", "not a time"),
    ],
)
def test_mistakes_are_refused_before_anything_is_watched(workspace, refusal, arguments, cause):
    error = refusal("watch", "model.gbh", "day.mp4", *shlex.split(arguments))
    assert cause in error
    assert "s3cret" not in error
