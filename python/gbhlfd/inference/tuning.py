"""Overriding what training learnt of a class: its threshold, least bout and gap to bridge."""

import json
from collections.abc import Mapping
from typing import Any

from gbhlfd import _core
from gbhlfd.errors import GbhlfdError
from gbhlfd.inference.model import Model

# One value for every class, or values for some by their labels.
type PerClass = float | Mapping[Any, float] | None


def tuned(
    model: Model,
    *,
    threshold: PerClass = None,
    least_bout: PerClass = None,
    bridge_gap: PerClass = None,
) -> Model:
    if threshold is None and least_bout is None and bridge_gap is None:
        return model
    rules = json.loads(model.core.segment_rules().to_json())
    classes = rules["classes"]
    for index, level in _by_index(model, threshold):
        classes[index]["threshold"] = level
    for index, seconds in _by_index(model, bridge_gap):
        classes[index]["gap_seconds"] = seconds
    for index, seconds in _by_index(model, least_bout):
        # Smoothing over longer than a bout would hide the bouts that were asked for.
        smoothing = min(classes[index]["smoothing"], max(seconds, 0) // rules["block_seconds"])
        classes[index] |= {"least_seconds": seconds, "least_blocks": 0, "smoothing": smoothing}
    text = json.dumps(rules)
    _core.Segmenter(_core.SegmentRules(text), 0.5)  # It refuses a bad threshold.
    return model.with_metadata(segment_rules=text)


def with_shared_threshold(model: Model) -> Model:
    """Without the thresholds that its classes were given."""
    rules = json.loads(model.core.segment_rules().to_json())
    for own in rules["classes"]:
        own.pop("threshold", None)
    return model.with_metadata(segment_rules=json.dumps(rules))


def _by_index(model: Model, given: PerClass) -> list[tuple[int, float]]:
    if not isinstance(given, Mapping):
        return [] if given is None else [(n, float(given)) for n in range(len(model.classes))]
    places = {name: index for index, name in enumerate(model.class_names)}
    places |= {label: index for index, label in enumerate(model.classes)}
    if unknown := [label for label in given if label not in places]:
        known = ", ".join(model.class_names)
        raise GbhlfdError(f"the model has no class {unknown[0]!r}; its classes are {known}")
    return [(places[label], float(value)) for label, value in given.items()]
