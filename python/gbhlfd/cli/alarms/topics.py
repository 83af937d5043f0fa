"""One source's MQTT topics, and the retained messages that describe it to Home Assistant."""

import hashlib
import json
import re
from collections.abc import Sequence

import gbhlfd
from gbhlfd.labels.watch_log import Line
from gbhlfd.output.text import terminal_text

_DISCOVERY = "homeassistant/binary_sensor/{unique_id}/config"


class Topics:
    """Follows the source's events, to say what the broker should retain."""

    def __init__(self, prefix: str, source: str, labels: Sequence[str]) -> None:
        self._source, self._labels = source, labels
        self._base = f"{prefix}/{_level(source)}"
        self.events, self.status = f"{self._base}/event", f"{self._base}/status"
        # MQTT promises to accept 23 letters and digits.
        self.client_id = "gbhlfd" + _digest(json.dumps([self._base, *labels]))
        self._regions: list[str] = []
        self._ongoing: set[tuple[str, str | None]] = set()
        self._is_online = False

    def follow(self, line: Line) -> None:
        if line["event"] == "start":
            self._ongoing.add((line["label"], line.get("region")))
        elif line["event"] == "end":
            self._ongoing.discard((line["label"], line.get("region")))
        else:
            self._is_online = line["event"] == "online"
            self._regions = line.get("regions", self._regions)
            self._ongoing.clear()

    def retained(self) -> dict[str, str]:
        """The status comes last, so that a state from an earlier run never shows as available."""
        messages = {}
        for label in self._labels:
            places = {region for ongoing, region in self._ongoing if ongoing == label}
            for region in (None, *self._regions):
                topic = "/".join([self._base, "state", *map(_level, filter(None, (label, region)))])
                unique_id = f"gbhlfd_{_digest(topic)}"
                name = f"{label} ({region})" if region else label
                config = self._sensor(name, unique_id, topic)
                messages[_DISCOVERY.format(unique_id=unique_id)] = json.dumps(config)
                messages[topic] = "ON" if (region in places if region else places) else "OFF"
        return messages | {self.status: "online" if self._is_online else "offline"}

    def _sensor(self, name: str, unique_id: str, topic: str) -> dict[str, object]:
        """The payloads above are Home Assistant's defaults."""
        return {
            "name": terminal_text(name),
            "unique_id": unique_id,
            "state_topic": topic,
            "availability_topic": self.status,
            "qos": 1,
            "device": {
                "identifiers": [f"gbhlfd_{_digest(self._base)}"],
                "name": terminal_text(self._source),
                "model": "gbhlfd watch",
            },
            "origin": {"name": "gbhlfd", "sw_version": gbhlfd.__version__},
        }


def _level(name: str) -> str:
    """Escapes what separates levels, is a wildcard, or stands for a base in a discovery message."""
    return re.sub(r"[/+#%~]", lambda found: f"%{ord(found[0]):02X}", terminal_text(name))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
