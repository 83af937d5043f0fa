"""`gbhlfd detect`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from gbhlfd.cli import options, tuning_options, view_options
from gbhlfd.cli.terminal import print_json, print_line, print_table, say
from gbhlfd.errors import GbhlfdError, VideoError
lazy from gbhlfd.cli.detect_outputs import Outputs, wanted_files
lazy from gbhlfd.cli.live_detection import watch
lazy from gbhlfd.inference.detection import detect_regions
lazy from gbhlfd.inference.model import Model
lazy from gbhlfd.live import is_live
lazy from gbhlfd.output.searched import SearchedVideo
lazy from gbhlfd.output.tables import event_records
lazy from gbhlfd.output.video_names import distinct_names
lazy from gbhlfd.timeline import Timeline
lazy from gbhlfd.video import has_times


def detect(
    model_path: options.ModelPath,
    sources: Annotated[
        list[str],
        Argument(
            metavar="SOURCE...",
            help="Videos or folders of them, or one camera index or stream URL.",
        ),
    ],
    output: Annotated[
        list[Path] | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A .csv, .json, .boris, .eaf, .vtt, .srt, .html or labelled .mp4. "
            "May be repeated. {name} stands for each video's name.",
        ),
    ] = None,
    scores: Annotated[
        Path | None, Option(metavar="FILE.csv", help="Each window's raw and smoothed scores.")
    ] = None,
    per_frame: Annotated[
        Path | None, Option(metavar="FILE.csv", help="A row per frame and a 0/1 column per label.")
    ] = None,
    as_json: options.AsJson = False,
    thresholds: tuning_options.Thresholds = None,
    least_bouts: tuning_options.LeastBouts = None,
    bridge_gaps: tuning_options.BridgeGaps = None,
    start: options.Start = None,
    end: options.End = None,
    crop: view_options.Crops = None,
    region: view_options.Regions = None,
    ignore: view_options.Ignore = None,
    whole_picture: view_options.WholePicture = False,
    fps: options.Fps = None,
    gaze: options.Gaze = None,
    appearance: options.NetworkFolder = None,
    jobs: options.JobCount = -1,
    cluster: options.Cluster = None,
) -> None:
    """Find what happens when in a long video or a live stream."""
    threshold, tune = tuning_options.tuning_from(thresholds, least_bouts, bridge_gaps)
    model = tune(Model.load_to_run(model_path, appearance=appearance))
    view = view_options.view_from(crop, region, ignore, whole_picture)
    clip_options = options.clip_options(fps, view, start, end)
    live = any(map(is_live, sources))
    sources = list(dict.fromkeys(options.videos_in(sources)))
    if len(sources) > 1 and (live or gaze):
        raise GbhlfdError("a live source, or --gaze, goes with one source only")
    names = ["live"] if live else distinct_names(sources)
    outputs = Outputs(wanted_files(output or [], scores, per_frame, live=live), names)
    outputs.check([model_path, *map(Path, sources), *filter(None, [gaze])], model.class_names)
    if live:
        if fps or gaze or cluster:
            raise GbhlfdError("--fps, --gaze and --cluster are not for live sources")
        watch(model, sources[0], clip_options, threshold, outputs)
        raise Exit(int(outputs.has_failed))

    clips = options.viewed(model, {each: clip_options.clip(Path(each), gaze) for each in sources})
    numbers = {source: number for number, source in enumerate(sources)}
    found = []
    with options.running(jobs, cluster) as running:
        results = detect_regions(
            model,
            list(clips.values()),
            running,
            threshold=threshold,
            keep_windows=scores is not None,
        )
        for source, result in zip(clips, results, strict=True):
            if isinstance(result, VideoError):
                say(f"error: {result}")
                continue
            timelines = tuple(replace(each, source=source) for each in result)  # As it was typed.
            rate = fps or (None if has_times(source) else model.frame_rate)
            searched = SearchedVideo(timelines, Path(source), rate, was_read_to_end=end is None)
            outputs.add(numbers[source], searched)
            found.append(searched)
    outputs.finish()
    _print(found, as_json, with_names=len(sources) > 1)
    if outputs.has_failed or len(found) < len(sources):
        raise Exit(1)


def print_segments(timeline: Timeline) -> None:
    rows = [
        (s.label, f"{s.start:.2f}", f"{s.end:.2f}", f"{s.score:.2f}") for s in timeline.segments
    ]
    print_table([("Label", "Start", "End", "Score"), *rows] if rows else [("No action was found",)])


def _print(videos: list[SearchedVideo], as_json: bool, *, with_names: bool) -> None:
    if as_json:
        print_json(list(event_records(videos)))
        return
    for video in videos:
        if with_names:
            print_line(video.source)
        for timeline in video.timelines:
            if timeline.region:
                print_line(f"Region {timeline.region}")
            print_segments(timeline)
