"""How many live 320x240 H.264 streams one core carries, against `detect`'s speed on a file.

It needs Linux and two idle cores: one watches, and the other plays the cameras.
"""

import argparse
import math
import os
import re
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack
from itertools import count, islice, pairwise
from pathlib import Path

import av
from processes import GBHLFD, run
from shared_data import data_folder, print_header, print_row

import gbhlfd

FPS = 25
VIDEOS = 8
MOST_BEHIND = 1.0  # Seconds by which a stream that was carried may lag when it is stopped.


def prepare(folder):
    """A `fast` model of some Le2i falls, and their first minute as a camera would send it."""
    samples = gbhlfd.read_datasets(data_folder() / "le2i.csv")[0].samples[:VIDEOS]
    paths, falls = [s.path for s in samples], [[(s.start, s.end, s.label)] for s in samples]
    gbhlfd.ActionClassifier("fast").fit_intervals(paths, falls).save(folder / "fast.gbh")
    for name, seconds in (("short.ts", 2), ("long.ts", 60)):
        pictures = (picture for path in paths for _, picture in gbhlfd.read_video(path))
        with av.open(folder / name, "w") as writer:
            stream = writer.add_stream("h264", FPS, {"preset": "veryfast", "bf": "0", "g": "50"})
            stream.codec_context.width, stream.codec_context.height = 320, 240
            for picture in islice(pictures, seconds * FPS):
                writer.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
            writer.mux(stream.encode(None))


def pieces_of(video):
    """Each frame's bytes."""
    with av.open(video) as reader:
        starts = [packet.pos for packet in reader.demux() if packet.size]
    data = video.read_bytes()
    return [data[a:b] for a, b in pairwise([0, *starts[1:], len(data)])]


def file_speed(folder, pinned):
    """Frames per CPU second. The short file takes the cost of starting out of it."""

    def cost(name):
        with tempfile.TemporaryDirectory() as cache:
            words = [*pinned, *GBHLFD, "detect", folder / "fast.gbh", folder / name, "--jobs", "1"]
            return run(*words, GBHLFD_CACHE=cache).cpu_seconds

    long, short = (min(cost(name) for _ in range(3)) for name in ("long.ts", "short.ts"))
    return (60 - 2) * FPS / (long - short)


def cpu_seconds(process):
    user, system = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def carry(streams, seconds, folder, pinned):
    """Returns the frames dropped, the seconds of the worst lag, and the share of the core used."""
    pieces = pieces_of(folder / "long.ts")[: seconds * FPS]
    with ExitStack() as stack:
        server = stack.enter_context(socket.create_server(("127.0.0.1", 0), backlog=streams))
        url = f"tcp://127.0.0.1:{server.getsockname()[1]}"
        words = [*pinned, *GBHLFD, "watch", folder / "fast.gbh", "--timeout", "600"]
        words += [f"camera{number}={url}" for number in range(streams)]
        pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        process = stack.enter_context(subprocess.Popen(words, **pipes))
        stack.callback(process.kill)
        cameras = [stack.enter_context(server.accept()[0]) for _ in range(streams)]
        began, used_before = time.monotonic(), cpu_seconds(process)
        # Cameras are not in step, so their frames are spread evenly.
        turns = ((camera, piece) for piece in pieces for camera in cameras)
        for turn, (camera, piece) in enumerate(turns):
            if (early := began + turn / streams / FPS - time.monotonic()) > 0:
                time.sleep(early)
            camera.sendall(piece)
        elapsed = time.monotonic() - began
        load = (cpu_seconds(process) - used_before) / elapsed
        process.send_signal(signal.SIGINT)
        totals = re.findall(r"(\d+) frames, (\d+) dropped", process.stderr.read())
    behind = elapsed - min(int(seen) + int(dropped) for seen, dropped in totals) / FPS
    return sum(int(dropped) for _, dropped in totals), behind, load


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=30, choices=range(5, 61), metavar="5..60")
    parser.add_argument("--streams", type=int, nargs="+", help="try these numbers only")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the model and video")
    arguments = parser.parse_args()
    watching, playing, *_ = sorted(os.sched_getaffinity(0))
    pinned = ["taskset", "-c", str(watching)]
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        if not (folder / "long.ts").exists():
            folder.mkdir(parents=True, exist_ok=True)
            prepare(folder)
        os.sched_setaffinity(0, {playing})
        implied = file_speed(folder, pinned) / FPS
        print(f"`detect` on a file: {implied * FPS:.0f} frames a second, or {implied:.0f} streams")
        print_header("Streams", "Share of that", "Frames dropped", "Lag", "Core in use")
        # In twelfths of what the file implies, from a half until it is too many.
        for streams in arguments.streams or (math.ceil(implied * n / 12) for n in count(6)):
            dropped, behind, load = carry(streams, arguments.seconds, folder, pinned)
            print_row(
                streams, f"{streams / implied:.0%}", dropped, f"{behind:.1f} s", f"{load:.0%}"
            )
            if not arguments.streams and (dropped or behind > MOST_BEHIND):
                break


if __name__ == "__main__":
    main()
