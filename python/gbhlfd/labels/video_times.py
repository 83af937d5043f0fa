"""What reading labels needs to know of the videos' own times."""

from array import array
from collections.abc import Hashable, Sequence
from pathlib import Path

from gbhlfd.errors import DatasetError, VideoError
from gbhlfd.labels.identity import file_identity
from gbhlfd.labels.locator import exists
from gbhlfd.video import duration
from gbhlfd.video.frame_times import frame_edges

# The seconds by which a file's sound may outlast its picture.
MAX_OVERHANG = 2.0


class VideoTimes:
    """Measures a video once, when first asked. `fps` replaces the times of its frames, as
    does its rate in `own_rates`, which a project fills."""

    def __init__(self, fps: float | None) -> None:
        self.fps = fps
        self.own_rates: dict[Hashable, float] = {}
        self._lengths: dict[Path, float | None] = {}
        self._edges: dict[Path, Sequence[float]] = {}

    def fps_of(self, path: Path) -> float | None:
        return self.fps or (self.own_rates.get(file_identity(path)) if self.own_rates else None)

    def length(self, path: Path) -> float | None:
        """By the video's own times. None if it has none, is absent or cannot be read."""
        if path not in self._lengths:
            try:
                self._lengths[path] = duration(path) if exists(path) else None
            except VideoError:
                self._lengths[path] = None
        return self._lengths[path]

    def frame_count(self, path: Path) -> int | None:
        return len(edges) - 1 if (edges := self._edges_of(path)) else None

    def can_time_frames(self, path: Path) -> bool:
        return bool(self.fps_of(path) or self._edges_of(path))

    def of_frame(self, path: Path, number: float, origin: str) -> float:
        """When the frame starts. Frames past the last go on at the mean rate."""
        if fps := self.fps_of(path):
            return number / fps
        edges = self._edges_of(path)
        if not edges:
            cause = "has no frame rate that can be read" if exists(path) else "is missing"
            remedy = "--fps" if exists(path) else "--videos or --fps"
            raise DatasetError(
                f"{origin}: frame numbers cannot be timed, because {path} {cause}; give {remedy}"
            )
        count = len(edges) - 1
        return edges[int(number)] if number <= count else edges[-1] * number / count

    def _edges_of(self, path: Path) -> Sequence[float]:
        if path not in self._edges:
            try:
                self._edges[path] = array("d", frame_edges(path) if exists(path) else ())
            except VideoError:
                self._edges[path] = ()
        return self._edges[path]
