"""Keeping a saved model's own training videos out of its test."""

import warnings

from gbhlfd.errors import DatasetError, GbhlfdWarning
from gbhlfd.evaluation.protocols import Protocol, for_saved_model
from gbhlfd.inference.model import Model
from gbhlfd.labels import Dataset
from gbhlfd.video.fingerprint import fingerprint


def for_unseen_videos(dataset: Dataset, model: Model, model_name: str) -> Protocol:
    """What `for_saved_model` tests, less the videos that the model was trained on."""
    protocol = for_saved_model(dataset)
    trained_on = model.training_videos()
    if trained_on is None:
        warnings.warn(
            f"{model_name} has no fingerprints of its training videos, so gbhlfd cannot tell "
            "whether any of them is tested here; train it again to add them",
            GbhlfdWarning,
            stacklevel=2,
        )
        return protocol._replace(left_out=None)
    (fold,) = protocol.folds
    paths = {sample.path for sample in fold.test}
    seen = {path for path in paths if fingerprint(path) in trained_on}
    if seen == paths:
        videos = f"all {len(paths)} videos" if len(paths) > 1 else "the only video"
        raise DatasetError(
            f"{dataset.name}: {model_name} was trained on {videos} to be tested; give videos that "
            "it has not seen, or leave out --model to train afresh and hold some out"
        )
    if not seen:
        return protocol
    unseen = fold._replace(test=[sample for sample in fold.test if sample.path not in seen])
    videos = "1 video" if len(seen) == 1 else f"{len(seen)} videos"
    description = f"{protocol.description}, leaving out {videos} that it was trained on"
    return Protocol(description, [unseen], len(seen))
