"""Serving a session on loopback."""

import logging
import os
import socket
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

from waitress import wasyncore
from waitress.server import create_server

from gbhlfd.errors import GbhlfdError
from gbhlfd.review.guards import Guard
from gbhlfd.review.routes import application
lazy from gbhlfd.review.session import Session

_THREADS = 12
_LARGEST_REQUEST = 256 << 20


class Addresses(NamedTuple):
    """`once` leads to `page`, the first time that it is opened."""

    page: str
    once: str


@contextmanager
def serving(session: Session, port: int = 0) -> Iterator[Addresses]:
    """Serves from another thread, and closes the session afterwards. Port 0 is any free one."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise GbhlfdError(
            f"cannot listen on port {port}: {os.strerror(error.errno or 0)}"
        ) from None
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    guard = Guard(application(session))
    channels: dict[int, Any] = {}
    # Waitress would keep large bodies in temporary files, and the disk may be full.
    sizes = dict.fromkeys(
        ("max_request_body_size", "inbuf_overflow", "outbuf_overflow"), _LARGEST_REQUEST
    )
    server = create_server(
        guard, channels, sockets=[listener], threads=_THREADS, ident="gbhlfd", **sizes
    )
    is_over = threading.Event()

    def run() -> None:
        while not is_over.is_set():
            wasyncore.loop(timeout=1, map=channels, count=1)

    thread = threading.Thread(target=run, name="gbhlfd server")
    origin = f"http://127.0.0.1:{listener.getsockname()[1]}"
    with closing(session):
        thread.start()
        try:
            yield Addresses(f"{origin}/{guard.token}/", f"{origin}/{guard.ticket()}")
        finally:
            server.task_dispatcher.shutdown()
            is_over.set()
            server.pull_trigger()
            thread.join()
            server.close()
            for channel in list(channels.values()):
                channel.handle_close()
