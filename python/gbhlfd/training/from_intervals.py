"""Training from intervals in long videos, on the same windows that detection scores."""

import math
import statistics
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from gbhlfd.errors import DatasetError, VideoError
from gbhlfd.features import appearance_vectors
from gbhlfd.features.appearance import Appearance
from gbhlfd.features.window_vectors import WindowShape, WindowVectors
from gbhlfd.inference.model import Model, TrainingData
from gbhlfd.labels.recordings import Recording, merge_recordings
from gbhlfd.learning.appearance_head import with_appearance
from gbhlfd.learning.prototypes import ALWAYS_ON_LIMIT, limit_for_bouts
from gbhlfd.learning.vector_store import VectorStore
from gbhlfd.recipe import Recipe
from gbhlfd.runtime.cache import Cache
from gbhlfd.runtime.jobs import Jobs
from gbhlfd.runtime.skipping import note_skipped
from gbhlfd.training.assembly import assemble, class_list
from gbhlfd.training.codebook_sample import fit_codebooks
from gbhlfd.training.labelled_windows import Labelled, WindowReader
from gbhlfd.training.timeline_rules import expected_growth, learn_detection
from gbhlfd.training.unscored_time import warn_of_unscored_edges
from gbhlfd.training.window_learner import WindowLearner
from gbhlfd.training.window_pool import Window
from gbhlfd.video.fingerprint import fingerprints

# Times that were typed or rounded may pass the last frame, or each other, by this many seconds.
_SLACK = 0.05
# Less background than this share is only the slack between intervals.
_NO_BACKGROUND = 0.01
# Fewer are not worth another fit.
_FEWEST_HARD_WINDOWS = 5


def train_from_intervals(
    recordings: Sequence[Recording],
    recipe: Recipe,
    jobs: Jobs,
    *,
    partly_labelled: bool = False,
    backend: str = "native",
    appearance: Appearance | None = None,
) -> tuple[Model, list[str]]:
    """Returns the model, and why any video was skipped."""
    if not len(class_list(i.label for recording in recordings for i in recording.intervals)):
        raise DatasetError("there are no labelled intervals")
    recordings = merge_recordings(recordings)
    cache, clips = Cache(), [recording.clip for recording in recordings]
    bad: dict[int, VideoError] = {}
    codebooks = fit_codebooks(
        clips,
        [0] * len(clips),
        recipe,
        jobs,
        backend=backend,
        cache=cache,
        errors=bad,
        busy_only=True,
    )
    rate = codebooks.recipe.frame_rate
    skipped: list[str] = []
    videos: list[Labelled] = []
    measured = jobs.map(None, partial(_labelled, rate, partly_labelled), recordings)
    for index, video in enumerate(measured):
        if isinstance(usable := bad.get(index, video), VideoError):
            note_skipped(usable, skipped)
        elif usable.stretches:
            videos.append(usable)

    intervals = [interval for video in videos for interval in video.recording.intervals]
    lengths: dict[Any, list[float]] = defaultdict(list)
    for interval in intervals:
        lengths[interval.label].append(interval.end - interval.start)
    shortest = min(map(statistics.median, lengths.values()), default=math.inf)
    source = WindowVectors(codebooks, WindowShape.for_bouts(shortest, rate))
    reader = WindowReader(videos, source, cache, jobs)
    windows = reader.even_sample(skipped)
    classes = _learnable_classes(videos, windows, set(lengths))
    with VectorStore(codebooks.vector_size, codebooks.mirror()) as store:
        learner = WindowLearner(videos, classes, source, store, jobs)
        learner.learn(windows)
        warn_of_unscored_edges(videos, learner.clear_scores)
        hard = reader.hard_sample(windows, classes, learner.scores_of)
        if len(hard) >= _FEWEST_HARD_WINDOWS:
            learner.learn(hard, are_hard=True)
        share = (
            _add_appearance(appearance, videos, learner, source.recipe, jobs) if appearance else 0
        )
        overlapping = any(
            len(s.labels) > 1 and s.end - s.start > source.seconds
            for video in videos
            for s in video.stretches
        )
        data = _training_data(videos, classes)
        is_always_on = not partly_labelled and data.background_seconds < _NO_BACKGROUND * sum(
            data.seconds
        )
        detection = learn_detection(
            learner.runs,
            len(classes),
            source.seconds,
            overlapping=overlapping,
            is_always_on=is_always_on,
            growth=expected_growth(learner.examples.targets, learner.examples.folds),
        )
        limits = np.array([limit_for_bouts(lengths[label]) for label in classes])
        # Likeness grows too, about half as fast.
        limits *= np.sqrt(detection.growth)
        model = assemble(
            codebooks,
            learner.classifier,
            classes,
            examples=learner.examples,
            moved=learner.moved(),
            window=source.shape,
            detection=detection,
            familiar_from=ALWAYS_ON_LIMIT if is_always_on else limits,
            data=data,
            fingerprints=fingerprints(video.recording.clip.video for video in videos),
            appearance=appearance,
            appearance_share=share,
        )
    return model, skipped


def _labelled(rate: float, partly_labelled: bool, recording: Recording) -> Labelled | VideoError:
    try:
        start, end = recording.clip.span(rate)
    except VideoError as error:
        return error
    for interval in recording.intervals:
        last = interval.end if math.isfinite(interval.end) else interval.start
        if recording.clip.end is None and last > end + _SLACK:
            raise DatasetError(
                f"{recording.clip.name}: the interval of {interval.label!r} from "
                f"{interval.start:g} s runs past the end of the video, at {end:g} s"
            )
    return Labelled(recording, recording.stretches(start, end, partly_labelled=partly_labelled))


def _learnable_classes(
    videos: Sequence[Labelled], windows: Sequence[Window], labels: set[Any]
) -> list[Any]:
    kinds = [videos[window.video].labels_at(window.block) for window in windows]
    seen = frozenset().union(*kinds)
    if missing := sorted(map(str, labels - seen)):
        raise DatasetError(
            f"no window lies in an interval of {', '.join(missing)}; such intervals are too short"
        )
    if len(set(kinds)) < 2:
        raise DatasetError("training needs two labels, or one label and time without it")
    classes: list[Any] = class_list(seen).tolist()
    return classes


def _add_appearance(
    appearance: Appearance,
    videos: Sequence[Labelled],
    learner: WindowLearner,
    recipe: Recipe,
    jobs: Jobs,
) -> float:
    """Returns its share. Only the windows that were learnt from are looked at, so the network's
    work has a bound however long the recordings are."""
    places = learner.places()
    moments = []
    for number, video in enumerate(videos):
        blocks = video.blocks[places[places[:, 0] == number, 1]]
        # The middle of the last block may lie past the last frame.
        latest = video.blocks["start"].max(initial=0) - 1 / recipe.frame_rate
        middles = np.minimum((blocks["start"] + blocks["end"]) / 2, latest)
        moments.append((video.recording.clip, middles.tolist()))
    by_video = appearance_vectors.as_rows(
        appearance_vectors.of_moments(appearance, moments, recipe, jobs)
    )
    vectors = by_video[np.argsort(np.argsort(places[:, 0], kind="stable"))]
    classifier, share = with_appearance(learner.classifier, learner.examples, vectors)
    learner.adopt(classifier)
    return share


def _training_data(videos: Sequence[Labelled], classes: list[Any]) -> TrainingData:
    bouts, seconds = dict.fromkeys(classes, 0), dict.fromkeys([*classes, None], 0.0)
    for video in videos:
        for interval in video.recording.intervals:
            bouts[interval.label] += 1
        for stretch in video.stretches:
            for label in stretch.labels or [None]:
                seconds[label] += stretch.end - stretch.start
    *of_classes, background = seconds.values()
    groups = {video.recording.group for video in videos} - {None}
    return TrainingData(list(bouts.values()), of_classes, background, len(groups))
