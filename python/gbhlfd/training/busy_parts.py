"""Which seconds of a long file to sample descriptors from, chosen without decoding it.

A frame in which something moves takes more bytes. So the file is divided evenly, and each division
gives the seconds with the most, which finds a rare action that evenly spaced parts would miss. The
labels have no say, so correcting one keeps the codebooks.
"""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from gbhlfd.errors import VideoError
from gbhlfd.video.clip import Clip
from gbhlfd.video.container import open_video, video_stream
from gbhlfd.video.packets import PacketReader, shown_packets

# In working frames: three times our longest patch.
_PART_FRAMES = 80
_SHARE_READ = 1 / 6
# Of all videos together. The fewest fill a sample, and more than the most do not improve it.
_FEWEST_PARTS, _MOST_PARTS = 32, 200
_FEWEST_OF_A_LONG_VIDEO = 3
_STEPS_PER_PART = 8


def busy_parts(clip: Clip, length: float, videos: int, rate: float) -> list[Clip]:
    """``length`` is that of the clip's file, and ``videos`` is how many share the sample."""
    start, end = clip.start or 0, min(clip.end or length, length)
    seconds = _PART_FRAMES / rate
    room = (end - start) / seconds
    count = min(round(room * _SHARE_READ), max(_MOST_PARTS // videos, _FEWEST_OF_A_LONG_VIDEO))
    count = max(count, math.ceil(_FEWEST_PARTS / videos))
    # Each part costs a seek too.
    if room < 1.5 * count:
        return [clip]
    step = seconds / _STEPS_PER_PART
    try:
        sizes = _bytes_per_step(clip, start, end, step)
    except VideoError:
        return [clip]  # Reading it will say why.
    # Steps without frames are left out, so that no part falls in a pause of the recording.
    steps, parts = sorted(sizes), []
    if len(steps) < count * _STEPS_PER_PART:
        return [clip]
    for division in np.array_split(steps, count):
        sums = np.convolve([sizes[s] for s in division], np.ones(_STEPS_PER_PART), "valid")
        begin = start + step * int(division[sums.argmax()])
        parts.append(replace(clip, start=begin, end=min(begin + seconds, end)))
    return parts


def _bytes_per_step(clip: Clip, start: float, end: float, step: float) -> Counter[int]:
    """Key frames are large whatever they show, so they count as nothing."""
    sizes: Counter[int] = Counter()
    origin = None
    with open_video(Path(clip.name), clip.name) as container:
        packets = PacketReader(container, video_stream(container, clip.name), clip.name)
        ticks_per_second = packets.new_clock().ticks_per_second
        for packet in shown_packets(packets):
            if (stamp := packet.pts if packet.dts is None else packet.dts) is None:
                continue
            origin = stamp if origin is None else origin
            time = (stamp - origin) / ticks_per_second
            if time >= end:
                break
            if time >= start:
                sizes[int((time - start) / step)] += 0 if packet.is_keyframe else packet.size
    return sizes
