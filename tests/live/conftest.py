import socket
import threading
from contextlib import ExitStack, closing, suppress

import pytest

import sway
from live.running import Watch


@pytest.fixture
def serve():
    """Answers one connection on loopback with each response in turn, then refuses any more."""
    finished = threading.Event()

    def answer(connection, respond):
        with connection, suppress(OSError):
            respond(connection, finished)

    def listen(listener, responses):
        with listener, suppress(OSError):
            for respond in responses:
                arguments = (listener.accept()[0], respond)
                threading.Thread(target=answer, args=arguments, daemon=True).start()

    def start(*responses, scheme="http"):
        listener = socket.create_server(("127.0.0.1", 0))
        listener.settimeout(20)
        url = f"{scheme}://admin:s3cret@127.0.0.1:{listener.getsockname()[1]}/live"
        threading.Thread(target=listen, args=(listener, responses), daemon=True).start()
        return url

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "127.0.0.1")
        yield start
    finished.set()


@pytest.fixture
def watch(sway_model_file, tmp_path):
    """Starts `gbhlfd watch` as a process of its own, in `tmp_path`."""
    with ExitStack() as stack:
        yield lambda *arguments: stack.enter_context(
            closing(Watch([sway_model_file, *arguments], tmp_path))
        )


@pytest.fixture(scope="session")
def swaying(tmp_path_factory):
    """Two seconds of MPEG-TS, all of them `across`."""
    return sway.write(tmp_path_factory.mktemp("sway") / "across.ts", sway.clip("across", 50, 50))
