"""Runs the code blocks of the README and the docs, page by page and in order.

A page starts in a folder with clips/train, clips/test, model.gbh, day.mp4 and clip.mp4, and with
links to the bench and cpp that go with it. doc_blocks.py says what is done with each block.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import gbhlfd
from cmake_package import config_folder
from doc_blocks import blocks_of, run_block, runnable_commands, write_commands
from gbhlfd import synthetic

ROOT = Path(__file__).parents[1]
# The commit of each release. What its docs show must go on working.
RELEASES = {"0.1.0": "c70e786"}
# The pages of a release that need a step from the changelog's "Upgrading" to train their model.
UPGRADES = {("0.1.0", "model-file.md"): {"word_dimensions": 0}}


def pages_in(checkout):
    return sorted([*checkout.glob("README.md"), *checkout.glob("docs/*.md")])


def train_model(folder, **settings):
    videos = sorted(folder.glob("clips/train/*/*.mp4"))
    model = gbhlfd.ActionClassifier(gbhlfd.Recipe("balanced", **settings))
    model.fit(videos, [video.parent.name for video in videos]).save(folder / "model.gbh")


@pytest.fixture(scope="module")
def starting_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs")
    synthetic.write_clips(folder / "clips" / "train", 5, seed=0)
    synthetic.write_clips(folder / "clips" / "test", 2, seed=1)
    synthetic.write_recording(folder / "day.mp4", seed=2, seconds=30)
    shutil.copy(folder / "clips" / "test" / "wave" / "wave_01.mp4", folder / "clip.mp4")
    train_model(folder)
    return folder


@pytest.fixture
def follow(starting_files, tmp_path, monkeypatch):
    if os.name != "posix":
        pytest.skip("the pages' commands are for a POSIX shell")
    monkeypatch.setenv("PATH", str(write_commands(tmp_path)), prepend=os.pathsep)
    monkeypatch.setenv("TMPDIR", str(tmp_path))

    def follow_page(page, checkout, upgrade=None):
        text = page.read_text(encoding="utf-8")
        blocks = blocks_of(text)
        fences = re.findall(r"(?m)^[ >]*(```|~~~)", text)
        assert len(fences) == 2 * len(blocks), "a fence was not read"
        script = "\n".join(runnable_commands(b.code) for b in blocks if b.language == "sh")
        if any(block.language in ("cpp", "cmake") for block in blocks):
            assert "cmake --build" in script, "the page never builds its C++"
        if "cmake " in script:
            config_folder()
        if "ffmpeg " in script and shutil.which("ffmpeg") is None:
            pytest.skip("ffmpeg is not installed")

        monkeypatch.chdir(shutil.copytree(starting_files, tmp_path / page.name))
        if upgrade:
            train_model(Path.cwd(), **upgrade)
        for name in ("bench", "cpp"):
            Path(name).symlink_to(checkout / name)
        namespace = {"__name__": "__main__"}
        for block in blocks:
            run_block(block, page.name, namespace)

    return follow_page


@pytest.mark.parametrize("page", pages_in(ROOT), ids=lambda page: page.name)
def test_every_block_runs(page, follow):
    follow(page, ROOT)


@pytest.mark.release
@pytest.mark.parametrize("version", RELEASES)
def test_every_block_of_a_release_still_runs(version, follow, tmp_path):
    if shutil.which("git") is None:
        pytest.skip("git is not installed")
    archive = tmp_path / "release.zip"
    if subprocess.run(["git", "archive", "-o", archive, RELEASES[version]], cwd=ROOT).returncode:
        pytest.skip(f"this checkout's history lacks version {version}")
    shutil.unpack_archive(archive, checkout := tmp_path / "release")
    assert pages_in(checkout)
    for page in pages_in(checkout):
        follow(page, checkout, UPGRADES.get((version, page.name)))


def test_only_what_the_rules_name_is_left_out():
    script = "pip install . && gbhlfd demo\ngbhlfd detect m 0  # needs a camera\nls  # needs care"
    assert runnable_commands(script) == "gbhlfd demo\nls  # needs care"


@pytest.mark.parametrize("fenced", ["```\nls\n```", "```sh\nfalse && true\n```", "```cpp\n;\n```"])
def test_a_bad_block_fails(fenced):
    (block,) = blocks_of(fenced)
    with pytest.raises(AssertionError, match="page:1"):
        run_block(block, "page", {})
