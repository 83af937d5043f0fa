import base64
import io

import av
import numpy as np
import pytest
from PIL import Image

from gbhlfd.errors import GbhlfdWarning
from gbhlfd.output import thumbnails
from gbhlfd.video import raw_frames
from gbhlfd.video.clip import Clip


def levels(urls):
    pictures = (Image.open(io.BytesIO(base64.b64decode(url.split(",")[1]))) for url in urls)
    return [np.mean(picture) for picture in pictures]


@pytest.fixture
def reads(monkeypatch):
    """The frames taken from each opening of a video, on a clock that ticks once per decode."""
    taken, clock = [], [0]

    def counting(video, *, start, **options):
        taken.append(0)
        clock[0] += 10 if video.suffix == ".mp4" else 10 + round(10 * start)
        for frame in raw_frames(video, start=start, **options):
            taken[-1] += 1
            clock[0] += 1
            yield frame

    monkeypatch.setattr(thumbnails, "raw_frames", counting)
    monkeypatch.setattr(thumbnails, "thread_time", lambda: clock[0])
    return taken


def test_each_time_gets_its_own_frame(ramp):
    urls = thumbnails.thumbnails_at(Clip(ramp), [15, 0, 7, 7.5, 7, 19.99])
    assert list(urls) == [0, 7, 7.5, 15, 19.99]
    assert levels(urls.values()) == pytest.approx([20, 90, 95, 170, 219], abs=2.5)


def test_distant_times_are_reached_by_seeking(ramp, reads):
    thumbnails.thumbnails_at(Clip(ramp), [1, 19])
    assert len(reads) == 2
    assert sum(reads) < 40


def test_a_file_without_an_index_is_not_read_again_for_each_event(ramp, reads, tmp_path):
    with av.open(ramp) as source, av.open(tmp_path / "a.ts", "w") as target:
        stream = target.add_stream_from_template(source.streams.video[0])
        for packet in source.demux():
            packet.stream = stream
            if packet.size:
                target.mux(packet)
    assert len(thumbnails.thumbnails_at(Clip(tmp_path / "a.ts"), range(1, 20, 3))) == 7
    assert len(reads) <= 2


def test_a_filmstrip_spans_a_file_or_a_folder(ramp, tmp_path):
    assert levels(thumbnails.filmstrip(Clip(ramp), 2)) == pytest.approx([70, 170], abs=2.5)
    for number in range(2):
        Image.new("L", (8, 8), 100 * number + 50).save(tmp_path / f"{number}.png")
    assert levels(thumbnails.filmstrip(Clip(tmp_path), 3)) == pytest.approx([150] * 3, abs=1)


def test_a_missing_video_is_a_warning(tmp_path):
    with pytest.warns(GbhlfdWarning, match="thumbnails are missing"):
        assert thumbnails.thumbnails_at(Clip(tmp_path / "gone.mp4"), [1]) == {}


def test_large_frames_shrink_and_keep_their_shape():
    assert thumbnails.shrink(np.zeros((1920, 1080, 3), np.uint8)).shape == (144, 81, 3)
