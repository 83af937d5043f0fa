"""A folder that holds the index of some recordings, and their labels."""

import os
import threading
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from gbhlfd.errors import DatasetError, GbhlfdError, GbhlfdWarning, VideoError
from gbhlfd.labels.listing import list_some
from gbhlfd.labels.project_folder import LABELS_FILE, ProjectVideo, read_videos
from gbhlfd.labels.project_rows import video_finder
from gbhlfd.project.adding import add_videos
from gbhlfd.project.encoder import Encoder
from gbhlfd.project.example import Moment, example_of
from gbhlfd.project.indexing import delete_tracks
from gbhlfd.project.learnt import Learnt, learn_from
from gbhlfd.project.pool import Pool, varied_moments
from gbhlfd.project.search import most_like
from gbhlfd.project.track_labels import read_track_labels
from gbhlfd.project.tracks import DamagedIndexError, Track, tracks_of
from gbhlfd.recipe import Recipe
from gbhlfd.runtime.jobs import Jobs, Progress
from gbhlfd.timeline import Segment
from gbhlfd.video.clip import AnyVideo, Clip, as_clip, as_clips
from gbhlfd.video.fingerprint import fingerprint
from gbhlfd.video.view import Ignored, Regions

type Named = ProjectVideo | str | os.PathLike[str]


@dataclass(frozen=True)
class _Index:
    """The index at one moment."""

    videos: list[ProjectVideo]
    tracks: list[Track]

    @cached_property
    def pool(self) -> Pool:
        return Pool.of(self.tracks)


class Project:
    """A folder that ``gbhlfd index`` made.

    Every method sees the folder as it is when it is called, and several threads may call at once.
    In the segments that they return, ``path`` is ``str(video.path)``, and ``region`` is None for a
    video without named regions.

    Attributes:
        folder: As an absolute path.
        labels_path: The project's sheet. It may be absent, or have no rows.
    """

    def __init__(self, folder: str | os.PathLike[str], *, n_jobs: int = -1) -> None:
        self._encoder = Encoder.load(Path(folder))
        self.folder = Path(folder).resolve()
        self.labels_path = self.folder / LABELS_FILE
        self._jobs, self._index = Jobs(n_jobs), _Index([], [])
        self._writing = threading.Lock()

    @classmethod
    def index(
        cls,
        folder: str | os.PathLike[str],
        videos: Iterable[str | os.PathLike[str] | Clip],
        preset: str | Recipe | None = None,
        *,
        n_jobs: int = -1,
    ) -> Project:
        """Makes a project or adds to one, as ``gbhlfd index`` does. A ``Clip`` gives a video its
        rate, regions and masks. Videos that cannot be read are skipped with a warning."""
        recipe = None if preset is None else Recipe(preset)
        added = add_videos(Path(folder), as_clips(videos), recipe, Jobs(n_jobs))
        _warn_of(f"skipped {failure}" for failure in added.failures)
        return cls(folder, n_jobs=n_jobs)

    def __repr__(self) -> str:
        return f"Project({str(self.folder)!r})"

    @property
    def recipe(self) -> Recipe:
        """The recipe of the index."""
        return self._encoder.windows.recipe

    @property
    def videos(self) -> list[ProjectVideo]:
        """Each has ``path``, ``name``, ``duration``, ``frame_rate``, ``size``, ``regions``,
        ``masks``, ``fps``, and a ``problem`` of ``"missing"``, ``"changed"`` or None."""
        return read_videos(self.folder)

    def video(self, video: Named) -> ProjectVideo:
        """The project's video with this path or name."""
        if found := self._find(self.videos, video):
            return found
        raise VideoError(f"{getattr(video, 'path', video)}: it is not in the project {self.folder}")

    def set_view(
        self,
        video: Named,
        regions: Regions | None = None,
        ignore: Ignored = None,
        *,
        progress: Progress | None = None,
    ) -> ProjectVideo:
        """Replaces a video's regions and masks, which are given as to a ``Clip``, and indexes it
        again. Until that is done, or if it fails, the project keeps what it had. ``progress`` is
        told a stage, and how many of how many steps are done."""
        with self._writing:
            known = self.video(video)
            if complaint := known.complaint:
                raise VideoError(complaint)
            clip = Clip(known.path, regions=regions, ignore=ignore, whole_picture=True)
            jobs = replace(self._jobs, progress=progress)
            for failure in add_videos(self.folder, [clip], None, jobs).failures:
                raise failure
            return self.video(known)

    def forget(self, video: Named) -> None:
        """Takes a video out of the index. The video itself and its labels stay."""
        with self._writing:
            known = self.video(video)
            known.record_file(self.folder).unlink()
            delete_tracks(self.folder, known)

    def search(
        self,
        video: AnyVideo | ProjectVideo,
        start: float,
        end: float,
        top: int = 20,
        region: str | None = None,
    ) -> list[Segment]:
        """The moments most like the one from ``start`` to ``end`` seconds of ``video``: best first,
        one for each event, and without the example itself. They have no label.

        The video may be outside the project, and a ``Clip`` may give it a crop or masks.
        ``region`` says which of several regions the example is in. All regions of all videos are
        searched.
        """
        if top < 1:
            raise GbhlfdError(f"top must be at least 1, got {top}")
        if not 0 <= start < end:
            raise GbhlfdError(f"the example must have 0 <= start < end, got {start:g} to {end:g}")
        clip = as_clip(video.path if isinstance(video, ProjectVideo) else video)

        def work(index: _Index) -> list[Segment]:
            known = self._find(index.videos, clip.video) or _with_content(index.videos, clip)
            example = example_of(
                Moment(clip, start, end, region), known, index.tracks, self._encoder
            )
            _warn_of(video.complaint for video in index.videos)
            tracks = [track for track in index.tracks if track.video.problem != "changed"]
            return most_like(example, tracks, index.pool, top, self._jobs) if tracks else []

        return self._with_index(work)

    def varied(self, count: int = 20) -> list[Segment]:
        """Moments of two seconds that show the different things that happen, commonest first. It
        needs no labels. A larger ``count`` adds to the end of the same list."""
        return self._with_index(lambda index: varied_moments(index.tracks, index.pool, count))

    def learn(self) -> Learnt:
        """Learns from ``labels.csv`` and the index alone. One labelled bout is enough.

        The result has ``classes``, ``curves``, ``suggestions``, ``queue``, ``held_out`` and
        ``left_out``. Raises ``DatasetError`` if the sheet cannot be read.
        """

        def work(index: _Index) -> Learnt:
            labelled = read_track_labels(self.folder, index.tracks)
            return learn_from(index.tracks, index.pool, labelled, self._jobs)

        return self._with_index(work)

    def suggest(self) -> list[Segment]:
        """Segments for the time that ``labels.csv`` does not cover, by video and then by time."""
        learnt = self.learn()
        _warn_of(video.complaint for video in self.videos)
        _warn_of(f"left out {reason}" for reason in learnt.left_out)
        return list(learnt.suggestions)

    def _with_index[T](self, work: Callable[[_Index], T]) -> T:
        """Starts again if a video is indexed anew meanwhile, which takes its old files away."""
        while True:
            index, videos = self._index, self.videos
            if not videos:
                raise DatasetError(f"{self.folder}: it has no videos; add some with `gbhlfd index`")
            if index.videos != videos:
                tracks = tracks_of(self.folder, self._encoder, videos)
                index = self._index = _Index(videos, tracks)
            try:
                return work(index)
            except DamagedIndexError, FileNotFoundError:
                if self.videos == videos:
                    raise

    def _find(self, videos: list[ProjectVideo], video: object) -> ProjectVideo | None:
        if isinstance(video, ProjectVideo):
            return next((each for each in videos if each.name == video.name), None)
        if not isinstance(video, str | os.PathLike):
            return None
        video_at, path = video_finder(self.folder, videos), Path(video)
        return video_at(path.absolute()) or (
            None if path.exists() else video_at(self.folder / path)
        )


def _with_content(videos: list[ProjectVideo], clip: Clip) -> ProjectVideo | None:
    content = fingerprint(clip.video)
    return next((each for each in videos if each.fingerprint == content), None)


def _warn_of(causes: Iterable[str | None]) -> None:
    if found := list(filter(None, causes)):
        warnings.warn(list_some(found), GbhlfdWarning, stacklevel=3)
