"""Segments of frames that are pushed one at a time."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
lazy from numpy.typing import ArrayLike, NDArray

from gbhlfd import _core
from gbhlfd.errors import VideoError
from gbhlfd.features.flow_plugins import flow_function
from gbhlfd.features.frame_loop import LayoutCache
from gbhlfd.features.sparse_frames import describe_sparse
from gbhlfd.timeline import DEFAULT_THRESHOLD, Extent, Segment, Timeline, WindowScores
from gbhlfd.video import RawFrame, raw_frames
from gbhlfd.video.notes import note
from gbhlfd.video.view import View
lazy from gbhlfd.inference.model import Model

type _WindowRows = defaultdict[str, list[NDArray[np.float64]]]


class Stream:
    """Takes frames as they come, and returns each segment once it has ended.

    The same frames give the same segments as :meth:`ActionClassifier.detect` does for a file.
    """

    def __init__(
        self,
        model: Model,
        *,
        threshold: float = DEFAULT_THRESHOLD,
        view: View | None = None,
        keep_windows: bool = False,
        name: str = "the stream",
    ) -> None:
        self._model = model
        self._layouts = LayoutCache(None)
        self._windows: _WindowRows | None = defaultdict(list) if keep_windows else None
        on_window = None if self._windows is None else _recorder(self._windows)
        # No live frame comes twice, so the cache would only fill up.
        self._looks = model.recent_looks(cached=False)
        self.core = _core.Detector(
            model.core,
            threshold,
            on_window,
            flow_function(model.recipe),
            view,
            partial(note, name),
            self._looks,
        )
        self._pushed = 0
        self._name, self._rate_watch = name, _core.RateWatch(model.frame_rate)

    @property
    def delay(self) -> float:
        """Seconds past a segment's end. The first frame that late, or an earlier, returns it."""
        return max(self.delays.values())

    @property
    def delays(self) -> dict[str, float]:
        """The same for each class."""
        return {name: self.core.delay(n) for n, name in enumerate(self._model.class_names)}

    def push(
        self,
        frame: NDArray[np.uint8] | RawFrame,
        time: float | None = None,
        *,
        gaze: tuple[float, float] | None = None,
        weights: ArrayLike | None = None,
    ) -> list[Segment]:
        """Takes an ``(H, W)`` or ``(H, W, 3)`` RGB frame, and its time in seconds.

        Without times, frames are taken to be at the model's rate. ``gaze`` is in pixels.
        """
        if not isinstance(frame, RawFrame):
            frame = _raw_frame(frame)._replace(number=self._pushed)
        if time is None:
            time = frame.seconds(self._model.frame_rate)
        layout = self._layouts(frame.layout)
        ended = self.core.push(
            layout, frame.planes, frame.strides, time, frame.number, gaze, weights
        )
        if self._looks:
            if not self._pushed:
                self._looks.begin(self.view)
            self._looks.add(frame, time)
        self._pushed += 1
        if (sparse := self._rate_watch.push(time)) and not sparse.has_ended:
            note(self._name, describe_sparse(sparse, self._model.frame_rate))
        return list(map(Segment.of_core, ended))

    def finish(self) -> list[Segment]:
        """Returns the remaining segments. The stream can then start again."""
        self._pushed = 0
        self._rate_watch.finish()
        return list(map(Segment.of_core, self.core.finish()))

    @property
    def ongoing(self) -> list[Segment]:
        """The segments that have begun and not ended, as far as they are known.

        There is at most one for each label and region, and :meth:`push` or :meth:`finish` will
        return each. Until then its end, score and box change, and its start may move a little.
        """
        return list(map(Segment.of_core, self.core.ongoing()))

    @property
    def view(self) -> View:
        """The regions and masks in use, which the first frame settles."""
        return View.of_core(self.core.view())

    def timelines(
        self, source: str, extent: Extent, segments: Sequence[Segment]
    ) -> tuple[Timeline, ...]:
        """Each region's segments, with the classes, and the window scores if those were kept."""
        return tuple(
            extent.timeline(
                source,
                self._model.class_names,
                (segment for segment in segments if segment.region == region),
                self._scores(region or ""),
                region,
                crop,
                self.view.ignore,
            )
            for region, crop in self.view.places
        )

    def _scores(self, region: str) -> WindowScores | None:
        if self._windows is None:
            return None
        table = np.reshape(self._windows[region], (-1, 2 + 2 * len(self._model.class_names)))
        raw, smoothed = np.split(table[:, 2:], 2, axis=1)
        return WindowScores(table[:, 0], table[:, 1], raw, smoothed)


def _recorder(rows: _WindowRows) -> Callable[[_core.WindowScores], None]:
    return lambda w: rows[w.region].append(np.array([w.start, w.end, *w.raw, *w.smoothed]))


def _raw_frame(pixels: NDArray[np.uint8]) -> RawFrame:
    shape = getattr(pixels, "shape", ())
    if len(shape) < 2 or shape[2:] not in ((), (3,)) or pixels.dtype != np.uint8:
        got = f"{pixels.dtype} of shape {shape}" if shape else type(pixels).__name__
        raise VideoError(f"a frame must be a uint8 array of shape (H, W) or (H, W, 3), got {got}")
    return next(raw_frames(pixels[None]))
