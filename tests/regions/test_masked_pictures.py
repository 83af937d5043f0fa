"""No picture that gbhlfd writes shows what lies under a mask."""

import base64
import io
import re
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image

import gbhlfd
import sway
from gbhlfd.output.timeline_files import write_timeline
from gbhlfd.review.previews import Footage, loop_video
from gbhlfd.video.view import masks_of

# The scene is grey, so anything green is the secret, which fills the mask.
SECRET = (60, 40, 40, 40)
IGNORE = ["--ignore", "60,40,40,40"]


def with_secret(path, frames):
    pixels = np.stack([frames] * 3, axis=-1) if frames.ndim == 3 else frames.copy()
    pixels[:, 40:80, 60:100] = 0, 255, 0
    path.parent.mkdir(parents=True, exist_ok=True)
    return sway.write(path, pixels)


def shows_secret(pictures):
    pixels = np.concatenate([np.reshape(picture, (-1, 3)) for picture in pictures]).astype(int)
    return bool((pixels[:, 1] - pixels[:, ::2].max(axis=1) > 180).any())


def pictures_in(page):
    found = re.findall(r"data:image/jpeg;base64,([\w+/=]+)", Path(page).read_text("utf-8"))
    return [Image.open(io.BytesIO(base64.b64decode(text))).convert("RGB") for text in found]


@pytest.fixture
def masked_model(workspace, sway_model):
    """masked.gbh remembers the mask, and secret.mp4 has one event."""
    video = with_secret(workspace / "secret.mp4", sway.clip("down", 7, frames=50))
    sway_model.model_.remembering([gbhlfd.Clip(video, ignore=SECRET)]).save(
        workspace / "masked.gbh"
    )


@pytest.mark.parametrize(
    ("model", "options", "is_shown"),
    [("model.gbh", [], True), ("model.gbh", IGNORE, False), ("masked.gbh", [], False)],
)
def test_pages_and_labelled_video(command, masked_model, model, options, is_shown):
    command("detect", model, "secret.mp4", "-o", "a.html", "-o", "a.mp4", *options)
    assert shows_secret(pictures_in("a.html")) == is_shown
    assert shows_secret(frame for _, frame in gbhlfd.read_video("a.mp4")) == is_shown


def test_a_page_from_python(masked_model, workspace):
    video, page = workspace / "secret.mp4", workspace / "a.html"
    write_timeline(gbhlfd.load(workspace / "masked.gbh").timeline(video), page, video=video)
    assert not shows_secret(pictures_in(page))


def test_snapshots(command, masked_model):
    command("watch", "masked.gbh", "secret.mp4", "--snapshots", "seen")
    saved = (Image.open(io.BytesIO(path.read_bytes())) for path in Path("seen").iterdir())
    assert not shows_secret(saved)


@pytest.mark.parametrize("rows", ["path,label\n{},across", "path,label,start,end\n{},across,0,1"])
def test_reports(command, masked_model, rows):
    Path("wrong.csv").write_text(rows.format("secret.mp4"))
    command("evaluate", "wrong.csv", "--model", "masked.gbh", "--report", "report.html")
    assert not shows_secret(pictures_in("report.html"))


def test_the_review_page_s_loops(masked_model, workspace):
    footage = Footage(workspace / "secret.mp4", None, 25, 2)
    with av.open(io.BytesIO(loop_video(footage, 0, 0.2, None, masks_of(SECRET)))) as loop:
        assert not shows_secret(frame.to_ndarray(format="rgb24") for frame in loop.decode())
