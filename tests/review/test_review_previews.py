"""Previews show each frame at the time that the reader gives it."""

import io

import av
import numpy as np
import pytest
import tifffile

from gbhlfd import Clip, read_video
from gbhlfd.review import previews
from gbhlfd.review.previews import Footage
from video.scene import scene, shown_index, write_video


def footage_of(path, fps=None):
    clip = Clip(path, fps)
    return Footage(path, fps, clip.rate(), clip.span()[1])


def decoded(content):
    with av.open(io.BytesIO(content)) as container:
        return [(frame.time, frame.to_ndarray(format="rgb24")) for frame in container.decode()]


def check_pieces(footage):
    source = list(read_video(footage.path, fps=footage.fps))
    times = np.array([time for time, _ in source])
    for number in range(int(np.ceil(footage.duration / footage.piece_seconds - 1e-3))):
        start, end = footage.piece(number)
        first, stop = times.searchsorted(start + 1e-6) - 1, times.searchsorted(end - 1e-6)
        shown = decoded(previews.piece_video(footage, number))
        wanted = np.maximum(times[first:stop] - start, 0)
        assert [time for time, _ in shown] == pytest.approx(wanted, abs=0.01 / footage.rate)
        for (_, preview), (_, frame) in zip(shown, source[first:stop], strict=True):
            assert preview.shape == pytest.approx(frame.shape, abs=1)
            assert shown_index(preview) == shown_index(frame)
        edges = [*times, footage.duration][first : stop + 1]
        assert previews.frame_times(footage, number) == pytest.approx(edges)


def test_a_pause_longer_than_a_piece_holds_the_last_frame(indexed):
    check_pieces(footage_of(indexed / "b.avi"))


@pytest.mark.parametrize("fps", [0.01, 5000])
def test_a_tiff_stack_at_any_rate(tmp_path, fps):
    tifffile.imwrite(tmp_path / "a.tif", scene(103)[..., 0], photometric="minisblack")
    footage = footage_of(tmp_path / "a.tif", fps)
    assert not previews.plays_as_it_is(footage)
    check_pieces(footage)
    assert len(decoded(previews.loop_video(footage, 0, 10 / fps, None))) > 1


@pytest.mark.filterwarnings("ignore::gbhlfd.errors.GbhlfdWarning")
@pytest.mark.parametrize(
    "name",
    [
        *("hevc_10bit.mp4", "rotate_90.mp4", "start_offset.ts", "vfr.mp4", "anamorphic.mp4"),
        *("xvid_packed_bframes.avi", "one_frame.mp4", "resolution_change.ts", "pal8.avi"),
    ],
)
def test_awkward_files(shared, name):
    check_pieces(footage_of(shared / "awkward" / name))


def test_only_a_file_with_our_times_is_played_as_it_is(tmp_path):
    plain = write_video(tmp_path / "a.mp4", scene(5))
    late = write_video(tmp_path / "b.mp4", scene(5), stamps=range(50, 55))
    other = write_video(tmp_path / "c.mp4", scene(5), "mpeg4")
    footages = [*map(footage_of, (plain, late, other)), footage_of(plain, fps=10)]
    assert list(map(previews.plays_as_it_is, footages)) == [True, False, False, False]


def test_a_loop_shows_its_moment_and_its_region(indexed):
    footage = footage_of(indexed / "b.avi")
    loop = decoded(previews.loop_video(footage, 1, 1.2, None))
    assert [shown_index(frame) for _, frame in loop] == [25, 26, 27, 28, 29]
    _, corner = decoded(previews.loop_video(footage, 1, 1.2, (0, 0, 16, 12)))[0]
    assert (corner.shape, corner.min() > 200) == ((12, 16, 3), True)
