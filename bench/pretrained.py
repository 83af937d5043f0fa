"""A preset, a frozen pretrained network, and the two together, on the same folds and machine."""

import argparse

from accuracy import SETS, accuracy_cell, protocol_of
from shared_data import print_header, print_row, speed_clips
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, StandardScaler
from sklearn.svm import LinearSVC

import gbhlfd
from gbhlfd.evaluation.clips import evaluate_recipe
from gbhlfd.evaluation.speed import bare_decode, least_times
from gbhlfd.features.appearance import chosen_appearance
from gbhlfd.features.appearance_vectors import of_clips
from gbhlfd.runtime.jobs import Jobs
from gbhlfd.training.from_samples import Trainer
from gbhlfd.video.clip import Clip, ClipOptions

XCLIP = "microsoft/xclip-base-patch32"
NAMES = {XCLIP: "X-CLIP", "facebook/dinov2-small": "DINOv2-small"}


def peer_accuracies(protocol, network, recipe, jobs):
    """A linear SVM on the network's centred, unit-length vectors."""
    paths = sorted({sample.path for fold in protocol.folds for sample in (*fold.train, *fold.test)})
    vectors = dict(zip(paths, of_clips(network, list(map(Clip, paths)), recipe, jobs), strict=True))

    def rows(samples):
        return [vectors[sample.path] for sample in samples], [sample.label for sample in samples]

    svm = make_pipeline(StandardScaler(with_std=False), Normalizer(), LinearSVC(random_state=0))
    return [svm.fit(*rows(fold.train)).score(*rows(fold.test)) for fold in protocol.folds]


def accuracy_cells(name, network, recipe, jobs):
    """Of the preset, the peer and both."""
    protocol = protocol_of(name)
    alone, both = (
        evaluate_recipe(name, protocol, Trainer(recipe, jobs, ClipOptions(), appearance=each))
        for each in (None, network)
    )
    peer = peer_accuracies(protocol, network, recipe, jobs)
    return [accuracy_cell(name, f) for f in (alone.fold_accuracies, peer, both.fold_accuracies)]


def cost_cells(network, recipe, rounds):
    """In decodes, from file to label, on one thread and without the cache."""
    import torch

    torch.set_num_threads(1)
    paths = speed_clips()
    clips, labels = list(map(Clip, paths)), [number % 2 for number in range(len(paths))]
    alone, both = (
        gbhlfd.ActionClassifier(recipe, appearance=each).fit(clips, labels).model_
        for each in (None, network.choice)
    )
    network.load()
    works = {
        "decode": lambda: bare_decode(paths),
        "alone": lambda: list(alone.predict(clips, Jobs())),
        "peer": lambda: list(of_clips(network, clips, recipe, Jobs(), cached=False)),
        "both": lambda: list(both.predict(clips, Jobs(), cached=False)),
    }
    decode, *times = least_times(works, rounds).values()
    return [f"{seconds / decode:.3g}" for seconds in times]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--network", default=XCLIP)
    parser.add_argument("--preset", default="balanced")
    parser.add_argument("--sets", nargs="*", default=list(SETS), choices=list(SETS))
    parser.add_argument("--rounds", type=int, default=3, help="for the cost; 0 leaves it out")
    parser.add_argument("--jobs", type=int, default=-1)
    arguments = parser.parse_args()
    network, recipe = chosen_appearance(arguments.network), gbhlfd.Recipe(arguments.preset)
    columns = {"Decodes": cost_cells(network, recipe, arguments.rounds)} if arguments.rounds else {}
    for name in arguments.sets:
        columns[name] = accuracy_cells(name, network, recipe, Jobs(arguments.jobs))
    preset, peer = f"`{arguments.preset}`", NAMES.get(arguments.network, arguments.network)
    systems = [(preset, "Ours"), (peer, "Peer"), (f"{preset} + {peer}", "Ours with a network")]
    print_header("System", "Kind", *columns)
    for system, *cells in zip(systems, *columns.values(), strict=True):
        print_row(*system, *cells)


if __name__ == "__main__":
    main()
