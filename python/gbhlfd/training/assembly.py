"""Putting what was learnt together as a model."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gbhlfd import _core
from gbhlfd.errors import DatasetError
from gbhlfd.features.appearance import Appearance
from gbhlfd.features.window_vectors import WindowShape
from gbhlfd.inference.model import Model, TrainingData
from gbhlfd.learning import calibration
from gbhlfd.learning.arrays import Flags, Floats, Tensors
from gbhlfd.learning.classifier import Classifier, Examples
from gbhlfd.learning.codebooks import Codebooks
from gbhlfd.learning.prototypes import STILL_LIMIT, fit_prototypes
from gbhlfd.recipe import Recipe
from gbhlfd.training.timeline_rules import Detection

_MOST_CLASSES = 10_000
# More would not fit in a model file's header.
_MOST_FINGERPRINTS = 500_000


def class_list(labels: Iterable[Any]) -> NDArray[Any]:
    """The sorted classes. Raises unless a model file can hold them."""
    values = [label.item() if isinstance(label, np.generic) else label for label in labels]
    for value in values:
        if not isinstance(value, str | int | float) or value != value or value in (np.inf, -np.inf):
            raise DatasetError(f"a label must be text or a finite number, got {value!r}")
    if len({isinstance(value, str) for value in values}) > 1:
        raise DatasetError("labels must be all text or all numbers")
    classes = np.unique(values)
    if len(classes) > _MOST_CLASSES:
        raise DatasetError(f"there are {len(classes)} classes; the limit is {_MOST_CLASSES}")
    for name in map(str, classes):
        if name.encode(errors="replace").decode() != name:
            raise DatasetError(f"the label {name!r} is not valid Unicode")
    return classes


def assemble(
    codebooks: Codebooks,
    classifier: Classifier,
    classes: Sequence[Any],
    *,
    examples: Examples,
    moved: Flags,
    window: WindowShape,
    detection: Detection,
    familiar_from: Floats | float,
    data: TrainingData,
    fingerprints: Sequence[str],
    appearance: Appearance | None,
    appearance_share: float,
) -> Model:
    """``moved`` says it of each of the examples."""
    scores, tested = classifier.scores, classifier.targets
    labelled = tested.any(axis=1)
    sharpness = calibration.fit_softmax(scores[labelled], tested[labelled]).sharpness
    metadata = {
        "preset": codebooks.recipe.name,
        "recipe": codebooks.recipe.to_json(),
        "classes": json.dumps(list(classes)),
        "behaviour": json.dumps(window._asdict()),
        "segment_rules": detection.rules_json(classes),
        **data.metadata(),
    }
    if 0 < len(fingerprints) <= _MOST_FINGERPRINTS:
        metadata["training_videos"] = " ".join(fingerprints)
    if appearance:
        learnt = {"size": len(classifier.layers["appearance.mean"]), "share": appearance_share}
        metadata["appearance"] = json.dumps(asdict(appearance.source) | learnt)
    calibrated = {
        "sharpness": np.array([sharpness]),
        "detection.gain": detection.gain,
        "detection.offset": detection.offset,
        "detection.rivalry": np.array(detection.rivalry, float),
        "detection.still": detection.still.astype(float),
        **_prototypes(codebooks.recipe, examples, moved, detection.still, familiar_from),
    }
    core = _core.Model(metadata, codebooks.tensors | classifier.layers | calibrated)
    return Model(core, codebooks.recipe.flow_function, appearance.choice if appearance else None)


def _prototypes(
    recipe: Recipe, examples: Examples, moved: Flags, still: Flags, limit: Floats | float
) -> Tensors:
    channels = recipe.core.channels()
    sizes = [channel.encoded_values for channel in channels]
    # Motion is what carries over to another scene, and in a still picture it is only noise.
    appearance = np.repeat(["hog" in channel.name.split(".") for channel in channels], sizes)
    motion = appearance if appearance.all() else ~appearance
    found = {"prototypes.moving": fit_prototypes(examples, moved, motion, limit)}
    if still.any() and appearance.any():
        found["prototypes.still"] = fit_prototypes(examples, ~moved, appearance, STILL_LIMIT)
    return found
