"""A real Dask scheduler and worker processes, on loopback and in a folder of their own."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from pathlib import Path

import joblib
import numpy as np
import pytest
from PIL import Image

import gbhlfd
import sway
from gbhlfd.inference.model import Model
from gbhlfd.learning.codebooks import Codebooks
from gbhlfd.runtime import cluster
from gbhlfd.runtime.jobs import Jobs

distributed = pytest.importorskip("distributed")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
# The first worker to finish a second clip dies.
DYING = """
import itertools, os, sys
renames = itertools.count(1)
def die(event, arguments):
    if event == "os.rename" and str(arguments[0]).endswith("-cache") and next(renames) == 2:
        try:
            os.mkdir("died")
        except FileExistsError:
            return
        os.kill(os.getpid(), 9)
sys.addaudithook(die)
"""


class Cluster:
    def __init__(self, folder, stack):
        self.folder, self._stack = folder, stack
        self.scheduler = self._start("scheduler", "--port", "0")
        self.add_worker()
        self.add_worker()
        file = str(folder / "scheduler.json")
        client = distributed.Client(scheduler_file=file, timeout=60, set_as_default=False)
        self.client = stack.enter_context(client)
        self.client.wait_for_workers(2, timeout=60)
        self.flags = ["--cluster", client.scheduler.address]

    def add_worker(self):
        self._start("worker", "--no-nanny", "--nthreads", "1", "--local-directory", self.folder)

    def _start(self, kind, *flags):
        line = [sys.executable, "-m", "dask", kind, "--scheduler-file", "scheduler.json"]
        process = subprocess.Popen(
            [*line, *LOOPBACK, *flags], cwd=self.folder, stderr=subprocess.DEVNULL
        )
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        return process


@pytest.fixture(scope="module")
def workers(tmp_path_factory):
    with ExitStack() as stack:
        yield Cluster(tmp_path_factory.mktemp("cluster"), stack)


def test_regions_and_masks_reach_the_workers(command, workspace, workers):
    Image.fromarray(np.tri(120, 160, -70, bool)).save(workspace / "mask.png")
    view = ["--region", "a=0,0,140,120", "--region", "b=20,0,140,120", "--ignore", "mask.png"]
    detect = ["detect", "model.gbh", "day.mp4", *view, "--json"]
    found = json.loads(command(*detect, *workers.flags).out)
    assert found == json.loads(command(*detect).out)
    assert {record["region"] for record in found} == {"a", "b"}


def test_a_project_is_that_of_one_machine(command, workspace, workers, decoded):
    index = ["index", "day.mp4", "clips/down", *sway.FLAGS, "-o"]
    command(*index, "there", *workers.flags)
    assert decoded == []
    command(*index, "here")
    here, there = (
        {file.name: file.read_bytes() for file in Path(folder).glob("index/*-0.*")}
        for folder in ("here", "there")
    )
    assert len(here) == 10
    assert here == there


def test_the_model_is_that_of_one_machine(command, workspace, workers, decoded):
    command("train", "clips", "-o", "m.gbh", *sway.FLAGS, *workers.flags)
    assert decoded == []
    assert Path("m.gbh").read_bytes() == Path("model.gbh").read_bytes()


def test_intervals_train_as_on_one_machine(command, workspace, workers, monkeypatch):
    monkeypatch.setenv("GBHLFD_CACHE", str(workspace / "unused"))
    monkeypatch.setenv("GBHLFD_CACHE_GIB", "0")
    rows = [f"day.mp4,{start},{end},{label}" for start, end, label in sway.EVENTS]
    Path("data.csv").write_text(
        "\n".join(["path,start,end,label", *rows, "clips/down/1.mp4,0,1,down"])
    )
    command("train", "data.csv", "-o", "here.gbh", *sway.FLAGS)
    command("train", "data.csv", "-o", "there.gbh", *sway.FLAGS, *workers.flags)
    assert Path("here.gbh").read_bytes() == Path("there.gbh").read_bytes()


@pytest.mark.parametrize(
    "arguments",
    [
        f"evaluate clips --repeats 1 {' '.join(sway.FLAGS)}",
        "evaluate clips --model model.gbh",
        "predict model.gbh day.mp4 clips/down/1.mp4",
        "detect model.gbh day.mp4 clips/down/1.mp4",
    ],
)
def test_results_are_those_of_one_machine(command, workspace, workers, decoded, arguments):
    sway.write(Path("clips/down/unseen.mp4"), sway.clip("down", 99))
    sway.write(Path("clips/across/unseen.mp4"), sway.clip("across", 98))
    there = command(*arguments.split(), "--json", *workers.flags).out
    assert decoded == []
    assert json.loads(there) == json.loads(command(*arguments.split(), "--json").out)


@pytest.mark.parametrize("flags", [[], ["--windows"]])
def test_vectors_are_those_of_one_machine(command, workspace, workers, decoded, flags):
    arguments = ["encode", "clips", "--model", "model.gbh", *flags]
    command(*arguments, "-o", "there.npz", *workers.flags)
    assert decoded == []
    command(*arguments, "-o", "here.npz")
    with np.load("here.npz") as here, np.load("there.npz") as there:
        np.testing.assert_equal(dict(there), dict(here))


def test_workers_warnings_reach_the_user_every_time(command, workspace, workers):
    cut = sway.write(Path("cut.mkv"), sway.clip("down", 9, frames=60))
    cut.write_bytes(cut.read_bytes()[:-500])
    for _ in range(3):
        err = command("predict", "model.gbh", cut, "gone.mp4", *workers.flags, code=1).err
        assert "cut.mkv: the file is cut short" in err
        assert "gone.mp4: no such file" in err


@pytest.mark.parametrize(
    ("kind", "arguments"), [(Model, "evaluate clips"), (Codebooks, "encode clips -o a.npz")]
)
def test_a_model_is_sent_once(command, workspace, workers, monkeypatch, kind, arguments):
    for label in sway.DIRECTIONS:
        sway.write(Path("clips", label, "unseen.mp4"), sway.clip(label, 99))
    sent, reduce = [], kind.__reduce__
    monkeypatch.setattr(kind, "__reduce__", lambda self: sent.append(self) or reduce(self))
    command(*arguments.split(), "--model", "model.gbh", *workers.flags)
    assert len(sent) == 1


def test_results_do_not_pile_up_behind_a_slow_reader(workers, tmp_path):
    with distributed.Client(workers.flags[1]), joblib.parallel_config(backend="dask"):
        results = Jobs(-1).map("", os.mkdir, [tmp_path / str(n) for n in range(200)])
        next(results)
        time.sleep(0.3)
        assert len(list(tmp_path.iterdir())) < 50
        assert len(list(results)) == 199


def test_python_goes_through_joblibs_backend(workers, sway_model, sway_model_file, decoded):
    videos = [sway.clip(label, 80) for label in sway.DIRECTIONS]
    with distributed.Client(workers.flags[1]), joblib.parallel_config(backend="dask"):
        there = gbhlfd.load(sway_model_file).predict_proba(videos)
    assert decoded == []
    assert np.array_equal(there, sway_model.predict_proba(videos))


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_does_not_wait_for_the_workers(workers):
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    started = time.monotonic()
    with pytest.raises(KeyboardInterrupt), cluster.on_cluster(workers.flags[1]):
        list(Jobs(-1).map("", time.sleep, [1] * 100))
    assert time.monotonic() - started < 10


def test_a_worker_may_die_midway(command, workspace, workers):
    workers.client.run(exec, DYING, {})
    command("train", "clips", "-o", "m.gbh", *sway.FLAGS, *workers.flags)
    assert len(workers.client.nthreads()) == 1
    assert Path("m.gbh").read_bytes() == Path("model.gbh").read_bytes()
    workers.add_worker()


def test_a_lost_scheduler_is_an_error(tmp_path):
    with ExitStack() as stack:
        doomed = Cluster(tmp_path, stack)
        doomed.client.close()
        threading.Timer(1, doomed.scheduler.kill).start()
        with (
            pytest.raises(gbhlfd.GbhlfdError, match="scheduler"),
            cluster.on_cluster(doomed.flags[1]),
        ):
            list(Jobs(-1).map("", time.sleep, [60, 60]))


def test_no_scheduler_is_one_line(refusal, workspace, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        assert address in refusal("train", "clips", "-o", "m.gbh", "--cluster", address)
