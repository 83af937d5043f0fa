"""Measuring a model's cost on one core, stage by stage."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

lazy import av

from gbhlfd import _core
from gbhlfd.errors import VideoError
from gbhlfd.features.flow_plugins import flow_function
from gbhlfd.features.frame_loop import Target, push_frames, shortcuts_for
from gbhlfd.inference.model import Model
from gbhlfd.runtime.jobs import Jobs
from gbhlfd.video import raw_frames
from gbhlfd.video.clip import Clip


@dataclass(frozen=True)
class Speed:
    """CPU seconds per frame. The stages add up to the whole way from file to label."""

    frames: int
    stages: dict[str, float]

    @property
    def frames_per_second(self) -> float:
        return 1 / sum(self.stages.values())

    @property
    def decodes(self) -> float:
        """The cost in units of a bare PyAV decoding loop, which carries over between machines."""
        return sum(self.stages.values()) / self.stages["decode"]


def least_times(works: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """Each one's least CPU time. They take turns, so that a busy moment slows them all alike."""
    least = dict.fromkeys(works, float("inf"))
    for _ in range(rounds):
        for name, work in works.items():
            start = time.process_time()
            work()
            least[name] = min(least[name], time.process_time() - start)
    return least


def bare_decode(paths: Sequence[Path]) -> None:
    for path in paths:
        with av.open(path.absolute()) as container:
            stream = container.streams.video[0]
            stream.cctx.thread_count = 1
            for _ in container.decode(stream):
                pass


def measure(model: Model, paths: Sequence[Path], rounds: int = 5) -> Speed:
    """Runs ever longer beginnings of the pipeline; a stage costs what it adds."""
    clips, recipe = [Clip(path) for path in paths], model.recipe

    def read() -> int:
        return sum(
            1
            for clip in clips
            for _ in raw_frames(clip.video, shortcuts=shortcuts_for(clip, recipe))
        )

    def through(make: Callable[..., Target[Any]], *arguments: Any) -> Callable[[], object]:
        def run() -> None:
            target = make(recipe.core, *arguments, flow_function(recipe))
            for clip in clips:
                push_frames(target, clip, model.recipe)

        return run

    def predict() -> None:
        for prediction in model.predict(clips, Jobs(1), cached=False):
            if isinstance(prediction, VideoError):
                raise prediction

    frames = read()
    works = {
        "decode": lambda: bare_decode(paths),
        "hand over": read,
        "working frame": through(_core.FieldProbe, False),
        "fields": through(_core.FieldProbe, True),
        "votes and pooling": through(_core.DescriptorProbe),
        "appearance, encoding and scores" if model.appearance else "encoding and scores": predict,
    }
    totals = [0.0, *least_times(works, rounds).values()]
    costs = [(after - before) / frames for before, after in pairwise(totals)]
    return Speed(frames, dict(zip(works, costs, strict=True)))
