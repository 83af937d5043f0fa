"""Showing how far a command has come."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

lazy from rich import progress
lazy from rich.console import Console

from gbhlfd.cli.terminal import say
lazy from gbhlfd.runtime.jobs import Progress

_SECONDS_BETWEEN_LINES = 30


class _Log:
    def __init__(self) -> None:
        self._began: dict[str, float] = {}
        self._last_line = time.monotonic()

    def update(self, stage: str, done: int, total: int) -> None:
        now = time.monotonic()
        if stage not in self._began and total > 1:
            self._say(f"{stage}...")
        if done == 0 or stage not in self._began:
            self._began[stage] = now
        elif done < total and now - self._last_line > _SECONDS_BETWEEN_LINES:
            left = (now - self._began[stage]) * (total - done) / done
            self._say(
                f"{stage}: {done / total:.0%}, about {timedelta(seconds=round(left))} left..."
            )

    def _say(self, line: str) -> None:
        self._last_line = time.monotonic()
        say(line)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar for each stage in progress, or in a log a line as it begins and then now and again."""
    if not sys.stderr.isatty():
        yield _Log().update
        return

    columns = (
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
    )
    tasks: dict[str, progress.TaskID] = {}
    console = Console(stderr=True)
    with progress.Progress(
        *columns, console=console, transient=True, redirect_stdout=False
    ) as bars:

        def update(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage, total=total)
            bars.update(tasks[stage], completed=done, total=total)
            if done >= total:
                bars.remove_task(tasks.pop(stage))

        yield update
