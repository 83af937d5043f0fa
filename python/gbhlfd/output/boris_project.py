"""Events as a BORIS project (format 7.0): an observation per video and a subject per region."""

import json
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from gbhlfd.labels.scope import SCOPE_TITLE
from gbhlfd.output.palette import class_colours
from gbhlfd.output.searched import SearchedVideo, disjoint
from gbhlfd.output.text import terminal_text
from gbhlfd.output.video_names import distinct_names
from gbhlfd.runtime.atomic import replacing_text
from gbhlfd.runtime.file_kinds import BLANK_SEAL, sealed

_PLAYERS = 8
_SCOPE_VARIABLE = {
    "label": SCOPE_TITLE,
    "description": "Tells gbhlfd which time was watched, and where each subject's region is",
    "type": "text",
    "default value": "",
    "possible values": "",
}


def write_boris(videos: Sequence[SearchedVideo], path: Path) -> None:
    date = datetime.now().isoformat(timespec="seconds")
    names = distinct_names([searched.source for searched in videos])
    colours = class_colours(label for searched in videos for label in searched.labels)
    regions = dict.fromkeys(t.region for searched in videos for t in searched.timelines if t.region)
    project = {
        "project_description": f"Detected events ({BLANK_SEAL})",
        "project_name": terminal_text(path.stem),
        "project_date": date,
        "project_format_version": "7.0",
        "time_format": "hh:mm:ss",
        "subjects_conf": _numbered(
            {"key": "", "name": terminal_text(region), "description": ""} for region in regions
        ),
        "behaviors_conf": _numbered(_behaviour(*entry) for entry in colours.items()),
        "behavioral_categories": [],
        "independent_variables": _numbered([_SCOPE_VARIABLE]),
        "coding_map": {},
        "behaviors_coding_map": [],
        "converters": {},
        "observations": {
            terminal_text(name): _observation(searched, path, date)
            for name, searched in zip(names, videos, strict=True)
        },
    }
    with replacing_text(path) as file:
        # In ASCII, because BORIS reads a project in the system's encoding.
        file.write(sealed(json.dumps(project, ensure_ascii=True) + "\n"))


def _numbered(entries: Iterable[dict[str, Any]]) -> dict[str, dict[str, Any]]:
    return {str(number): entry for number, entry in enumerate(entries)}


def _behaviour(label: str, colour: str) -> dict[str, Any]:
    unused = dict.fromkeys(("key", "description", "category", "excluded", "coding map"), "")
    code = terminal_text(label)
    return {"type": "State event", "code": code, "color": colour, "modifiers": {}, **unused}


def _observation(searched: SearchedVideo, path: Path, date: str) -> dict[str, Any]:
    interval = (searched.start, searched.end) if searched.is_partial else (0, 0)
    observation = {
        "type": "LIVE",
        "file": [],
        "date": date,
        "description": "",
        "time offset": 0,
        "observation time interval": [round(float(time), 3) for time in interval],
        "independent_variables": {SCOPE_TITLE: searched.scope.text()},
        "close_behaviors_between_videos": False,
        "events": _events(searched),
    }
    if searched.video is None or not searched.video.is_file():
        return observation
    name = searched.path_from(path)
    return observation | {
        "type": "MEDIA",
        "file": {str(player + 1): [] for player in range(_PLAYERS)} | {"1": [name]},
        "media_info": {
            "length": {name: round(float(searched.length), 3)},
            "fps": {name: searched.clip.rate()},
            "hasVideo": {name: True},
            "hasAudio": {name: False},
            "offset": {"1": 0.0},
        },
    }


def _events(searched: SearchedVideo) -> list[tuple[float, str, str, str, str]]:
    """Time, subject, behaviour, modifier and comment. A behaviour's rows start and stop in turn."""
    events = []
    for timeline, label, segments in searched.lanes():
        subject, code = terminal_text(timeline.region or ""), terminal_text(label)
        for start, end, score in disjoint(segments):
            events.append((start / 1000, subject, code, "", f"score {score:.2f}"))
            events.append((end / 1000, subject, code, "", ""))
    return sorted(events, key=lambda event: event[0])
