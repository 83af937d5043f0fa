"""Reading a stream's packets, and what they tell without being decoded."""

import errno
import statistics
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from typing import NamedTuple

lazy import av
lazy from av import Packet
lazy from av.container import InputContainer
lazy from av.video.stream import VideoStream

from gbhlfd.errors import VideoError
from gbhlfd.video.clock import Clock
from gbhlfd.video.container import playlist_of
from gbhlfd.video.playlist_times import placed
from gbhlfd.video.stamps import STRAY, WRAPPING_FORMATS, unwrapped, without_strays

_RATE_PACKETS = 64
_MAX_FAILURES_IN_A_ROW = 100


class ClosedInputError(VideoError):
    """The input ended where nothing said it would. So ends any HTTP answer of unstated length."""


class PacketReader:
    """Iterates over a stream's packets from the current position, past unreadable ones."""

    def __init__(self, container: InputContainer, stream: VideoStream, name: str) -> None:
        self.container = container
        self.stream = stream
        self.name = name
        self.unreadable = 0
        self.playlist = playlist = playlist_of(container)
        self._start = playlist.boundaries[0].seconds if playlist and playlist.boundaries else 0.0

    def new_clock(self) -> Clock:
        return Clock(self.stream, self._start)

    def __iter__(self) -> Iterator[Packet[VideoStream]]:
        packets, clock = self._demux(), self.new_clock()
        if clock.may_be_spliced:
            packets = without_strays(packets, leap=clock.ticks_per_second)
        if self.container.format.name in WRAPPING_FORMATS:
            packets = unwrapped(packets)
        if self.playlist:
            packets = placed(packets, self.playlist.boundaries, clock.ticks_per_second)
        return packets

    def _demux(self) -> Iterator[Packet[VideoStream]]:
        failures = 0
        while failures < _MAX_FAILURES_IN_A_ROW:
            try:
                for packet in self.container.demux(self.stream):
                    # An empty packet would tell the decoder that the stream has ended.
                    if packet.size:
                        failures = 0
                        yield packet
                return
            except av.InvalidDataError:
                self.unreadable += failures == 0
                failures += 1
            except av.FFmpegError as error:
                kind = ClosedInputError if error.errno == errno.EIO else VideoError
                raise kind(f"{self.name}: reading failed: {error.strerror}") from None


class _Stamps(NamedTuple):
    pts: int | None
    dts: int | None
    duration: int | None


def measure_rate(packets: PacketReader) -> float:
    """Frames per second over the next few packets, leaving out gaps."""
    stream = packets.stream
    clock = packets.new_clock()
    stamps = in_shown_order(islice(shown_packets(packets), _RATE_PACKETS), clock, packets.name)
    times = [clock.time(*stamp) for stamp in stamps]
    steps = [later - earlier for earlier, later in pairwise(times)]
    median = statistics.median_low(steps or [clock.end(stamps[0].duration) - times[0]])
    # Stamps are rounded to ticks (Matroska's 33 and 34 ms), so the median alone is coarse.
    regular = [step for step in steps if abs(step - median) < 0.4 * median] or [median]
    rate = len(regular) / sum(regular)
    rounding = min(1 / clock.ticks_per_second / sum(regular), 0.01)
    for stated in (stream.guessed_rate, stream.average_rate):
        if stated and abs(stated / rate - 1) <= rounding:
            return float(stated)
    return round(rate, 6)


def measure_duration(packets: PacketReader) -> float:
    clock = packets.new_clock()
    stamps = in_shown_order(shown_packets(packets), clock, packets.name)
    for stamp in stamps:
        clock.time(*stamp)
    return clock.end(stamps[-1].duration)


def shown_packets(packets: PacketReader) -> Iterator[Packet[VideoStream]]:
    """Leaves out what an edit list hides, and what has no place in time."""
    return (packet for packet in packets if not packet.is_discard and packet.opaque != STRAY)


def in_shown_order(
    packets: Iterable[Packet[VideoStream]], clock: Clock, name: str
) -> list[_Stamps]:
    """Undoes the codec's reordering, without mixing the two sides of a timestamp reset."""
    runs: list[list[_Stamps]] = [[]]
    last_dts = None
    is_cut_short = False
    # A stream that can be cut anywhere may start with frames that cannot be decoded.
    awaits_keyframe = clock.may_be_spliced
    for packet in packets:
        if awaits_keyframe and packet.is_keyframe:
            runs, last_dts, awaits_keyframe = [[]], None, False
        if packet.dts is not None:
            if last_dts is not None and packet.dts < last_dts:
                runs.append([])
            last_dts = packet.dts
        runs[-1].append(_Stamps(packet.pts, packet.dts, packet.duration))
        is_cut_short = packet.is_corrupt
    if is_cut_short:
        runs[-1].pop()
    if not runs[0]:
        raise VideoError(f"{name}: its video stream has no frames")
    for run in runs:
        if not clock.uses_dts and all(stamp.pts is not None for stamp in run):
            run.sort(key=lambda stamp: stamp.pts or 0)
    return [stamp for run in runs for stamp in run]
