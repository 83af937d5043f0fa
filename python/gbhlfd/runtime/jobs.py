"""Running work across clips, on threads or on whatever joblib backend is configured."""

import atexit
import math
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

lazy from joblib import Parallel, cpu_count, delayed, effective_n_jobs

from gbhlfd.errors import GbhlfdError
lazy from gbhlfd.runtime.cluster import active_client, map_on_cluster

# Told the stage, how many of its steps are done, and how many it has.
Progress = Callable[[str, int, int], None]

_EXIT_SECONDS = 10
# One task of fewer seconds of video is over before anyone could read of it.
_BRIEF_TASK = 45
# More than a few threads a core only cost memory, even on a slow disk.
_MOST_PER_CORE = 4

_running = threading.local()
_busy: list[_Task[Any, Any]] = []
_busy_changed = threading.Condition()


class _Cancelled(BaseException):
    """Ends a worker whose caller has given up."""


def check_cancelled() -> None:
    """Threads cannot be interrupted, so long loops call this."""
    task = getattr(_running, "task", None)
    if task is not None and task.cancelled:
        raise _Cancelled


@dataclass(eq=False)
class _Task[Item, Result]:
    work: Callable[[Item], Result]
    cancelled: bool = False

    def __call__(self, item: Item) -> Result:
        _running.task = self
        with _busy_changed:
            _busy.append(self)
        try:
            check_cancelled()
            return self.work(item)
        finally:
            _running.task = None
            with _busy_changed:
                _busy.remove(self)
                _busy_changed.notify_all()


@atexit.register
def _end_busy_threads() -> None:
    """A thread that returns from the core while Python shuts down would abort the process."""
    with _busy_changed:
        for task in _busy:
            task.cancelled = True
        _busy_changed.wait_for(lambda: not _busy, _EXIT_SECONDS)


class Meter:
    """Adds up the progress of tasks that differ in size. A copy on another machine says nothing."""

    def __init__(self, report: Callable[[int, int], None] | None, sizes: Sequence[float]) -> None:
        is_brief = len(sizes) == 1 and sizes[0] < _BRIEF_TASK
        self._report, self._sizes = None if is_brief else report, sizes
        self._done = [0.0] * len(sizes)
        self._sum, self._total = 0.0, math.ceil(sum(sizes))
        self._unfinished = set(range(len(sizes)))
        self._lock = threading.Lock()
        self.set(0, 0)

    def set(self, task: int, done: float) -> None:
        with self._lock:
            if self._report and task in self._unfinished:
                if done == math.inf:
                    self._unfinished.remove(task)
                done = min(max(done, self._done[task]), self._sizes[task])
                self._sum, self._done[task] = self._sum + done - self._done[task], done
                whole = min(int(self._sum), self._total - 1) if self._unfinished else self._total
                self._report(whole, self._total)

    def complete(self, task: int) -> None:
        self.set(task, math.inf)

    def __reduce__(self) -> tuple[Any, ...]:
        return Meter, (None, ())


@dataclass(frozen=True)
class Jobs:
    """How many jobs run at once (as in scikit-learn: -1 is every core), and who hears of it."""

    count: int | None = 1
    progress: Progress | None = None

    def __post_init__(self) -> None:
        if self.count == 0:
            raise GbhlfdError("the number of jobs must be positive, or -1 for every core")

    def map[Item, Result](
        self, stage: str | None, work: Callable[[Item], Result], items: Sequence[Item]
    ) -> Iterator[Result]:
        """Results in order. The work may go to other machines, so it must pickle."""
        return self._reported(stage, self._run(work, items, may_leave=True), len(items))

    def map_here[Item, Result](
        self, stage: str | None, work: Callable[[Item], Result], items: Sequence[Item]
    ) -> list[Result]:
        """The same for work that shares this process's memory."""
        results = self._run(work, items, may_leave=False)
        return list(self._reported(stage, results, len(items)))

    def workers(self) -> int:
        """How many items ``map`` works on at once."""
        if self.count == 1:
            return 1
        client = active_client()
        return max(sum(client.nthreads().values()), 1) if client else self._threads()

    def meter(self, stage: str, sizes: Sequence[float]) -> Meter:
        return Meter(partial(self.report, stage), sizes)

    def report(self, stage: str | None, done: int, total: int) -> None:
        if self.progress and stage:
            self.progress(stage, done, total)

    def _threads(self) -> int:
        return int(min(effective_n_jobs(self.count), _MOST_PER_CORE * cpu_count()))

    def _run[Item, Result](
        self, work: Callable[[Item], Result], items: Sequence[Item], *, may_leave: bool
    ) -> Iterator[Result]:
        if self.count == 1 or len(items) < 2:
            yield from map(work, items)
            return
        if may_leave and (client := active_client()):
            yield from map_on_cluster(client, work, items)
            return
        task = _Task(work)
        backend = {"prefer": "threads"} if may_leave else {"require": "sharedmem"}
        parallel = Parallel(min(self._threads(), len(items)), return_as="generator", **backend)
        try:
            results = parallel(delayed(task)(item) for item in items)
            for result in results:
                try:
                    yield result
                except GeneratorExit:
                    # Closing its generator would make joblib warn of the unused results.
                    with suppress(_Cancelled):
                        results.throw(_Cancelled())
                    raise
        finally:
            task.cancelled = True

    def _reported[Result](
        self, stage: str | None, results: Iterable[Result], total: int
    ) -> Iterator[Result]:
        self.report(stage, 0, total)
        for done, result in enumerate(results, 1):
            self.report(stage, done, total)
            yield result
