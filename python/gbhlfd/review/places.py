"""A project's videos and regions, by the names that labels give them."""

import hashlib
import math
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from gbhlfd.errors import VideoError
from gbhlfd.labels.dataset import BACKGROUND, Crop, Sample
from gbhlfd.labels.locator import Locator
from gbhlfd.labels.project_folder import ProjectVideo
from gbhlfd.labels.project_rows import placed_rows, video_finder
from gbhlfd.labels.recordings import is_background
from gbhlfd.labels.text import tidy_name, trim
from gbhlfd.output.text import spreadsheet_path
from gbhlfd.review.label import Label
from gbhlfd.video.view import area_text


class Places:
    """As the project was at one moment."""

    def __init__(self, folder: Path, videos: Iterable[ProjectVideo]) -> None:
        self.folder = folder
        self.videos = {video.name: video for video in videos}
        self.video_at = video_finder(folder, self.videos.values())

    @cached_property
    def revision(self) -> str:
        keys = [(video.key, video.path) for video in self.videos.values()]
        return hashlib.sha256(ascii(keys).encode()).hexdigest()[:8]

    def video(self, name: str) -> ProjectVideo:
        if name not in self.videos:
            raise VideoError(f"{name}: it is not in the project")
        return self.videos[name]

    def label_of(self, row: Sample, video: ProjectVideo | None = None) -> Label | None:
        """None for a row of another video. A row of no one region keeps the one that it names."""
        if (video := video or self.video_at(row.path)) is None:
            return None
        placed, *others = placed_rows(row, video)
        is_drawn = (placed.region, placed.crop) in video.view.places
        unnamed = area_text(placed.crop) if placed.crop and not is_drawn else ""
        region = "" if others else tidy_name(placed.region or unnamed)
        name = BACKGROUND if not row.label or is_background(row.label) else row.label
        end = video.duration if row.end in (None, math.inf) else row.end
        return Label(video.name, region, name, row.start or 0.0, end or 0.0).rounded()

    def region(self, video: str, name: str) -> tuple[str | None, Crop | None]:
        """Its name as the project spells it, and its crop."""
        places = self.video(video).view.places
        return next((p for p in places if tidy_name(p[0] or "") == name), (name or None, None))

    def holds(self, label: Label) -> bool:
        """Whether its video and its region are the project's now."""
        video = self.videos.get(label.video)
        return video is not None and self.region(*label[:2]) in video.view.places

    def can_name(self, video: ProjectVideo) -> bool:
        """Whether a sheet can spell its name. A line break, for one, does not come back."""
        cell = trim(spreadsheet_path(video.name)).strip('"')
        if cell == video.name and "\\" not in cell:
            return True
        return self.video_at(Locator([self.folder]).find("", cell)) is video
