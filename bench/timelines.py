"""Timelines on held-out groups: falls, lying down, feeding fish, hand washing and Weizmann."""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np
from processes import GBHLFD, run
from recordings import WEIZMANN_FPS, weizmann_clips, weizmann_trial, write_washes
from shared_data import data_folder, print_header, print_row

import gbhlfd
from gbhlfd.evaluation.comparison import Truth, by_label, compare
from gbhlfd.evaluation.segment_metrics import counts_row, figures

WEIZMANN_TRIALS = 8


def evaluated(sheet, preset):
    return json.loads(run(*GBHLFD, "evaluate", sheet, "--preset", preset, "--json").output)


def falls(preset):
    result = evaluated(data_folder() / "le2i.csv", preset)
    fall = result["per_class"]["fall"]
    yield f"Le2i: falls caught of {fall['true']}", round(fall["event_recall"] * fall["true"])
    alarms = fall["false_alarms_per_hour"] * result["seconds"] / 3600
    yield f"Le2i: false alarms in {result['seconds'] / 60:.0f} minutes", round(alarms)


def down(preset):
    result = evaluated(data_folder() / "le2i_down.csv", preset)
    yield "Le2i: frame F1 of `down`", f"{result['per_class']['down']['frame_f1']:.2f}"


def fish(preset):
    result = evaluated(data_folder() / "fish_feeding.csv", preset)
    yield f"Fish: bouts found for {result['true']}", result["predicted"]
    yield "Fish: frame F1 of `feeding`", f"{result['per_class']['feeding']['frame_f1']:.2f}"


def washing(preset):
    with tempfile.TemporaryDirectory() as folder:
        result = evaluated(write_washes(Path(folder)), preset)
    yield "Hand washing, joined: segment F1", f"{result['f1']:.2f}"


def weizmann(preset):
    clips, results = weizmann_clips(), {"intervals": [], "trimmed clips": []}
    for seed in range(WEIZMANN_TRIALS):
        (video, intervals), trimmed, test = weizmann_trial(clips, seed)
        model = gbhlfd.ActionClassifier(preset)
        results["intervals"].append(segment_f1(model.fit_intervals([video], [intervals]), *test))
        model.fit([frames for *_, frames in trimmed], [label for _, label, _ in trimmed])
        results["trimmed clips"].append(segment_f1(model, *test))
    for kind, scores in results.items():
        yield f"Stitched Weizmann, from {kind}: segment F1", f"{np.mean(scores):.2f}"


def segment_f1(model, video, truth):
    found = [(segment.start, segment.end, segment.label) for segment in model.detect(video)]
    whole = Truth(by_label(truth), np.array([[0, len(video) / WEIZMANN_FPS]]), WEIZMANN_FPS)
    classes = model.classes_.tolist()
    return figures(counts_row(compare(whole, by_label(found)), classes), classes)["f1"]


def trained(sheet, preset):
    with tempfile.TemporaryDirectory() as folder:
        run(*GBHLFD, "train", data_folder() / sheet, "-o", f"{folder}/m.gbh", "--preset", preset)
        return gbhlfd.load(f"{folder}/m.gbh")


def darkened(frames, random):
    dark = 0.12 * frames[..., 1] + random.normal(5, 1, frames.shape[:3])
    return dark.clip(0, 255).astype(np.uint8)


def unfamiliar_videos():
    def paths(sheet):
        return [sample.path for sample in gbhlfd.read_datasets(data_folder() / sheet)[0].samples]

    random, weizmann = np.random.default_rng(0), [frames for *_, frames in weizmann_clips()]
    return {
        "Weizmann": weizmann,
        "darkened Weizmann": [darkened(frames, random) for frames in weizmann],
        "UT-Interaction": paths("ut_interaction.csv"),
        "hand washing": paths("handwash.csv")[::6],
        "J-HMDB": paths("jhmdb_split1.csv")[::6],
        "Le2i": sorted((data_folder() / "le2i").glob("*.mp4"))[::6],
    }


def unfamiliar(preset):
    """Each model watches other people in other places. Some in Le2i do walk and bend."""
    videos = unfamiliar_videos()
    for name, sheet, shown in (
        ("fall", "le2i.csv", [kind for kind in videos if kind != "Le2i"]),
        ("Weizmann", "weizmann.csv", ["hand washing", "Le2i"]),
    ):
        model = trained(sheet, preset)
        for kind in shown:
            timelines = [model.timeline(video) for video in videos[kind]]
            seconds = sum(timeline.end - timeline.start for timeline in timelines)
            found = sum(len(timeline.segments) for timeline in timelines)
            yield f"A {name} model on {seconds:.0f} s of {kind}: segments", found


PARTS = {part.__name__: part for part in (falls, down, fish, washing, weizmann, unfamiliar)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--preset", default="balanced")
    parser.add_argument("--parts", nargs="+", default=list(PARTS), choices=list(PARTS))
    arguments = parser.parse_args()
    print_header("Figure", f"`{arguments.preset}`")
    for part in arguments.parts:
        for row in PARTS[part](arguments.preset):
            print_row(*row)


if __name__ == "__main__":
    main()
