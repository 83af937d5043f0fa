"""Mending the timestamps of formats such as MPEG-TS, in which any leap may be a real gap."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

lazy from av import Packet
lazy from av.video.stream import VideoStream

# No codec moves a frame further than this from its place in decoding order.
MAX_REORDER = 16
STRAY = "stray"
"""The `opaque` of a packet whose stamps were damaged, and have been removed."""

WRAPPING_FORMATS = frozenset({"mpeg", "mpegts"})
_MPEG_TICKS = 90_000
_WRAP = 2**33  # 26.5 hours
_SLACK = 60 * _MPEG_TICKS  # No reordering or overlap is longer.
# An encoder that starts again counts from about zero, which a wrap during a long gap seldom hits.
_RESTART_STAMP, _LONG_GAP = 15 * _MPEG_TICKS, 3600 * _MPEG_TICKS


def without_strays(
    packets: Iterable[Packet[VideoStream]], leap: float
) -> Iterator[Packet[VideoStream]]:
    """Removes a stamp that is over `leap` ticks out of line, if no later packet follows it there.

    One flipped bit would otherwise look like a gap, and move every later frame.
    """
    source = iter(packets)
    ahead: list[Packet[VideoStream]] = []
    level = None
    while (packet := ahead.pop(0) if ahead else next(source, None)) is not None:
        stamp = packet.pts
        if stamp is not None and level is not None and _apart(stamp, level) > leap:
            for later in islice(chain(ahead[:], _keeping(source, ahead)), MAX_REORDER):
                if later.pts is not None and _apart(later.pts, stamp) < _apart(later.pts, level):
                    break
            else:
                # Fewer packets may be the reordered frames before a last one.
                if len(ahead) > 3 and any(_is_near(later, level, leap) for later in ahead):
                    packet.pts = packet.dts = stamp = None
                    packet.opaque = STRAY
        level = level if stamp is None else stamp
        yield packet


def unwrapped(packets: Iterable[Packet[VideoStream]]) -> Iterator[Packet[VideoStream]]:
    """Lets MPEG's 33-bit stamps count on, however often they wrap.

    FFmpeg mends the first wrap only, and takes any jump back to before the start for one.
    """
    last = None
    for packet in packets:
        pts, dts = packet.pts, packet.dts
        if (stamp := pts if dts is None else dts) is not None:
            last = stamp if last is None else last + _step(last % _WRAP, stamp % _WRAP)
            if dts is not None:
                packet.dts = last
            if pts is not None:
                packet.pts = last + (pts - stamp + _SLACK) % _WRAP - _SLACK
        yield packet


def _step(before: int, after: int) -> int:
    step = after - before
    if step > _WRAP - _SLACK:
        return step - _WRAP
    is_restart = after < _RESTART_STAMP and step + _WRAP > _LONG_GAP
    return step + _WRAP if step < -_WRAP // 2 and not is_restart else step


def _apart(one: int, other: int) -> int:
    return min((one - other) % _WRAP, (other - one) % _WRAP)


def _is_near(packet: Packet[VideoStream], level: int, leap: float) -> bool:
    return packet.pts is not None and _apart(packet.pts, level) <= MAX_REORDER * leap


def _keeping(
    source: Iterator[Packet[VideoStream]], kept: list[Packet[VideoStream]]
) -> Iterator[Packet[VideoStream]]:
    for packet in source:
        kept.append(packet)
        yield packet
