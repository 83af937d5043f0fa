"""Telling live sources from files, and spelling them without their secrets."""

import os
import re
from collections.abc import Sequence
from urllib.parse import quote

from gbhlfd.errors import GbhlfdError, masked_address

URL_SCHEMES = ("http", "https", "rtmp", "rtmps", "rtp", "rtsp", "rtsps", "srt", "tcp", "udp")


def is_live(source: str) -> bool:
    """Whether `source` is a camera index or a stream URL, and not the name of a local file."""
    return (is_camera(source) or is_stream(source)) and not os.path.lexists(source)


def is_camera(source: str) -> bool:
    return re.fullmatch(r"[0-9]{1,4}", source) is not None


def is_stream(source: str) -> bool:
    scheme, separator, _ = source.partition("://")
    return bool(separator) and scheme.lower() in URL_SCHEMES


def safe_name(source: str) -> str:
    """Return how messages and outputs spell `source`."""
    return f"camera {source}" if is_camera(source) else masked_address(source)


def distinct_safe_names(sources: Sequence[str]) -> list[str]:
    """Cameras on one host differ only in what is hidden, so they are numbered in order."""
    names = [safe_name(source) if is_live(source) else source for source in sources]
    return [
        f"{name} ({names[: index + 1].count(name)})" if names.count(name) > 1 else name
        for index, name in enumerate(names)
    ]


def with_environment(address: str) -> str:
    """Fills in each `${NAME}`. In a login the value is escaped, so a password may hold anything."""
    login = re.match(r"[^/]*://[^/]*@", address)

    def value_of(variable: re.Match[str]) -> str:
        value = os.environ.get(variable[1])
        if not value:
            raise GbhlfdError(f"the environment variable {variable[1]} is not set")
        is_in_login = login and address.index("://") < variable.start() < login.end()
        return quote(os.fsencode(value), safe="") if is_in_login else value

    return re.sub(r"\$\{(\w+)\}", value_of, address)
