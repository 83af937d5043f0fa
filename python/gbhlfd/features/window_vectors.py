"""One vector for each sliding window of a video."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gbhlfd import _core
from gbhlfd.features.flow_plugins import flow_function
from gbhlfd.features.windows import Listener
from gbhlfd.learning.codebooks import Codebooks
from gbhlfd.recipe import Recipe

_BLOCK_SECONDS = 0.2
_FEWEST_BLOCK_FRAMES = 3
_TWITCH_SECONDS = 0.45
# Blocks on each side of a window's middle. Longer windows blur the edges of segments.
_REACHES = (1, 3)


class WindowShape(NamedTuple):
    block_frames: int
    reach: int

    @classmethod
    def for_actions(cls, frames: float, rate: float) -> WindowShape:
        """A window about half as long as an action of so many frames."""
        block = max(round(rate * _BLOCK_SECONDS), _FEWEST_BLOCK_FRAMES)
        return cls(block, int(np.clip(round((frames / 2 / block - 1) / 2), *_REACHES)))

    @classmethod
    def for_bouts(cls, shortest_seconds: float, rate: float) -> WindowShape:
        """The shortest window, since longer context comes after the scores. Twitches get finer
        blocks too."""
        usual = cls.for_actions(0, rate)
        if shortest_seconds >= _TWITCH_SECONDS:
            return usual
        return usual._replace(block_frames=max(round(0.6 * usual.block_frames), 2))

    @classmethod
    def usual(cls, rate: float) -> WindowShape:
        """A window of about a second."""
        return cls.for_actions(2 * rate, rate)


@dataclass(frozen=True)
class WindowVectors:
    """The stages from frames to window vectors."""

    codebooks: Codebooks
    shape: WindowShape

    @property
    def recipe(self) -> Recipe:
        return self.codebooks.recipe

    @property
    def seconds(self) -> float:
        """Of a block."""
        return self.shape.block_frames / self.recipe.frame_rate

    @property
    def seconds_seen(self) -> float:
        """On each side of a window's middle. Patches reach about a block past their window."""
        return (self.shape.reach + 1.5) * self.seconds

    def window_plan(self) -> _core.WindowPlan:
        return _core.WindowPlan(self.codebooks.core, *self.shape)

    def recent_looks(self) -> None:
        return None

    def stages(self, listener: Listener, *_: object) -> _core.BlockEncoder:
        plan = self.window_plan()
        windows = _core.WindowEncoder(plan, listener)
        return _core.BlockEncoder(plan, windows, flow_function(self.recipe))
