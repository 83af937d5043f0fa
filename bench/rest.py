"""What a scene at rest costs: against a busy one, and in real recordings from a fixed camera."""

import numpy as np
from made_videos import made_model, real_frames
from shared_data import data_folder, print_header, print_row

from gbhlfd.evaluation.speed import bare_decode, least_times

FRAMES, NOISE, ROUNDS = 600, 3, 3


def main():
    model = made_model("balanced", 2).set_params(n_jobs=1)
    busy = np.concatenate([clip[..., 1] for clip in real_frames()])[:FRAMES]
    still = np.random.default_rng(0).normal(busy[0], NOISE, busy.shape).clip(0, 255).astype("u1")
    falls = sorted((data_folder() / "le2i").glob("*.mp4"))[::8]
    works = {
        "busy": lambda: model.detect(busy),
        "still": lambda: model.detect(still),
        "decode": lambda: bare_decode(falls),
        "detect": lambda: [model.detect(path) for path in falls],
    }
    times = least_times(works, ROUNDS)
    print_header("`balanced`", "Cost")
    print_row("A still, noisy scene against a busy one", f"{times['still'] / times['busy']:.2f}")
    print_row("Le2i, from file to timeline, in decodes", f"{times['detect'] / times['decode']:.1f}")


if __name__ == "__main__":
    main()
