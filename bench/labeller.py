"""A simulated labeller of Le2i's falls, who answers from the set's own labels."""

import csv
from pathlib import Path

from shared_data import data_folder

import gbhlfd

RANDOM_MOMENT_SECONDS = 1.2


def true_falls():
    """The start and end of the one fall in each video that has one, by file name."""
    rows = gbhlfd.read_datasets(data_folder() / "le2i.csv")[0].samples
    return {row.path.name: (row.start, row.end) for row in rows if row.label == "fall"}


def overlaps(segment, falls):
    start, end = falls.get(Path(segment.path).name, (0, 0))
    return segment.start < end and start < segment.end


class Labeller:
    """Accepts a moment as it is offered if it holds the middle of a fall, corrects its edges if it
    holds another part of one, and otherwise marks it as background."""

    def __init__(self, project, falls, first):
        self.project, self.falls = project, falls
        self._names = {video.path.name: video.name for video in project.videos}
        self.rows, self.shown = [], {first}
        self._add(first, *falls[first], "fall")

    def decide(self, path, start, end):
        name = Path(path).name
        first, last = self.falls.get(name, (0, 0))
        if not (start < last and first < end):
            return self._add(name, start, end, "background")
        self.shown.add(name)
        holds_middle = start < (first + last) / 2 < end
        return self._add(name, *((start, end) if holds_middle else (first, last)), "fall")

    def follow_queue(self):
        moment = self.project.learn().queue[0]
        self.decide(moment.path, moment.start, moment.end)

    def pick_at_random(self, random):
        videos = self.project.videos
        (video,) = random.choices(videos, [video.duration for video in videos])
        start = random.uniform(0, video.duration - RANDOM_MOMENT_SECONDS)
        self.decide(video.path, start, start + RANDOM_MOMENT_SECONDS)

    def marks(self, segments):
        """The share of the falls not shown that are caught, and the number of false alarms."""
        caught = {Path(s.path).name for s in segments if overlaps(s, self.falls)} - self.shown
        alarms = sum(not overlaps(segment, self.falls) for segment in segments)
        return len(caught) / (len(self.falls) - len(self.shown)), alarms

    def _add(self, name, start, end, label):
        self.rows.append((self._names[name], f"{start:.3f}", f"{end:.3f}", label))
        with self.project.labels_path.open("w", newline="") as file:
            csv.writer(file).writerows([("path", "start", "end", "label"), *self.rows])
