"""Ending a live run in good order: on a signal, a closed terminal, or a pipe's reader leaving."""

import errno
import io
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import TextIO


class _Unfailing(io.TextIOBase):
    """Passes text on until that fails, and then drops it."""

    def __init__(self, stream: TextIO, on_loss: Callable[[], None]) -> None:
        self.error: OSError | None = None
        self._stream = stream
        self._on_loss = on_loss

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
            self._stream.flush()
        except OSError as error:
            self.error = error
            # Python flushes the stream again as it exits, and that must not fail either.
            with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
                os.dup2(nowhere.fileno(), self._stream.fileno())
            self._on_loss()
        return len(text)


def is_under_nohup() -> bool:
    # Windows has no such signal.
    return hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_IGN


@contextmanager
def stopping_gently(stop: Callable[[], None], *, outlives_reader: bool) -> Iterator[None]:
    """Calls `stop`, which may take no lock, on a signal or when nobody reads the results."""
    signals = [signal.SIGINT, signal.SIGTERM]
    if hasattr(signal, "SIGHUP") and not is_under_nohup():
        signals.append(signal.SIGHUP)
    usual = {number: signal.signal(number, lambda *_: stop()) for number in signals}
    try:
        with _printing_never_fails(on_lost_stdout=(lambda: None) if outlives_reader else stop):
            yield
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)


@contextmanager
def _printing_never_fails(on_lost_stdout: Callable[[], None]) -> Iterator[None]:
    """Any failure of standard output other than a lost reader is raised, but only at the end."""
    results = _Unfailing(sys.stdout, on_lost_stdout)
    with redirect_stdout(results), redirect_stderr(_Unfailing(sys.stderr, lambda: None)):
        yield
    if results.error and results.error.errno not in (errno.EPIPE, errno.EIO):
        results.error.filename = "standard output"
        raise results.error
