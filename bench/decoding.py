"""What large video costs, what quick decoding does to the results, and what training costs.

All costs are CPU time on one core. A decode is a bare PyAV loop over the same file.
"""

import argparse
import copy
import os
import tempfile
import time
from pathlib import Path

import numpy as np
from made_videos import FPS, made_model, real_frames, write_enlarged
from shared_data import data_folder, print_header, print_row

import gbhlfd
from gbhlfd.evaluation.comparison import Truth, by_label, compare
from gbhlfd.evaluation.segment_metrics import counts_row, figures
from gbhlfd.evaluation.speed import bare_decode, least_times
from gbhlfd.features.frame_loop import clip_frames
from gbhlfd.video import duration, frame_rate

FRAMES, ROUNDS = 100, 5
X265 = {"preset": "ultrafast", "crf": "22", "x265-params": "sao=1:log-level=none"}
ENCODINGS = {
    "H.264 with B-frames": ("h264", {"preset": "veryfast", "crf": "20"}),
    "H.264 without": ("h264", {"preset": "veryfast", "crf": "20", "bf": "0"}),
    "HEVC": ("hevc", X265),
}


def exactly(model):
    """The same model, with every frame decoded."""
    twin, recipe = copy.copy(model), model.recipe_.replace(quick_decoding=False)
    twin.model_ = model.model_.with_metadata(recipe=recipe.to_json())
    return twin


def cost(folder):
    model = made_model("balanced", 4).set_params(n_jobs=1)
    frames = np.concatenate([clip[: FRAMES // 2] for clip in real_frames()[2:4]])
    print_header(
        "1080p", "Decoder", "The rest", "Decodes", "Exact", "Hours a core-hour", "Bare decoding"
    )
    for name, (codec, options) in ENCODINGS.items():
        video = write_enlarged(folder / "a.mp4", frames, (1920, 1080), FPS, codec, options)
        seconds = _seconds_of(model, video)
        bare, decoder, whole, exact = seconds.values()
        shares = (f"{part / bare:.2f}" for part in (decoder, whole - decoder, whole, exact))
        print_row(name, *shares, *(f"{FRAMES / FPS / part:.1f}" for part in (whole, bare)))


def _seconds_of(model, video):
    def read():
        with clip_frames(gbhlfd.Clip(video), model.recipe_) as frames:
            return sum(1 for _ in frames)

    exact = exactly(model)
    works = {
        "bare": lambda: bare_decode([video]),
        "decoder": read,
        "whole": lambda: model.timeline(video),
        "exact": lambda: exact.timeline(video),
    }
    return least_times(works, ROUNDS)


def enlarged(folder, paths):
    """Copies of 720 lines, with B-frames where x264 chooses to put them."""
    options = {"preset": "superfast", "crf": "23"}
    for number, path in enumerate(paths):
        frames = (frame for _, frame in gbhlfd.read_video(path))
        target = folder / f"{number}.mp4"
        yield write_enlarged(target, frames, (960, 720), frame_rate(path), "h264", options)


def clips(folder):
    """Trained on J-HMDB's split 1 as it is, and tested on its enlarged test clips."""
    samples = gbhlfd.read_datasets(data_folder() / "jhmdb_split1.csv")[0].samples
    train, test = ([s for s in samples if s.split == side] for side in ("train", "test"))
    model = gbhlfd.ActionClassifier(n_jobs=1).fit([s.path for s in train], [s.label for s in train])
    videos = list(enlarged(folder, [s.path for s in test]))
    exact, quick = (each.predict(videos) for each in (exactly(model), model))
    print_header("J-HMDB at 720 lines", "Exact", "Quick")
    right = (int(np.sum(found == [s.label for s in test])) for found in (exact, quick))
    print_row(f"Clips right of {len(test)}", *right)
    print_row("Clips with the same label", "", int(np.sum(exact == quick)))


def falls_by_room():
    rooms = {}
    for sample in gbhlfd.read_datasets(data_folder() / "le2i.csv")[0].samples:
        falls = rooms.setdefault(sample.group, {}).setdefault(sample.path, [])
        falls += [(sample.start, sample.end, sample.label)] if sample.label == "fall" else []
    return rooms


def falls(folder):
    """Trained in Le2i's coffee room, which is timed, and tested on half of the home's videos."""
    rooms = falls_by_room()
    train, test = rooms["coffee_room"], dict(list(rooms["home"].items())[::2])
    model = gbhlfd.ActionClassifier(n_jobs=1)
    began = time.process_time()
    model.fit_intervals(list(train), list(train.values()))
    trained = time.process_time()
    for video in train:
        model.detect(video)
    training, detecting = trained - began, time.process_time() - trained
    print_header("Le2i", "Seconds to train", "Seconds to detect", "Ratio")
    print_row("Coffee room", *(f"{x:.1f}" for x in (training, detecting, training / detecting)))
    videos = list(enlarged(folder, test))
    exact, quick = (_figures(each, videos, test.values()) for each in (exactly(model), model))
    print_header(f"{len(videos)} videos of the home at 720 lines", "Exact", "Quick")
    for name in ("true", "caught", "false_alarms", "f1", "frame_f1"):
        print_row(name, f"{exact[name]:.3g}", f"{quick[name]:.3g}")


def _figures(model, videos, truths):
    counts = 0
    for video, truth in zip(videos, truths, strict=True):
        found = by_label((s.start, s.end, s.label) for s in model.detect(video))
        whole = Truth(by_label(truth), np.array([[0, duration(video)]]), frame_rate(video))
        counts += counts_row(compare(whole, found), ["fall"])
    return figures(counts, ["fall"])


PARTS = {part.__name__: part for part in (cost, clips, falls)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", default=list(PARTS), choices=list(PARTS))
    for part in parser.parse_args().parts:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["GBHLFD_CACHE"] = f"{folder}/cache"
            PARTS[part](Path(folder))


if __name__ == "__main__":
    main()
