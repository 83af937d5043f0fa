"""Ctrl-C during work that would otherwise take minutes."""

import os
import signal
import subprocess
import sys
import threading
import time

import pytest

import gbhlfd
import sway

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

# The aim is a second. The rest is for a busy machine.
QUICKLY = 4
MANY_WORDS = "--preset gbh --set words=4096 --set codebook_sample=20000"
TINY = " ".join(sway.FLAGS)


@pytest.fixture(scope="module")
def long_clips(tmp_path_factory):
    """Two classes with an hour of video each."""
    folder = tmp_path_factory.mktemp("long")
    piece = sway.write(folder / ".piece.ts", sway.clip(None, 0, frames=250)).read_bytes()
    for label in sway.DIRECTIONS:
        (folder / label).mkdir()
        (folder / label / "hour.ts").write_bytes(piece * 360)
    return folder


@pytest.mark.parametrize(
    ("arguments", "stage"),
    [
        ("train long -o out.gbh -j 1", "Sampling descriptors"),
        ("train long -o out.gbh -j 2", "Sampling descriptors"),
        (f"train clips -o out.gbh {MANY_WORDS} -j 2", "Learning codebooks"),
        (f"evaluate clips --repeats 9999 {TINY} -j 2", "Training the classifier"),
        ("evaluate long --model model.gbh -j 2", "Classifying"),
        ("encode long --model model.gbh -o out.npz -j 2", "Encoding"),
        ("detect model.gbh long/down/hour.ts day.mp4 -o {name}.csv -j 1", "Detecting"),
        ("detect model.gbh long/down/hour.ts day.mp4 -o {name}.csv -j 2", "Detecting"),
    ],
)
def test_a_command_stops_quickly_and_quietly(workspace, long_clips, arguments, stage):
    (workspace / "long").symlink_to(long_clips)
    before = set(workspace.iterdir())
    line = [sys.executable, "-m", "gbhlfd", *arguments.split()]
    with subprocess.Popen(line, cwd=workspace, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert f"{stage}...\n" in iter(process.stderr.readline, "")
            time.sleep(0.2)
            process.send_signal(signal.SIGINT)
            assert process.wait(QUICKLY) == 130
        finally:
            process.kill()
        assert [
            line for line in process.stderr if line.strip() and not line.endswith("...\n")
        ] == []
    assert set(workspace.iterdir()) == before


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("method", ["fit", "predict", "detect"])
def test_python_stops_quickly_and_its_threads_too(
    sway_model_file, sway_clips, long_clips, method, jobs
):
    model = gbhlfd.load(sway_model_file).set_params(n_jobs=jobs)
    paths = sorted(long_clips.glob("*/hour.ts"))
    arguments = {"fit": [paths, ["a", "b"]], "predict": [paths], "detect": paths[:1]}[method]
    threads, started = set(threading.enumerate()), time.monotonic()
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        getattr(model, method)(*arguments)
    for thread in set(threading.enumerate()) - threads:
        thread.join(QUICKLY)
    assert time.monotonic() - started < QUICKLY
    assert model.predict([sway_clips / "down" / "1.mp4"]).tolist() == ["down"]


def test_python_exits_cleanly_while_jobs_are_in_the_core():
    code = """
import time, numpy, gbhlfd, gbhlfd.runtime.jobs
noise = numpy.random.default_rng(0).integers(0, 256, (2, 240, 320), numpy.uint8)
def work(frames):
    time.sleep(0 if frames else 0.3)
    gbhlfd.describe(noise[numpy.arange(frames) % 2], gbhlfd.Recipe("mbh-tvl1", short_side=240))
list(gbhlfd.runtime.jobs.Jobs(3).map("", work, [0, 500, 500]))
"""
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert run.returncode == 1
    assert "VideoError" in run.stderr.splitlines()[-1]
