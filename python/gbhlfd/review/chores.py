"""Long work that the page asks for, one piece at a time: training, exporting and indexing."""

import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from gbhlfd.errors import GbhlfdError
from gbhlfd.review.failures import reason_for

MODEL_FILE = "model.gbh"


class Report(NamedTuple):
    message: str = ""
    is_busy: bool = False
    has_failed: bool = False


class _Stopped(BaseException):
    """Passes through whatever work is reporting its progress."""


class Chores:
    def __init__(self) -> None:
        self.report = Report()
        self._lock = threading.Lock()
        self._stopping = threading.Event()
        self._thread: threading.Thread | None = None
        self._process: subprocess.Popen[str] | None = None

    def start(self, opening: str, work: Callable[[], str]) -> None:
        """`work` returns what to say when it is done."""
        with self._lock:
            if self.report.is_busy:
                raise GbhlfdError(f"Wait for this to finish, or stop it: {self.report.message}")
            self.report = Report(opening, is_busy=True)
            self._stopping.clear()
            self._thread = threading.Thread(target=self._do, args=[work], name="gbhlfd chore")
            self._thread.start()

    def say(self, progress: str) -> None:
        """For the work to call. It does not return if the work has been stopped."""
        if self._stopping.is_set():
            raise _Stopped
        self.report = Report(progress, is_busy=True)

    def stop(self) -> None:
        with self._lock:
            self._stopping.set()
            if self._process:
                self._process.terminate()

    def wait(self) -> None:
        if self._thread:
            self._thread.join()

    def train(self, folder: Path, jobs: int) -> str:
        """In a process of its own, which can be stopped, and leaves the server its speed."""
        model = folder / MODEL_FILE
        command = [sys.executable, "-P", "-X", "utf8", "-m", "gbhlfd", "train", str(folder)]
        with self._lock:
            self.say("Training…")
            process = self._process = subprocess.Popen(
                [*command, "--output", str(model), "--jobs", str(jobs)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
            )
        lines = []
        with process:
            for line in map(str.strip, process.stdout or ()):
                lines.append(line)
                if line.endswith("..."):
                    self.say(f"Training. {line.removesuffix('...')}…")
        if process.returncode:
            self.say("Training…")
            cause = next((line for line in reversed(lines) if line), "it was ended")
            raise GbhlfdError(f"Training failed: {cause.removeprefix('error: ')}")
        told = [line for line in lines if line.startswith(("Trained ", "warning: "))]
        return "\n".join(sorted(told, key=lambda line: line.startswith("warning: ")))

    def _do(self, work: Callable[[], str]) -> None:
        try:
            self.report = Report(work())
        except _Stopped:
            self.report = Report("Stopped.")
        except Exception as error:
            self.report = Report(reason_for(error), has_failed=True)
