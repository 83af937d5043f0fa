"""Decoding large H.264 and HEVC pictures for less, when they are about to be shrunk."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from gbhlfd.video.stamps import MAX_REORDER

if TYPE_CHECKING:
    from av import Packet, VideoFrame
    from av.video.stream import VideoStream

    from gbhlfd.video.clock import Clock

_CODECS = frozenset({"h264", "hevc"})
_PROGRESSIVE = 1  # AV_FIELD_PROGRESSIVE. Unknown is 0, and the interlaced orders are higher.


class Shortcuts(NamedTuple):
    """What the reader of a file can do without.

    They apply if the picture's short side is ``least_lines`` or more, and only to frames from which
    no other is predicted. Such a frame is not deblocked. It may also show the picture before it,
    if that is at most ``longest_hold`` seconds older.
    """

    least_lines: int
    longest_hold: float


class QuickDecoding:
    """Decodes a stream's packets from a key frame on, and still gives a picture for every frame.

    A frame is left out only if nothing is predicted from it, and both its neighbours in time were
    decoded before it. So no two in a row are left out, and wherever the stream is entered, the
    same ones are.
    """

    def __init__(self, stream: VideoStream, clock: Clock, shortcuts: Shortcuts) -> None:
        self._codec, self._clock = stream.codec_context, clock
        # The two fields of an interlaced picture may be two packets.
        is_interlaced = self._codec.field_order > _PROGRESSIVE
        self._longest_hold = 0 if is_interlaced else shortcuts.longest_hold * clock.ticks_per_second
        self._decoded: deque[int] = deque(maxlen=MAX_REORDER)
        self._left_out: dict[int, tuple[int | None, int]] = {}
        self._latest: VideoFrame | None = None
        if not self._codec.is_open:
            # In any other frame the error would build up, until a still scene seemed to move.
            self._codec.options["skip_loop_filter"] = "noref"

    @staticmethod
    def suits(stream: VideoStream, shortcuts: Shortcuts) -> bool:
        codec = stream.codec_context
        return codec.name in _CODECS and min(codec.width, codec.height) >= shortcuts.least_lines

    def decode(self, packet: Packet[VideoStream] | None) -> list[VideoFrame]:
        # Only the decoder knows whether anything is predicted from it.
        self._codec.skip_frame = "NONREF" if packet and self._may_leave_out(packet) else "DEFAULT"
        return self._codec.decode(packet)

    def with_stand_ins(self, pictures: list[VideoFrame]) -> Iterator[VideoFrame]:
        """In place of a frame that was left out comes the picture before it, with its stamps."""
        for picture in pictures:
            for pts in sorted(pts for pts in self._left_out if pts <= (picture.pts or 0)):
                dts, duration = self._left_out.pop(pts)
                if pts != picture.pts and (held := self._latest) is not None:
                    held.pts, held.dts, held.duration = pts, dts, duration
                    yield held
            self._latest = picture
            yield picture

    def _may_leave_out(self, packet: Packet[VideoStream]) -> bool:
        pts, duration = packet.pts, packet.duration
        if packet.is_keyframe:
            self._decoded.clear()
        if pts is None or not duration or packet.is_discard or self._clock.uses_dts:
            return False
        before = min((pts - other for other in self._decoded if other <= pts), default=math.inf)
        after = min((other - pts for other in self._decoded if other >= pts), default=math.inf)
        if 0 < before <= self._longest_hold and max(before, after) < 1.5 * duration:
            self._left_out[pts] = packet.dts, duration
            return True
        self._decoded.append(pts)
        return False
