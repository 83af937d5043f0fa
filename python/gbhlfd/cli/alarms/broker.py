"""Publishing to an MQTT broker. Each source has a connection, and so a last will, of its own."""

import json
import re
import ssl
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import unquote, urlsplit

from gbhlfd.cli.alarms.topics import Topics
from gbhlfd.errors import GbhlfdError
from gbhlfd.labels.watch_log import Line
from gbhlfd.live.address import with_environment
from gbhlfd.live.certificates import certificate_fault, tls_context

if TYPE_CHECKING:
    from paho.mqtt.client import MQTTMessageInfo
    from paho.mqtt.reasoncodes import ReasonCode

_PORTS = {"mqtt": 1883, "mqtts": 8883}
_KEEPALIVE_SECONDS = 20  # A broker sends the will after one and a half times this much silence.
_PATIENCE_SECONDS = _LEAVING_SECONDS = 2.0
_LONGEST_PAUSE = 8


class _Address(NamedTuple):
    host: str
    port: int
    prefix: str
    user: str | None
    password: str | None
    tls: ssl.SSLContext | None


class Broker:
    def __init__(self, url: str, sources: Sequence[str], labels: Sequence[str]) -> None:
        address = _address(with_environment(url))
        self._links = {s: _Link(address, Topics(address.prefix, s, labels)) for s in sources}

    def connect(self) -> None:
        """Returns at once. Connections are made, and made again, in the background."""
        for link in self._links.values():
            link.connect()

    def publish(self, line: Line) -> None:
        # The log may have closed an event of a source that is no longer watched.
        if link := self._links.get(line["source"]):
            link.publish(line)

    def close(self) -> None:
        for link in self._links.values():
            link.leave()
        # A client's thread may be in the middle of a slow attempt to connect.
        waiting = threading.Thread(target=self._wait_until_left, daemon=True)
        waiting.start()
        waiting.join(_LEAVING_SECONDS)

    def _wait_until_left(self) -> None:
        for link in self._links.values():
            link.wait_until_left()


class _Link:
    def __init__(self, address: _Address, topics: Topics) -> None:
        try:
            from paho.mqtt.client import Client
            from paho.mqtt.enums import CallbackAPIVersion
        except ImportError as error:
            raise GbhlfdError("--mqtt needs paho-mqtt: pip install 'gbhlfd[mqtt]'") from error
        self._address, self._topics = address, topics
        self._is_connected = threading.Event()
        self._cause = "the broker does not answer"
        self._lock = threading.Lock()
        self._retained: dict[str, str] = {}
        self._last_sent: tuple[Line, MQTTMessageInfo] | None = None
        # With the same id, a restart ends the old session, whose will cannot then come too late.
        self._client = client = Client(CallbackAPIVersion.VERSION2, topics.client_id)
        client.will_set(topics.status, "offline", qos=1, retain=True)
        client.reconnect_delay_set(1, _LONGEST_PAUSE)
        if address.user is not None:
            client.username_pw_set(address.user, address.password)
        if address.tls:
            client.tls_set_context(address.tls)
        client.on_connect = self._on_connect
        client.on_connect_fail = self._on_connect_fail
        client.on_disconnect = lambda *_: self._is_connected.clear()

    def connect(self) -> None:
        self._client.connect_async(self._address.host, self._address.port, _KEEPALIVE_SECONDS)
        self._client.loop_start()

    def publish(self, line: Line) -> None:
        """Returns once the broker has the event and the states that follow from it."""
        if not self._is_connected.wait(_PATIENCE_SECONDS):
            raise OSError(self._cause)
        # The client keeps what it has taken, and sends it again itself.
        if self._last_sent is None or self._last_sent[0] is not line or self._last_sent[1].rc:
            with self._lock:
                self._topics.follow(line)
                self._retain_changes()
                self._last_sent = (
                    line,
                    self._client.publish(self._topics.events, json.dumps(line), 1),
                )
        message = self._last_sent[1]
        with suppress(RuntimeError):  # The connection was lost just now.
            message.wait_for_publish(_PATIENCE_SECONDS)
            if message.is_published():
                return
        raise OSError("the broker does not answer")

    def leave(self) -> None:
        if self._is_connected.is_set():
            # Leaving in good order cancels the will.
            self._client.publish(self._topics.status, "offline", qos=0, retain=True)
        self._client.disconnect()

    def wait_until_left(self) -> None:
        self._client.loop_stop()

    def _retain_changes(self) -> None:
        wanted = self._topics.retained()
        for topic, payload in wanted.items():
            if self._retained.get(topic) != payload:
                self._client.publish(topic, payload, qos=1, retain=True)
        self._retained = wanted

    def _on_connect(self, _: Any, __: Any, ___: Any, answer: ReasonCode, ____: Any) -> None:
        if answer.is_failure:
            self._cause = f"the broker refuses: {str(answer).lower()}"
            return
        with self._lock:
            self._retained = {}  # A broker that was restarted may have kept nothing.
            self._retain_changes()
        self._is_connected.set()

    def _on_connect_fail(self, *_: Any) -> None:
        error = sys.exception()  # The client calls this as it handles the error.
        cause = certificate_fault(error) or getattr(error, "strerror", None) or error
        self._cause = f"cannot reach the broker: {cause}"


def _address(url: str) -> _Address:
    with suppress(ValueError):
        parts = urlsplit(url)
        prefix = unquote(parts.path).strip("/") or "gbhlfd"
        # An unescaped "/", "?" or "#" in a password would make a host of the user's name.
        is_clear = not (parts.query or parts.fragment or re.search("[@+#~]", prefix))
        if parts.scheme in _PORTS and parts.hostname and is_clear and prefix.isprintable():
            parts.hostname.encode("idna")
            return _Address(
                parts.hostname,
                parts.port or _PORTS[parts.scheme],
                prefix,
                parts.username and unquote(parts.username),
                parts.password and unquote(parts.password),
                tls_context() if parts.scheme == "mqtts" else None,
            )
    raise GbhlfdError("--mqtt takes mqtt://[USER:PASSWORD@]HOST[:PORT][/PREFIX], or mqtts://...")
