"""Placing each segment of a playlist at its time, whatever became of those before it."""

from collections import deque
from collections.abc import Iterable, Iterator

lazy from av import Packet
lazy from av.video.stream import VideoStream

lazy from gbhlfd.video.playlist_bytes import Boundary


def placed(
    packets: Iterable[Packet[VideoStream]], boundaries: deque[Boundary], ticks_per_second: float
) -> Iterator[Packet[VideoStream]]:
    """Stamps that count on are kept, since they are finer than the lengths in a playlist.

    Where they start anew, those lengths say how far a segment is from the one before it.
    """
    shift = 0
    before: tuple[int, float] | None = None  # The last segment's first stamp, and its seconds.
    latest = end = 0
    for packet in packets:
        boundary, is_discontinuous = None, False
        while boundaries and packet.pts is not None and boundaries[0].position <= (packet.pos or 0):
            boundary = boundaries.popleft()
            is_discontinuous |= boundary.is_discontinuous
        if packet.pts is not None and boundary:
            if before and (is_discontinuous or packet.pts + shift <= before[0]):
                stated = before[0] + round((boundary.seconds - before[1]) * ticks_per_second)
                shift = max(stated, end) - packet.pts
            if before is None:
                latest = end = packet.pts
            before = packet.pts + shift, boundary.seconds
        if packet.dts is not None:
            packet.dts += shift
        if packet.pts is not None:
            packet.pts += shift
            latest = max(latest, packet.pts)
            end = latest + (packet.duration or 1)
        yield packet
