import io
import itertools
import signal
import subprocess
import sys
import threading
import time
import traceback
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from gbhlfd.errors import GbhlfdError, VideoError
from gbhlfd.live import LiveSource
from gbhlfd.video import to_rgb
from live.responses import FPS, OK, UNAVAILABLE, as_file, sending, transport_stream
from video.scene import with_latin_tags

pytestmark = pytest.mark.filterwarnings("ignore::gbhlfd.errors.GbhlfdWarning")


def read_all(url, pause=0.0, **options):
    frames = []
    with LiveSource(url, **options) as source:
        for frame in source:
            frames.append(frame)
            time.sleep(pause)
    return source, frames


def test_a_file_loses_nothing_even_to_a_slow_consumer(serve):
    source, frames = read_all(serve(as_file(transport_stream(20))), pause=2 / FPS, max_lag=0.01)
    assert [frame.time for frame in frames] == pytest.approx(np.arange(20) / FPS)
    assert [to_rgb(frame).mean() for frame in frames] == pytest.approx(range(20), abs=3)
    assert (source.dropped, source.reconnects) == (0, 0)


@pytest.mark.parametrize("repeats", [1, 2])
def test_a_file_of_unstated_length_ends_whether_it_is_gone_or_starts_over(serve, repeats):
    respond = sending(transport_stream(600), burst=600, header=None)
    messages = []
    url = serve(*[respond] * repeats, scheme="tcp")
    source, frames = read_all(url, pause=0.0005, on_status=messages.append)
    assert [frame.number for frame in frames] == list(range(600))
    assert (source.dropped, source.reconnects, messages) == (0, 0, [])


@pytest.mark.parametrize("count", [10, 50])
def test_a_file_that_comes_slowly_is_not_replayed(serve, count):
    respond = sending(transport_stream(count), rate=0.8 * FPS)
    source, frames = read_all(serve(respond, respond, respond), max_lag=60)
    assert [frame.time for frame in frames] == pytest.approx(np.arange(count) / FPS)
    assert source.reconnects == 0


def test_a_live_stream_may_begin_as_it_did_before(serve):
    still = transport_stream(60, step=0)
    again = transport_stream(60, step=0, then=200)
    url = serve(*(sending(pieces, burst=60) for pieces in (still, again)))
    source, frames = read_all(url, retries=1, max_lag=60)
    assert [round(to_rgb(frame).mean(), -2) for frame in frames] == [0] * 60 + [200] * 30
    assert source.reconnects == 1


def test_a_file_that_broke_off_goes_on_where_it_did(serve):
    pieces = transport_stream(100)
    chunks = [b"%x\r\n%s\r\n" % (len(piece), piece) for piece in pieces]
    header = OK + b"Transfer-Encoding: chunked\r\n"
    broken = sending(chunks[:60], burst=200, header=header)
    whole = sending([*chunks, b"0\r\n\r\n"], burst=200, header=header)
    _, frames = read_all(serve(broken, whole, whole, whole), max_lag=60)
    assert [frame.time for frame in frames] == pytest.approx(np.arange(100) / FPS)
    stalled = sending(chunks[:60], burst=200, header=header, then_stall=True)
    with pytest.raises(VideoError, match="reading failed"):
        read_all(serve(stalled, stalled, stalled), timeout=0.5)


def test_a_burst_before_an_outage_is_not_a_file(serve):
    first, second = sending(transport_stream(200), burst=200), as_file(transport_stream(20, 220))
    assert len(read_all(serve(first, UNAVAILABLE, second), max_lag=60)[1]) == 220


def test_a_gap_in_a_stream_is_kept(serve):
    stamps = [*range(20), *range(30_000, 30_020)]
    _, frames = read_all(serve(as_file(transport_stream(40, stamps=stamps))))
    assert [frame.time for frame in frames] == pytest.approx(np.array(stamps) / FPS)


def test_tags_need_not_be_utf8(serve, tmp_path):
    content = with_latin_tags(tmp_path / "a.mkv").read_bytes()
    assert len(read_all(serve(as_file([content])))[1]) == 3


def test_a_file_that_is_cut_off_does_not_pass_for_whole(serve):
    with pytest.raises(VideoError, match="reading failed"):
        read_all(serve(as_file(transport_stream(100), missing=50_000)))


def test_a_burst_at_the_start_loses_nothing(serve):
    url = serve(sending(transport_stream(250), burst=220, header=None), scheme="tcp")
    source, frames = read_all(url, pause=0.2 / FPS, retries=0)
    assert (len(frames), source.dropped) == (250, 0)


def test_batches_lose_nothing(serve):
    url = serve(sending(transport_stream(50), header=None), scheme="tcp")
    _, frames = read_all(url, batch=0.2, max_lag=60, retries=0)
    assert [frame.time for frame in frames] == pytest.approx(np.arange(50) / FPS)


def test_a_slow_consumer_drops_frames_and_keeps_up(serve):
    url = serve(sending(transport_stream(100), header=None), scheme="tcp")
    began = time.monotonic()
    source, frames = read_all(url, pause=0.1, max_lag=0.1, retries=0)
    assert time.monotonic() - began < 6  # The stream lasts 2 s; all its frames would take 10 s.
    assert source.dropped == 100 - len(frames) > 40
    assert frames[-1].number == 99


def test_a_lost_stream_is_regained_and_its_times_show_the_gap(serve):
    first, second = sending(transport_stream(50)), sending(transport_stream(500, level=150))
    messages, frames = [], []
    url = serve(first, UNAVAILABLE, second)
    with LiveSource(url, max_lag=10, on_status=messages.append) as source:
        for frame in source:
            frames.append(frame)
            if frame.number == 60:
                source.stop()
    steps = np.diff([frame.time for frame in frames])
    assert 0.75 <= steps.max() < 5
    assert np.delete(steps, steps.argmax()) == pytest.approx(1 / FPS)
    assert to_rgb(frames[steps.argmax() + 1]).mean() == pytest.approx(150, abs=3)
    assert source.reconnects == 1
    endings = ("again in 0.25 s", "again in 0.5 s", "reconnected")
    assert all(line.endswith(ending) for line, ending in zip(messages, endings, strict=True))
    assert "s3cret" not in "".join(messages)


def test_a_silent_stream_times_out_and_retries_run_out(serve):
    url = serve(sending(transport_stream(100), burst=100, then_stall=True), UNAVAILABLE)
    with pytest.raises(VideoError, match="no retries are left"):
        read_all(url, retries=1, timeout=0.5)


@pytest.mark.parametrize(
    "response",
    [UNAVAILABLE, as_file([b"<html>Please log in</html>"]), sending([], then_stall=True)],
)
def test_a_source_that_never_opens_is_named_without_its_password(serve, response):
    with pytest.raises(VideoError, match=r"^http://\*\*\*@127.0.0.1:\d+/\*\*\*: ") as raised:
        read_all(serve(response), timeout=0.5)
    assert "s3cret" not in "".join(traceback.format_exception(raised.value))


def test_a_playlist_is_read_from_the_server_but_not_from_local_files(serve, tmp_path):
    def playlist(part):
        text = f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{part}\n#EXT-X-ENDLIST\n"
        return as_file([text.encode()])

    pieces = transport_stream(50)
    assert len(read_all(serve(playlist("a.ts"), as_file(pieces)) + ".m3u8")[1]) == 50
    (tmp_path / "a.ts").write_bytes(b"".join(pieces))
    with pytest.raises(VideoError, match="cannot open"):
        read_all(serve(playlist((tmp_path / "a.ts").as_uri())) + ".m3u8")


def test_motion_jpeg_is_timed_by_arrival(serve):
    jpeg = io.BytesIO()
    Image.new("RGB", (64, 48)).save(jpeg, "JPEG")
    part = b"--b\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % jpeg.tell()
    header = OK + b"Content-Type: multipart/x-mixed-replace;boundary=b\r\n"
    url = serve(sending([part + jpeg.getvalue() + b"\r\n"] * 100, header=header, rate=5))
    with LiveSource(url) as source:
        frames = list(itertools.islice(source, 8))
    assert frames[-1].time > 0.6  # 1.4 s were sent, which FFmpeg would call 0.28 s.


def test_ctrl_c_ends_a_process_whose_socket_is_stalled(serve):
    script = (
        "import signal, sys; from gbhlfd.live import LiveSource\n"
        "with LiveSource(sys.argv[1], timeout=60) as source:\n"
        "    signal.signal(signal.SIGINT, lambda *_: source.stop())\n"
        "    for frame in source:\n"
        "        if frame.number == 90: print('reading', flush=True)\n"
        "print('complete')"
    )
    url = serve(sending(transport_stream(100), burst=100, then_stall=True))
    with subprocess.Popen([sys.executable, "-c", script, url], stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"reading\n"
        time.sleep(0.2)
        process.send_signal(signal.SIGINT)
        assert (process.wait(timeout=5), process.stdout.read()) == (0, b"complete\n")


def fake_camera(monkeypatch, *frames_per_opening):
    """Install a cv2 whose camera shows blue and is unplugged after so many frames."""
    openings, released = iter(frames_per_opening), []

    def video_capture(index):
        count = next(openings, 0)
        images = iter([np.full((6, 8, 3), (255, 0, 0), np.uint8)] * count)

        def read():
            time.sleep(0.005)
            image = next(images, None)
            return image is not None, image

        return SimpleNamespace(
            isOpened=lambda: count > 0, read=read, release=lambda: released.append(index)
        )

    monkeypatch.setitem(sys.modules, "cv2", SimpleNamespace(VideoCapture=video_capture))
    return released


def test_a_camera_is_read_regained_and_released(monkeypatch):
    released = fake_camera(monkeypatch, 3, 10_000)
    with LiveSource("1", max_lag=10) as source:
        frames = list(itertools.islice(source, 6))
    assert to_rgb(frames[0])[0, 0].tolist() == [0, 0, 255]
    steps = np.diff([frame.time for frame in frames])
    assert frames[0].time == 0
    assert steps.min() > 0
    assert steps[2] >= 0.25
    assert (source.name, source.reconnects, released) == ("camera 1", 1, [1, 1])


def test_a_camera_that_hangs_is_lost_after_its_last_frame(monkeypatch):
    images, released = [np.zeros((6, 8), np.uint8)] * 3, threading.Event()

    def read():
        return (True, images.pop()) if images else (not released.wait(), None)

    capture = SimpleNamespace(isOpened=lambda: True, read=read, release=lambda: None)
    monkeypatch.setitem(sys.modules, "cv2", SimpleNamespace(VideoCapture=lambda _: capture))
    seen = []

    def on_loss(cause):
        if seen:
            seen.append(cause)
            source.stop()

    with LiveSource("0", timeout=0.2, max_lag=60, on_loss=on_loss, name="hall") as source:
        for frame in source:
            seen.append(frame.number)
        released.set()
    assert seen == [0, 1, 2, "hall: no frame came for 0.2 s"]


def test_a_missing_camera_or_opencv_is_explained(monkeypatch):
    fake_camera(monkeypatch)
    with pytest.raises(VideoError, match="camera 0: cannot open"):
        read_all("0")
    monkeypatch.setitem(sys.modules, "cv2", None)
    with pytest.raises(VideoError, match=r"gbhlfd\[opencv\]"):
        LiveSource("0")


def test_bad_arguments_are_refused():
    with pytest.raises(VideoError, match="not a camera index or a URL"):
        LiveSource("day.mp4")
    with pytest.raises(GbhlfdError, match="max_lag"):
        LiveSource("0", max_lag=0)
