"""The stages of detection, each to be run alone. Every one takes what the one before it yields.

>>> import gbhlfd
>>> from gbhlfd.synthetic import draw_clip
>>> labels = ["wave", "walk"] * 4
>>> model = gbhlfd.ActionClassifier("fast").fit(map(draw_clip, labels, range(8)), labels)
>>> video = draw_clip("walk", 99)
>>> scores = list(window_scores(model, window_vectors(model, blocks(model, video))))
>>> segments(model, scores, threshold=0.4) == model.detect(video, threshold=0.4)
True
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gbhlfd import _core
from gbhlfd.features.flow_plugins import flow_function
from gbhlfd.features.frame_loop import clip_frames, frame_pusher, naming
from gbhlfd.features.windows import BLOCK_DTYPE, Block, Listener
from gbhlfd.timeline import DEFAULT_THRESHOLD, Segment, segment_windows
from gbhlfd.video.clip import AnyVideo, as_clip
lazy from gbhlfd.inference.model import Model

__all__ = ["Block", "blocks", "segments", "window_scores", "window_vectors"]

Step = tuple[Block, NDArray[np.float32]]


class Fitted(Protocol):
    """An :class:`ActionClassifier` that has been fitted or loaded."""

    model_: Model


def blocks(model: Fitted, video: AnyVideo) -> Iterator[Step]:
    """Each block with its statistics, which add up. A block without descriptors has none."""
    clip, core, recipe = as_clip(video), model.model_.core, model.model_.recipe
    clip, ready = model.model_.viewing(clip), _Ready()
    encoder = _core.BlockEncoder(core.window_plan(), ready.add, flow_function(recipe))
    push = frame_pusher(encoder, clip)
    with naming(clip.name), clip_frames(clip, recipe) as frames:
        for frame in frames:
            push(frame, frame.seconds(recipe.frame_rate))
            yield from ready.take()
        encoder.finish()
    yield from ready.take()


def window_vectors(model: Fitted, blocks: Iterable[tuple[Block, ArrayLike]]) -> Iterator[Step]:
    """Each block with the vector of the window around it."""
    plan = model.model_.core.window_plan()
    return _through(lambda listener: _core.WindowEncoder(plan, listener), blocks)


def window_scores(
    model: Fitted,
    vectors: Iterable[tuple[Block, ArrayLike]],
    appearance: Callable[[float], ArrayLike] | None = None,
) -> Iterator[Step]:
    """Each block with its window's raw scores. A model that was trained with ``appearance`` needs
    it here as a function from a window's middle, in seconds, to the vector."""
    at = None if appearance is None else lambda seconds, _: appearance(seconds)
    return _through(lambda listener: _core.WindowScorer(model.model_.core, listener, at), vectors)


def segments(
    model: Fitted, scores: Iterable[tuple[Block, ArrayLike]], threshold: float = DEFAULT_THRESHOLD
) -> list[Segment]:
    """The segments, by starting time."""
    segmenter = _core.Segmenter(model.model_.core.segment_rules(), threshold)
    found: list[Segment] = []
    for block, raw in scores:
        found += segment_windows(segmenter, np.array([block], BLOCK_DTYPE), np.array([raw]))[0]
    return sorted(found, key=lambda segment: (segment.start, segment.end))


class _Ready:
    """What a stage has made, and the caller has not yet taken."""

    def __init__(self) -> None:
        self._steps: deque[Step] = deque()

    def add(self, fields: tuple[Any, ...], values: NDArray[np.float32]) -> None:
        self._steps.append((Block(*fields), values))

    def take(self) -> Iterator[Step]:
        while self._steps:
            yield self._steps.popleft()


def _through(
    make_stage: Callable[[Listener], _core.WindowEncoder | _core.WindowScorer],
    steps: Iterable[tuple[Block, ArrayLike]],
) -> Iterator[Step]:
    ready = _Ready()
    stage = make_stage(ready.add)
    for block, values in steps:
        stage.push(block, values)
        yield from ready.take()
