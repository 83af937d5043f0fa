"""Processes for the tests of `watch`: the command itself, a broker and an RTSP server."""

import json
import os
import queue
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress

import pytest

PATIENCE = 60


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


def are_paired(lines):
    """Each source goes online and offline in turns, and in between each start gets one end."""
    ongoing, seen = {}, set()
    for line in lines:
        source, kind = line["source"], line["event"]
        if kind == "online":
            assert source not in ongoing
            ongoing[source] = set()
        elif kind == "start":
            assert line["id"] not in seen
            seen.add(line["id"])
            ongoing[source].add(line["id"])
        elif kind == "end":
            ongoing[source].remove(line["id"])
        else:
            assert not ongoing.pop(source, None)
    return not ongoing


class Watch:
    def __init__(self, arguments, folder):
        self.lines, self._queue, self._errors = [], queue.Queue(), folder / "errors.txt"
        words = [sys.executable, "-m", "gbhlfd", "watch", *arguments]
        with self._errors.open("w") as errors:
            self.process = subprocess.Popen(
                words, cwd=folder, stdout=subprocess.PIPE, stderr=errors
            )
        self._reader = threading.Thread(target=self._read)
        self._reader.start()

    def _read(self):
        for text in self.process.stdout:
            self.lines.append(json.loads(text))
            self._queue.put(self.lines[-1])
        self._queue.put(None)

    @property
    def errors(self):
        return self._errors.read_text()

    def until(self, **fields):
        """The next line with these fields."""
        while line := self._queue.get(timeout=PATIENCE):
            if fields.items() <= line.items():
                return line
        pytest.fail(self.errors)

    def stop(self):
        self.process.terminate()
        assert self.process.wait(PATIENCE) == 0, self.errors
        self._reader.join()

    def close(self):
        self.process.kill()
        self.process.wait()
        self._reader.join()
        self.process.stdout.close()


def program(name):
    """In CI a skip would pass for a success."""
    path = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    if path is None:
        stop = pytest.fail if os.environ.get("GBHLFD_REQUIRE_SHARED") else pytest.skip
        stop(f"{name} is not installed")
    return path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def running(*words, port=None, **options):
    """With a `port`, it waits until the program listens there."""

    def is_listening():
        assert process.poll() is None
        with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
            return True

    with subprocess.Popen(words, stdin=subprocess.DEVNULL, **options) as process:
        try:
            if port:
                eventually(is_listening)
            yield process
        finally:
            process.kill()
