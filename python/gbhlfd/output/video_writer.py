"""Encoding timed RGB frames as H.264 that browsers play."""

import itertools
import math
import os
from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
lazy import av
lazy from av.container import OutputContainer

from gbhlfd.errors import GbhlfdError, VideoError
from gbhlfd.output.clock import duration_text
from gbhlfd.runtime.atomic import replacing

_Pixels = NDArray[np.uint8]

VIDEO_FORMATS = {".mp4": "mp4", ".mkv": "matroska", ".avi": "avi"}

_CLOCK = Fraction(1, 90_000)  # MPEG's, in which every common frame period is a whole number.
_COARSE_CLOCK = Fraction(1, 1000)
# In ticks between two frames. Past it, FFmpeg closes the gap in an MP4 and fails on an AVI.
_LONGEST_STEP = {".mp4": 2**31 - 1, ".avi": 60_000}
_RATE_OF_A_SINGLE_FRAME = 25.0
_RATE_LIMITS = (0.01, 1000.0)
_BT601 = 6  # FFmpeg's number for the matrix that its RGB conversion uses.


def write_video(
    path: str | os.PathLike[str],
    frames: Iterable[tuple[float, _Pixels]],
    *,
    fps: float | None = None,
    seconds: float = 0.0,
    comment: str = "a video from gbhlfd",
) -> None:
    """Write (seconds, (H, W, 3) RGB) pairs to an .mp4, .mkv or .avi file.

    Frames keep their times, counted from the first. `fps` is the nominal rate, by default that of
    the first two frames; AVI can only place frames on that grid. An odd width or height grows by
    a repeated pixel, and frames that differ in size from the first are scaled to it. `seconds`
    is the video's length, if known, which lets an MP4 hold pauses of many hours.
    """
    suffix = Path(path).suffix.lower()
    if suffix not in VIDEO_FORMATS:
        raise GbhlfdError(f"cannot write {path}: a video ends in {', '.join(VIDEO_FORMATS)}")
    remaining = iter(frames)
    opening = list(itertools.islice(remaining, 2))
    if not opening:
        raise VideoError(f"cannot write {path}: there are no frames")
    origin = opening[0][0]
    rate = _nominal_rate(fps, opening[-1][0] - origin)
    clock = _CLOCK if seconds < _CLOCK * _LONGEST_STEP[".mp4"] else _COARSE_CLOCK
    tick = 1 / rate if suffix == ".avi" else clock
    # With its index first, an MP4 also plays from a web server that cannot seek.
    muxing = {"movflags": "+faststart"} if suffix == ".mp4" else {}
    timed = _in_ticks(itertools.chain(opening, remaining), origin, tick, Path(path))

    try:
        with (
            replacing(path) as temporary,
            av.open(temporary, "w", VIDEO_FORMATS[suffix], container_options=muxing) as container,
        ):
            container.metadata["comment"] = comment
            _encode(container, timed, _even_sized(opening[0][1]).shape[:2], rate, tick)
    except av.FFmpegError as error:
        raise GbhlfdError(f"cannot write {path}: {error.strerror}") from error


def _in_ticks(
    frames: Iterable[tuple[float, _Pixels]], origin: float, tick: Fraction, path: Path
) -> Iterator[tuple[int, _Pixels]]:
    longest = _LONGEST_STEP.get(path.suffix.lower(), math.inf)
    previous = -1
    for seconds, pixels in frames:
        ticks = max(round((seconds - origin) / tick), previous + 1)
        if ticks - previous > longest:
            pause = duration_text(float((ticks - previous) * tick))
            raise GbhlfdError(
                f"cannot write {path}: {path.suffix} cannot hold a pause of {pause} "
                "between frames; write .mkv instead"
            )
        yield ticks, pixels
        previous = ticks


def _encode(
    container: OutputContainer,
    frames: Iterable[tuple[int, _Pixels]],
    size: tuple[int, ...],
    rate: Fraction,
    tick: Fraction,
) -> None:
    # Without B-frames, pictures are stored in order, which AVI needs to keep their times.
    options = {"preset": "superfast", "crf": "22", "bf": "0"}
    stream = container.add_stream("h264", rate, options)
    codec = stream.cctx
    codec.height, codec.width = size
    codec.pix_fmt = "yuv420p"
    stream.time_base = codec.time_base = tick
    codec.colorspace = _BT601
    codec.thread_count = 1  # The bytes then do not depend on the machine.
    # One reformatter keeps its tables; a frame's own would be built anew each time.
    reformatter = av.video.reformatter.VideoReformatter()
    for ticks, pixels in frames:
        rgb = av.VideoFrame.from_ndarray(_even_sized(pixels), format="rgb24")
        frame = reformatter.reformat(rgb, codec.width, codec.height, codec.pix_fmt)
        frame.pts, frame.time_base = ticks, tick
        container.mux(stream.encode(frame))
    container.mux(stream.encode(None))


def _nominal_rate(fps: float | None, first_period: float) -> Fraction:
    if fps is None:
        fps = 1 / first_period if first_period > 0 else _RATE_OF_A_SINGLE_FRAME
    return Fraction(float(np.clip(fps, *_RATE_LIMITS))).limit_denominator(1001)


def _even_sized(pixels: _Pixels) -> _Pixels:
    """4:2:0 colour needs even sides."""
    extra_row, extra_column = pixels.shape[0] % 2, pixels.shape[1] % 2
    if extra_row or extra_column:
        return np.pad(pixels, ((0, extra_row), (0, extra_column), (0, 0)), mode="edge")
    return np.ascontiguousarray(pixels)
