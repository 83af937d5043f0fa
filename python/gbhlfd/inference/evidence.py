"""Which patches speak for and against a label."""

from collections import deque
from collections.abc import Generator
from typing import Any, NamedTuple

import numpy as np
lazy from numpy.typing import NDArray

from gbhlfd import _core
from gbhlfd.errors import GbhlfdError
from gbhlfd.features.flow_plugins import flow_function
from gbhlfd.features.frame_loop import clip_frames, frame_pusher, naming
lazy from gbhlfd.inference.model import Model
lazy from gbhlfd.video.clip import Clip


class Evidence(NamedTuple):
    """Why the window around the block from ``start`` to ``end`` has its score for ``label``.

    ``score`` is the classifier's own, and equals ``bias + values.sum()``. The arrays have a row for
    each descriptor of each patch: its ``(x, y, width, height)`` in the upright picture, its
    ``(start, end)`` in seconds, and what it adds to the score.
    """

    start: float
    end: float
    label: str
    score: float
    bias: float
    boxes: NDArray[np.int64]
    times: NDArray[np.float64]
    values: NDArray[np.float64]


def class_index(model: Model, label: Any) -> int | None:
    if label is None:
        return None
    if str(label) not in model.class_names:
        raise GbhlfdError(f"the model has no label {label!r}, only {', '.join(model.class_names)}")
    return model.class_names.index(str(label))


def explain(model: Model, clip: Clip, label: Any = None) -> Generator[Evidence]:
    """Without a ``label``, each window's best is explained."""
    ready: deque[Evidence] = deque()

    def add(start: float, end: float, index: int, score: float, bias: float, rows: Any) -> None:
        patches = rows[:, :4].astype(np.int64), rows[:, 4:6], rows[:, 6]
        ready.append(Evidence(start, end, model.class_names[index], score, bias, *patches))

    recipe, clip = model.recipe, model.viewing(clip)
    explainer = _core.Explainer(model.core, add, class_index(model, label), flow_function(recipe))
    push = frame_pusher(explainer, clip)
    with naming(clip.name), clip_frames(clip, recipe) as frames:
        for frame in frames:
            push(frame, frame.seconds(recipe.frame_rate))
            while ready:
                yield ready.popleft()
        explainer.finish()
    yield from ready
