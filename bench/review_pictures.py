"""Makes the pictures of docs/review.md, by labelling synthetic recordings in Chromium."""

import argparse
import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright
from processes import GBHLFD, run

import gbhlfd
from gbhlfd import synthetic
from gbhlfd.review.label import Label
from gbhlfd.review.server import serving
from gbhlfd.review.session import Session

DAYS = ("monday", "tuesday", "wednesday", "thursday")
BEHAVIOURS = ("wave", "squat", "jump")
SECONDS = 75
# The first recording is labelled only this far, so that suggestions follow its labels.
LABELLED_SECONDS = 40


def labelled_session(folder):
    labels = []
    for seed, day in enumerate(DAYS):
        events = synthetic.write_recording(folder / f"{day}.mp4", seed, SECONDS, size=(320, 240))
        for event in events if seed < 3 else ():
            name = event.label if event.label in BEHAVIOURS else "background"
            if event.end < LABELLED_SECONDS:
                labels.append(Label(f"../{day}.mp4", "", name, event.start, event.end).rounded())
    run(*GBHLFD, "index", *folder.glob("*.mp4"), "-o", folder / "exercise", "--jobs", 1)
    session = Session(gbhlfd.Project(folder / "exercise", n_jobs=1))
    session.behaviours.including(BEHAVIOURS)
    # A few at a time, as a person would, so that the figures have a history.
    for first in range(0, len(labels), 3):
        session.store.add_new(labels[first : first + 3])
        session.learner.follow(session.store.read().revision)
        session.learner.settled()
    return session


def save(page, path):
    """In 256 colours, which is a third of the size."""
    page.mouse.move(0, 0)
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=3, dither=Image.Dither.NONE).save(
        path, optimize=True
    )


def take_pictures(page, folder):
    page.wait_for_selector("#accept-in-view")
    page.keyboard.press("n")
    page.wait_for_function("() => player.currentTime > 0 && player.paused && !player.seeking")
    page.keyboard.press("Shift+ArrowLeft")
    page.wait_for_function("() => player.readyState > 1 && !player.seeking")
    save(page, folder / "review.png")
    page.keyboard.press("f")
    page.wait_for_selector(".tile")
    for _ in range(2):
        page.keyboard.press("Enter")
    page.wait_for_function(
        "() => [...tiles.querySelectorAll('video')].every(v => v.currentTime > 0)"
    )
    page.wait_for_selector("#learning:text('held-out')")
    save(page, folder / "review-moments.png")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=Path("docs/images"))
    folder = parser.parse_args().folder
    with (
        tempfile.TemporaryDirectory() as scratch,
        serving(labelled_session(Path(scratch))) as addresses,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1320, "height": 760})
        page.goto(addresses.page)
        take_pictures(page, folder)


if __name__ == "__main__":
    main()
