"""Seconds of video from the start of a Le2i fall to its alarm, by a model of the other room."""

import argparse
import csv
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from processes import GBHLFD, run
from shared_data import data_folder, print_header, print_row

from gbhlfd.cli.alarms.announcer import Announcer
from gbhlfd.inference.model import Model
from gbhlfd.inference.stream import Stream
from gbhlfd.video import raw_frames


def model_of(room, rows, preset, folder):
    path = folder / f"{room}-{preset}.gbh"
    if not path.exists():
        with path.with_suffix(".csv").open("w", newline="") as file:
            sheet = csv.DictWriter(file, rows[0])
            sheet.writeheader()
            sheet.writerows(rows)
        run(*GBHLFD, "train", file.name, "--videos", data_folder(), "--preset", preset, "-o", path)
    return Model.load(path)


def alarms_in(video, model):
    """For each event, the time of the frame that gave its `start` line, and its start and end."""
    sounded, alarms, now = {}, [], 0.0

    def hear(line, _):
        if line["event"] == "start":
            sounded[line["id"]] = now
        elif line["event"] == "end":
            alarms.append((sounded.pop(line["id"]), line["start"], line["end"]))

    announcer = Announcer(video.name, Stream(model), model.class_names, hear)
    for frame in raw_frames(video):
        now = frame.time
        announcer.see(frame)
    announcer.lose("the video ended")
    return alarms


def delays_in(rows, model):
    """A video has at most one fall. The delay of a missed one is NaN."""
    for row in rows:
        if row["label"]:
            start, end = float(row["start"]), float(row["end"])
            alarms = alarms_in(data_folder() / row["path"], model)
            yield min((at - start for at, a, b in alarms if a < end and b > start), default=np.nan)


def print_delays(title, delays):
    caught = f"{np.isfinite(delays).sum()} of {len(delays)}"
    print_row(title, caught, *(f"{s:.2f} s" for s in np.nanpercentile(delays, [50, 90, 100])))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--preset", default="balanced")
    parser.add_argument("--models", type=Path, help="a folder in which to keep the two models")
    arguments = parser.parse_args()
    rooms, everywhere = defaultdict(list), []
    with (data_folder() / "le2i.csv").open(newline="") as file:
        for row in csv.DictReader(file):
            rooms[row["group"]].append(row)
    print_header("Room", "Falls caught", "Median delay", "90th percentile", "Worst")
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.models or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for room, other in zip(rooms, reversed(rooms), strict=True):
            model = model_of(other, rooms[other], arguments.preset, folder)
            print_delays(room, delays := list(delays_in(rooms[room], model)))
            everywhere += delays
    print_delays("Both", everywhere)


if __name__ == "__main__":
    main()
