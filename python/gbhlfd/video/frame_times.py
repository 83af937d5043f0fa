"""When a file's frames are shown and its sound ends, without decoding."""

from pathlib import Path

from gbhlfd.video.container import open_video, video_stream
from gbhlfd.video.packets import PacketReader, in_shown_order, shown_packets
from gbhlfd.video.source import frame_count, frame_rate


def frame_edges(path: Path) -> list[float]:
    """When each frame starts, and then when the last one ends. Empty without times."""
    if (count := frame_count(path)) is not None:
        rate = frame_rate(path)
        return [number / rate for number in range(count + 1)] if rate else []
    name = str(path)
    with open_video(path, name) as container:
        packets = PacketReader(container, video_stream(container, name), name)
        clock = packets.new_clock()
        stamps = in_shown_order(shown_packets(packets), clock, name)
        return [*(clock.time(*stamp) for stamp in stamps), clock.end(stamps[-1].duration)]
