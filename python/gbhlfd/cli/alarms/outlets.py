"""Handing each event to standard output, the log, the command, the broker and the snapshots."""

import json
import math
import threading
import time
from collections.abc import Callable, Collection, Hashable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from gbhlfd.cli.alarms import command
from gbhlfd.cli.alarms.broker import Broker
from gbhlfd.cli.alarms.event_log import EventLog
from gbhlfd.cli.alarms.outbox import Outbox
from gbhlfd.cli.alarms.snapshot_folder import SnapshotFolder
from gbhlfd.cli.terminal import say
from gbhlfd.labels.watch_log import Line
from gbhlfd.video import RawFrame

_MOST_PICTURES_WAITING = 16  # Each holds a frame.
_PICTURE_PATIENCE = 1.0  # So many seconds may a line wait for the picture that it names.
_GRACE_SECONDS = 5.0


class _Event(NamedTuple):
    line: Line
    has_picture: threading.Event
    wait_until: float


class Outlets:
    """It begins with standard output, and `add_*` adds the others."""

    def __init__(self) -> None:
        self._boxes: list[tuple[Outbox[_Event], Collection[str] | None]] = []
        self._pictures: Outbox[tuple[_Event, RawFrame]] | None = None
        self._closing = ExitStack()
        self._all: list[Outbox[Any]] = []
        self._printer = self._add("standard output", _print)

    def close(self) -> None:
        """Drops what still waits, and says how much was dropped in all."""
        boxes, self._all = self._all, []
        for box in boxes:
            box.close()
        self._closing.close()
        for box in boxes:
            if box.dropped:
                events = "1 event was" if box.dropped == 1 else f"{box.dropped:,} events were"
                say(f"warning: {box.name}: {events} dropped")

    @property
    def only_prints(self) -> bool:
        return len(self._all) == 1

    @property
    def is_printing(self) -> bool:
        return len(self._printer) > 0

    def losses(self) -> list[str]:
        cause = "its queue is full, so the oldest events are being dropped"
        return [f"{box.name}: {cause}" for box in self._all if box.has_overflowed]

    def add_log(self, log: EventLog) -> None:
        self._closing.callback(log.close)
        self._add("--log", log.append)

    def add_command(self, run: command.Command, kinds: Collection[str] | None) -> None:
        self._closing.callback(run.close)
        # A command that fails on one event must not hold up the next alarm.
        self._add(
            "--run", run.run, kinds, lambda line: line.get("id", line["source"]), command.MOST_TRIES
        )

    def add_broker(self, broker: Broker) -> None:
        self._closing.callback(broker.close)
        broker.connect()
        self._add("--mqtt", broker.publish, lane_of=lambda line: line["source"])

    def add_snapshots(self, folder: SnapshotFolder) -> None:
        def save(pictured: tuple[_Event, RawFrame]) -> None:
            event, frame = pictured
            try:
                folder.save(Path(event.line["snapshot"]), frame, event.line["box"])
            finally:
                event.has_picture.set()

        self._folder = folder
        self._pictures = Outbox("--snapshots", save, capacity=_MOST_PICTURES_WAITING)
        self._all.append(self._pictures)

    def send(self, line: Line, frame: RawFrame | None = None) -> None:
        """Any thread may call it, and it never waits for an outlet."""
        event = _Event(line, threading.Event(), 0)
        if frame is not None and self._pictures is not None:
            named = line | {"snapshot": str(self._folder.path_for(line))}
            event = _Event(named, event.has_picture, time.monotonic() + _PICTURE_PATIENCE)
            self._pictures.put((event, frame))
        for box, kinds in self._boxes:
            if kinds is None or line["event"] in kinds:
                box.put(event)

    def drain(self, is_in_a_hurry: Callable[[], bool]) -> None:
        """Waits for the queues to empty: a few seconds in a hurry, or else while any advances."""
        deadline, delivered = time.monotonic() + _GRACE_SECONDS, 0
        while any(map(len, self._all)) and time.monotonic() < deadline:
            time.sleep(0.01)
            before, delivered = delivered, sum(box.delivered for box in self._all)
            if delivered > before and not is_in_a_hurry():
                deadline = time.monotonic() + _GRACE_SECONDS

    def _add(
        self,
        name: str,
        deliver: Callable[[Line], None],
        kinds: Collection[str] | None = None,
        lane_of: Callable[[Line], Hashable] = lambda line: None,
        most_tries: float = math.inf,
    ) -> Outbox[_Event]:
        def after_its_picture(event: _Event) -> None:
            event.has_picture.wait(max(event.wait_until - time.monotonic(), 0))
            deliver(event.line)

        box = Outbox(
            name, after_its_picture, lane_of=lambda e: lane_of(e.line), most_tries=most_tries
        )
        self._boxes.append((box, kinds))
        self._all.append(box)
        return box


def _print(line: Line) -> None:
    print(json.dumps(line) + "\n", end="", flush=True)
