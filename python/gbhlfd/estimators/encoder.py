"""Videos as vectors."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from gbhlfd.errors import VideoError
from gbhlfd.estimators.feature_names import NumberedFeaturesMixin
from gbhlfd.estimators.settings import seeded_recipe
from gbhlfd.features.clip_vectors import encode_clips
from gbhlfd.features.window_jobs import map_windows
from gbhlfd.features.window_vectors import WindowShape, WindowVectors
from gbhlfd.features.windows import Keeper
from gbhlfd.recipe import DEFAULT_PRESET, Recipe
from gbhlfd.runtime.cache import Cache
from gbhlfd.runtime.jobs import Jobs
from gbhlfd.runtime.skipping import note_skipped, warn_of_count
from gbhlfd.training.codebook_sample import fit_codebooks
from gbhlfd.video.clip import AnyVideo, as_clip, as_clips


class VideoEncoder(NumberedFeaturesMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Learns codebooks without labels, and turns each video into one vector.

    The parameters are those of :class:`ActionClassifier`. A bad video raises ``VideoError`` in
    ``transform``, because a missing row would shift the others against their labels.

    Attributes:
        recipe_: The recipe, with the frame rate of the training clips.
        codebooks_: Each channel's projection and words.

    >>> from gbhlfd.synthetic import draw_clip
    >>> clips = [draw_clip("wave", seed) for seed in range(3)]
    >>> VideoEncoder(Recipe("gbh", words=8)).fit_transform(clips).shape
    (3, 1536)
    """

    def __init__(
        self,
        preset: str | Recipe = DEFAULT_PRESET,
        *,
        n_jobs: int | None = -1,
        random_state: Any = 0,
        backend: str = "native",
    ) -> None:
        self.preset = preset
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.backend = backend

    def fit(self, X: Iterable[AnyVideo], y: object = None) -> Self:
        clips, recipe = as_clips(X), seeded_recipe(self.preset, self.random_state)
        cache, jobs = Cache(), Jobs(self.n_jobs)
        errors: dict[int, VideoError] = {}
        self.codebooks_ = fit_codebooks(
            clips, [0] * len(clips), recipe, jobs, backend=self.backend, cache=cache, errors=errors
        )
        skipped: list[str] = []
        for index in sorted(errors):
            note_skipped(errors[index], skipped)
        warn_of_count(skipped)
        self.recipe_ = self.codebooks_.recipe
        cache.prune()
        return self

    def transform(self, X: Iterable[AnyVideo]) -> NDArray[np.float32]:
        """One row per video."""
        check_is_fitted(self)
        clips = as_clips(X)
        vectors = np.empty((len(clips), self.codebooks_.vector_size), np.float32)
        results = encode_clips(
            clips, self.codebooks_, Jobs(self.n_jobs), backend=self.backend, cache=None
        )
        for row, result in enumerate(results):
            if isinstance(result, VideoError):
                results.close()  # The traceback would keep the other jobs running.
                raise result
            vectors[row] = result.vector
        return vectors

    def _vector_size(self) -> int:
        return self.codebooks_.vector_size

    def transform_windows(self, video: AnyVideo) -> tuple[NDArray[np.float64], NDArray[np.float32]]:
        """Windows of about a second: each one's middle block as ``(start, end)``, and vector."""
        check_is_fitted(self)
        source = WindowVectors(self.codebooks_, WindowShape.usual(self.recipe_["frame_rate"]))
        videos, jobs = [(as_clip(video), Keeper())], Jobs(self.n_jobs)
        (pieces,) = map_windows("Encoding", source, videos, jobs, lambda _, pieces: list(pieces))
        if isinstance(pieces, VideoError):
            raise pieces
        blocks = np.concatenate([piece["blocks"] for piece in pieces])
        vectors = np.concatenate([piece["values"] for piece in pieces if len(piece["blocks"])])
        return np.column_stack([blocks["start"], blocks["end"]]), vectors
