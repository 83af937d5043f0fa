"""A video together with the part of it to look at, and what a recipe may need beside its pixels."""

import math
import os
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
lazy from numpy.typing import ArrayLike, NDArray

from gbhlfd.errors import VideoError
from gbhlfd.video import Video, duration, frame_count, frame_rate, raw_frames, video_name
from gbhlfd.video.columns import column_values
from gbhlfd.video.frame import DEFAULT_FPS
from gbhlfd.video.notes import holding_notes
from gbhlfd.video.view import Ignored, Regions, View, masks_of


@dataclass(frozen=True, eq=False)
class Clip:
    """Goes wherever a video goes.

    Attributes:
        video: A file, a TIFF stack, a folder of numbered images or stacks, or a
            ``(T, H, W[, 3])`` ``uint8`` array.
        fps: The frame rate, where the video has none or a wrong one.
        start, end: The time range, in seconds.
        crop: ``(x, y, width, height)`` in pixels of the upright picture.
        gaze: For ``weighting=gaze``: a ``time,x,y`` file, such rows as an ``(n, 3)`` array, or one
            ``(x, y)`` per frame. Positions are pixels, or fractions of the picture.
        weights: For ``weighting=given``: values from 0 to 1 at any size, as one ``(H, W)`` map, a
            ``(T, H, W)`` array, or a function from an RGB frame to its map.
        regions: Names, each with its ``(x, y, width, height)``. Each gets its own timeline.
        ignore: What must not count: a rectangle, a mask image (a file or an ``(H, W)`` array) that
            is white there, or a list of these.
        whole_picture: Take no crop, regions or masks from a model.
    """

    video: Video
    fps: float | None = None
    start: float | None = None
    end: float | None = None
    crop: tuple[int, int, int, int] | None = None
    gaze: str | os.PathLike[str] | ArrayLike | None = None
    weights: ArrayLike | Callable[[NDArray[np.uint8]], ArrayLike] | None = None
    regions: Regions | None = None
    ignore: Ignored = None
    whole_picture: bool = False

    def __post_init__(self) -> None:
        # As plain values they compare, and travel to a cluster without their files.
        object.__setattr__(self, "regions", View.of(None, self.regions, None, False).regions)
        object.__setattr__(self, "ignore", masks_of(self.ignore))

    @property
    def view(self) -> View:
        return View.of(self.crop, self.regions, self.ignore, self.whole_picture)

    def with_view(self, view: View) -> Clip:
        regions, ignore, whole = view
        return replace(self, crop=None, regions=regions, ignore=ignore, whole_picture=whole)

    def each_region(self) -> list[Clip]:
        return [replace(self, crop=None, regions=[r]) for r in self.view.regions] or [self]

    def picture_size(self) -> tuple[int, int]:
        """The upright width and height of its first frame."""
        with (
            holding_notes(),
            closing(raw_frames(self.video, fps=self.fps, start=self.start)) as frames,
        ):
            return next(frames).layout.upright_size()

    @property
    def name(self) -> str:
        return video_name(self.video)

    def rate(self) -> float | None:
        """Frames per second, or None for an array or a folder of images without ``fps``."""
        return self.fps or frame_rate(self.video)

    def span(self, usual_rate: float = DEFAULT_FPS) -> tuple[float, float]:
        """When the part to look at starts and ends. A video without times is at ``usual_rate``."""
        video = self.video
        seconds, own_rate = duration(video), frame_rate(video)
        if seconds is None or own_rate is None:
            seconds = (frame_count(video) or 0) / (self.fps or usual_rate)
        elif self.fps:
            seconds *= own_rate / self.fps
        return self.start or 0.0, min(seconds, self.end or math.inf)

    def __getstate__(self) -> dict[str, Any]:
        """Paths travel absolute, because a worker has its own working folder."""
        return {
            name: Path(value).absolute() if isinstance(value, str | os.PathLike) else value
            for name, value in vars(self).items()
        }


type AnyVideo = Video | Clip


@dataclass(frozen=True)
class ClipOptions:
    """What a command applies to every video that it reads."""

    fps: float | None = None
    crop: tuple[int, int, int, int] | None = None
    start: float | None = None
    end: float | None = None
    regions: Regions = ()
    ignore: Ignored = ()
    whole_picture: bool = False

    @property
    def view(self) -> View:
        return View.of(self.crop, self.regions, self.ignore, self.whole_picture)

    def clip(self, path: Path, gaze: Path | None = None) -> Clip:
        return Clip(
            path,
            self.fps,
            self.start,
            self.end,
            self.crop,
            gaze,
            regions=self.regions,
            ignore=self.ignore,
            whole_picture=self.whole_picture,
        )


def as_clip(video: AnyVideo) -> Clip:
    return video if isinstance(video, Clip) else Clip(video)


def as_clips(videos: Iterable[AnyVideo]) -> list[Clip]:
    one_array = isinstance(videos, np.ndarray) and (
        videos.ndim == 3 or (videos.ndim == 4 and videos.shape[-1] == 3)
    )
    if one_array or isinstance(videos, str | os.PathLike | Clip):
        raise VideoError("expected a list of videos, got one video; write [video]")
    return [as_clip(video) for video in column_values(videos, "videos", VideoError)]
