"""Writing vectors to an .npz file, without holding them all in memory."""

import math
import shutil
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from gbhlfd.errors import DatasetError, VideoError
from gbhlfd.features.clip_vectors import encode_clips
from gbhlfd.features.window_jobs import map_windows
from gbhlfd.features.window_vectors import WindowShape, WindowVectors
from gbhlfd.features.windows import BufferShelf, Keeper, Shelf
from gbhlfd.labels import Sample
from gbhlfd.labels.recordings import clip_of
from gbhlfd.learning.codebooks import Codebooks
from gbhlfd.runtime.atomic import replacing
from gbhlfd.runtime.cache import Arrays, Cache
from gbhlfd.runtime.jobs import Jobs
from gbhlfd.runtime.skipping import note_skipped, warn_of_count
from gbhlfd.video.clip import Clip, ClipOptions

_VALUES = "<f4"


class _Rows(NamedTuple):
    """One sample's files of bare vectors, and the start and end of each vector."""

    files: list[Path]
    times: list[tuple[float | None, float | None]]


class _FileShelf(BufferShelf):
    """Its values are the name of the file that holds them."""

    def arrays(self) -> Arrays:
        return {"values": np.array(self._buffer.name)}


@dataclass(frozen=True)
class _InFiles(Keeper):
    folder: Path

    def new_shelf(self) -> Shelf:
        return _FileShelf((self.folder / token_hex(8)).open("wb"))


def export_vectors(
    samples: Sequence[Sample],
    options: ClipOptions,
    codebooks: Codebooks,
    windows: WindowShape | None,
    jobs: Jobs,
    path: Path,
    *,
    backend: str,
    viewing: Callable[[Clip], Clip] | None = None,
) -> int:
    """One row per sample, or per window of each. Returns the number of rows.

    ``viewing`` adds a model's crop and masks to a clip.
    """
    clips = [_clip_of(sample, options) for sample in samples]
    clips = list(map(viewing, clips)) if viewing else clips
    rows: list[Sample] = []
    files: list[Path] = []
    skipped: list[str] = []
    # A long video's windows can outgrow memory, so jobs leave them beside the output, where a
    # cluster's workers can write too.
    with TemporaryDirectory(
        prefix=".gbhlfd-", dir=path.absolute().parent, ignore_cleanup_errors=True
    ) as name:
        folder = Path(name)
        shutil.copymode(folder.parent, folder)  # Workers may run as another user.
        if windows is None:
            encoded = _clip_rows(samples, clips, codebooks, jobs, folder, backend)
        else:
            videos = [(clip, _InFiles(folder)) for clip in clips]
            source = WindowVectors(codebooks, windows)
            encoded = map_windows("Encoding", source, videos, jobs, _window_rows)
        for sample, own in zip(samples, encoded, strict=True):
            if isinstance(own, VideoError):
                note_skipped(own, skipped)
            else:
                files += own.files
                rows += (replace(sample, start=start, end=end) for start, end in own.times)
        if not rows:
            raise DatasetError("no video could be encoded")
        _write(path, files, codebooks.vector_size, rows)
    warn_of_count(skipped)
    return len(rows)


def _clip_of(sample: Sample, options: ClipOptions) -> Clip:
    clip = clip_of(sample, options)
    if sample.start is None:
        return clip
    return replace(clip, start=sample.start, end=None if sample.end == math.inf else sample.end)


def _clip_rows(
    samples: Sequence[Sample],
    clips: Sequence[Clip],
    codebooks: Codebooks,
    jobs: Jobs,
    folder: Path,
    backend: str,
) -> Iterator[_Rows | VideoError]:
    results = encode_clips(clips, codebooks, jobs, backend=backend, cache=Cache())
    for sample, result in zip(samples, results, strict=True):
        if isinstance(result, VideoError):
            yield result
        else:
            file = folder / token_hex(8)
            file.write_bytes(result.vector.astype(_VALUES).data)
            yield _Rows([file], [(sample.start, sample.end)])


def _window_rows(video: int, pieces: Iterator[Arrays]) -> _Rows:
    rows = _Rows([], [])
    for piece in pieces:
        rows.files.append(Path(str(piece["values"])))
        rows.times.extend(piece["blocks"][["start", "end"]].tolist())
    return rows


def _write(path: Path, pieces: list[Path], size: int, rows: list[Sample]) -> None:
    columns: dict[str, list[str] | list[float | None]] = {"paths": [str(row.path) for row in rows]}
    for name in ("label", "group", "split", "region"):
        if any(getattr(row, name) for row in rows):
            columns[f"{name}s"] = [getattr(row, name) or "" for row in rows]
    if rows[0].start is not None:
        columns |= {"start": [row.start for row in rows], "end": [row.end for row in rows]}
    with replacing(path) as temporary, zipfile.ZipFile(temporary, "w") as archive:
        with archive.open("vectors.npy", "w", force_zip64=True) as file:
            header = {"descr": _VALUES, "fortran_order": False, "shape": (len(rows), size)}
            np.lib.format.write_array_header_1_0(file, header)
            for piece in pieces:
                with piece.open("rb") as vectors:
                    shutil.copyfileobj(vectors, file)
                piece.unlink()
        for name, values in columns.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as file:
                np.save(file, np.array(values), allow_pickle=False)
