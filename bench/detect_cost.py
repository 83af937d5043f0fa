"""The CPU time of `detect` over that of classifying the same frames as one clip.

The frames are in memory, so that no decoding is shared by the two and hides their difference.
"""

import argparse
import time

import numpy as np
from recordings import weizmann_clips
from shared_data import print_header, print_row, speed_clips

import gbhlfd

ROUNDS = 3


def cpu_seconds(work, video):
    start = time.process_time()
    work(video)
    return time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--presets", nargs="+", default=["fast", "balanced"])
    arguments = parser.parse_args()

    clips = weizmann_clips()
    first, second, third = sorted({actor for actor, _, _ in clips})[:3]
    _, labels, seen = zip(*(clip for clip in clips if clip[0] in (first, second)), strict=True)
    videos = {
        "Weizmann": np.concatenate([frames for actor, _, frames in clips if actor == third]),
        "UCF101": np.stack([f for path in speed_clips() for _, f in gbhlfd.read_video(path)]),
    }
    print_header("Preset", "Frames", "Classify, CPU ms a frame", "Detect", "Ratio")
    for preset in arguments.presets:
        model = gbhlfd.ActionClassifier(preset, n_jobs=1).fit(seen, labels)
        for name, video in videos.items():
            turns = [
                (cpu_seconds(model.predict, [video]), cpu_seconds(model.detect, video))
                for _ in range(ROUNDS)
            ]
            classify, detect = 1000 * np.min(turns, axis=0) / len(video)
            print_row(preset, name, f"{classify:.2f}", f"{detect:.2f}", f"{detect / classify:.2f}")


if __name__ == "__main__":
    main()
