"""Evaluating on long videos with labelled intervals."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from gbhlfd.errors import VideoError
from gbhlfd.evaluation.comparison import Truth, by_label, compare, spans_by_label
from gbhlfd.evaluation.interval_results import IntervalResults, VideoResult
from gbhlfd.evaluation.protocols import Protocol
from gbhlfd.evaluation.spans import as_spans, covered
from gbhlfd.inference.detection import detect_all
from gbhlfd.inference.model import Model
from gbhlfd.labels import Sample
from gbhlfd.labels.recordings import Recording, recordings_of
from gbhlfd.runtime.jobs import Jobs
from gbhlfd.runtime.skipping import note_skipped
from gbhlfd.timeline import Timeline
from gbhlfd.video.clip import ClipOptions

_CURVE = tuple(step / 20 for step in range(1, 20))


def evaluate_intervals(
    title: str,
    protocol: Protocol,
    model_for: Callable[[Sequence[Sample]], tuple[Model, list[str]]],
    options: ClipOptions,
    jobs: Jobs,
    *,
    threshold: float,
    partly_labelled: bool,
    threshold_curve: bool = False,
) -> IntervalResults:
    thresholds = sorted({threshold, *_CURVE}) if threshold_curve else []
    videos: list[VideoResult] = []
    skipped: list[str] = []
    for number, fold in enumerate(protocol.folds):
        jobs.report("Folds", number, len(protocol.folds))
        model, unusable = model_for(fold.train)
        skipped += unusable
        recordings = [
            replace(recording, clip=model.viewing(recording.clip))
            for recording in recordings_of(fold.test, options)
        ]
        timelines = detect_all(
            model,
            [r.clip for r in recordings],
            jobs,
            threshold=threshold,
            keep_windows=threshold_curve,
        )
        for recording, timeline in zip(recordings, timelines, strict=True):
            if isinstance(timeline, VideoError):
                note_skipped(timeline, skipped)
            else:
                videos.append(
                    judge(
                        recording, timeline, partly_labelled=partly_labelled, thresholds=thresholds
                    )
                )
    return IntervalResults(
        title,
        protocol.description,
        threshold,
        tuple(videos),
        tuple(dict.fromkeys(skipped)),
        protocol.left_out,
    )


def judge(
    recording: Recording,
    timeline: Timeline,
    *,
    partly_labelled: bool,
    thresholds: Sequence[float] = (),
) -> VideoResult:
    """To be judged at other `thresholds` too, the timeline must have its windows' scores."""
    start, end = timeline.start, timeline.end
    stretches = recording.stretches(start, end, partly_labelled=partly_labelled)
    inside = (i for i in recording.intervals if i.start < end and i.end > start)
    truth = Truth(
        by_label((max(i.start, start), min(i.end, end), i.label) for i in inside),
        covered(as_spans((stretch.start, stretch.end) for stretch in stretches)),
        len(timeline.frames or ()) / (end - start),
        start,
    )
    by_threshold = {
        t: compare(truth, spans_by_label(timeline.with_threshold(t))) for t in thresholds
    }
    comparison = compare(truth, spans_by_label(timeline))
    return VideoResult(recording, truth, replace(timeline, windows=None), comparison, by_threshold)
