"""A project with one damaged file works, or is refused with one of our errors."""

import io
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given

import gbhlfd
from fuzz.mutations import (
    BYTES,
    JSON,
    SAME_SIZE,
    TEXT,
    many_examples,
    mutated,
    only_our_errors,
    randoms,
)

pytestmark = pytest.mark.release

STORED = Path(__file__).parents[1] / "released" / "project1"
USES = (
    lambda folder: gbhlfd.Project(folder, n_jobs=1).search("day.mp4", 1, 3, region="whole"),
    lambda folder: gbhlfd.Project(folder, n_jobs=1).learn(),
    gbhlfd.read_datasets,
)


def with_array_changed(random, _):
    with np.load(STORED / "index" / "encoder.npz") as stored:
        arrays, packed = dict(stored), io.BytesIO()
    name = random.choice([*arrays, *[name for name in arrays if name.startswith("sketch.")] * 4])
    array = arrays.pop(name)
    others = [array[1:], array[:0], array[None], -array, 1000 * array, array * np.nan]
    if random.random() < 0.9:
        arrays[name] = random.choice([*others, array.astype(str), np.array(1)])
    np.savez(packed, **arrays)
    return packed.getvalue()


CHANGES = {
    "project.json": JSON,
    "labels.csv": TEXT,
    "index/*.json": JSON,
    "index/encoder.npz": (*BYTES, with_array_changed),
    "index/*-0.blocks": SAME_SIZE,
    "index/*-0.sketches": (*BYTES, *SAME_SIZE),
}


@pytest.mark.parametrize("pattern", CHANGES)
def test_each_file(tmp_path, monkeypatch, pattern):
    folder = shutil.copytree(STORED, tmp_path / "project")
    monkeypatch.chdir(folder)
    assert all(use(folder) for use in USES)
    (path,) = folder.glob(pattern)
    sound = path.read_bytes()

    @many_examples
    @given(randoms)
    def check(random):
        path.write_bytes(mutated(random, sound, CHANGES[pattern]))
        for use in USES:
            with only_our_errors():
                use(folder)

    check()
