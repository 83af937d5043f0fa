"""Video that any browser plays, made a few seconds at a time and with the same times."""

import io
import math
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
lazy import av
lazy from av import VideoFrame

from gbhlfd.errors import VideoError
from gbhlfd.output.browser_video import browser_seconds
from gbhlfd.video import RawFrame, raw_frames, to_rgb
from gbhlfd.video.view import Area, Mask, Masking
lazy from gbhlfd.labels.project_folder import ProjectVideo

FRAMES_PER_PIECE = 100

_PLAYER_SIDE, _LOOP_SIDE = 1280, 384
_MOST_LOOP_FRAMES = 250
_LOOP_RATES = (5, 60)
_TICKS_PER_PIECE = 400_000
_BT601 = 6
# Frames are asked for by times that were rounded.
_ROUNDING = 1e-6
# A fragment needs no index, and can be joined to others in the browser.
_FRAGMENTED = {"movflags": "frag_keyframe+empty_moov+default_base_moof"}


class Footage(NamedTuple):
    """A video as a project reads it. `fps` is an override, and `rate` is the rate in any case."""

    path: Path
    fps: float | None
    rate: float
    duration: float
    # Sets it apart, in a cache, from what was at this path before.
    fingerprint: str = ""

    @classmethod
    def of(cls, video: ProjectVideo) -> Footage:
        return cls(video.path, video.fps, video.frame_rate, video.duration, video.fingerprint)

    @property
    def piece_seconds(self) -> float:
        return FRAMES_PER_PIECE / self.rate

    def piece(self, number: int) -> tuple[float, float]:
        start = number * self.piece_seconds
        if not 0 <= start < self.duration:
            raise VideoError(f"{self.path}: it has no part {number}")
        return start, min(start + self.piece_seconds, self.duration)


def plays_as_it_is(footage: Footage) -> bool:
    """Whether browsers play the file, and at the times that we give it."""
    seconds = None if footage.fps else browser_seconds(footage.path)
    return seconds is not None and abs(seconds - footage.duration) < 1 / footage.rate


def frame_times(footage: Footage, piece: int) -> list[float]:
    """When each frame that is seen in the piece starts, and then when the last of them ends."""
    start, end = footage.piece(piece)
    times = []
    with closing(_frames_from(footage, start)) as frames:
        for frame in frames:
            times.append(frame.seconds(footage.rate))
            if times[-1] >= end - _ROUNDING:
                return times
    return [*times, footage.duration]


def piece_video(footage: Footage, piece: int) -> bytes:
    """An MP4 that fills the piece's time exactly, and counts it from zero."""
    start, end = footage.piece(piece)
    tick = Fraction(1, max(round(_TICKS_PER_PIECE / footage.piece_seconds), 1))
    return _encoded(_pictures(footage, start, end, None, (), _PLAYER_SIDE), end - start, tick)


def loop_video(
    footage: Footage, start: float, end: float, crop: Area | None, masks: tuple[Mask, ...] = ()
) -> bytes:
    """A small MP4 of a moment, or of the middle of a long one, as the learner sees it.

    High-speed video is slowed and a time-lapse is hurried, so that a glance shows the motion.
    """
    spare = max(end - start - _MOST_LOOP_FRAMES / footage.rate, 0) / 2
    start, end = start + spare, end - spare
    stretch = footage.rate / float(np.clip(footage.rate, *_LOOP_RATES))
    pictures = _pictures(footage, start, end, crop, masks, _LOOP_SIDE)
    stretched = ((time * stretch, picture) for time, picture in pictures)
    return _encoded(stretched, (end - start) * stretch, Fraction(1, 1000))


def _frames_from(footage: Footage, start: float) -> Generator[RawFrame]:
    """From the frame that is on show at `start`, which after a pause began long before."""
    lead = 2 / footage.rate
    while True:
        earlier, shown = max(start - lead, 0), None
        with closing(raw_frames(footage.path, fps=footage.fps, start=earlier)) as frames:
            try:
                for frame in frames:
                    if frame.seconds(footage.rate) > start + _ROUNDING:
                        if shown or not earlier:
                            yield from chain(filter(None, [shown]), [frame], frames)
                            return
                        break
                    shown = frame
            except VideoError:
                if shown or not earlier:
                    raise
        if shown:
            yield shown
            return
        lead *= 16


def _pictures(
    footage: Footage,
    start: float,
    end: float,
    crop: Area | None,
    masks: tuple[Mask, ...],
    side: int,
) -> Iterator[tuple[float, VideoFrame]]:
    """Upright, no larger than `side`, and timed from `start`."""
    reformatter = av.video.reformatter.VideoReformatter()
    size, masked = None, Masking(masks)
    with closing(_frames_from(footage, start)) as frames:
        for frame in frames:
            time = max(frame.seconds(footage.rate) - start, 0) if size else 0
            if size and time >= end - start - _ROUNDING:
                return
            pixels = to_rgb(masked(frame))
            if crop and crop[0] < pixels.shape[1] and crop[1] < pixels.shape[0]:
                x, y, width, height = crop
                pixels = np.ascontiguousarray(pixels[y : y + height, x : x + width])
            scale = min(side / max(pixels.shape[:2]), 1)
            # 4:2:0 colour needs even sides.
            size = size or [2 * max(round(scale * each / 2), 1) for each in pixels.shape[1::-1]]
            picture = av.VideoFrame.from_ndarray(pixels, format="rgb24")
            yield time, reformatter.reformat(picture, size[0], size[1], "yuv420p", threads=1)


def _encoded(pictures: Iterable[tuple[float, VideoFrame]], seconds: float, tick: Fraction) -> bytes:
    file = io.BytesIO()
    muxing = _FRAGMENTED | {"video_track_timescale": str(tick.denominator)}
    with av.open(file, "w", "mp4", container_options=muxing) as container:
        options = {"preset": "ultrafast", "crf": "20", "g": "25", "level": "4.1"}
        stream = container.add_stream("h264", 25, options)
        codec = stream.codec_context
        stream.time_base = codec.time_base = tick
        codec.pix_fmt, codec.colorspace, codec.thread_count = "yuv420p", _BT601, 1
        packets, ticks = [], [-1]
        for time, picture in pictures:
            if not codec.is_open:
                codec.width, codec.height = picture.width, picture.height
            # Rounded down, so that a frame is on show by its own time.
            ticks.append(max(math.floor(time / tick + _ROUNDING), ticks[-1] + 1))
            picture.pts, picture.time_base = ticks[-1], tick
            packets += stream.encode(picture)
        packets += stream.encode(None)
        ticks.append(max(math.floor(seconds / tick), ticks[-1] + 1))
        for packet, duration in zip(packets, np.diff(ticks[1:]).tolist(), strict=True):
            packet.duration = duration
            container.mux(packet)
    return file.getvalue()
