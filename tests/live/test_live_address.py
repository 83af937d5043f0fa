import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gbhlfd.live import is_live
from gbhlfd.live.address import safe_name


def test_what_counts_as_live(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert all(map(is_live, ["0", "12", "rtsp://127.0.0.1/a", "HTTP://127.0.0.1/" + "a" * 300]))
    assert not any(map(is_live, ["", "a.mp4", "-1", "²", "http", "file:///a.mp4", "concat:a|b"]))
    (tmp_path / "0").touch()
    assert not is_live("0")


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("2", "camera 2"),
        ("rtsp://camera:554/a?channel=1", "rtsp://camera:554/a?channel=1"),
        ("rtsp://admin:p@ss/w#rd@camera/a", "rtsp://***@camera/a"),
        ("rtsp://admin:key=1@camera/a", "rtsp://***"),
        ("http://camera/a?user=u&Password=x&n=1", "http://camera/a?user=u&Password=***&n=1"),
        ("srt://camera:9?passphrase=x", "srt://camera:9?passphrase=***"),
        ("rtsp://camera/user=u_password=x_channel=1", "rtsp://camera/user=u_password=***"),
    ],
)
def test_names_hide_secrets(source, name):
    assert safe_name(source) == name


@given(st.text("XYZ@/:#?=% ", min_size=1))
def test_no_part_of_a_password_shows(password):
    for url in (f"rtsp://u:{password}@camera/a", f"http://camera/a?pwd={password}&n=1"):
        assert not re.search("[XYZ]", safe_name(url))
