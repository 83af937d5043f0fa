"""What each ingredient adds to `balanced`, found by taking it away, and what other settings do.

Only the training side of J-HMDB split 1 is used. The classifier is cross-validated in five folds
of whole source videos; the codebooks, which see no labels, are learnt once from all of that side.
"""

import argparse
from contextlib import nullcontext
from unittest.mock import patch

import numpy as np
from accuracy import held_out_probabilities
from shared_data import data_folder, print_header, print_row
from sklearn.model_selection import GroupKFold

from gbhlfd import Clip, Recipe, read_datasets
from gbhlfd.evaluation.speed import least_times
from gbhlfd.runtime.jobs import Jobs
from gbhlfd.training.from_clips import training_set
from gbhlfd.video import raw_frames

# No setting turns these off.
TEMPLATES = "Templates for either way"
TIMED_CLIPS = 40


REFERENCE = Recipe("balanced")
CHANGES = {
    "Nothing": REFERENCE,
    "Sampling only where things move": REFERENCE.replace(motion_ratio=0, motion_floor=0),
    "TV-L1 flow, for Lucas-Kanade": REFERENCE.replace(flow="lucas_kanade"),
    "All fields but MBH": REFERENCE.replace(fields="mbh"),
    "MBH's further dimensions": REFERENCE.replace(dimensions=48),
    "Choosing words by fewer values": REFERENCE.replace(word_dimensions=0),
    "The temperature": REFERENCE.replace(temperature=1),
    "Context": REFERENCE.replace(context=False),
    "Mirroring": REFERENCE.replace(mirror=False),
    TEMPLATES: REFERENCE,
    "Per-word normalisation": REFERENCE.replace(word_norm=False),
    "RootSIFT": REFERENCE.replace(root_sift=False),
    "Whitening": REFERENCE.replace(whiten=False),
    "Subtracting the camera's pan": REFERENCE.replace(steady=False),
    "All patch lengths but 8 and 16 frames": REFERENCE.replace(lengths=[4, 8]),
    "Ridge with rare classes lifted, for the SVM": REFERENCE.replace(classifier="svm"),
}
OTHER_SETTINGS = {
    "`flow=quick_tvl1`": REFERENCE.replace(flow="quick_tvl1"),
    "`flow_scale=0.67`": REFERENCE.replace(flow_scale=0.67),
    "`short_side=96`": REFERENCE.replace(short_side=96),
    "`patches=4500`": REFERENCE.replace(patches=4500),
    "`words=96`": REFERENCE.replace(words=96),
}


def decoded(path):
    """The luma, which is all that these recipes read, so that each clip is decoded once."""
    planes = [
        np.frombuffer(frame.planes[0], np.uint8)
        .reshape(-1, frame.strides[0])[:, : frame.layout.width]
        .copy()
        for frame in raw_frames(path)
    ]
    return Clip(
        np.clip((np.stack(planes) - 16.0) * 255 / 219 + 0.5, 0, 255).astype(np.uint8), fps=30
    )


def cross_validate(clips, labels, sources, recipe):
    """Accuracy, the mean of -log(the probability of the right class), and the last fold's model."""
    jobs, right, losses = Jobs(-1), [], []
    with training_set(clips, labels, recipe, jobs, groups=sources) as encoded:
        for train, test in GroupKFold(5).split(labels, groups=sources):
            wins, probabilities, model = held_out_probabilities(encoded, jobs, train, test)
            right.extend(wins)
            losses.extend(-np.log(probabilities))
    return 100 * np.mean(right), np.mean(losses), model


def microseconds_per_frame(models, clips):
    """The models take turns, so that a busy moment of the machine does not fall on one of them."""
    timed = clips[:: len(clips) // TIMED_CLIPS]
    works = {name: lambda m=model: list(m.predict(timed, Jobs())) for name, model in models.items()}
    frames = sum(len(clip.video) for clip in timed)
    return {name: 1e6 * seconds / frames for name, seconds in least_times(works, 8).items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=4)
    seeds = range(parser.parse_args().seeds)
    dataset = read_datasets(data_folder() / "jhmdb_split1.csv")[0]
    samples = [sample for sample in dataset.samples if sample.split == "train"]
    clips, labels = [decoded(s.path) for s in samples], [s.label for s in samples]
    # HMDB names a clip SOURCE_LABEL_TAGS.
    sources = [sample.path.name.rpartition(f"_{sample.label}_")[0] for sample in samples]
    figures, models = {}, {}
    for name, recipe in (CHANGES | OTHER_SETTINGS).items():
        no_templates = patch("gbhlfd.learning.classifier.fit_templates", return_value=None)
        with no_templates if name == TEMPLATES else nullcontext():
            runs = [cross_validate(clips, labels, sources, recipe.replace(seed=s)) for s in seeds]
        figures[name], models[name] = np.mean([run[:2] for run in runs], axis=0), runs[0][2]
    costs = microseconds_per_frame(models, clips)
    for title, names in (("Taken away", CHANGES), ("Settings", OTHER_SETTINGS)):
        print_header(title, "Accuracy", "Log loss", "µs per frame")
        for name in names:
            accuracy, loss = figures[name]
            print_row(name, f"{accuracy:.1f}", f"{loss:.2f}", f"{costs[name]:.0f}")


if __name__ == "__main__":
    main()
