"""Appending events to a log, and closing those that a killed run left open in it."""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from gbhlfd.errors import GbhlfdError
from gbhlfd.labels.watch_log import Line, is_watch_log, read_stretches
from gbhlfd.live.time_of_day import clock_text
from gbhlfd.runtime.atomic import check_output
from gbhlfd.runtime.file_kinds import Kind

_REASON = {"reason": "interrupted"}


class EventLog:
    def __init__(self, path: Path, inputs: Iterable[Path]) -> None:
        check_output(path, inputs, Kind("a log of `gbhlfd watch`", is_watch_log))
        self._path = path
        self._held = path.open("ab")
        if sys.platform != "win32":
            import fcntl

            # A second run would take the first one's open events for those of a killed run.
            try:
                fcntl.flock(self._held, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                self.close()
                raise GbhlfdError(f"cannot write {path}: another `watch` is using it") from None

    def close(self) -> None:
        self._held.close()

    def append(self, line: Line) -> None:
        """Opens the file each time, so that it may be moved away or deleted meanwhile."""
        with self._path.open("a+b") as file:
            file.seek(max(file.tell() - 1, 0))
            after_fragment = b"" if file.read(1) in (b"", b"\n") else b"\n"
            file.write(after_fragment + json.dumps(line).encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())

    def missing_lines(self) -> Iterator[Line]:
        """The `end` and `offline` lines that a run did not live to write.

        They bear the last time at which the log shows their source alive.
        """
        latest = {s.source: s for s in read_stretches(self._path, keep_ended=False)}
        for source, stretch in latest.items():
            if stretch.has_offline:
                continue
            clock = clock_text(stretch.zero + stretch.last)
            for start in stretch.events.values():
                known = {key: value for key, value in start.items() if key != "snapshot"}
                yield known | {"event": "end", "clock": clock, "end": stretch.last} | _REASON
            offline = {"event": "offline", "source": source, "clock": clock, "time": stretch.last}
            yield offline | _REASON
