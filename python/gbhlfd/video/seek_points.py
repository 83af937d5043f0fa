"""Where a file can be entered, and reading it from there."""

import heapq
import math
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import NamedTuple

lazy import av

from gbhlfd.video.clock import Clock
from gbhlfd.video.container import open_video, video_stream
from gbhlfd.video.decoder import Decoder
from gbhlfd.video.frame import RawFrame
from gbhlfd.video.notes import expect_note
from gbhlfd.video.packets import PacketReader, shown_packets
from gbhlfd.video.shortcuts import Shortcuts
from gbhlfd.video.span import Span
from gbhlfd.video.structure import is_broken_matroska, is_cut_short

# No codec moves a frame further than this from its place in decoding order.
_MAX_REORDER = 16


class SeekPoint(NamedTuple):
    """A frame's time, and that of the key frame from which it is decoded."""

    time: float
    key_time: float


class Header(NamedTuple):
    """``seconds`` is what the file states, or 0. It is only good enough for sharing out work."""

    seconds: float
    has_index: bool


def read_header(path: Path, name: str) -> Header:
    with open_video(path, name) as container:
        has_index = Decoder(container, name).is_worth_seeking(math.inf)
        return Header((container.duration or 0) / av.time_base, has_index)


def seek_points(path: Path, name: str) -> Generator[SeekPoint]:
    """One for each frame, in the order shown, from the packets alone and in constant memory.

    Decoding has the last word: it may give other frames, where the file is damaged or odd. Damage
    that shows without it is told to `expect_note`.
    """
    with open_video(path, name) as container:
        packets = PacketReader(container, video_stream(container, name), name)
        clock, key_time = packets.new_clock(), 0.0
        for _, _, is_key, stamps in _reordered(packets, clock):
            time = clock.time(*stamps)
            key_time = time if is_key else key_time
            yield SeekPoint(time, key_time)
    if packets.unreadable or is_cut_short(path) or (clock.has_gap and is_broken_matroska(path)):
        expect_note()


def frames_from(
    path: Path, name: str, point: SeekPoint, *, rgb: bool, shortcuts: Shortcuts | None
) -> Generator[RawFrame]:
    """The frames from that point on, or none if a seek does not get there."""
    # Without an index a seek may land between key frames, so the second aims before the right one.
    for time in (point.time, point.key_time + 1e-3):
        with open_video(path, name) as container:
            decoder = Decoder(container, name, path=path, rgb=rgb, shortcuts=shortcuts)
            if decoder.seek(time):
                yield from decoder.frames(None, Span.between(point.time, None, name))
                return


_Waiting = tuple[float, int, bool, tuple[int | None, int | None, int | None]]


def _reordered(packets: PacketReader, clock: Clock) -> Iterator[_Waiting]:
    waiting: list[_Waiting] = []
    awaits_key = clock.may_be_spliced
    for number, packet in enumerate(shown_packets(packets)):
        is_key, pts = packet.is_keyframe, packet.pts
        awaits_key = awaits_key and not is_key
        if awaits_key:
            continue
        order = -math.inf if clock.uses_dts or pts is None else pts
        heapq.heappush(waiting, (order, number, is_key, (pts, packet.dts, packet.duration)))
        if len(waiting) > _MAX_REORDER:
            yield heapq.heappop(waiting)
    yield from sorted(waiting)
