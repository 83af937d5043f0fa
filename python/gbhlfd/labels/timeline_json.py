"""Timelines as `detect` writes them in JSON: a list with an object per event."""

import json
import math
from pathlib import Path
from typing import Any

from gbhlfd.errors import DatasetError
from gbhlfd.labels.dataset import BACKGROUND, Sample
from gbhlfd.labels.folders import entries, has_video_suffix
from gbhlfd.labels.locator import Locator
from gbhlfd.labels.text import read_bytes


def read_timeline_json(path: Path, videos: Path | None) -> list[Sample]:
    """Events that name no video are those of the video with the file's own name."""
    try:
        events = json.loads(read_bytes(path))
    except (ValueError, RecursionError) as error:
        raise DatasetError(f"{path}: it is not valid JSON: {error}") from None
    if not isinstance(events, list):
        raise DatasetError(f"{path}: a timeline is a list with an object per event")
    locator = Locator([videos] if videos else [Path(), path.parent])
    unnamed = without_events(path, videos)
    samples = []
    for number, event in enumerate(events, 1):
        origin = f"{path.name}, event {number}"
        if not _is_event(event):
            raise DatasetError(f"{origin}: it needs a label, a start and a later end in seconds")
        if (watched := event.get("watched")) is not None and not _is_range(watched):
            raise DatasetError(f"{origin}: `watched` must be a start and a later end in seconds")
        name, region = str(event.get("path") or ""), str(event.get("region") or "")
        # A stream's address names it, though it is no file.
        video = Path(name) if "://" in name else name and locator.find(origin, name)
        samples.append(
            Sample(
                video or unnamed.path,
                str(event["label"]),
                start=event["start"],
                end=event["end"],
                origin=origin,
                watched=watched and tuple(watched),
                region=region or None,
            )
        )
    return samples or [unnamed]


def without_events(timeline: Path, videos: Path | None) -> Sample:
    """What a timeline says that holds nothing: its namesake was watched, and nothing happened."""
    folder = videos or timeline.parent
    namesakes = (p for p in entries(folder) if p.stem == timeline.stem and has_video_suffix(p))
    video = next(namesakes, folder / timeline.stem)
    return Sample(video, BACKGROUND, start=0, end=math.inf, origin=timeline.name)


def _is_event(event: Any) -> bool:
    if not isinstance(event, dict) or event.get("label") in (None, ""):
        return False
    return _is_range([event.get("start"), event.get("end")])


def _is_range(times: Any) -> bool:
    is_pair = isinstance(times, list) and len(times) == 2
    return (
        is_pair and all(type(t) in (int, float) for t in times) and 0 <= times[0] < times[1] < 1e12
    )
