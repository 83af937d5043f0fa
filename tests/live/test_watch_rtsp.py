"""Against a real MediaMTX on loopback, to which FFmpeg publishes as a camera would."""

import json
from contextlib import ExitStack
from urllib.parse import quote

import pytest

import sway
from live.running import are_paired, free_port, program, running
from video.scene import write_video

PASSWORD = "s3cret@#!"


@pytest.fixture
def camera(tmp_path):
    """Gives the server's host and port, and a function that starts a camera at a path."""
    port, settings = free_port(), tmp_path / "mediamtx.yml"
    rights = [{"action": "read"}, {"action": "publish"}]
    users = [{"user": "me", "pass": PASSWORD, "permissions": rights}]
    rtsp = {"rtspAddress": f"127.0.0.1:{port}", "rtspTransports": ["tcp"]}
    logins = {"authInternalUsers": users, "rtspAuthMethods": ["digest"]}
    unused = dict.fromkeys(["rtmp", "hls", "webrtc", "srt"], False)
    settings.write_text(json.dumps(rtsp | logins | unused | {"paths": {"all_others": {}}}))

    def film(label):
        options = {"preset": "ultrafast", "tune": "zerolatency", "g": "12", "crf": "14"}
        video = write_video(tmp_path / f"{label}.mp4", sway.clip(label, 50, 48), options=options)
        reading = ["-v", "error", "-re", "-stream_loop", "-1", "-i", video]
        url = f"rtsp://me:{quote(PASSWORD)}@127.0.0.1:{port}/{label}"
        sending = ["-c", "copy", "-f", "rtsp", "-rtsp_transport", "tcp", url]
        return stack.enter_context(running(program("ffmpeg"), *reading, *sending))

    with running(program("mediamtx"), settings, port=port, cwd=tmp_path), ExitStack() as stack:
        yield f"127.0.0.1:{port}", film


@pytest.mark.release
def test_two_cameras_on_one_server(camera, watch, monkeypatch):
    server, film = camera
    monkeypatch.setenv("CAMERA_PASSWORD", PASSWORD)
    first, second = (f"rtsp://***@{server}/*** ({number})" for number in (1, 2))
    film("across")
    urls = [f"rtsp://me:${{CAMERA_PASSWORD}}@{server}/{label}" for label in ("across", "down")]
    run = watch(*urls, f"locked=rtsp://me:wrong@{server}/across")
    run.until(event="offline", source=second)
    down = film("down")
    start = run.until(event="start", source=second, label="down")
    down.kill()
    assert run.until(event="end", id=start["id"])["reason"] == "offline"
    film("down")
    run.until(event="start", source=second, label="down")
    run.stop()
    assert are_paired(run.lines)
    assert {line.get("label") for line in run.lines if line["source"] == first} == {None, "across"}
    (locked,) = (line for line in run.lines if line["source"] == "locked")
    assert "401" in locked["reason"]
    assert "s3cret" not in json.dumps(run.lines) + run.errors
