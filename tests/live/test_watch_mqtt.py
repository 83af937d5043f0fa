"""Against a real mosquitto on loopback."""

import gc
import getpass
import json
import re
import subprocess
from contextlib import closing, contextmanager

import pytest

from gbhlfd.cli.alarms.broker import Broker
from gbhlfd.cli.alarms.topics import Topics
from live.responses import sending
from live.running import eventually, free_port, program, running

paho = pytest.importorskip("paho.mqtt.client")

PASSWORD = "s3cret/@#"
ONLINE = {"event": "online", "source": "hall", "regions": []}
START = {"event": "start", "source": "hall", "label": "fall", "region": None}


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def mosquitto(tmp_path, port, monkeypatch):
    monkeypatch.setenv("MQTT_PASSWORD", PASSWORD)
    users, settings = tmp_path / "users", tmp_path / "mosquitto.conf"
    subprocess.run([program("mosquitto_passwd"), "-c", "-b", users, "me", PASSWORD], check=True)

    def start(*more):
        lines = [
            f"user {getpass.getuser()}",
            f"password_file {users}",
            f"listener {port} 127.0.0.1",
        ]
        settings.write_text("\n".join([*lines, *more, ""]))
        return running(program("mosquitto"), "-c", settings, port=port)

    return start


@contextmanager
def listening(port):
    """Gives the list of all messages, from the retained ones on."""
    messages, subscribed = [], []
    client = paho.Client(paho.CallbackAPIVersion.VERSION2)
    client.username_pw_set("me", PASSWORD)
    client.on_message = lambda _, __, message: messages.append(message)
    client.on_subscribe = lambda *_: subscribed.append(True)
    client.connect("127.0.0.1", port)
    client.subscribe("#", 1)
    client.loop_start()
    try:
        eventually(lambda: subscribed)
        yield messages
    finally:
        client.disconnect()
        client.loop_stop()


def latest(messages):
    return {message.topic: message.payload.decode() for message in messages}


def url(port, scheme="mqtt", password="${MQTT_PASSWORD}"):
    return f"{scheme}://me:{password}@127.0.0.1:{port}"


def failure_of(broker, line):
    try:
        broker.publish(line)
    except OSError as error:
        return str(error)
    return ""


def test_events_states_discovery_and_the_will(mosquitto, port, watch, serve, swaying):
    camera = serve(sending([swaying.read_bytes()], then_stall=True))
    with mosquitto(), listening(port) as heard:
        run = watch(f"hall={camera}", "--mqtt", url(port), "--timeout", "600")
        run.until(event="start")
        eventually(lambda: '"start"' in latest(heard).get("gbhlfd/hall/event", ""))
        assert [json.loads(m.payload) for m in heard if m.topic.endswith("/event")] == run.lines
        run.close()
        eventually(lambda: latest(heard)["gbhlfd/hall/status"] == "offline")
        with listening(port) as kept:
            eventually(lambda: len(kept) == 5)
    retained = latest(kept)
    sensors = [json.loads(text) for topic, text in retained.items() if topic.endswith("/config")]
    assert {s["name"]: retained[s["state_topic"]] for s in sensors} == {
        "across": "ON",
        "down": "OFF",
    }
    assert [retained[sensor["availability_topic"]] for sensor in sensors] == ["offline"] * 2
    assert "s3cret" not in run.errors + json.dumps([run.lines, retained])


def test_a_broker_that_comes_back_empty_is_told_everything_again(mosquitto, port):
    with closing(Broker(url(port) + "/home/cams", ["hall"], ["fall"])) as broker:
        with mosquitto():
            broker.connect()
            eventually(lambda: not failure_of(broker, ONLINE))
        assert failure_of(broker, START)
        with mosquitto(), listening(port) as heard:
            eventually(lambda: not failure_of(broker, START))
            eventually(lambda: len(latest(heard)) >= 3)
            assert latest(heard)["home/cams/hall/status"] == "online"
            eventually(lambda: latest(heard)["home/cams/hall/state/fall"] == "ON")
            broker.close()
            eventually(lambda: latest(heard)["home/cams/hall/status"] == "offline")


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("gbhlfd.cli.alarms.broker._PATIENCE_SECONDS", 0.05)


def test_a_wrong_password_is_named(mosquitto, port, impatient):
    with mosquitto(), closing(Broker(url(port, password="wrong"), ["hall"], ["fall"])) as broker:
        broker.connect()
        assert eventually(lambda: "refuses: not authorized" in failure_of(broker, ONLINE))


# paho leaves the socket of a failed handshake to the garbage collector.
@pytest.mark.filterwarnings("ignore:unclosed <ssl:ResourceWarning")
def test_a_certificate_is_verified(mosquitto, port, tmp_path, monkeypatch, impatient):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=broker"
    files = ["-keyout", key, "-out", certificate, "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([program("openssl"), *request.split(), *files], check=True)
    with mosquitto(f"certfile {certificate}", f"keyfile {key}"):
        with closing(Broker(url(port, "mqtts"), ["hall"], ["fall"])) as broker:
            broker.connect()
            eventually(lambda: "is not trusted" in failure_of(broker, ONLINE))
        gc.collect()
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        with closing(Broker(url(port, "mqtts"), ["hall"], ["fall"])) as broker:
            broker.connect()
            assert eventually(lambda: not failure_of(broker, ONLINE))


def test_any_name_gives_its_own_valid_topics():
    labels = ["a/b", "a b", "a_b", "a%2Fb", "#", "+", "~", "\0", "status", "\u00e9"]
    topics = Topics("gbhlfd", "rtsp://***@nvr/*** (1)", labels)
    topics.follow(ONLINE | {"regions": ["b", "c"]})
    topics.follow(START | {"label": "#", "region": "c"})
    retained = topics.retained()
    configs = [topic for topic in retained if topic.startswith("homeassistant/")]
    assert len(configs) == 3 * len(labels) == (len(retained) - 1) / 2
    assert all(re.fullmatch(r"homeassistant/binary_sensor/[\w-]+/config", t, re.A) for t in configs)
    assert not re.search("[+#~\0]", "".join(retained))
    sensors = [json.loads(retained[topic]) for topic in configs]
    assert [s["name"] for s in sensors if retained[s["state_topic"]] == "ON"] == ["#", "# (c)"]
