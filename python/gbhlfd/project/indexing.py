"""Reading videos into a project's index."""

import json
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
lazy from numpy.typing import NDArray

from gbhlfd.errors import VideoError
from gbhlfd.features.cached_pieces import CachedPieces
from gbhlfd.features.window_jobs import map_windows
from gbhlfd.labels.project_folder import RECORDS_FOLDER, ProjectVideo, stamp_of
from gbhlfd.project.tracks import STORED_BLOCK, track_files
from gbhlfd.runtime.atomic import replacing, replacing_text
from gbhlfd.runtime.cache import Arrays, Cache, digest
from gbhlfd.timeline import Extent
from gbhlfd.video import has_times
from gbhlfd.video.fingerprint import fingerprint
from gbhlfd.video.notes import holding_notes
lazy from gbhlfd.features.pieces import Piece
lazy from gbhlfd.features.windows import Block, Shelf
lazy from gbhlfd.learning.arrays import Floats
lazy from gbhlfd.project.encoder import Encoder
lazy from gbhlfd.project.sketch import Sketch
lazy from gbhlfd.runtime.jobs import Jobs
lazy from gbhlfd.video.clip import Clip


@dataclass(frozen=True)
class VideoToIndex:
    """A video to index under ``name``, in place of an ``earlier`` index of it if there is one."""

    name: str
    clip: Clip
    earlier: ProjectVideo | None = None


class _SketchShelf:
    def __init__(self, sketch: Sketch) -> None:
        self._sketch, self._rows = sketch, bytearray()

    def add(self, block: Block, values: Floats) -> None:
        self._rows += self._sketch.row(values)

    def arrays(self) -> Arrays:
        return {"values": np.frombuffer(self._rows, self._sketch.row_type)}

    def close(self) -> None:
        pass


@dataclass(frozen=True)
class SketchedPieces(CachedPieces):
    """Keeps the pieces of a divided video, in case the run is stopped before it is done."""

    sketch: Sketch

    def new_shelf(self) -> Shelf:
        return _SketchShelf(self.sketch)

    def _key(self, piece: Piece) -> str | None:
        return None if piece.is_whole else super()._key(piece)


def index_videos(
    folder: Path, encoder: Encoder, wanted: Sequence[VideoToIndex], jobs: Jobs
) -> Iterator[ProjectVideo | VideoError]:
    """Each video becomes part of the project as soon as it has been read."""
    # Taken first, so that a file which grows meanwhile counts as changed.
    stamps = [stamp_of(Path(each.clip.name)) for each in wanted]
    prints = [fingerprint(each.clip.video) or "" for each in wanted]
    keys = [
        digest(each.name, content, repr((each.clip.fps, each.clip.view[:2])))[:20]
        for each, content in zip(wanted, prints, strict=True)
    ]
    unfinished = [Cache(folder / RECORDS_FOLDER / f"{key}.pieces", sys.maxsize) for key in keys]

    def join(number: int, pieces: Iterator[Arrays]) -> ProjectVideo:
        clip, key = wanted[number].clip, keys[number]
        extent = _write_tracks(folder, key, clip, pieces)
        fps = clip.fps or (None if has_times(clip.video) else encoder.windows.recipe.frame_rate)
        with holding_notes():
            rate = fps or clip.rate() or encoder.windows.recipe.frame_rate
            # Labels are checked against the span, and a damaged file's frames may end before it.
            duration = min(extent.end, clip.span(rate)[1])
        video = ProjectVideo(
            path=Path(clip.name),
            name=wanted[number].name,
            duration=round(duration, 6),
            frame_rate=rate,
            size=clip.picture_size(),
            regions=clip.view.regions,
            masks=clip.view.ignore,
            fps=fps,
            fingerprint=prints[number],
            stamp=stamps[number],
            key=key,
        )
        write_record(folder, video)
        if (earlier := wanted[number].earlier) and earlier.key != key:
            delete_tracks(folder, earlier)
        shutil.rmtree(unfinished[number].folder, ignore_errors=True)
        return video

    videos = [
        (each.clip, SketchedPieces(cache, encoder.windows.codebooks.key, encoder.sketch))
        for each, cache in zip(wanted, unfinished, strict=True)
    ]
    return map_windows("Indexing", encoder.windows, videos, jobs, join, takes_regions=True)


def write_record(folder: Path, video: ProjectVideo) -> None:
    with replacing_text(video.record_file(folder)) as file:
        file.write(json.dumps(video.record(folder)) + "\n")


def delete_tracks(folder: Path, video: ProjectVideo) -> None:
    for number in range(len(video.view.places)):
        for file in track_files(folder, video.key, number):
            with suppress(OSError):  # On Windows a reader may hold it.
                file.unlink()


def _write_tracks(folder: Path, key: str, clip: Clip, pieces: Iterator[Arrays]) -> Extent:
    extent, regions = Extent(), len(clip.view.places)
    with ExitStack() as stack:
        files = [
            [stack.enter_context(replacing(file)) for file in track_files(folder, key, number)]
            for number in range(regions)
        ]
        for piece in pieces:
            extent.add_all(piece["times"], int(piece["first_frame"]))
            arrays = _as_stored(piece["blocks"]), piece["values"]
            for turn, own in enumerate(files):
                for path, array in zip(own, arrays, strict=True):
                    with path.open("ab") as file:
                        file.write(array[turn::regions].tobytes())
    return extent


def _as_stored(blocks: NDArray[np.void]) -> NDArray[np.void]:
    return blocks[list(STORED_BLOCK.names or ())].astype(STORED_BLOCK)
