"""Projects: the cost of an index, search and its speed, retraining, and a simulated labeller."""

import argparse
import json
import random
import tempfile
import time
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from labeller import Labeller, overlaps, true_falls
from made_videos import FPS, made_model, write_looped, write_resized
from processes import GBHLFD, quickest, run
from shared_data import data_folder, print_header, print_row

import gbhlfd
from gbhlfd.project.encoder import Encoder
from gbhlfd.project.indexing import write_record
from gbhlfd.project.tracks import track_files, tracks_of
from gbhlfd.video import raw_frames

DECISIONS = 40
LOOP_FRAMES = 240
SEARCHED_HOURS = 100


def le2i_videos():
    return sorted((data_folder() / "le2i").glob("*.mp4"))


def one_core(folder, *arguments):
    """With a cache of its own, so that nothing is taken from an earlier command."""
    cache_folder = tempfile.mkdtemp(dir=folder)
    return run(*GBHLFD, *arguments, "--jobs", 1, GBHLFD_CACHE=cache_folder)


@cache
def indexed(folder):
    """Le2i's project, and the CPU seconds that it took."""
    done = one_core(folder, "index", *le2i_videos(), "-o", folder / "le2i")
    return gbhlfd.Project(folder / "le2i", n_jobs=1), done.cpu_seconds


@cache
def detect_seconds(folder):
    made_model("balanced", 2).save(folder / "m.gbh")
    return one_core(folder, "detect", folder / "m.gbh", *le2i_videos()).cpu_seconds


def hours_of(project):
    return sum(video.duration for video in project.videos) / 3600


def repeated(source, folder, hours):
    """A project of one-hour videos, each with Le2i's real blocks and sketches end to end. Indexing
    so many hours would take as many minutes. Every video is a link to one short file."""
    (folder / "index").mkdir(parents=True)
    for name in ("project.json", "index/encoder.npz"):
        (folder / name).write_bytes((source.folder / name).read_bytes())
    tracks = tracks_of(source.folder, Encoder.load(source.folder), source.videos)
    count = round(3600 / tracks[0].block_seconds)
    blocks = np.resize(np.concatenate([track.blocks for track in tracks]), count)
    blocks["start"] = np.arange(count) * tracks[0].block_seconds
    blocks["end"] = blocks["start"] + tracks[0].block_seconds
    files = [track_files(source.folder, track.video.key, 0).sketches for track in tracks]
    rows = np.concatenate([np.fromfile(file, tracks[0].sketch.row_type) for file in files])
    for hour in range(hours):
        path = folder / f"{hour}.mp4"
        path.write_bytes(tracks[0].video.path.read_bytes())
        video = replace(tracks[0].video, path=path, name=path.name, duration=3600, key=f"{hour:x}")
        write_record(folder, video)
        arrays = blocks, np.resize(rows, count)
        for array, file in zip(arrays, track_files(folder, video.key, 0), strict=True):
            array.tofile(file)
    return gbhlfd.Project(folder, n_jobs=1)


def indexing(folder, _):
    project, seconds = indexed(folder)
    yield "Indexing Le2i against `detect`, in CPU time", f"{seconds / detect_seconds(folder):.2f}"
    size = sum(file.stat().st_size for file in project.folder.glob("index/*-0.*"))
    yield "MB per hour and region", f"{size / 1e6 / hours_of(project):.0f}"


def search(folder, _):
    (project, _), falls = indexed(folder), true_falls()
    paths = {path.name: path for path in le2i_videos()}
    found = [project.search(paths[name], *span) for name, span in falls.items()]
    shares = np.array([sum(overlaps(hit, falls) for hit in hits) / 20 for hits in found])
    yield f"Falls in the top 20, from each of {len(falls)} falls: mean", f"{shares.mean():.1%}"
    yield "Examples that reach 95%", f"{np.sum(shares >= 0.95)} of {len(falls)}"


def scale(folder, _):
    project = repeated(indexed(folder)[0], folder / "long", SEARCHED_HOURS)
    example = "--like", project.videos[0].path, "--start", 1.88, "--end", 3.2
    done = quickest(3, *GBHLFD, "search", project.folder, *example, "--jobs", 1)
    yield f"Search in {SEARCHED_HOURS} hours: CPU seconds", f"{done.cpu_seconds:.1f}"
    yield f"Search in {SEARCHED_HOURS} hours: peak MiB", f"{done.peak_mib:.0f}"
    loop = write_resized(folder / "loop.mp4", (1920, 1080), LOOP_FRAMES)
    minute = write_looped(folder / "1080p.mp4", loop, 60 * FPS // LOOP_FRAMES + 1)
    started = time.process_time()
    for _ in raw_frames(minute, end=60):
        pass
    yield "Decoding a minute of 1080p: CPU seconds", f"{time.process_time() - started:.1f}"


def retraining(folder, _):
    source, _ = indexed(folder)
    project = repeated(source, folder / "hour", 1)
    hour = detect_seconds(folder) / hours_of(source)
    for count in (DECISIONS, 1000):
        starts = np.arange(count) * 3600 / count
        rows = (
            f"0.mp4,{t},{t + 2},{('fall', 'background')[n % 2]}\n" for n, t in enumerate(starts)
        )
        project.labels_path.write_text("path,start,end,label\n" + "".join(rows))
        started = time.process_time()
        gbhlfd.Project(project.folder, n_jobs=1).suggest()
        seconds = time.process_time() - started
        figure = f"{seconds:.2f}; 1/{hour / seconds:.0f}"
        yield f"Suggestions for an hour from {count} labels: CPU seconds; of `detect`", figure


def model_segments(project, folder):
    run(*GBHLFD, "train", project.folder, "-o", folder / "falls.gbh")
    found = run(*GBHLFD, "detect", folder / "falls.gbh", *le2i_videos(), "--json").output
    return [gbhlfd.Segment(**record) for record in json.loads(found)]


def labelling(folder, trials):
    (project, _), falls = indexed(folder), true_falls()
    for order in ("the queue's", "random"):
        results = []
        for trial in range(trials):
            chance = random.Random(trial)
            labeller = Labeller(project, falls, chance.choice(sorted(falls)))
            for _ in range(DECISIONS):
                labeller.pick_at_random(chance) if order == "random" else labeller.follow_queue()
            results.append(labeller.marks(model_segments(project, folder)))
        caught, alarms = zip(*results, strict=True)
        name = f"{DECISIONS} decisions in {order} order"
        yield f"{name}: unseen falls caught", ", ".join(f"{share:.0%}" for share in caught)
        yield f"{name}: false alarms", ", ".join(map(str, alarms))


PARTS = {part.__name__: part for part in (indexing, search, scale, retraining, labelling)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", default=list(PARTS), choices=list(PARTS))
    parser.add_argument("--trials", type=int, default=2, help="first falls for the labeller")
    arguments = parser.parse_args()
    print_header("Figure", "Measured")
    with tempfile.TemporaryDirectory() as folder:
        for part in arguments.parts:
            for row in PARTS[part](Path(folder).resolve(), arguments.trials):
                print_row(*row)


if __name__ == "__main__":
    main()
