"""Accuracy on J-HMDB, hand washing, Weizmann and UT-Interaction, each by its own protocol."""

import argparse
import statistics

import numpy as np
from shared_data import data_folder, print_header, print_row

import gbhlfd
from gbhlfd.evaluation import protocols
from gbhlfd.evaluation.clips import evaluate_recipe
from gbhlfd.runtime.jobs import Jobs
from gbhlfd.training.from_samples import Trainer
from gbhlfd.video.clip import ClipOptions

SETS = {
    "J-HMDB": ["jhmdb_split1", "jhmdb_split2", "jhmdb_split3"],
    "Hand washing": ["handwash"],
    "Weizmann": ["weizmann"],
    "UT-Interaction": ["ut_interaction"],
}


def protocol_of(name):
    datasets = [gbhlfd.read_datasets(data_folder() / f"{sheet}.csv")[0] for sheet in SETS[name]]
    return protocols.for_training(datasets, repeats=None, seed=0)


def accuracy_cell(name, folds):
    """The mean over the folds. Official splits also give their first."""
    first = f" ({100 * folds[0]:.1f})" if len(SETS[name]) > 1 else ""
    return f"{100 * statistics.fmean(folds):.1f}{first}"


def held_out_probabilities(encoded, jobs, train, test):
    """For each tested row, whether its label wins and its probability, and then the model."""
    store, model = encoded.store, encoded.fit(jobs, train)
    vectors = store.mirror.restore(store.read(test)) if store.mirror else store.read(test)
    probabilities = np.array([model.core.classify(vector, True)[1] for vector in vectors])
    truth = [model.classes.index(label) for label in encoded.labels[test]]
    return probabilities.argmax(axis=1) == truth, probabilities[range(len(test)), truth], model


def with_shared_codebooks(protocol, trainer):
    """The codebooks, which see no labels, are learnt once from all the clips."""
    samples = [sample for fold in protocol.folds for sample in fold.test]
    with trainer.encode(samples) as encoded:
        for fold in protocol.folds:
            rows = (np.array([samples.index(sample) for sample in side]) for side in fold)
            yield held_out_probabilities(encoded, trainer.jobs, *rows)[0].mean()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--presets", nargs="+", default=["fast", "balanced", "accurate"])
    parser.add_argument("--sets", nargs="+", default=list(SETS), choices=list(SETS))
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument(
        "--share-codebooks", action="store_true", help="among the folds of a set without splits"
    )
    arguments = parser.parse_args()
    print_header("Preset", "Data", "Seed", "Accuracy", "Calibration error")
    for preset in arguments.presets:
        for name in arguments.sets:
            for seed in range(arguments.seeds):
                recipe, protocol = gbhlfd.Recipe(preset, seed=seed), protocol_of(name)
                trainer = Trainer(recipe, Jobs(arguments.jobs), ClipOptions())
                if arguments.share_codebooks and len(SETS[name]) == 1:
                    folds, error = list(with_shared_codebooks(protocol, trainer)), "-"
                else:
                    run = evaluate_recipe(name, protocol, trainer)
                    folds, error = run.fold_accuracies, f"{run.expected_calibration_error:.3f}"
                print_row(f"`{preset}`", name, seed, accuracy_cell(name, folds), error)


if __name__ == "__main__":
    main()
