"""Training from the rows of a label file."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass

from gbhlfd.errors import DatasetError
from gbhlfd.inference.model import Model
from gbhlfd.labels import Sample
from gbhlfd.labels.recordings import clip_of, recordings_of
from gbhlfd.recipe import Recipe
from gbhlfd.runtime.jobs import Jobs
from gbhlfd.video.clip import ClipOptions
lazy from gbhlfd.features.appearance import Appearance
lazy from gbhlfd.training.from_clips import TrainingSet, training_set
lazy from gbhlfd.training.from_intervals import train_from_intervals


@dataclass(frozen=True)
class Trainer:
    """It imports what learns only when it trains, so testing a saved model starts quickly."""

    recipe: Recipe
    jobs: Jobs
    options: ClipOptions
    backend: str = "native"
    partly_labelled: bool = False
    appearance: Appearance | None = None

    def train(self, samples: Sequence[Sample]) -> tuple[Model, list[str]]:
        """The model, and why any video was skipped."""
        model, skipped = self._learn(samples)
        places = {(s.path, s.crop, s.region): s for s in samples}.values()
        clips = [clip_of(sample, self.options) for sample in places]
        return model.remembering(clips, [sample.region for sample in places]), skipped

    def _learn(self, samples: Sequence[Sample]) -> tuple[Model, list[str]]:
        if not samples:
            raise DatasetError("there is nothing to train on: every row is a test row")
        if samples[0].start is None:
            with self.encode(samples) as encoded:
                return encoded.fit(self.jobs), encoded.skipped
        return train_from_intervals(
            recordings_of(samples, self.options),
            self.recipe,
            self.jobs,
            partly_labelled=self.partly_labelled or any(sample.indexed for sample in samples),
            backend=self.backend,
            appearance=self.appearance,
        )

    def encode(self, samples: Sequence[Sample]) -> AbstractContextManager[TrainingSet]:
        return training_set(
            [clip_of(sample, self.options) for sample in samples],
            [sample.label for sample in samples],
            self.recipe,
            self.jobs,
            groups=[sample.group for sample in samples],
            backend=self.backend,
            appearance=self.appearance,
        )
