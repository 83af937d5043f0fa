"""A long MP4 file that is read by its own tables gives the packets that FFmpeg gives."""

import warnings
from itertools import islice

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gbhlfd import GbhlfdWarning, VideoError
from gbhlfd.video import duration, frame_rate, long_mp4, mp4_tables, raw_frames
from gbhlfd.video.container import open_file, open_video
from video.scene import remux, scene, write_video

FRAMES = scene(230)[:, :72, :136]
KEYS = {"g": "25"}
KINDS = {
    "b_frames.mp4": {},
    "no_b_frames.mov": {"options": KEYS | {"bf": "0"}},
    "all_keys.mp4": {"options": {"g": "1"}},
    "index_first.mp4": {"container_options": {"movflags": "faststart"}},
    "no_edit_list.mp4": {"container_options": {"use_editlist": "0"}},
    "negative_delays.mp4": {"container_options": {"movflags": "negative_cts_offsets"}},
    "late_start.mp4": {"stamps": range(50, 280)},
    "gaps.mp4": {"stamps": [n + n // 7 + 90 * (n > 150) for n in range(230)]},
    "mpeg4.mp4": {"codec": "mpeg4"},
    "hevc.mp4": {"codec": "libx265", "options": {"x265-params": "keyint=25:log-level=none"}},
}


@pytest.fixture(scope="module", autouse=True)
def short_files_count_as_long():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(long_mp4, "_FEWEST_FRAMES", 100)
        patch.setattr(mp4_tables, "ROWS_AT_ONCE", 47)
        yield


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return write_video(tmp_path_factory.mktemp("mp4") / "a.mp4", FRAMES, options=KEYS)


def is_read_by_tables(path):
    with open_video(path, "a") as container:
        return isinstance(container, long_mp4.LongMp4)


def packets(opener, path, seek=None):
    with opener(path, "a") as container:
        stream = container.streams.video[0]
        if seek is not None:
            container.seek(seek, stream=stream)
        found = islice(container.demux(stream), None if seek is None else 3)
        return [(p.pts, p.dts, p.duration, p.is_keyframe, bytes(p)) for p in found if p.size]


def all_that_is_read(path):
    with warnings.catch_warnings(record=True, action="always", category=GbhlfdWarning) as warned:
        try:
            frames = [
                (frame.time, frame.number, frame.layout, bytes(frame.planes[0])[:16])
                for start in (0, 6.1)
                for frame in raw_frames(path, start=start)
            ]
            return frames, frame_rate(path), duration(path), [str(w.message) for w in warned]
        except VideoError as error:
            return str(error)


def assert_as_ffmpeg_reads_it(path):
    ours = all_that_is_read(path)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(long_mp4, "_FEWEST_FRAMES", np.inf)
        assert ours == all_that_is_read(path)


@pytest.mark.parametrize("name", KINDS)
def test_each_kind_of_file(tmp_path, name):
    path = write_video(tmp_path / name, FRAMES, **{"options": KEYS} | KINDS[name])
    assert is_read_by_tables(path)
    for seek in (None, *range(25 * 512 - 1100, 25 * 512 + 600, 300), 90_000, 10**9):
        assert packets(open_video, path, seek) == packets(open_file, path, seek)
    assert_as_ffmpeg_reads_it(path)


@given(st.lists(st.integers(1, 3), min_size=8, max_size=8))
def test_the_end_of_a_file_with_uneven_times(plain, steps):
    stamps = np.cumsum([1] * 95 + steps).tolist()
    path = write_video(plain.with_name("uneven.mp4"), FRAMES[:103, 48:64, :32], stamps=stamps)
    assert packets(open_video, path) == packets(open_file, path)


def test_sound_between_the_frames_and_a_rotation(plain, tmp_path):
    with av.open(plain) as reader, av.open(tmp_path / "a.mp4", "w") as writer:
        sound = writer.add_stream("aac", 8000, layout="mono")
        stream = writer.add_stream_from_template(reader.streams.video[0])
        stream.set_display_rotation(90)
        for number, packet in enumerate(p for p in reader.demux() if p.size):
            packet.stream = stream
            noise = av.AudioFrame.from_ndarray(np.zeros((1, 320), "f"), "fltp", "mono")
            noise.sample_rate, noise.pts = 8000, 320 * number
            writer.mux([packet, *sound.encode(noise)])
    path = tmp_path / "a.mp4"
    assert is_read_by_tables(path)
    assert packets(open_video, path) == packets(open_file, path)
    assert next(raw_frames(path)).layout.transpose
    assert_as_ffmpeg_reads_it(path)


def test_what_is_not_plain_is_left_to_ffmpeg(plain, tmp_path):
    def start_earlier(number, packet):
        packet.pts, packet.dts = packet.pts - 2048, packet.dts - 2048

    remux(plain, tmp_path / "hidden_start.mp4", start_earlier)
    contents = bytearray(plain.read_bytes())
    length = contents.rindex(b"elst") + 12
    contents[length : length + 4] = (int.from_bytes(contents[length : length + 4]) // 2).to_bytes(4)
    (tmp_path / "hidden_end.mp4").write_bytes(contents)
    for name, flags in (("fragments.mp4", "frag_keyframe"), ("cut.mp4", "faststart")):
        write_video(tmp_path / name, FRAMES, container_options={"movflags": flags})
    (tmp_path / "cut.mp4").write_bytes((tmp_path / "cut.mp4").read_bytes()[:-300])
    for path in tmp_path.iterdir():
        assert not is_read_by_tables(path), path
        assert_as_ffmpeg_reads_it(path)


@given(place=st.floats(0, 0.999), value=st.integers(0, 255))
def test_a_damaged_index_gives_what_ffmpeg_makes_of_it(plain, place, value):
    contents = bytearray(plain.read_bytes())
    start = contents.rindex(b"moov")
    contents[start + int(place * (len(contents) - start))] = value
    plain.with_name("damaged.mp4").write_bytes(contents)
    assert_as_ffmpeg_reads_it(plain.with_name("damaged.mp4"))
