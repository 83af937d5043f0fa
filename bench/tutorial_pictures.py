"""Follows the tutorials in an empty folder, and makes their pictures from what they leave."""

import argparse
import contextlib
import io
import os
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

import gbhlfd

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT / "tests"))

from doc_blocks import blocks_of, run_block, write_commands  # noqa: E402

FRAME_SECONDS = (3.5, 8.5, 13.2, 18.3, 24.5, 27.5)
WIDTH = 1240


def follow_tutorials():
    os.environ["PATH"] = f"{write_commands(Path.cwd())}{os.pathsep}{os.environ['PATH']}"
    for name in ("tutorial-budgets.md", "tutorial-alarm.md"):
        for block in blocks_of((ROOT / "docs" / name).read_text(encoding="utf-8")):
            run_block(block, name, {})


def frames_in_a_row(video):
    frames = [next(iter(gbhlfd.read_video(video, start=time)))[1] for time in FRAME_SECONDS]
    gap = ((0, 0), (2, 2), (0, 0))
    return Image.fromarray(np.hstack([np.pad(f, gap, constant_values=255) for f in frames]))


def screenshots():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": 640})

        def opened(name, selector):
            page.goto(Path(name).resolve().as_uri())
            return page.locator(selector).first

        box = opened("report.html", "section.panel").bounding_box()
        top = {"x": 0, "y": 0, "width": WIDTH, "height": box["y"] + box["height"] + 8}
        yield "report", page.screenshot(clip=top, full_page=True)
        yield "budgets", opened("budgets.html", "section:has(h2:text('Ethograms'))").screenshot()
        opened("wednesday.html", "video").evaluate(
            "video => new Promise(onseeked => "
            "Object.assign(video, {controls: false, onseeked, currentTime: 10}))"
        )
        yield "timeline", page.screenshot()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=ROOT / "docs" / "images")
    folder = parser.parse_args().folder.resolve()
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        follow_tutorials()
        pictures = {name: Image.open(io.BytesIO(data)) for name, data in screenshots()}
        pictures["frames"] = frames_in_a_row("recordings/monday.mp4")
        pictures["snapshot"] = Image.open(next(Path("seen").glob("*.jpg")))
        for name, picture in pictures.items():
            few_colours = picture.convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=3)
            few_colours.save(folder / f"tutorial-{name}.png", optimize=True)


if __name__ == "__main__":
    main()
