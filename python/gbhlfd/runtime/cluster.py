"""Spreading the work on videos over Dask workers that see the same files."""

import logging
import pickle
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from itertools import islice
from typing import TYPE_CHECKING, Any

lazy from joblib import parallel_config
lazy from joblib.parallel import get_active_backend

from gbhlfd.errors import GbhlfdError, GbhlfdWarning

if TYPE_CHECKING:
    from distributed import Client


_CONNECT_SECONDS = 10
# Results are handed on in order, so this bounds how many wait behind a slow video.
_TASKS_PER_THREAD = 8

_task = threading.local()
_show_as_usual = warnings.showwarning


@contextmanager
def on_cluster(address: str) -> Iterator[None]:
    try:
        from distributed import Client
    except ImportError:
        raise GbhlfdError("a cluster needs Dask, which the `cluster` extra installs") from None
    # Dask logs a traceback for each failure that it also raises.
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise GbhlfdError(f"no Dask scheduler answers at {address}: {error}") from None
    with client, parallel_config(backend="dask"):
        yield


def active_client() -> Client | None:
    """The client of joblib's Dask backend, if that is the configured one."""
    return getattr(get_active_backend()[0], "client", None)


def map_on_cluster[Item, Result](
    client: Client, work: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """Results in order, each after the warnings that it raised.

    joblib's own way would send ``work``, with its model, again with every batch, or else scatter
    it, and then lose it along with a worker. A task's result is computed again when it is lost.
    """
    from distributed import Future, KilledWorker
    from distributed.protocol.pickle import dumps

    waiting = map(dumps, items)
    pending: deque[Future[Any]] = deque()
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            shared = client.submit(pickle.loads, dumps(work), pure=False)
        if not client.nthreads():
            warnings.warn("the cluster has no workers yet; waiting", GbhlfdWarning, stacklevel=1)
        while True:
            room = _TASKS_PER_THREAD * max(sum(client.nthreads().values()), 1) - len(pending)
            for item in islice(waiting, max(room, 0)):
                pending.append(client.submit(_run_on_worker, shared, item, pure=False))
            if not pending:
                return
            ready = [pending.popleft()]
            while pending and pending[0].done():
                ready.append(pending.popleft())
            for result, raised in client.gather(ready):
                for warning in raised:
                    warnings.warn(warning, stacklevel=1)
                yield result
    except KilledWorker:
        raise GbhlfdError("several workers died on the same video; see their logs") from None
    except CancelledError:
        raise GbhlfdError("the Dask scheduler was lost, or it cancelled the work") from None
    finally:
        pending.clear()  # Dask drops the tasks that nothing refers to.


def _run_on_worker[Result](
    work: Callable[[Any], Result], item: bytes
) -> tuple[Result, list[Warning]]:
    # warnings.catch_warnings would mix up the tasks of a worker's threads.
    if warnings.showwarning is not _keep_warning:
        warnings.showwarning = _keep_warning
        warnings.filterwarnings("always", category=GbhlfdWarning, append=True)
    _task.warnings = []
    try:
        return work(pickle.loads(item)), _task.warnings
    finally:
        del _task.warnings


def _keep_warning(message: Warning | str, *details: Any, **named: Any) -> None:
    if hasattr(_task, "warnings"):
        _task.warnings.append(message)
    else:
        _show_as_usual(message, *details, **named)
