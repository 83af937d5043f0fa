"""Videos of any size and length, and models of any number of classes, made from the real clips."""

from fractions import Fraction
from functools import cache

import av
import numpy as np
from PIL import Image
from shared_data import speed_clips

import gbhlfd

FPS = 25


@cache
def real_frames():
    return [np.stack([frame for _, frame in gbhlfd.read_video(path)]) for path in speed_clips()]


def write_resized(path, size, count):
    """Half of the frames from each of two clips. H.264 has no odd sizes, so those get MPEG-4."""
    width, height = size
    frames = np.concatenate([clip[: -(-count // 2)] for clip in real_frames()[2:4]])[:count]
    with av.open(path, "w") as container:
        codec = "mpeg4" if width % 2 or height % 2 else "h264"
        options = {"preset": "veryfast", "crf": "20"} if codec == "h264" else {}
        stream = container.add_stream(codec, FPS, options)
        stream.cctx.width, stream.cctx.height, stream.cctx.pix_fmt = width, height, "yuv420p"
        for frame in frames:
            picture = av.VideoFrame.from_image(Image.fromarray(frame).resize(size))
            container.mux(stream.encode(picture))
        container.mux(stream.encode(None))
    return path


def write_enlarged(path, frames, size, rate, codec, options):
    with av.open(path, "w") as container:
        stream = container.add_stream(codec, Fraction(rate).limit_denominator(1001), options)
        stream.cctx.width, stream.cctx.height, stream.cctx.pix_fmt = *size, "yuv420p"
        stream.cctx.thread_count = 1
        for frame in frames:
            picture = av.VideoFrame.from_ndarray(frame, format="rgb24")
            container.mux(stream.encode(picture.reformat(*size, "yuv420p", threads=1)))
        container.mux(stream.encode(None))
    return path


def write_looped(path, source, loops):
    """Repeats a file's packets, without encoding again."""
    with av.open(source) as reader, av.open(path, "w") as writer:
        original = reader.streams.video[0]
        stream = writer.add_stream_from_template(original)
        packets = [
            (bytes(p), p.pts, p.dts, p.is_keyframe) for p in reader.demux(original) if p.size
        ]
        period = round(len(packets) / FPS / original.time_base)
        for loop in range(loops):
            for data, pts, dts, is_keyframe in packets:
                packet = av.Packet(data)
                packet.stream, packet.time_base = stream, original.time_base
                packet.pts, packet.dts = pts + loop * period, dts + loop * period
                packet.is_keyframe = is_keyframe
                writer.mux(packet)
    return path


def centred_gaze(video):
    return gbhlfd.Clip(video, gaze=[[0.5, 0.5]])


def made_model(preset, classes):
    """Its labels mean nothing, and its codebooks are hasty, but it costs what a real one does."""
    clips = real_frames()
    pieces = [clips[n % len(clips)][5 * (n // len(clips)) :][:26] for n in range(max(classes, 8))]
    recipe = gbhlfd.Recipe(preset, codebook_sample=10_000, codebook_iterations=5)
    labels = [n % classes for n in range(len(pieces))]
    return gbhlfd.ActionClassifier(recipe).fit(map(centred_gaze, pieces), labels)
