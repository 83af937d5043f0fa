"""The stages of all a clip's regions, fed from one decode."""

from collections import deque
from typing import Any

from gbhlfd.features.frame_loop import regions_pusher
lazy from gbhlfd.features.windows import Listener, WindowSource
lazy from gbhlfd.video import RawFrame
lazy from gbhlfd.video.clip import Clip


class RegionStages:
    """``listener`` is told of a block once for each region in turn, and then of the next block."""

    def __init__(self, source: WindowSource, clip: Clip, listener: Listener) -> None:
        waiting: list[deque[Any]] = [deque() for _ in clip.view.places]

        def listener_of(own: deque[Any]) -> Listener:
            def take(*window: Any) -> None:
                own.append(window)
                # All regions see the same times, so they have the same blocks.
                if all(waiting):
                    for windows in waiting:
                        listener(*windows.popleft())

            return take

        self._looks = looks = source.recent_looks()
        if looks:
            looks.begin(clip.view)
        self._encoders = [
            source.stages(listener_of(own), looks, n) for n, own in enumerate(waiting)
        ]
        self._push = regions_pusher(self._encoders, clip)

    def push(self, frame: RawFrame, time: float) -> None:
        self._push(frame, time)
        if self._looks:
            self._looks.add(frame, time)

    def enter(self, clock: tuple[Any, ...]) -> None:
        for encoder in self._encoders:
            encoder.enter(clock)

    def finish(self, *, refuse_short: bool) -> None:
        for encoder in self._encoders:
            encoder.finish(refuse_short=refuse_short)
