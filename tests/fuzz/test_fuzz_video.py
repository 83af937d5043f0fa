"""Damaged playlists, TIFF stacks and masks are read, or refused with one of our errors."""

import numpy as np
import pytest
import tifffile
from PIL import Image

from fuzz.mutations import BYTES, SAME_SIZE, TEXT, fuzz_file
from gbhlfd import Clip
from gbhlfd.video import listed_files, raw_frames
from video.playlists import KINDS, write_playlist

pytestmark = pytest.mark.release

PAGES = np.arange(4 * 2 * 6 * 8, dtype=np.uint16).reshape(4, 2, 6, 8)
STACKS = {
    "plain": {"photometric": "minisblack"},
    "packed": {"photometric": "minisblack", "compression": "lzw", "bigtiff": True},
    "imagej": {"imagej": True, "metadata": {"axes": "TCYX", "finterval": 0.04}},
    "ome": {"ome": True, "metadata": {"axes": "TCYX", "TimeIncrement": 0.04}},
}


def read_all(path):
    listed_files(path)
    Clip(path).span()
    assert list(raw_frames(path))


@pytest.mark.parametrize("kind", ["mp4", "encrypted", "restarting"])
def test_playlists(tmp_path, kind):
    fuzz_file(KINDS[kind](tmp_path), TEXT, read_all)


def test_a_playlist_of_byte_ranges(tmp_path):
    fuzz_file(write_playlist(tmp_path, hls_flags="single_file"), TEXT, read_all)


def test_a_playlist_of_playlists(tmp_path):
    write_playlist(tmp_path)
    variant = '#EXT-X-STREAM-INF:BANDWIDTH=9,CODECS="{}"\na.m3u8\n'.format
    (path := tmp_path / "all.m3u8").write_text(f"#EXTM3U\n{variant('mp4a')}{variant('avc1')}")
    fuzz_file(path, TEXT, read_all)


def test_the_names_in_a_concat_file(tmp_path):
    (path := tmp_path / "a.txt").write_text("ffconcat version 1.0\nfile a.mp4\nfile 'b c.mp4'\n")
    fuzz_file(path, TEXT, listed_files)


@pytest.mark.parametrize("kind", STACKS)
def test_tiff_stacks(tmp_path, kind):
    tifffile.imwrite(path := tmp_path / "a.tif", PAGES, **STACKS[kind])
    fuzz_file(path, (*TEXT, *BYTES * 3, *SAME_SIZE * 3), read_all)


@pytest.mark.filterwarnings("ignore::UserWarning:PIL", "ignore::RuntimeWarning:PIL")
@pytest.mark.parametrize("name", ["mask.png", "mask.bmp", "mask.tif"])
def test_masks(tmp_path, name):
    Image.fromarray(np.eye(8, dtype=np.uint8) * 255).save(path := tmp_path / name)
    fuzz_file(path, (*BYTES, *SAME_SIZE), lambda mask: Clip("a.mp4", ignore=mask))
