"""`gbhlfd summary`."""

import warnings
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from gbhlfd.cli import options
from gbhlfd.cli.terminal import print_json, print_line, print_table
from gbhlfd.errors import GbhlfdError, GbhlfdWarning
lazy from gbhlfd.evaluation.observations import observations_of
lazy from gbhlfd.evaluation.time_budgets import Budgets
lazy from gbhlfd.labels import Dataset
lazy from gbhlfd.labels.reader import parse_datasets
lazy from gbhlfd.labels.timeline_json import read_timeline_json, without_events
lazy from gbhlfd.labels.watch_log import is_watch_log, read_watch_log
lazy from gbhlfd.output.budget_files import budget_writer, note_on_shares, readable_table
lazy from gbhlfd.runtime.atomic import check_output
lazy from gbhlfd.video.span import check_fps

# Version 0.1.0 wrote this alone for a video without events.
_EMPTY_TIMELINE = b"start,end,label,score,start_frame,end_frame\n"
_SHORTEST_BIN_SECONDS = 0.001


class _By(StrEnum):
    video = "video"
    region = "region"
    group = "group"
    all = "all"


def summary(
    timelines: Annotated[
        list[Path],
        Argument(
            metavar="TIMELINE...",
            help="Timelines from `detect`, a log from `watch`, or any labels.",
        ),
    ],
    outputs: Annotated[
        list[Path] | None,
        Option("--output", "-o", metavar="FILE", help=".csv, .xlsx or .html. May be repeated."),
    ] = None,
    bin_length: Annotated[
        str | None,
        Option("--bin", metavar="TIME", help="Cut time into bins: seconds, or as in 5:00."),
    ] = None,
    by: Annotated[
        _By, Option(help="What the rows pool. A workbook or a page holds each of these.")
    ] = _By.video,
    as_json: options.AsJson = False,
    partly_labelled: options.PartlyLabelled = False,
    videos: options.Videos = None,
    fps: options.Fps = None,
    tiers: options.Tiers = None,
    tier_as_label: options.TierAsLabel = False,
) -> None:
    """Give each behaviour's count, duration, share of the time and latency.

    Without -o, prints a table. A video is needed only for its length, if the input does not say it.
    """
    check_fps(fps, "--fps")
    bin_seconds = options.seconds_from(bin_length, "--bin")
    if bin_seconds is not None and bin_seconds < _SHORTEST_BIN_SECONDS:
        raise GbhlfdError(f"--bin takes a length of time, such as 30 or 5:00, got {bin_length!r}")
    writers = {path: budget_writer(path) for path in outputs or ()}
    distinct = {path.resolve(): path for path in timelines}.values()
    datasets = {
        path: read_labels(path, videos, fps=fps, tiers=tiers or (), tier_as_label=tier_as_label)
        for path in distinct
    }
    for output in writers:
        inputs = (
            file for path, read in datasets.items() for file in options.files_of(path, [read])
        )
        check_output(output, inputs)
    samples = {path: read.samples for path, read in datasets.items()}
    observations = observations_of(samples, fps, partly_labelled=partly_labelled)
    del datasets, samples
    budgets = Budgets(observations, by.value, bin_seconds)
    for output, write in writers.items():
        write(budgets, output)
    if as_json:
        print_json(budgets.records())
    elif not budgets.behaviours:
        print_line("No behaviour occurs.")
    elif not writers:
        table = readable_table(budgets)
        print_table(table, text_columns=table[0].index("Behaviour") + 1)
    if note := note_on_shares(observations):
        warnings.warn(note, GbhlfdWarning, stacklevel=1)


def read_labels(path: Path, videos: Path | None, **choices: Any) -> Dataset:
    if is_watch_log(path):
        return Dataset(path.name, tuple(read_watch_log(path)))
    if path.suffix.lower() == ".json":
        return Dataset(path.name, tuple(read_timeline_json(path, videos)))
    is_short = path.is_file() and path.stat().st_size == len(_EMPTY_TIMELINE)
    if is_short and path.read_bytes() == _EMPTY_TIMELINE:
        return Dataset(path.name, (without_events(path, videos),))
    first, *other_splits = parse_datasets(path, videos=videos, **choices)
    listed = {sample.path for sample in first.samples}
    # A benchmark's splits list mostly the same clips.
    more = {s.path: s for split in other_splits for s in split.samples if s.path not in listed}
    return Dataset(first.name, (*first.samples, *more.values()))
