"""What each ingredient adds to `balanced`, found by taking it away.

Only the training side of J-HMDB split 1 is used. The classifier is cross-validated in five folds
of whole source videos; the codebooks, which see no labels, are learnt once from all of that side.
"""

import argparse
import json

import numpy as np
from shared_data import data_folder, print_header, print_row
from sklearn.model_selection import GroupKFold

from gbhlfd import Clip, Recipe, read_datasets
from gbhlfd.jobs import Jobs
from gbhlfd.learning.from_clips import training_set
from gbhlfd.video import raw_frames

BALANCED = Recipe("balanced")


def only_branch(name):
    settings = BALANCED.settings
    settings["branches"] = [branch for branch in settings["branches"] if branch["name"] == name]
    return Recipe.from_json(json.dumps(settings))


CHANGES = {
    "Nothing": BALANCED,
    "Sampling only where things move": BALANCED.replace(motion_ratio=0, motion_floor=0),
    "TV-L1 flow, for Lucas-Kanade": BALANCED.replace(flow="lucas_kanade"),
    "The coarse branch": only_branch("main"),
    "GBH, HOF and HOG beside MBH": BALANCED.replace(fields="mbh"),
    "HOG alone": BALANCED.replace(**{"main.fields": "mbh,gbh,hof"}),
    "The temperature": BALANCED.replace(temperature=1),
    "Context": BALANCED.replace(context=False),
    "Mirroring": BALANCED.replace(mirror=False),
    "Per-word normalisation": BALANCED.replace(word_norm=False),
    "RootSIFT": BALANCED.replace(root_sift=False),
    "Whitening": BALANCED.replace(whiten=False),
    "Subtracting the camera's pan": BALANCED.replace(steady=False),
    "All patch lengths but 8 and 16 frames": BALANCED.replace(lengths=[4, 8]),
    "Ridge with rare classes lifted, for the SVM": BALANCED.replace(classifier="svm"),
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
    """Accuracy, and the mean of -log(the probability of the right class)."""
    jobs, right, losses = Jobs(-1), [], []
    with training_set(clips, labels, recipe, jobs, groups=sources) as encoded:
        store = encoded.store
        for train, test in GroupKFold(5).split(labels, groups=sources):
            model, vectors = encoded.fit(jobs, train), store.read(test)
            for row, vector in zip(
                test, store.mirror.restore(vectors) if store.mirror else vectors, strict=True
            ):
                probabilities, truth = (
                    model.core.classify(vector, True)[1],
                    model.classes.index(labels[row]),
                )
                right.append(probabilities.argmax() == truth)
                losses.append(-np.log(probabilities[truth]))
    return 100 * np.mean(right), np.mean(losses)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=1)
    seeds = range(parser.parse_args().seeds)
    dataset = read_datasets(data_folder() / "jhmdb_split1.csv")[0]
    samples = [sample for sample in dataset.samples if sample.split == "train"]
    clips, labels = [decoded(s.path) for s in samples], [s.label for s in samples]
    # HMDB names a clip SOURCE_LABEL_TAGS.
    sources = [sample.path.name.rpartition(f"_{sample.label}_")[0] for sample in samples]
    print_header("Taken away", "Accuracy", "Log loss")
    for name, recipe in CHANGES.items():
        runs = [cross_validate(clips, labels, sources, recipe.replace(seed=seed)) for seed in seeds]
        accuracy, loss = np.mean(runs, axis=0)
        print_row(name, f"{accuracy:.1f}", f"{loss:.2f}")


if __name__ == "__main__":
    main()
