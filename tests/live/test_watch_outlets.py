"""The queue, the command and the snapshots, when they are slow, fail or run full."""

import json
import shlex
import sys
import threading
from contextlib import closing

import numpy as np
import pytest
from PIL import Image

from gbhlfd.cli.alarms import command
from gbhlfd.cli.alarms.outbox import Outbox
from gbhlfd.cli.alarms.snapshot_folder import SnapshotFolder
from gbhlfd.errors import GbhlfdError
from gbhlfd.video import raw_frames
from live.running import eventually


def python(script):
    return command.Command(shlex.join([sys.executable, "-c", script]))


def test_a_stalled_outlet_keeps_the_newest_and_counts_the_rest():
    entered, released, got = threading.Event(), threading.Event(), []

    def deliver(item):
        entered.set()
        released.wait()
        got.append(item)

    with closing(Outbox("slow", deliver, capacity=4)) as box:
        box.put(0)
        entered.wait()
        for item in range(1, 10):
            box.put(item)
        released.set()
        eventually(lambda: len(box) == 0)
    assert (got, box.dropped, box.has_overflowed) == ([0, 7, 8, 9], 6, True)


def test_a_failure_is_retried_in_order_and_holds_up_only_its_lane(capsys):
    got = []

    def deliver(item):
        if item == "a1" and "b2" not in got:
            raise OSError(28, "No space left on device")
        got.append(item)

    with closing(Outbox("disk", deliver, lane_of=lambda item: item[0])) as box:
        for item in ("a1", "a2", "b1", "b2"):
            box.put(item)
        eventually(lambda: len(box) == 0)
    assert (got, box.dropped) == (["b1", "b2", "a1", "a2"], 0)
    assert "disk: No space left on device; trying again" in capsys.readouterr().err


@pytest.mark.parametrize(("error", "tries"), [(OSError, 2), (KeyError, 1)])
def test_what_keeps_failing_is_dropped(error, tries):
    got = []

    def deliver(item):
        got.append(item)
        if item == "bad":
            raise error

    with closing(Outbox("outlet", deliver, most_tries=2)) as box:
        box.put("bad")
        box.put("good")
        eventually(lambda: len(box) == 0)
    assert (got, box.dropped) == (["bad"] * tries + ["good"], 1)


def test_a_label_reaches_the_command_as_text(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    line = {"label": "$(touch x); `touch y` \n\u00e9"}
    python("print(input(), '$HOME')").run(line)
    assert capfd.readouterr() == ("", f"{json.dumps(line)} $HOME\n")
    assert not any(tmp_path.iterdir())


def test_a_command_that_fails_or_hangs(monkeypatch):
    with pytest.raises(OSError, match="status 3"):
        python("exit(3)").run({})
    monkeypatch.setattr(command, "_MOST_SECONDS", 0.05)
    with pytest.raises(GbhlfdError, match="was ended after"):
        python("import time; time.sleep(600)").run({})


def test_snapshots_show_the_box_and_stay_under_the_cap_across_runs(tmp_path):
    frame = next(raw_frames(np.zeros((1, 120, 160, 3), np.uint8)))
    (tmp_path / "holiday.jpg").write_bytes(bytes(100_000))
    paths = []
    for number in range(12):
        if number % 5 == 0:
            folder = SnapshotFolder(tmp_path, 0.005)
        line = {"clock": f"2030-01-01T00:00:{number:02}.000+00:00", "id": f"{number:016x}"}
        paths.append(folder.path_for(line | {"source": "../a", "region": None, "label": "é" * 300}))
        folder.save(paths[-1], frame, (40, 30, 60, 50))
    kept = 5000 // paths[-1].stat().st_size
    assert 1 < kept < 12
    assert sorted(tmp_path.iterdir()) == [*paths[-kept:], tmp_path / "holiday.jpg"]
    with Image.open(paths[-1]) as image:
        rows, columns = np.nonzero(np.asarray(image.convert("L")) > 100)
    assert (columns.min(), rows.min(), columns.max(), rows.max()) == (40, 30, 99, 79)
    with pytest.raises(GbhlfdError, match="larger than"):
        SnapshotFolder(tmp_path, 0.0001).save(paths[0], frame, None)
    assert paths[-1].exists()
