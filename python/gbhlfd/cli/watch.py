"""`gbhlfd watch`."""

import os
from contextlib import closing
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from gbhlfd.cli import options, tuning_options, view_options
from gbhlfd.errors import GbhlfdError
lazy from gbhlfd.cli.alarms.broker import Broker
lazy from gbhlfd.cli.alarms.command import Command
lazy from gbhlfd.cli.alarms.event_log import EventLog
lazy from gbhlfd.cli.alarms.outlets import Outlets
lazy from gbhlfd.cli.alarms.snapshot_folder import SnapshotFolder
lazy from gbhlfd.cli.alarms.sources import sources_from
lazy from gbhlfd.cli.alarms.watcher import Watcher, watch_all
lazy from gbhlfd.inference.model import Model
lazy from gbhlfd.inference.stream import Stream
lazy from gbhlfd.live import is_live
lazy from gbhlfd.video import has_times
lazy from gbhlfd.video.span import check_fps


class _Kind(StrEnum):
    start = "start"
    end = "end"
    online = "online"
    offline = "offline"


def watch(
    model_path: options.ModelPath,
    sources: Annotated[
        list[str],
        Argument(
            metavar="[NAME=]SOURCE...",
            help="Camera indices, stream URLs, or files to play at their own pace. "
            "${VARIABLE} is filled in from the environment.",
        ),
    ],
    labels: Annotated[
        list[str] | None,
        Option("--label", metavar="LABEL", help="Announce only this label. May be repeated."),
    ] = None,
    log: Annotated[
        Path | None, Option(metavar="FILE.jsonl", help="Append each line to this file.")
    ] = None,
    run: Annotated[
        str | None,
        Option(metavar="COMMAND", help="Run this, without a shell, with each line as its input."),
    ] = None,
    run_on: Annotated[
        list[_Kind] | None,
        Option(
            metavar="EVENT", help="Run it only on start, end, online or offline. May be repeated."
        ),
    ] = None,
    mqtt: Annotated[
        str | None,
        Option(
            metavar="URL",
            help="Publish to mqtt://[USER:PASSWORD@]HOST[:PORT][/PREFIX], with Home Assistant's "
            "discovery. ${VARIABLE} works here too.",
        ),
    ] = None,
    snapshots: Annotated[
        Path | None, Option(metavar="DIR", help="Save a picture of each start here.")
    ] = None,
    snapshots_mb: Annotated[
        float, Option(metavar="MB", help="Past this size, the oldest snapshots are deleted.")
    ] = 500,
    timeout: Annotated[
        str, Option(metavar="TIME", help="A source that is silent so long is offline.")
    ] = "10",
    thresholds: tuning_options.Thresholds = None,
    least_bouts: tuning_options.LeastBouts = None,
    bridge_gaps: tuning_options.BridgeGaps = None,
    crop: view_options.Crops = None,
    region: view_options.Regions = None,
    ignore: view_options.Ignore = None,
    whole_picture: view_options.WholePicture = False,
    fps: options.Fps = None,
    appearance: options.NetworkFolder = None,
) -> None:
    """Watch cameras, and raise an alarm as an event starts.

    Prints a line of JSON for each event: online, start, end and offline. With --least-bout down=30,
    down starts only once it has lasted 30 s. A crop, region or mask is for one source if it begins
    with that one's name, as in --region hall:door=0,0,160,240.
    """
    threshold, tune = tuning_options.tuning_from(thresholds, least_bouts, bridge_gaps)
    model = tune(Model.load_to_run(model_path, appearance=appearance))
    labels = list(dict.fromkeys(labels or model.class_names))
    if unknown := [label for label in labels if label not in model.class_names]:
        known = ", ".join(model.class_names)
        raise GbhlfdError(f"the model has no class {unknown[0]!r}; its classes are {known}")
    patience = options.seconds_from(timeout, "--timeout")
    if not 0 < patience <= 3600:
        raise GbhlfdError(f"--timeout must be above 0 and at most 3600 seconds, got {timeout}")
    if run_on and run is None:
        raise GbhlfdError("--run-on goes with --run")
    watched = sources_from(sources, crop or (), region or (), ignore or (), whole_picture)
    check_fps(fps, "--fps")
    if fps and any(is_live(source.address) for source in watched):
        raise GbhlfdError("--fps is not for live sources")

    with closing(Outlets()) as outlets:
        watchers = []
        for source in watched:
            stream = Stream(model, threshold=threshold, view=source.view, name=source.name)
            is_timed = is_live(source.address) or has_times(source.address)
            watchers.append(
                Watcher(
                    source,
                    stream,
                    labels,
                    outlets.send,
                    patience,
                    keeps_frames=bool(snapshots),
                    sources=len(watched),
                    fps=fps or (None if is_timed else model.frame_rate),
                )
            )
        for watcher in watchers:  # Only now, since OpenCV must be imported before PyAV.
            watcher.check()
        if run is not None:
            outlets.add_command(Command(run), run_on)
        broker = None if mqtt is None else Broker(mqtt, [s.name for s in watched], labels)
        if snapshots:
            outlets.add_snapshots(SnapshotFolder(snapshots, snapshots_mb))
        left_open = []
        if log:
            inputs = [model_path, *(Path(source.address) for source in watched)]
            outlets.add_log(event_log := EventLog(log, inputs))
            left_open = list(event_log.missing_lines())
        # Last, because connecting would take over from a run that already has the log.
        if broker:
            outlets.add_broker(broker)
        watch_all(watchers, outlets, left_open)
    status = int(any(watcher.error for watcher in watchers))
    if outlets.is_printing:
        os._exit(status)  # Python would wait for the reader of a full pipe, to flush it.
    raise Exit(status)
