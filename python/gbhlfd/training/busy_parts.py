"""Which seconds of a long file to sample descriptors from, chosen without decoding it.

A frame in which something moves takes more bytes. So the file is divided evenly, and each division
gives the seconds with the most, which finds a rare action that evenly spaced parts would miss. The
labels have no say, so correcting one keeps the codebooks.
"""

import math
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from gbhlfd.errors import VideoError
from gbhlfd.learning.arrays import Indices
from gbhlfd.video import has_times
from gbhlfd.video.clip import Clip
from gbhlfd.video.container import open_video, video_stream
from gbhlfd.video.notes import holding_notes
from gbhlfd.video.packets import PacketReader, shown_packets
from gbhlfd.video.seek_points import read_header

# In working frames: three times our longest patch.
_PART_FRAMES = 80
_SHARE_READ = 1 / 6
# Of all videos together. The fewest fill a sample, and more than the most do not improve it.
FEWEST_PARTS, _MOST_PARTS = 32, 200
_FEWEST_OF_A_LONG_VIDEO = 3
_STEPS_PER_PART = 8


def busy_parts(clip: Clip, length: float, videos: int, rate: float) -> list[Clip]:
    """``length`` is that of the clip's file, and ``videos`` is how many share the sample."""
    start, end = clip.start or 0, min(clip.end or length, length)
    seconds = _PART_FRAMES / rate
    if not (count := _part_count((end - start) / seconds, videos)):
        return [clip]
    step = seconds / _STEPS_PER_PART
    try:
        sizes = _bytes_per_step(clip, start, end, step)
    except VideoError:
        return [clip]  # Reading it will say why.
    if len(sizes) < count * _STEPS_PER_PART:
        return [clip]
    # Steps without frames are left out, so that no part falls in a pause of the recording.
    divisions = np.array_split(sorted(sizes), count)
    begins = [start + step * _busiest(sizes, steps, _STEPS_PER_PART) for steps in divisions]
    return [replace(clip, start=begin, end=min(begin + seconds, end)) for begin in begins]


def shortened(clip: Clip, videos: int, rate: float) -> Clip:
    """A whole video that has no `busy_parts`, because it is not entered by seeking, is cut to one
    stretch as long as they would be: the busiest, or the middle one if its packets cannot tell."""
    with suppress(VideoError), holding_notes():  # Reading it will say why.
        has_stamps = not clip.fps and has_times(clip.video)
        if has_stamps and read_header(Path(clip.name), clip.name).has_index:
            return clip
        length, seconds = clip.span(rate)[1], _PART_FRAMES / rate
        if count := _part_count(length / seconds, videos):
            begin = (length - count * seconds) / 2
            if has_stamps and len(sizes := _bytes_per_step(clip, 0, length, seconds)) >= count:
                begin = seconds * _busiest(sizes, sorted(sizes), count)
            return replace(clip, start=begin, end=begin + count * seconds)
    return clip


def _part_count(room: float, videos: int) -> int:
    """For a video that is ``room`` parts long. It is 0 if that may as well be read whole."""
    count = min(round(room * _SHARE_READ), max(_MOST_PARTS // videos, _FEWEST_OF_A_LONG_VIDEO))
    count = max(count, math.ceil(FEWEST_PARTS / videos))
    # Each part costs a seek too.
    return count if room >= 1.5 * count else 0


def _busiest(sizes: Counter[int], steps: Sequence[int] | Indices, count: int) -> int:
    """The first of the ``count`` neighbouring steps that have the most bytes."""
    sums = np.convolve([sizes[step] for step in steps], np.ones(count), "valid")
    return int(steps[int(sums.argmax())])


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
