"""`gbhlfd detect` on a camera or a stream."""

import json
import math

import numpy as np
from numpy.typing import NDArray

from gbhlfd.cli.detect_outputs import Outputs
from gbhlfd.cli.lost_terminal import is_under_nohup, stopping_gently
from gbhlfd.cli.terminal import say
from gbhlfd.features.frame_loop import naming
from gbhlfd.inference.model import Model
from gbhlfd.inference.stream import Stream
from gbhlfd.live import LiveSource
from gbhlfd.output.searched import SearchedVideo
from gbhlfd.output.tables import segment_record
from gbhlfd.output.timeline_files import PAGE, WINDOW_SCORES
from gbhlfd.timeline import Extent, Segment
from gbhlfd.video.clip import ClipOptions
from gbhlfd.video.view import Masking
lazy from gbhlfd.output.snapshots import Snapshots


class _Events:
    """Prints each event as it ends, and keeps what the output files will need."""

    def __init__(self, source: str, stream: Stream, outputs: Outputs) -> None:
        self._source, self._stream = source, stream
        self.segments: list[Segment] = []
        self.thumbnails: dict[Segment, NDArray[np.uint8]] = {}
        self._keeps = bool(outputs.formats)
        self.snapshots = None
        if PAGE in outputs.formats:
            self.snapshots = Snapshots()

    def add(self, ended: list[Segment]) -> None:
        for segment in ended:
            if self._keeps:
                self.segments.append(segment)
            if self.snapshots:
                crop = dict(self._stream.view.places)[segment.region]
                self.thumbnails[segment] = self.snapshots.thumbnail(segment, crop)
            print(json.dumps(segment_record(segment) | {"path": self._source}), flush=True)


def watch(
    model: Model, address: str, options: ClipOptions, threshold: float, outputs: Outputs
) -> None:
    """Runs until the source ends or a signal asks to stop. The outputs are complete either way."""
    source = LiveSource(address, on_status=say)
    # With nobody to print to, only a run that is meant to outlive its terminal has reason to go on.
    outlives_reader = is_under_nohup() and bool(outputs.formats)
    with stopping_gently(source.stop, outlives_reader=outlives_reader):
        _follow(source, model, options, threshold, outputs)


def _follow(
    source: LiveSource, model: Model, options: ClipOptions, threshold: float, outputs: Outputs
) -> None:
    keep_windows = WINDOW_SCORES in outputs.formats
    stream = Stream(
        model, threshold=threshold, view=options.view, keep_windows=keep_windows, name=source.name
    )
    events, extent = _Events(source.name, stream, outputs), Extent()
    try:
        with source, naming(source.name):
            for frame in source:
                time = frame.time or 0.0
                if time >= (options.end or math.inf):
                    break
                if time >= (options.start or 0):
                    extent.add(time, frame.number)
                    ended = stream.push(frame)
                    if events.snapshots and events.snapshots.is_due(time):
                        events.snapshots.keep(Masking(stream.view.ignore)(frame), time)
                    events.add(ended)
    finally:
        if extent.frames:
            try:
                events.add(stream.finish())
            finally:
                timelines = stream.timelines(source.name, extent, events.segments)
                outputs.add(0, SearchedVideo(timelines, None, thumbnails=events.thumbnails))
                outputs.finish()
            losses = f"{source.dropped} dropped, {source.reconnects} reconnections"
            say(f"{extent.frames} frames, {losses}")
