"""Making a project, and bringing its index up to date with a list of videos."""

import os
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

lazy from filelock import FileLock

from gbhlfd.errors import DatasetError, GbhlfdWarning, ModelError, VideoError
from gbhlfd.labels.identity import file_identity
from gbhlfd.labels.project_folder import (
    RECORDS_FOLDER,
    SETTINGS_FILE,
    ProjectVideo,
    is_project,
    name_in,
    path_in,
    read_videos,
    stamp_of,
)
from gbhlfd.learning.codebooks import Codebooks
from gbhlfd.project.encoder import TENSORS_FILE, Encoder
from gbhlfd.project.indexing import VideoToIndex, index_videos, write_record
from gbhlfd.project.tracks import tracks_of
from gbhlfd.recipe import Recipe
from gbhlfd.runtime.jobs import Jobs
from gbhlfd.video.clip import Clip
from gbhlfd.video.fingerprint import fingerprint
lazy from gbhlfd.project.codebooks import codebooks_for


@dataclass
class Added:
    """What became of the videos."""

    indexed: list[ProjectVideo] = field(default_factory=list)
    moved: list[ProjectVideo] = field(default_factory=list)
    unchanged: list[ProjectVideo] = field(default_factory=list)
    failures: list[VideoError] = field(default_factory=list)


def add_videos(folder: Path, clips: Sequence[Clip], recipe: Recipe | None, jobs: Jobs) -> Added:
    """Makes the project if there is none. A video that is known keeps its rate, its regions and its
    masks, each unless its clip has others or asks for the whole picture."""
    for clip in clips:
        extras = clip.start, clip.end, clip.gaze, clip.weights
        if not isinstance(clip.video, str | os.PathLike) or any(x is not None for x in extras):
            raise VideoError(f"{clip.name}: a project takes whole files, without gaze or weights")
    if not is_project(folder):
        _check_free(folder, recipe or Recipe())
        create(folder, codebooks_for(clips, recipe or Recipe(), jobs))
    encoder = Encoder.load(folder)
    own = encoder.windows.recipe
    if recipe and recipe.replace(frame_rate=recipe["frame_rate"] or own.frame_rate) != own:
        raise DatasetError(
            f"{folder}: it was made with another recipe ({own.name}), which all its videos share; "
            "leave out the preset, its settings and the seed, or make a new project"
        )
    folder, added = folder.resolve(), Added()
    wanted = list(_videos_to_read(folder, encoder, clips, added))
    for result in index_videos(folder, encoder, wanted, jobs) if wanted else ():
        if isinstance(result, VideoError):
            added.failures.append(result)
        else:
            added.indexed.append(result)
    return added


def create(folder: Path, codebooks: Codebooks) -> None:
    """Of several runs that begin at once, the first to get here makes the project for all."""
    (folder / RECORDS_FOLDER).mkdir(parents=True, exist_ok=True)
    with FileLock(folder / RECORDS_FOLDER / ".lock"):
        if not is_project(folder):
            Encoder.of_codebooks(codebooks).save(folder)


def _check_free(folder: Path, recipe: Recipe) -> None:
    if recipe.flow_function:
        raise ModelError("a project cannot store a flow function; name a flow method")
    if folder.exists() and not folder.is_dir():
        raise DatasetError(f"{folder}: it is a file, and a project is a folder")
    records = folder / RECORDS_FOLDER
    # A first run that was stopped may have left the encoder's tensors.
    foreign = [path for path in records.glob("[!.]*") if path != folder / TENSORS_FILE]
    if (folder / SETTINGS_FILE).exists() or records.is_file() or foreign:
        raise DatasetError(
            f"{folder}: it is not a project, but has a {SETTINGS_FILE} or an {RECORDS_FOLDER} "
            "of its own; choose another folder"
        )


def _videos_to_read(
    folder: Path, encoder: Encoder, clips: Sequence[Clip], added: Added
) -> Iterator[VideoToIndex]:
    """The videos that must be read. The others are put in ``added``."""
    videos = read_videos(folder)
    by_file, names = {file_identity(v.path): v for v in videos}, {v.name: v for v in videos}
    missing = [video for video in videos if video.problem == "missing"]
    for identity, given in {file_identity(clip.name): clip for clip in clips}.items():
        name = name_in(folder, Path(given.name))
        path, known, kept = path_in(folder, name), by_file.get(identity), added.unchanged
        if known is None and (moved := _moved_to(path, missing)):
            known, kept = replace(moved, path=path, stamp=stamp_of(path)), added.moved
            write_record(folder, known)
        if known is None and name in names:
            taken = f"the labels of {names[name].path}, which was here before, go by this name"
            added.failures.append(VideoError(f"{given.name}: {taken}; rename the file"))
        elif known is None:
            yield VideoToIndex(name, replace(given, video=path))
        elif _is_current(folder, encoder, known, clip := _as_known(given, known)):
            kept.append(known)
        else:
            yield VideoToIndex(known.name, clip, known)


def _moved_to(path: Path, missing: list[ProjectVideo]) -> ProjectVideo | None:
    content = fingerprint(path) if missing else None
    same = [video for video in missing if video.fingerprint == content]
    if found := max(same, key=lambda video: video.path.name == path.name, default=None):
        missing.remove(found)
    return found


def _as_known(given: Clip, known: ProjectVideo) -> Clip:
    regions, masks, whole_picture = given.view
    if not whole_picture:
        regions, masks = regions or known.regions, masks or known.masks
    return Clip(known.path, given.fps or known.fps, regions=regions, ignore=masks)


def _is_current(folder: Path, encoder: Encoder, known: ProjectVideo, clip: Clip) -> bool:
    if known.problem == "changed":
        message = f"{known.path} has changed, and is indexed again; check that its labels still fit"
        warnings.warn(message, GbhlfdWarning, stacklevel=2)
    is_whole = all(track.is_whole for track in tracks_of(folder, encoder, [known]))
    return not known.problem and is_whole and (clip.view, clip.fps) == (known.view, known.fps)
