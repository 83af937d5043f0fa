"""Starting from labels that were made elsewhere, or from a model's timeline."""

import math
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from gbhlfd.errors import DatasetError, GbhlfdWarning
from gbhlfd.labels.dataset import BACKGROUND, Dataset, Sample
from gbhlfd.labels.listing import list_some
from gbhlfd.labels.locator import exists
from gbhlfd.labels.project_folder import ProjectVideo
from gbhlfd.labels.recordings import Recording
from gbhlfd.labels.text import tidy_name
from gbhlfd.review.label import Label, behaviour_name
from gbhlfd.review.places import Places


def labels_in(dataset: Dataset, places: Places, *, partly_labelled: bool) -> list[Label]:
    """As in training, the time between a video's intervals is background unless it is partly
    labelled. A project assumes no such thing, so that time gets labels of its own."""
    rows: dict[tuple[str, str], list[tuple[Sample, Label]]] = defaultdict(list)
    for row, label in _matched(dataset, places):
        for region in _regions_of(row, label, places):
            rows[label.video, region].append((row, label._replace(region=region)))
    labels = []
    for place, own in rows.items():
        labels += [label for _, label in own]
        if not partly_labelled:
            labels += (Label(*place, BACKGROUND, *gap).rounded() for gap in _gaps(own, places))
    return labels


def _regions_of(row: Sample, label: Label, places: Places) -> list[str]:
    drawn = [tidy_name(name or "") for name, _ in places.video(label.video).view.places]
    if label.region in drawn:
        return [label.region]
    if not label.region and label.name == BACKGROUND:
        return drawn
    raise DatasetError(
        f"{row.origin}: it names none of the regions that {row.path.name} has in the project "
        f"({'; '.join(drawn) or 'it has none'}); `gbhlfd index --region` sets them"
    )


def _gaps(rows: Sequence[tuple[Sample, Label]], places: Places) -> Iterator[tuple[float, float]]:
    video = places.video(rows[0][1].video)
    watched = {row.watched for row, _ in rows if row.watched} or {(0, math.inf)}
    # Under one name, so that time which is marked as background is no gap either.
    covered = Recording.checked(video.clip, [(label.start, label.end, 1) for _, label in rows])
    recording = replace(covered, watched=tuple(sorted(watched)))
    for start, end, names in recording.stretches(0, video.duration, partly_labelled=False):
        if not names and end - start > 0.5 / video.frame_rate:
            yield start, end


def _matched(dataset: Dataset, places: Places) -> Iterator[tuple[Sample, Label]]:
    namesakes = defaultdict(list)
    for known in places.videos.values():
        for name in {known.path.name.casefold(), known.path.stem.casefold()}:
            namesakes[name].append(known)
    claims: dict[str, Path] = {}

    @cache
    def video_of(path: Path) -> ProjectVideo | None:
        """A video that is not where the labels say is the project's only one of that name."""
        same = [] if exists(path) else namesakes[path.name.casefold()]
        if (video := places.video_at(path)) is None and len(same) == 1:
            video = same[0]
        if video and (other := claims.setdefault(video.name, path)) != path:
            raise DatasetError(
                f"{dataset.name}: {other} and {path} could both be {video.path}; "
                "--videos names the folder that their names are relative to"
            )
        return video

    strangers = dict.fromkeys(str(row.path) for row in dataset.samples if not video_of(row.path))
    if len(strangers) == len({row.path for row in dataset.samples}):
        raise DatasetError(
            f"{dataset.name}: none of its videos, such as {min(strangers)}, is in the project; "
            "add them with `gbhlfd index`, or name their folder with --videos"
        )
    _warn(dataset, "these videos are not in the project", strangers)
    late = []
    for row in dataset.samples:
        if (video := video_of(row.path)) and (label := places.label_of(row, video)):
            if label.start < video.duration:
                end = min(label.end, video.duration)
                yield row, label._replace(name=behaviour_name(label.name), end=end)
            else:
                late.append(row.origin)
    _warn(dataset, "these start after the end of their video", late)


def _warn(dataset: Dataset, cause: str, names: Iterable[str]) -> None:
    if listed := list(names):
        message = f"{dataset.name}: {cause}, and are left out: {list_some(listed)}"
        warnings.warn(message, GbhlfdWarning, stacklevel=2)
