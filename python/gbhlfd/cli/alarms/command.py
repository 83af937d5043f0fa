"""Running the user's command for an event. The event is its input, and never part of its words."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import suppress

from gbhlfd.errors import GbhlfdError
from gbhlfd.labels.watch_log import Line

MOST_TRIES = 12  # They span about a minute.
_MOST_SECONDS = 30
_STANDARD_ERROR = 2
_SHELL_OPERATORS = frozenset({"|", "||", "&", "&&", "<", ">", ">>", "2>&1"})


class Command:
    def __init__(self, text: str) -> None:
        try:
            # On Windows a backslash separates folders.
            self._words = shlex.split(text.replace("\\", "\\\\") if os.name == "nt" else text)
        except ValueError as error:
            raise GbhlfdError(f"--run: {str(error).lower()}") from None
        if not self._words or shutil.which(self._words[0]) is None:
            program = self._words[0] if self._words else ""
            raise GbhlfdError(f"--run: {program!r} is not found, or not executable")
        if operators := _SHELL_OPERATORS.intersection(text.split(), self._words):
            raise GbhlfdError(
                f"--run uses no shell, so {min(operators)} would not work; "
                "name a script, or write sh -c '...'"
            )
        self._process: subprocess.Popen[bytes] | None = None

    def run(self, line: Line) -> None:
        # Its output must not mix with the events. Its own session keeps Ctrl-C away from it.
        with subprocess.Popen(
            self._words, stdin=subprocess.PIPE, stdout=_STANDARD_ERROR, start_new_session=True
        ) as self._process:
            try:
                self._process.communicate(json.dumps(line).encode() + b"\n", _MOST_SECONDS)
            except subprocess.TimeoutExpired:
                self.close()
                # It is not tried again, since later events would wait as long each time.
                raise GbhlfdError(f"the command was ended after {_MOST_SECONDS} s") from None
        if self._process.returncode:
            raise OSError(f"the command failed with status {self._process.returncode}")

    def close(self) -> None:
        """Ends the command if it is running, with whatever it has started."""
        process = self._process
        if process is not None and process.returncode is None:
            with suppress(OSError):
                if sys.platform == "win32":
                    process.kill()
                else:
                    os.killpg(process.pid, signal.SIGKILL)
