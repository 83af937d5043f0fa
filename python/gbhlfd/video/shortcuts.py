"""Decoding large H.264 and HEVC video for less, for a reader that looks at every other frame.

Most B-frames are needed by no other frame, and in long stretches they are every other frame. There
the frames of that parity show the picture before them, whether or not they had to be decoded. The
pictures are then evenly spaced whichever parity is read, which accuracy depends on.

Deblocking is never skipped: the error builds up from frame to frame, until a still scene moves.
"""

import statistics
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

lazy from av import Packet, VideoFrame
lazy from av.video.stream import VideoStream

lazy from gbhlfd.video.clock import Clock

_CODECS = frozenset({"h264", "hevc"})
_PROGRESSIVE = 1  # AV_FIELD_PROGRESSIVE. Unknown is 0, and the interlaced orders are higher.
# A stretch starts at a key frame, or after this many. A change of parity makes one step uneven.
_STRETCH_FRAMES = 100
_LEAST_SHARE_SAVED = 1 / 8
# In frames saved. A video's first key frame is read, so keeping its parity changes no result.
_WORTH_AN_UNEVEN_STEP = 10


class Shortcuts(NamedTuple):
    """They apply to pictures with a short side of ``least_lines`` or more.

    The reader takes the video to ``rate`` frames per second, and looks at every other frame of
    that. ``fps`` replaces the video's own rate.
    """

    least_lines: int
    rate: float
    fps: float | None = None

    def suit(self, stream: VideoStream) -> bool:
        codec = stream.codec_context
        # The two fields of an interlaced picture may be two packets.
        is_plain = codec.name in _CODECS and codec.field_order <= _PROGRESSIVE
        return is_plain and min(codec.width, codec.height) >= self.least_lines

    def read_one_parity(self, own_rate: float) -> bool:
        """The core takes frames as they are within a quarter of its rate, and else blends them."""
        ratio = (self.fps or own_rate) / self.rate
        return abs(ratio - 1) < 0.25 or (ratio > 1 and abs(ratio - round(ratio)) < 0.05)


class QuickDecoding:
    """Decodes from a key frame on. Wherever that is, later frames get the same pictures."""

    def __init__(self, stream: VideoStream, clock: Clock, shortcuts: Shortcuts) -> None:
        self._codec, self._clock, self._shortcuts = stream.codec_context, clock, shortcuts
        # By a picture's stamp, the packet of the next frame, for which it stands in.
        self._stands_in_for: dict[int | None, Packet[VideoStream]] = {}
        self._replaced: int | None = None
        self._latest_planned: int | None = None
        self._latest_shown: int | None = None

    def packets(
        self, packets: Iterable[Packet[VideoStream] | None]
    ) -> Iterator[Packet[VideoStream] | None]:
        """The same, which end in None, with the decoder set up for each as it is given."""
        stretch: list[Packet[VideoStream]] = []
        for packet in packets:
            if packet is None or packet.is_keyframe or _is_full(stretch, packet):
                unwanted = self._plan([own for own in stretch if not own.is_discard])
                for own in stretch:
                    # Only the decoder knows whether another frame needs it.
                    self._codec.skip_frame = "NONREF" if own.pts in unwanted else "DEFAULT"
                    yield own
                stretch = []
            if packet is None:
                yield None
            else:
                stretch.append(packet)

    def with_stand_ins(self, pictures: Iterable[VideoFrame]) -> Iterator[VideoFrame]:
        """One picture for each frame, with that frame's stamps."""
        for picture in pictures:
            pts = self._latest_shown = picture.pts
            if pts is None or pts != self._replaced:
                yield picture
            if (later := self._stands_in_for.pop(pts, None)) is not None:
                picture.pts, picture.dts = later.pts, later.dts
                picture.duration, self._replaced = later.duration or 0, later.pts
                yield picture

    def _plan(self, stretch: list[Packet[VideoStream]]) -> set[int]:
        """Chooses the frames that get a stand-in, and gives the stamps of those not to decode."""
        stamps = [packet.pts for packet in stretch if packet.pts is not None]
        before, self._latest_planned = self._latest_planned, max(stamps, default=None)
        if self._clock.uses_dts or not 3 <= len(set(stamps)) == len(stretch):
            return set()
        order = sorted(range(len(stamps)), key=stamps.__getitem__)
        # A frame that is decoded after both its neighbours is seldom needed by any other.
        spare = [n for n in range(1, len(order) - 1) if order[n] > max(order[n - 1], order[n + 1])]
        counts = [sum(n % 2 == parity for n in spare) for parity in (0, 1)]
        first = order.index(0) % 2
        parity = first if counts[first] >= counts[1 - first] + _WORTH_AN_UNEVEN_STEP else 1 - first
        saved = counts[parity]
        shown = sorted(stamps)
        steps = [later - earlier for earlier, later in pairwise(shown)]
        longest = 1.5 * statistics.median(steps)
        rate = self._clock.ticks_per_second / statistics.fmean(s for s in steps if s < longest)
        if saved < _LEAST_SHARE_SAVED * len(order) or not self._shortcuts.read_one_parity(rate):
            return set()
        previous, unwanted = [None if before == self._latest_shown else before, *shown], set()
        for n in range(parity, len(order), 2):
            if (earlier := previous[n]) is not None and 0 < shown[n] - earlier < longest:
                self._stands_in_for[earlier] = stretch[order[n]]
                unwanted.add(shown[n])
        # The last may stand in for the first of the next stretch.
        return unwanted - {shown[-1]}


def _is_full(stretch: list[Packet[VideoStream]], packet: Packet[VideoStream]) -> bool:
    """It ends before a frame that is shown after all of it, which only bad stamps keep away."""
    if len(stretch) < _STRETCH_FRAMES:
        return False
    is_later = all((own.pts or 0) <= (packet.pts or 0) for own in stretch)
    return is_later or len(stretch) >= 2 * _STRETCH_FRAMES
