"""One project under review: its labels, what is learnt from them, and the work in progress."""

import math
import time
from collections.abc import Iterable, Sequence
from functools import partial

from gbhlfd.errors import GbhlfdError
from gbhlfd.labels.dataset import BACKGROUND
from gbhlfd.labels.project_folder import ProjectVideo
from gbhlfd.labels.text import tidy_name
from gbhlfd.output.text import terminal_text
from gbhlfd.review.behaviours import Behaviours
from gbhlfd.review.chores import Chores
from gbhlfd.review.exports import export
from gbhlfd.review.label import Change, Label, behaviour_name
from gbhlfd.review.learner import Learner
from gbhlfd.review.places import Places
from gbhlfd.review.store import LabelStore, RefusedEdit
from gbhlfd.video.view import View
lazy from gbhlfd.project.project import Project

REVIEW_FOLDER = "review"

_SECONDS_BETWEEN_LOOKS = 5


class Session:
    """`timeline` holds a model's events, which are offered as suggestions."""

    def __init__(self, project: Project, jobs: int = -1) -> None:
        folder = project.folder / REVIEW_FOLDER
        self.project, self._jobs = project, jobs
        self.store = LabelStore(project.labels_path, folder, Places(project.folder, project.videos))
        self.behaviours = Behaviours(folder / "behaviours.json")
        self.learner = Learner(project, self.behaviours)
        self.chores = Chores()
        self.timeline: list[Label] = []
        self._complaints: dict[str, str] = {}
        self._looked = -math.inf

    @property
    def places(self) -> Places:
        return self.store.places

    def complaints(self) -> dict[str, str]:
        """Why a video cannot be labelled, by its name. Videos may come and go while we run."""
        if time.monotonic() - self._looked > _SECONDS_BETWEEN_LOOKS:
            self._look_at_videos()
        return self._complaints

    def offer(self, events: Iterable[Label]) -> None:
        self.timeline = [event for event in events if event.name != BACKGROUND]
        self.behaviours.including(dict.fromkeys(event.name for event in self.timeline))

    def edit(self, changes: Sequence[Change]) -> tuple[str | None, str]:
        """The sheet's revisions before and after. The first is None if more than was asked for has
        changed."""
        try:
            tidy = [Change(old, new and self._checked(new)) for old, new in changes]
        except GbhlfdError as error:
            raise RefusedEdit(str(error)) from None
        before, after = self.store.apply(tidy)
        self.learner.follow(after.revision)
        return before.revision if tidy == list(changes) else None, after.revision

    def start_training(self) -> None:
        self.chores.start("Training…", partial(self.chores.train, self.project.folder, self._jobs))

    def start_export(self, name: str) -> None:
        self.chores.start("Exporting…", lambda: f"Exported to {export(self.project.folder, name)}")

    def start_indexing(self, video: ProjectVideo, view: View, *, for_all: bool) -> None:
        """Gives the view to a video, or to all of its size."""
        alike = [each for each in self.places.videos.values() if each.size == video.size]
        videos = [each for each in (alike if for_all else [video]) if each.view != view]
        if len({tidy_name(name) for name, _ in view.regions}) < len(view.regions):
            raise GbhlfdError("Two regions have the same name.")

        def work() -> str:
            try:
                for number, each in enumerate(videos, 1):
                    place = f"Indexing {each.path.name} again ({number} of {len(videos)})"
                    self.chores.say(f"{place}…")
                    progress = partial(self._say_share, place)
                    self.project.set_view(each, view.regions, view.ignore, progress=progress)
            finally:
                self._look_at_videos()
            return "The regions and masks are in use."

        self.chores.start("Indexing…", work)

    def close(self) -> None:
        self.chores.stop()
        self.chores.wait()
        self.learner.settled()

    def _say_share(self, place: str, _stage: str, done: int, total: int) -> None:
        self.chores.say(f"{place}: {done / max(total, 1):.0%}")

    def _look_at_videos(self) -> None:
        self._looked = time.monotonic()
        videos = self.project.videos
        if videos != list(self.places.videos.values()):
            self.store.places = Places(self.project.folder, videos)
        found = {name: self._complaint(video) for name, video in self.places.videos.items()}
        self._complaints = {name: terminal_text(text) for name, text in found.items() if text}

    def _complaint(self, video: ProjectVideo) -> str | None:
        if self.places.can_name(video):
            return video.complaint
        return f"{video.path}: a sheet cannot spell this name; rename it, and index it again"

    def _checked(self, label: Label) -> Label:
        video, label = self.places.video(label.video), label.rounded()
        if not self.places.can_name(video):
            raise GbhlfdError(self._complaint(video))
        if not 0 <= label.start < min(label.end, video.duration):
            raise GbhlfdError(f"{video.path}: no time from {label.start:g} to {label.end:g} s")
        end = min(label.end, video.duration)
        return label._replace(
            name=behaviour_name(label.name), region=tidy_name(label.region), end=end
        )
