"""Time and peak memory of whole commands: start-up, training, jobs and many clips."""

import argparse
import tempfile
from itertools import product
from pathlib import Path

import numpy as np
from made_videos import made_model
from processes import GBHLFD, quickest, run
from shared_data import data_folder, print_header, print_row, speed_clips

UCF101_CLIPS = 13_320
UCF101_CLASSES = 101


def report(title, result):
    print_row(title, f"{result.seconds:.2f}", f"{result.cpu_seconds:.2f}", f"{result.peak_mib:.0f}")


def start_up(folder):
    made_model("balanced", 10).save(folder / "m.gbh")
    report("`--help`", quickest(5, *GBHLFD, "--help"))
    report(
        "`predict`, one clip, `balanced`",
        quickest(5, *GBHLFD, "predict", folder / "m.gbh", speed_clips()[0]),
    )
    report("`demo`", run(*GBHLFD, "demo", folder / "demo", GBHLFD_CACHE=str(folder / "cache")))


def training(folder):
    data = data_folder() / "jhmdb_split1.csv"

    def train(preset, jobs):
        with tempfile.TemporaryDirectory() as cache:
            command = "train", data, "-o", folder / "m.gbh", "--preset", preset, "--jobs", jobs
            return run(*GBHLFD, *command, GBHLFD_CACHE=cache)

    for preset, jobs in (("fast", 2), ("balanced", 2), ("balanced", 1)):
        report(f"`train`, J-HMDB split 1, `{preset}`, `--jobs {jobs}`", train(preset, jobs))


def many_clips(folder):
    """The J-HMDB clips over and over, with each action split into five labels."""
    sources = sorted((data_folder() / "jhmdb").glob("*/*.avi"))
    actions = sorted({source.parent.name for source in sources})
    order = np.random.default_rng(0).permutation(len(sources))
    for count in (UCF101_CLIPS // 10, UCF101_CLIPS):
        clips = folder / str(count)
        for number, (copy, index) in zip(range(count), product(range(99), order), strict=False):
            label = (actions.index(sources[index].parent.name) * 5 + index % 5) % UCF101_CLASSES
            (clips / f"c{label}").mkdir(parents=True, exist_ok=True)
            (clips / f"c{label}" / f"{index}-{copy}-{number}.avi").symlink_to(sources[index])
        command = "train", clips, "-o", folder / "m.gbh", "--jobs", 2
        result = run(*GBHLFD, *command, GBHLFD_CACHE_GIB="0", GBHLFD_CACHE=str(folder / "cache"))
        report(f"`train`, {count:,} clips, `balanced`, `--jobs 2`", result)


PARTS = {part.__name__: part for part in (start_up, training, many_clips)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", default=list(PARTS), choices=list(PARTS))
    parts = parser.parse_args().parts
    print_header("Command", "Seconds", "CPU seconds", "Peak MiB")
    for part in parts:
        with tempfile.TemporaryDirectory() as folder:
            PARTS[part](Path(folder))


if __name__ == "__main__":
    main()
