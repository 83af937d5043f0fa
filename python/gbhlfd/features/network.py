"""A frozen network from the transformers library. Torch is imported only when it has to run."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from gbhlfd.errors import ModelError
from gbhlfd.features.appearance import Pixels, Source, Vector, checked_vector, recorded_appearance
from gbhlfd.features.network_files import find_network, first_line
from gbhlfd.runtime.cache import Cache

# A network for single pictures gains little from more.
_PICTURE_FRAMES = 4
_MOST_FRAMES = 64
_SIDES = range(8, 1025)
# Networks learn on the middle square. Where that would lose more, the picture is squeezed.
_LEAST_KEPT = 0.75
# Cached vectors outlive this code, so change this whenever the same pixels would give others.
_METHOD = "mean pooled output, float32"
# Torch spreads each batch over all the cores, so jobs take turns.
_RUNNING = threading.Lock()


class Network:
    def __init__(self, name: str, revision: str) -> None:
        self._files = files = find_network(name, revision)
        settings = files.preprocessing
        try:
            vision = files.config.get("vision_config") or files.config
            frames = int(vision.get("num_frames", _PICTURE_FRAMES))
            size = settings.get("do_center_crop", True) and settings.get("crop_size")
            size = size or settings["size"]
            self._side = int(min(size.values()) if isinstance(size, dict) else size)
            normalises = settings.get("do_normalize", True)
            with np.errstate(over="raise"):
                self._mean, self._spread = (
                    np.array(settings[key] if normalises else plain, np.float32)
                    for key, plain in (("image_mean", 0), ("image_std", 1))
                )
            if not 1 <= frames <= _MOST_FRAMES or self._side not in _SIDES:
                raise ValueError(f"{frames} frames of {self._side} pixels a side")
        except (ArithmeticError, AttributeError, KeyError, TypeError, ValueError) as error:
            raise ModelError(f"{name} has no usable settings for its input: {error}") from None
        self._takes_clips = "num_frames" in files.config
        self.choice = files.name
        self.source = Source(files.name, files.revision, files.digest, frames)

    def load(self) -> _Weights:
        with self._running():
            return _loaded(self._files.folder, self.source.digest)

    def vectors(self, looks: Iterable[Pixels], *, cached: bool = True) -> list[Vector]:
        """The looks that are not in the cache go through the network as one batch."""
        small = [np.stack([square(picture, self._side) for picture in look]) for look in looks]
        keys = [f"{self.source.digest} {_METHOD} {sha256(look.data).hexdigest()}" for look in small]
        found = {key: stored for key in keys if cached and (stored := self._cache.load(key))}
        new = {key: look for key, look in zip(keys, small, strict=True) if key not in found}
        if new:
            for key, vector in zip(new, self._run(np.stack(list(new.values()))), strict=True):
                found[key] = {"vector": checked_vector(vector, self.source)}
                if cached:
                    self._cache.store(key, found[key])
        return [found[key]["vector"] for key in keys]

    @cached_property
    def _cache(self) -> Cache:
        cache = Cache(outlives_upgrades=True)
        cache.prune()
        return cache

    def _run(self, looks: Pixels) -> Vector:
        values = np.asarray((looks / np.float32(255) - self._mean) / self._spread, np.float32)
        values = np.moveaxis(values, -1, 2)
        values = values if self._takes_clips else values.reshape(-1, *values.shape[2:])
        weights = self.load()
        with self._running():
            pooled = weights.pooled(values)
        return np.asarray(pooled.reshape(len(looks), -1, pooled.shape[1]).mean(axis=1))

    @contextmanager
    def _running(self) -> Iterator[None]:
        with _RUNNING:
            try:
                yield
            except Exception as error:  # Each kind of network fails in its own way.
                message = f"the network {self.source.name} does not run: {first_line(error)}"
                raise ModelError(message) from error

    def __reduce__(self) -> tuple[Any, ...]:
        """Another machine has the files in another place."""
        return recorded_appearance, (self.source, None)


def square(picture: Pixels, side: int) -> Pixels:
    height, width = picture.shape[:2]
    across, down = (max(min(width, height), _LEAST_KEPT * length) for length in (width, height))
    box = (width - across) / 2, (height - down) / 2, (width + across) / 2, (height + down) / 2
    return np.asarray(Image.fromarray(picture).resize((side, side), Image.Resampling.BILINEAR, box))


class _Weights:
    """The part of a network that sees, on the best device that torch has."""

    def __init__(self, folder: Path) -> None:
        import torch
        from transformers import AutoModel

        with _quietly():
            # Naming the attention keeps the network's own settings from fetching a kernel for it.
            model, report = AutoModel.from_pretrained(
                folder,
                use_safetensors=True,
                trust_remote_code=False,
                local_files_only=True,
                attn_implementation="eager",
                dtype=torch.float32,
                output_loading_info=True,
            )
        # What the file lacks is random. A classifier's file often lacks the pooler.
        missing = sorted(report["missing_keys"])
        self._has_pooler = not any("pooler" in key for key in missing)
        if needed := [k for k in missing if "pooler" not in k and "num_batches_tracked" not in k]:
            raise ModelError(f"its file has no weights for {needed[0]}")
        self._device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
        self._model = getattr(model, "vision_model", model).eval().to(self._device)

    def pooled(self, values: Vector) -> Vector:
        """A row for each picture, or for each clip."""
        import torch

        with torch.inference_mode():
            pixels = torch.from_numpy(np.ascontiguousarray(values)).to(self._device)
            output = self._model(pixel_values=pixels)
            pooled = output.get("pooler_output") if self._has_pooler else None
            if pooled is None:
                states = output.last_hidden_state
                pooled = states.mean(dim=1 if states.ndim == 3 else (2, 3))
            return np.asarray(pooled.flatten(1).cpu())


@lru_cache(2)
def _loaded(folder: Path, _digest: str) -> _Weights:
    return _Weights(folder)


@contextmanager
def _quietly() -> Iterator[None]:
    """Loading draws a bar, and lists the weights of the head that is left out."""
    from transformers import logging

    level, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(level)
        if had_bars:
            logging.enable_progress_bar()
