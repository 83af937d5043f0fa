"""The scale of 16-bit images comes only from the pixels that are looked at."""

import numpy as np
import pytest
import tifffile

import sway
from gbhlfd import Clip
from gbhlfd.video import raw_frames

GREY = sway.clip("down", 1)[..., 1]
# Ten bits, with a border in which a lamp may shine.
DIM = np.pad(GREY.astype(np.uint16) * 4, ((0, 0), (0, 0), (0, 40)), constant_values=300)
LAMP = (170, 10, 20, 20)


def stack(path, frames):
    tifffile.imwrite(path, frames, photometric="minisblack")
    return path


def with_lamp(frames, value):
    frames = frames.copy()
    frames[:, 10:30, 170:190] = value
    return frames


@pytest.mark.parametrize("view", [{"ignore": LAMP}, {"crop": (0, 0, 160, 120)}])
@pytest.mark.parametrize(("dtype", "lamp"), [("u2", 60_000), ("i2", -9000), ("f4", 1e9)])
def test_what_is_not_looked_at_changes_no_score(sway_model, tmp_path, view, dtype, lamp):
    path = stack(tmp_path / "lamp.tif", with_lamp(DIM.astype(dtype), lamp))
    found = sway_model.timeline(Clip(path, **view)).windows.raw
    expected = sway_model.timeline(Clip((DIM // 4).astype(np.uint8), **view)).windows.raw
    np.testing.assert_array_equal(found, expected)


def test_each_region_has_its_own_scale_even_where_they_overlap(sway_model, tmp_path):
    path = stack(tmp_path / "lamp.tif", with_lamp(DIM, 4000))
    regions = {"dim": (0, 0, 160, 120), "lit": (40, 0, 160, 120)}
    clip = Clip(path, regions=regions, ignore=(0, 0, 9, 9))
    planes = next(raw_frames(path, view=clip.view)).planes.of_region
    np.testing.assert_array_equal(planes[0][0][:, :160], GREY[0])
    np.testing.assert_array_equal(planes[1][0][:, 40:160], GREY[0, :, 40:] // 4)
    for together, alone in zip(sway_model.timelines(clip), clip.each_region(), strict=True):
        np.testing.assert_array_equal(together.windows.raw, sway_model.timeline(alone).windows.raw)
