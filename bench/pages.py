"""The review page and the memory aid in Chromium, with an hour of events and with a day of them.

Opening and scrolling are timed in the CPU time of the page's own thread.
"""

import argparse
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
from made_videos import FPS, real_frames, write_looped, write_resized
from playwright.sync_api import sync_playwright
from processes import GBHLFD, run
from shared_data import print_header, print_row

import gbhlfd
from gbhlfd.labels.project_folder import stamp_of
from gbhlfd.output.timeline_files import write_timeline
from gbhlfd.project.indexing import write_record
from gbhlfd.project.tracks import STORED_BLOCK, track_files

EVENTS_PER_HOUR = 1250
CLASSES = ("walk", "rest", "groom", "rear", "eat", "drink")
LOOP_FRAMES = 250
SCROLLED_FRAMES = 60
SCROLL = """async ([frames, source]) => {
    const step = new Function("frame", source);
    for (let frame = 0; frame < frames; frame++) {
        step(frame);
        await new Promise(requestAnimationFrame);
    }
}"""
WHEEL = "timeline.dispatchEvent(new WheelEvent('wheel', {{ clientX: 800, deltaX: {} }}))"


def events_in(hours):
    random, count = np.random.default_rng(0), EVENTS_PER_HOUR * hours
    starts = np.arange(count) * 3600 / EVENTS_PER_HOUR
    times = np.round([starts, starts + random.uniform(0.5, 2.5, count)], 2).T.tolist()
    names = random.choice(CLASSES, count).tolist()
    return [gbhlfd.Segment(*span, name, 0.9, 0, 0) for span, name in zip(times, names, strict=True)]


def long_project(folder, hours, events):
    """One recording, which repeats ten seconds of video, as its index repeats their sketches."""
    loop = write_resized(folder / "loop.mp4", (128, 96), LOOP_FRAMES)
    run(*GBHLFD, "index", loop, "-o", folder / "project", "--preset", "fast", "--jobs", 1)
    project = gbhlfd.Project(folder / "project")
    (video,) = project.videos
    path = write_looped(folder / "day.mp4", loop, hours * 3600 * FPS // LOOP_FRAMES)
    blocks_file, sketches_file = track_files(project.folder, video.key, 0)
    blocks, sketches = np.fromfile(blocks_file, STORED_BLOCK), sketches_file.read_bytes()
    loops = hours * 3600 * FPS // LOOP_FRAMES
    edges = np.linspace(0, hours * 3600, loops * len(blocks) + 1)
    blocks = np.tile(blocks, loops)
    blocks["start"], blocks["end"] = edges[:-1], edges[1:]
    blocks.tofile(blocks_file)
    with sketches_file.open("wb") as file:
        file.writelines([sketches] * loops)
    write_record(
        project.folder, replace(video, path=path, stamp=stamp_of(path), duration=edges[-1])
    )
    rows = (f"{video.name},{event.start},{event.end},{event.label}\n" for event in events)
    project.labels_path.write_text("path,start,end,label\n" + "".join(rows))
    return project


@contextmanager
def new_page(browser):
    """With a function that gives the milliseconds that the page has worked since it last did."""
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        page, spent = context.new_page(), [0]
        page.set_default_timeout(600_000)
        tools = context.new_cdp_session(page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def lap():
            metrics = {
                m["name"]: m["value"] for m in tools.send("Performance.getMetrics")["metrics"]
            }
            spent.append(1000 * metrics["TaskDuration"])
            return spent[-1] - spent[-2]

        yield page, lap


def scrolling(page, lap, step):
    lap()
    page.evaluate(SCROLL, [SCROLLED_FRAMES, step])
    return f"{lap() / SCROLLED_FRAMES:.1f}"


def review(browser, project, picture):
    command = [*GBHLFD, "review", project.folder, "--no-browser", "--jobs", "1"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen(command, **pipes) as server, new_page(browser) as (page, lap):
        try:
            page.goto(server.stdout.readline())
            page.wait_for_selector("#saving[data-state=saved]")
            yield "Review page: opening, ms", f"{lap():.0f}"
            page.wait_for_selector("#learning:text('held-out')")
            yield "Scrolling ten minutes' view, ms a frame", scrolling(page, lap, WHEEL.format(40))
            for _ in range(8):
                page.keyboard.press("-")
            yield "Redrawing the whole recording, ms a frame", scrolling(page, lap, WHEEL.format(1))
            if picture:
                page.screenshot(path=picture)
            page.keyboard.press("1")
            started = time.perf_counter()
            page.keyboard.press("1")
            page.wait_for_selector("#saving[data-state=saved]")
            yield (
                "From a key to Saved, ms by the clock",
                f"{1000 * (time.perf_counter() - started):.0f}",
            )
        finally:
            server.kill()


def memory_aid(browser, folder, hours, events, picture):
    frames = np.concatenate(real_frames())

    def pictures_at(_, times):
        """Real frames in place of the looped video's, which would take minutes to fetch."""
        return ((time, frames[7 * number % len(frames)]) for number, time in enumerate(times))

    timeline = gbhlfd.Timeline("day.mp4", CLASSES, 0, 3600 * hours, tuple(events))
    with patch("gbhlfd.output.memory_aid.pictures_at", pictures_at):
        write_timeline(timeline, folder / "day.html", video=folder / "day.mp4")
    yield "Memory aid: MB", f"{(folder / 'day.html').stat().st_size / 1e6:.1f}"
    with new_page(browser) as (page, lap):
        page.goto((folder / "day.html").as_uri())
        yield "Opening, ms", f"{lap():.0f}"
        if picture:
            page.screenshot(path=picture)
        yield "Scrolling the events, ms a frame", scrolling(page, lap, "scrollBy(0, 60)")
        page.locator("#zoom").fill("0.5")
        yield (
            "Scrolling the timeline, ms a frame",
            scrolling(page, lap, "byId('viewport').scrollBy(40, 0)"),
        )


def figures(browser, hours, pictures):
    events = events_in(hours)
    review_picture, aid_picture = (
        pictures and pictures / f"{n}-{hours}.png" for n in ("review", "aid")
    )
    with tempfile.TemporaryDirectory() as name:
        project = long_project(Path(name), hours, events)
        return {
            **dict(review(browser, project, review_picture)),
            **dict(memory_aid(browser, Path(name), hours, events, aid_picture)),
        }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=int, nargs="+", default=[1, 24])
    parser.add_argument("--pictures", type=Path, help="a folder for screenshots")
    arguments = parser.parse_args()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        columns = [figures(browser, hours, arguments.pictures) for hours in arguments.hours]
    print_header("", *(f"{h} h, {h * EVENTS_PER_HOUR:,} events" for h in arguments.hours))
    for name in columns[0]:
        print_row(name, *(column[name] for column in columns))


if __name__ == "__main__":
    main()
