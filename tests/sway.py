"""Actions that are quick to draw and that any recipe tells apart: a patterned square sways."""

import numpy as np

from gbhlfd import Recipe
from video.scene import write_video

DIRECTIONS = {"across": (1, 0), "down": (0, 1)}
EVENTS = [(1.0, 3.0, "across"), (4.6, 6.6, "down"), (8.0, 10.0, "across")]
CLIPS_PER_CLASS = 4
SETTINGS = {"words": 8, "codebook_sample": 3000}
RECIPE = Recipe("fast", **SETTINGS)
FLAGS = ["--preset", "fast", *(f"--set={key}={value}" for key, value in SETTINGS.items())]

_FPS, _SIDE, _PERIOD = 25, 48, 12


def draw(labels, seed):
    """One frame for each label. None stands still."""
    random = np.random.default_rng(seed)
    pattern = random.integers(30, 226, (8, 8, 3), np.uint8).repeat(6, axis=0).repeat(6, axis=1)
    place = random.integers((30, 20), (70, 40))
    frames = np.full((len(labels), 120, 160, 3), (70, 90, 110), np.uint8)
    for number, (frame, label) in enumerate(zip(frames, labels, strict=True)):
        step = 2 if number % _PERIOD < _PERIOD // 2 else -2
        x, y = place = place + step * np.array(DIRECTIONS.get(label, (0, 0)))
        frame[y : y + _SIDE, x : x + _SIDE] = pattern
    return frames


def clip(label, seed, frames=30):
    return draw([label] * frames, seed)


def recording(seed):
    times = np.arange(11 * _FPS) / _FPS
    return draw([next((e[2] for e in EVENTS if e[0] <= t < e[1]), None) for t in times], seed)


def write(path, frames):
    path.parent.mkdir(parents=True, exist_ok=True)
    return write_video(path, frames, options={"preset": "ultrafast", "crf": "14"})


def write_clips(folder):
    for seed, label in enumerate([*DIRECTIONS] * CLIPS_PER_CLASS):
        write(folder / label / f"{seed}.mp4", clip(label, seed))
    return folder


def listed(folder):
    paths = sorted(folder.glob("*/*.mp4"))
    return paths, [path.parent.name for path in paths]


def overlap(found, event):
    """Intersection over union of two (start, end, ...) intervals."""
    common = min(found[1], event[1]) - max(found[0], event[0])
    return common / (max(found[1], event[1]) - min(found[0], event[0]))


def are_the_events(found, events=EVENTS):
    same_labels = [each[2] for each in found] == [event[2] for event in events]
    return same_labels and min(map(overlap, found, events, strict=True)) >= 0.5
