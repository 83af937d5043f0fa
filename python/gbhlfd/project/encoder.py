"""How a project turns frames into sketches. It never changes, so that all its videos compare."""

import json
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gbhlfd.errors import DatasetError
from gbhlfd.features.window_vectors import WindowShape, WindowVectors
from gbhlfd.labels.project_folder import (
    FORMAT,
    KIND,
    RECORDS_FOLDER,
    SETTINGS_FILE,
    naming_damage,
    read_settings,
)
from gbhlfd.learning.codebooks import Codebooks
from gbhlfd.project.sketch import Sketch
from gbhlfd.recipe import Recipe
from gbhlfd.runtime.atomic import replacing, replacing_text

TENSORS_FILE = f"{RECORDS_FOLDER}/encoder.npz"
_SKETCH_ARRAYS = ("sums", "sources", "weights")


@dataclass(frozen=True)
class Encoder:
    windows: WindowVectors
    sketch: Sketch

    @classmethod
    def of_codebooks(cls, codebooks: Codebooks) -> Encoder:
        shape = WindowShape.for_actions(0, codebooks.recipe.frame_rate)
        return cls(WindowVectors(codebooks, shape), Sketch.for_codebooks(codebooks))

    @classmethod
    def load(cls, folder: Path) -> Encoder:
        settings, path = read_settings(folder), folder / TENSORS_FILE
        try:
            with naming_damage(path), path.open("rb") as file:
                tensors = dict(np.load(file))
                sums, sources, weights = (tensors.pop(f"sketch.{n}") for n in _SKETCH_ARRAYS)
        except (OSError, zipfile.BadZipFile, zlib.error) as error:
            raise DatasetError(f"{path}: {getattr(error, 'strerror', error)}") from None
        with naming_damage(folder / SETTINGS_FILE):
            recipe = Recipe.from_json(json.dumps(settings["recipe"]), name=settings["preset"])
            windows = WindowVectors(Codebooks(recipe, tensors), WindowShape(**settings["window"]))
            if not (0 < windows.shape.block_frames <= 1000 and 0 <= windows.shape.reach <= 32):
                raise ValueError("its window is out of range")
            if not all(type(number) is int for number in windows.shape) or not recipe.frame_rate:
                raise ValueError("its window needs whole numbers and a frame rate")
            sketch = Sketch(sums, sources, weights, **settings["sketch"])
            sketch.check(windows.codebooks.vector_size)
            return cls(windows, sketch)

    def save(self, folder: Path) -> None:
        """The settings come last, since they make the folder a project."""
        recipe, path = self.windows.recipe, folder / TENSORS_FILE
        arrays = {f"sketch.{name}": getattr(self.sketch, name) for name in _SKETCH_ARRAYS}
        with replacing(path) as temporary:
            np.savez_compressed(
                temporary, allow_pickle=False, **self.windows.codebooks.tensors, **arrays
            )
        settings = {
            "kind": KIND,
            "format": FORMAT,
            "preset": recipe.name,
            "recipe": recipe.settings,
            "window": self.windows.shape._asdict(),
            "sketch": {"size": self.sketch.size, "even": self.sketch.even},
        }
        with replacing_text(folder / SETTINGS_FILE) as file:
            file.write(json.dumps(settings, indent=2) + "\n")
