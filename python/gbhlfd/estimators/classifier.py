"""The action classifier."""

import os
import sys
from collections.abc import Iterable, Iterator
from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from gbhlfd.errors import DatasetError, VideoError
from gbhlfd.estimators.settings import seeded_recipe
from gbhlfd.features.appearance import AppearanceChoice, chosen_appearance
from gbhlfd.inference.detection import detect, detect_regions
from gbhlfd.inference.evidence import Evidence, explain
from gbhlfd.inference.model import Model
from gbhlfd.inference.stream import Stream
from gbhlfd.inference.tuning import PerClass, tuned
from gbhlfd.labels.recordings import Recording
from gbhlfd.recipe import DEFAULT_PRESET, FlowFunction, Recipe
from gbhlfd.runtime.jobs import Jobs
from gbhlfd.runtime.skipping import warn_of_count
from gbhlfd.timeline import DEFAULT_THRESHOLD, Segment, Timeline
from gbhlfd.training.from_clips import training_set
from gbhlfd.training.from_intervals import train_from_intervals
from gbhlfd.video.clip import AnyVideo, as_clip, as_clips
from gbhlfd.video.columns import column_values
from gbhlfd.video.view import Area, Ignored, Regions, View

# A classifier that release 0.1.0 pickled names its model's module so, after naming this one.
sys.modules["gbhlfd.model"] = sys.modules[Model.__module__]


class ActionClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Learns actions from labelled video, then classifies clips and finds them in long videos.

    A video is a path, a folder of numbered images, a ``(T, H, W)`` or ``(T, H, W, 3)`` RGB
    ``uint8`` array, or a :class:`Clip`.

    Args:
        preset: The name of a preset, or a :class:`Recipe`.
        n_jobs: Clips, or pieces of a long file, that are worked on at once; -1 is every core.
            Results do not depend on it.
        random_state: The seed.
        backend: ``"vlfeat"`` fits codebooks and encodes training clips through cyvlfeat.
        appearance: Also learn from how things look, by a pretrained network (a Hugging Face model
            or a folder), or by a function from ``(T, H, W, 3)`` RGB frames to one vector.

    Attributes:
        classes_: The sorted labels, in the order of the scores.
        recipe_: The recipe, with the frame rate of the training clips.
        skipped_: Why each bad training video was left out.

    >>> from gbhlfd.synthetic import draw_clip
    >>> labels = ["wave", "walk"] * 4
    >>> clips = [draw_clip(label, seed) for seed, label in enumerate(labels)]
    >>> model = ActionClassifier("fast").fit(clips, labels)
    >>> model.predict([draw_clip("walk", 99)]).tolist()
    ['walk']
    """

    # For a classifier that release 0.1.0 pickled.
    appearance: AppearanceChoice | None = None

    def __init__(
        self,
        preset: str | Recipe = DEFAULT_PRESET,
        *,
        n_jobs: int | None = -1,
        random_state: Any = 0,
        backend: str = "native",
        appearance: AppearanceChoice | None = None,
    ) -> None:
        self.preset = preset
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.backend = backend
        self.appearance = appearance

    def fit(
        self, X: Iterable[AnyVideo], y: Iterable[Any], groups: Iterable[Any] | None = None
    ) -> Self:
        """Learns from clips ``X`` with labels ``y``. Bad clips are skipped, with a warning each.

        ``groups`` names each clip's source video or actor, which makes probabilities more honest.
        """
        recipe, jobs = seeded_recipe(self.preset, self.random_state), Jobs(self.n_jobs)
        clips = as_clips(X)
        sources = None if groups is None else column_values(groups, "groups")
        with training_set(
            clips,
            column_values(y, "labels"),
            recipe,
            jobs,
            groups=sources,
            backend=self.backend,
            appearance=chosen_appearance(self.appearance),
        ) as encoded:
            return self._adopt(encoded.fit(jobs).remembering(clips), encoded.skipped)

    def fit_intervals(
        self,
        videos: Iterable[AnyVideo],
        intervals: Iterable[Iterable[Any]],
        *,
        partly_labelled: bool = False,
        groups: Iterable[Any] | None = None,
    ) -> Self:
        """Learns from long videos, each with a list of ``(start, end, label)`` in seconds.

        Time between intervals is background, unless the videos are only ``partly_labelled``.
        ``groups`` names each video's animal or room, so that thresholds suit a new one.
        """
        clips, lists = as_clips(videos), column_values(intervals, "lists of intervals")
        if len(clips) != len(lists):
            raise DatasetError(f"there are {len(clips)} videos but {len(lists)} lists of intervals")
        names = [None] * len(clips) if groups is None else column_values(groups, "groups")
        if len(clips) != len(names):
            raise DatasetError(f"there are {len(clips)} videos but {len(names)} groups")
        recordings = [Recording.checked(*row) for row in zip(clips, lists, names, strict=True)]
        recipe, jobs = seeded_recipe(self.preset, self.random_state), Jobs(self.n_jobs)
        model, skipped = train_from_intervals(
            recordings,
            recipe,
            jobs,
            partly_labelled=partly_labelled,
            backend=self.backend,
            appearance=chosen_appearance(self.appearance),
        )
        return self._adopt(model.remembering(clips), skipped)

    def predict(self, X: Iterable[AnyVideo]) -> NDArray[Any]:
        """One label per video."""
        best = self._predict(X)[:, 0].argmax(axis=1)
        return np.asarray(self.classes_[best])

    def predict_proba(self, X: Iterable[AnyVideo]) -> NDArray[np.float64]:
        """Calibrated probabilities, of shape ``(videos, classes)``."""
        probabilities = self._predict(X)[:, 1]
        return np.asarray(probabilities / probabilities.sum(axis=1, keepdims=True))

    def decision_function(self, X: Iterable[AnyVideo]) -> NDArray[np.float64]:
        """Scores of shape ``(videos, classes)``, or as in scikit-learn ``(videos,)`` for two."""
        scores = self._predict(X)[:, 0]
        return (scores[:, 1] - scores[:, 0]) / 2 if scores.shape[1] == 2 else scores

    def detect(self, video: AnyVideo, *, threshold: float = DEFAULT_THRESHOLD) -> list[Segment]:
        """What happens when in all regions of a long video, by starting time. Stillness and unknown
        activity give no segment; a lower ``threshold`` finds more, and is wrong more often."""
        timelines = self._timelines(video, threshold, keep_windows=False)
        segments = (segment for timeline in timelines for segment in timeline.segments)
        return sorted(segments, key=lambda segment: (segment.start, segment.end))

    def timeline(self, video: AnyVideo, *, threshold: float = DEFAULT_THRESHOLD) -> Timeline:
        """The segments, with each window's raw and smoothed scores. It takes one region."""
        return detect(
            self._model(), as_clip(video), Jobs(self.n_jobs), threshold=threshold, keep_windows=True
        )

    def timelines(self, video: AnyVideo, *, threshold: float = DEFAULT_THRESHOLD) -> list[Timeline]:
        """A :meth:`timeline` for each region, from one decode."""
        return list(self._timelines(video, threshold, keep_windows=True))

    def explain(self, video: AnyVideo, label: Any = None) -> Iterator[Evidence]:
        """For each window, which patches speak for and against ``label``, or its best label."""
        return explain(self._model(), as_clip(video), label)

    def stream(
        self,
        *,
        threshold: float = DEFAULT_THRESHOLD,
        crop: Area | None = None,
        regions: Regions | None = None,
        ignore: Ignored = None,
        whole_picture: bool = False,
    ) -> Stream:
        """A detector for live frames. What to look at is said as for a :class:`Clip`."""
        view = View.of(crop, regions, ignore, whole_picture)
        return Stream(self._model(), threshold=threshold, view=view)

    def tuned(
        self,
        *,
        threshold: PerClass = None,
        least_bout: PerClass = None,
        bridge_gap: PerClass = None,
    ) -> Self:
        """A copy that finds segments by these rules, in place of those that it learnt.

        Each is one value for all classes, or a mapping from some labels to theirs. Segments shorter
        than ``least_bout`` seconds are dropped, and pauses of up to ``bridge_gap`` are bridged.
        """
        changed = copy(self)
        changed.model_ = tuned(
            self._model(), threshold=threshold, least_bout=least_bout, bridge_gap=bridge_gap
        )
        return changed

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes one file, which replaces an earlier one only when it is complete."""
        self._model().save(path)

    def _adopt(self, model: Model, skipped: list[str]) -> Self:
        self.model_, self.recipe_, self.skipped_ = model, model.recipe, skipped
        self.classes_ = np.array(model.classes)
        warn_of_count(skipped)
        return self

    def _model(self) -> Model:
        if not hasattr(self, "model_"):  # The full check takes as long as half a frame.
            check_is_fitted(self)
        return self.model_

    def _timelines(
        self, video: AnyVideo, threshold: float, *, keep_windows: bool
    ) -> tuple[Timeline, ...]:
        clips, jobs = [as_clip(video)], Jobs(self.n_jobs)
        (found,) = detect_regions(
            self._model(), clips, jobs, threshold=threshold, keep_windows=keep_windows
        )
        if isinstance(found, VideoError):
            raise found
        return found

    def _predict(self, videos: Iterable[AnyVideo]) -> NDArray[np.float64]:
        """Indexed by video, then scores or probabilities, then class."""
        rows = []
        for prediction in self._model().predict(as_clips(videos), Jobs(self.n_jobs)):
            if isinstance(prediction, VideoError):
                raise prediction
            rows.append(prediction)
        return np.array(rows, dtype=float).reshape(len(rows), 2, len(self.classes_))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.string = False, True
        return tags


def load(
    path: str | os.PathLike[str],
    *,
    flow: FlowFunction | None = None,
    appearance: AppearanceChoice | None = None,
) -> ActionClassifier:
    """Opens a saved model. ``flow`` and ``appearance`` are for one that was trained with such a
    function. ``appearance`` may also be a folder that holds the model's network."""
    model = Model.load_to_run(path, flow, appearance)
    choice = model.appearance.choice if model.appearance else None
    classifier = ActionClassifier(
        model.recipe, random_state=model.recipe["seed"], appearance=choice
    )
    return classifier._adopt(model, [])
