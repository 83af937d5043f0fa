"""A week of `watch` in minutes: a camera on loopback sends at full speed and keeps breaking off.

The real command runs in this process, with a log and snapshots. Its clocks are moved on while the
camera is away, and once a day the system's clock is set an hour forward or back. Linux only.
"""

import argparse
import json
import os
import signal
import socket
import tempfile
import threading
import time
import warnings
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from datetime import datetime
from pathlib import Path

import av
import numpy as np
from shared_data import print_header, print_row

import gbhlfd
from gbhlfd import cli, synthetic

DAY = 86_400
DAYS = 7
RECORDINGS = 4
TS_PACKET = 188


class Clocks:
    """Stands in for the system's clocks, from here on."""

    def __init__(self):
        self.skipped = self.set_ahead = 0.0
        monotonic, wall = time.monotonic, time.time
        time.monotonic = lambda: monotonic() + self.skipped
        time.time = lambda: wall() + self.skipped + self.set_ahead


class Printed:
    """Standard output. It checks each line as it comes, and keeps only what is still open."""

    def __init__(self):
        self.counts, self.open_ids = Counter(), set()
        self.offline = threading.Semaphore(0)
        self.worst_clock = 0.0

    def write(self, text):
        if not text:
            return
        line = json.loads(text)
        self.counts[line["event"]] += 1
        if line["event"] == "start":
            self.open_ids.add(line["id"])
        elif line["event"] == "end":
            self.counts["unpaired"] += line["id"] not in self.open_ids
            self.open_ids.discard(line["id"])
        elif line["event"] == "online":
            error = abs(datetime.fromisoformat(line["clock"]).timestamp() - time.time())
            self.worst_clock = max(self.worst_clock, error)
        else:
            self.counts["unpaired"] += len(self.open_ids)
            self.open_ids.clear()
            self.offline.release()

    def flush(self):
        pass


def prepare(folder, seconds):
    """Returns a model, and the bytes of some recordings."""
    synthetic.write_clips(folder / "clips", 3, seed=0)
    clips = sorted(folder.glob("clips/*/*.mp4"))
    model = gbhlfd.ActionClassifier("fast").fit(clips, [clip.parent.name for clip in clips])
    model.save(folder / "model.gbh")
    for seed in range(RECORDINGS):
        synthetic.write_recording(folder / "day.mp4", seed=seed, seconds=seconds)
        with av.open(folder / "day.mp4") as reader, av.open(folder / f"{seed}.ts", "w") as writer:
            stream = writer.add_stream_from_template(reader.streams.video[0])
            for packet in reader.demux(video=0):
                if packet.size:
                    packet.stream = stream
                    writer.mux(packet)
    return folder / "model.gbh", [path.read_bytes() for path in sorted(folder.glob("*.ts"))]


def play_week(server, recordings, per_day, printed, clocks, rows):
    random = np.random.default_rng(0)
    for number in range(DAYS * per_day):
        recording = recordings[number % RECORDINGS]
        packets = len(recording) // TS_PACKET
        with server.accept()[0] as camera:
            camera.sendall(recording[: TS_PACKET * random.integers(packets // 2, packets)])
        printed.offline.acquire()
        clocks.skipped += DAY / per_day
        day, rest = divmod(number + 1, per_day)
        if rest == 0:
            clocks.set_ahead = 3600 * (day % 2)
            pages = int(Path("/proc/self/statm").read_text().split()[1])
            files = len(list(Path("/proc/self/fd").iterdir()))
            memory = f"{pages * os.sysconf('SC_PAGE_SIZE') / 2**20:.1f} MiB"
            counts = (printed.counts[kind] for kind in ("online", "start", "end", "unpaired"))
            rows.append((day, *counts, memory, files))
    os.kill(os.getpid(), signal.SIGINT)


def watch_week(model, recordings, per_day):
    printed, rows = Printed(), []
    with socket.create_server(("127.0.0.1", 0)) as server, redirect_stdout(printed):
        playing = (server, recordings, per_day, printed, Clocks(), rows)
        threading.Thread(target=play_week, args=playing, daemon=True).start()
        words = ["watch", model, f"camera=tcp://127.0.0.1:{server.getsockname()[1]}"]
        words += ["--log", model.parent / "log.jsonl", "--snapshots", model.parent / "seen"]
        # The timeout is longer than any step of the clocks, which would pass for a silence.
        cli.app(
            [*map(str, words), "--snapshots-mb", "1", "--timeout", "3600"], standalone_mode=False
        )
    return printed, rows


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--per-day", type=int, default=144, help="connections; at least 25")
    parser.add_argument("--seconds", type=float, default=10, help="the longest connection's video")
    arguments = parser.parse_args()
    # A connection that is cut off leaves a damaged frame.
    warnings.simplefilter("ignore", gbhlfd.GbhlfdWarning)
    with tempfile.TemporaryDirectory() as folder:
        # A leak could hide in the memory that training has freed.
        with ProcessPoolExecutor(1) as elsewhere:
            prepared = elsewhere.submit(prepare, Path(folder), arguments.seconds).result()
        printed, rows = watch_week(*prepared, arguments.per_day)
        pictures = sum(path.stat().st_size for path in Path(folder, "seen").iterdir())
    print_header("Day", "Connections", "Starts", "Ends", "Unpaired", "Memory", "Open files")
    for row in rows:
        print_row(*row)
    print(f"\nSnapshots: {pictures / 1e6:.2f} MB, under a cap of 1 MB")
    print(f"Worst error of an `online` line's clock: {printed.worst_clock:.2f} s")


if __name__ == "__main__":
    main()
