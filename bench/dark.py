"""Accuracy on darkened, flattened and noisy copies of J-HMDB split 1's test clips."""

import argparse

import numpy as np
from ingredients import decoded
from robustness import sides_of
from shared_data import print_header, print_row

import gbhlfd

# The gain, the grey level that black becomes, and the deviation of the noise.
CHANGES = {
    "As filmed": (1, 0, 0),
    "A tenth of the light": (0.1, 0, 0),
    "A tenth of the light, noise of 2": (0.1, 0, 2),
    "A fifth of the contrast": (0.2, 100, 0),
    "Noise of 10": (1, 0, 10),
}


def changed(clip, gain, black, noise, random):
    frames = clip.video * np.float32(gain) + np.float32(black + 0.5)
    if noise:
        frames += noise * random.standard_normal(frames.shape, np.float32)
    return gbhlfd.Clip(frames.clip(0, 255).astype(np.uint8), fps=clip.fps)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--preset", default="balanced")
    parser.add_argument("--jobs", type=int, default=-1)
    arguments = parser.parse_args()
    train, test = sides_of("jhmdb_split1")
    models = [
        gbhlfd.ActionClassifier(
            gbhlfd.Recipe(arguments.preset, brighten=brighten), n_jobs=arguments.jobs
        ).fit([sample.path for sample in train], [sample.label for sample in train])
        for brighten in (False, True)
    ]
    clips, labels = [decoded(sample.path) for sample in test], [sample.label for sample in test]
    random = np.random.default_rng(0)
    print_header("Test clips", "`brighten=false`", "`brighten=true`")
    for name, change in CHANGES.items():
        copies = [changed(clip, *change, random) for clip in clips]
        print_row(name, *(f"{100 * model.score(copies, labels):.1f}" for model in models))


if __name__ == "__main__":
    main()
