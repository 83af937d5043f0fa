"""A trained model, as the core runs it. Nothing here needs scikit-learn."""

import hashlib
import json
import os
import warnings
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

lazy import numpy as np
lazy from numpy.typing import NDArray

from gbhlfd import _core
from gbhlfd.errors import GbhlfdWarning, ModelError, VideoError
from gbhlfd.features import appearance_vectors
from gbhlfd.features.appearance import (
    Appearance,
    AppearanceChoice,
    Source,
    Vector,
    recorded_appearance,
)
from gbhlfd.features.flow_plugins import flow_function, flow_requirement
from gbhlfd.features.frame_loop import push_frames
from gbhlfd.features.looks import RecentLooks
from gbhlfd.inference.training_views import training_views
from gbhlfd.recipe import FlowFunction, Recipe
from gbhlfd.runtime.atomic import check_output, replacing
from gbhlfd.runtime.buffers import BufferPool
from gbhlfd.runtime.file_kinds import MODEL
from gbhlfd.runtime.jobs import Jobs
from gbhlfd.video.notes import holding_notes, note
from gbhlfd.video.view import View
lazy from gbhlfd.features.windows import Listener
lazy from gbhlfd.video.clip import Clip


class Prediction(NamedTuple):
    """One value per class in each."""

    scores: NDArray[np.float32]
    probabilities: NDArray[np.float32]


class TrainingData(NamedTuple):
    """What a model learnt from. ``examples`` (clips or bouts) and ``seconds`` are per class."""

    examples: list[int]
    seconds: list[float]
    background_seconds: float
    groups: int

    def metadata(self) -> dict[str, str]:
        seconds = [round(value, 3) for value in (*self.seconds, self.background_seconds)]
        return {
            "training_clips": json.dumps(self.examples),
            "training_seconds": json.dumps(seconds),
            "training_groups": json.dumps(self.groups),
        }


class Model:
    """``appearance`` is the function that it was trained with, or another place of its network."""

    def __init__(
        self,
        core: _core.Model,
        flow: FlowFunction | None = None,
        appearance: AppearanceChoice | None = None,
    ) -> None:
        metadata = core.metadata()
        self.core = core
        self.class_names = core.class_names()
        self.classes: list[Any] = json.loads(metadata["classes"])
        self.behaviour: dict[str, Any] = json.loads(metadata["behaviour"])
        self.views: list[dict[str, Any]] = json.loads(metadata["views"])
        self.recipe = Recipe.from_json(
            metadata["recipe"], name=metadata.get("preset", "custom"), flow=flow
        )
        self.frame_rate: float = self.recipe["frame_rate"]
        record = metadata.get("appearance")
        self.appearance_record: dict[str, Any] | None = (
            None if record is None else json.loads(record)
        )
        self._appearance_choice = appearance
        self._recognizers = BufferPool(partial(_new_recognizer, core, self.recipe))

    @classmethod
    def load(cls, path: str | os.PathLike[str], flow: FlowFunction | None = None) -> Model:
        return cls(_read(path), flow)

    @classmethod
    def load_to_run(
        cls,
        path: str | os.PathLike[str],
        flow: FlowFunction | None = None,
        appearance: AppearanceChoice | None = None,
    ) -> Model:
        """Also finds what it needs beyond its file, so that nothing is missed halfway."""
        model = cls(_read(path), flow, appearance)
        try:
            flow_function(model.recipe)
            if model.appearance is None and appearance is not None:
                raise ModelError("the model was trained without appearance, and takes none")
        except ModelError as error:
            raise ModelError(f"{path}: {error}") from None
        return model

    @cached_property
    def appearance_source(self) -> Source | None:
        return None if self.appearance_record is None else Source.of_record(self.appearance_record)

    @cached_property
    def appearance(self) -> Appearance | None:
        """A network is looked for, and perhaps downloaded, only when this is first used."""
        source = self.appearance_source
        return recorded_appearance(source, self._appearance_choice) if source else None

    def save(self, path: str | os.PathLike[str]) -> None:
        check_output(path, [], MODEL)
        source = self.appearance_source
        for_function = source and not source.digest and f"it needs {source.requirement}"
        for requirement in filter(None, [flow_requirement(self.recipe), for_function]):
            warnings.warn(f"{path} does not run alone: {requirement}", GbhlfdWarning, stacklevel=3)
        with replacing(path) as temporary:
            temporary.write_bytes(self.core.to_bytes())

    def training_clips(self) -> dict[str, float]:
        """Clips per class, or nothing if the model does not say."""
        try:
            counts = json.loads(self.core.metadata().get("training_clips", "[]"))
            return dict(zip(self.class_names, map(float, counts), strict=False))
        except TypeError, ValueError:
            raise ModelError("the model's training_clips is not a list of numbers") from None

    def training_data(self) -> TrainingData:
        """Only for a model that was just trained: a file need not have these."""
        examples, (*seconds, background), groups = (
            json.loads(self.core.metadata()[f"training_{key}"])
            for key in ("clips", "seconds", "groups")
        )
        return TrainingData(examples, seconds, background, groups)

    def training_videos(self) -> frozenset[str] | None:
        """Their fingerprints, or None if the model does not say."""
        return frozenset(self.core.metadata().get("training_videos", "").split()) or None

    def remembering(self, clips: Sequence[Clip], names: Sequence[str | None] = ()) -> Model:
        """The model with the crops and masks of its training clips. ``names`` name the crops."""
        views = training_views(clips, names or [None] * len(clips))
        if not views:
            return self
        return self.with_metadata(views=json.dumps(views, separators=(",", ":")))

    def with_metadata(self, **changes: str) -> Model:
        core = _core.Model(self.core.metadata() | changes, self.core.tensors())
        return Model(core, self.recipe.flow_function, self._appearance_choice)

    def viewing(self, clip: Clip) -> Clip:
        """The clip with the model's crop, regions and masks, where it has none of its own."""
        if not self.views or clip.whole_picture:
            return clip
        try:
            size = clip.picture_size()
        except VideoError:
            return clip  # Reading it will say why.
        chosen = _core.choose_view(self.core, clip.view, *size, partial(note, clip.name))
        return clip.with_view(View.of_core(chosen))

    @cached_property
    def key(self) -> str:
        return hashlib.sha256(self.core.to_bytes()).hexdigest()

    def window_plan(self) -> _core.WindowPlan:
        return self.core.window_plan()

    def recent_looks(self, *, cached: bool = True) -> RecentLooks | None:
        return RecentLooks(self.appearance, cached=cached) if self.appearance else None

    def stages(
        self, listener: Listener, looks: RecentLooks | None = None, region: int = 0
    ) -> _core.BlockEncoder:
        """From frames to each window's raw scores."""
        scorer = _core.WindowScorer(self.core, listener, looks, region)
        windows = _core.WindowEncoder(self.window_plan(), scorer)
        return _core.BlockEncoder(self.window_plan(), windows, flow_function(self.recipe))

    def predict(
        self, clips: Sequence[Clip], jobs: Jobs, *, cached: bool = True
    ) -> Iterator[Prediction | VideoError]:
        """A bad clip gives its error in place of a prediction."""
        with holding_notes():  # Classifying gives them.
            viewed = list(map(self.viewing, clips)) if self.appearance else clips
        looks = appearance_vectors.of_clips(
            self.appearance, viewed, self.recipe, jobs, cached=cached
        )
        return jobs.map("Classifying", self._predict_one, list(zip(clips, looks, strict=True)))

    def _predict_one(self, work: tuple[Clip, Vector | VideoError]) -> Prediction | VideoError:
        clip, look = work
        if isinstance(look, VideoError):
            return look
        try:
            with self._recognizers.borrowed() as recognizer:
                target = SimpleNamespace(
                    push=recognizer.push, finish=partial(recognizer.finish, look)
                )
                return Prediction(*push_frames(target, self.viewing(clip), self.recipe))
        except VideoError as error:
            return error

    def __reduce__(self) -> tuple[Any, ...]:
        return _from_bytes, (
            self.core.to_bytes(),
            self.recipe.flow_function,
            self._appearance_choice,
        )


def _new_recognizer(core: _core.Model, recipe: Recipe) -> _core.Recognizer:
    return _core.Recognizer(core, flow_function(recipe))


def _from_bytes(
    contents: bytes, flow: FlowFunction | None, appearance: AppearanceChoice | None = None
) -> Model:
    return Model(_core.Model.from_bytes(contents), flow, appearance)


def _read(path: str | os.PathLike[str]) -> _core.Model:
    if Path(path).is_dir():
        raise ModelError(f"{path}: a folder, not a model; `gbhlfd train` makes a model from labels")
    return _core.Model.load(path)
