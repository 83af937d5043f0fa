"""BORIS projects (.boris), which are JSON."""

import json
import math
from collections import defaultdict
from pathlib import Path
from typing import Any

from gbhlfd.errors import DatasetError
from gbhlfd.labels.boris_observations import (
    LIVE,
    PICTURES,
    Event,
    Observation,
    pair,
    scored_interval,
)
from gbhlfd.labels.groups import is_subject_title, subject_name
from gbhlfd.labels.scope import SCOPE_TITLE, parse_scope
from gbhlfd.labels.table import column_key
from gbhlfd.labels.text import read_text, tidy_name

_IS_STATE = {"state": True, "point": False}


def is_boris_project(path: Path) -> bool:
    return path.suffix.lower() == ".boris"


def read_boris_project(path: Path) -> list[Observation]:
    text = read_text(path, max_rows=math.inf)
    try:
        project = json.loads(text)
        is_state = {
            tidy_name(behaviour["code"]): _IS_STATE[behaviour["type"].lower().split()[0]]
            for behaviour in project["behaviors_conf"].values()
        }
        entries = project["observations"].items()
        return [_observation(path, name, entry, is_state) for name, entry in entries]
    except DatasetError:
        raise
    except json.JSONDecodeError as error:
        raise DatasetError(f"{path}, line {error.lineno}: the project is damaged") from error
    except (
        ArithmeticError,
        AttributeError,
        LookupError,
        RecursionError,
        TypeError,
        ValueError,
    ) as e:
        raise DatasetError(f"{path}: not a BORIS project, or an entry in it is damaged") from e


def _observation(path: Path, name: str, entry: Any, is_state: dict[str, bool]) -> Observation:
    origin = f"{path.name}, observation {name!r}"
    playlist = [file.strip() for file in (entry.get("file") or {}).get("1", [])]
    if entry["type"] != "MEDIA" or not playlist:
        reason = PICTURES if entry["type"] == "IMAGES" else LIVE
        return Observation(origin, name, path, [], [], unusable=reason)
    media = entry.get("media_info", {})
    lengths = [_seconds(media["length"][f]) for f in playlist if f in media.get("length", {})]
    variables = sorted(entry.get("independent_variables", {}).items())
    subjects = [subject_name(str(v)) for key, v in variables if is_subject_title(column_key(key))]
    # Unlike the events' times, the interval does not include the offset.
    interval = scored_interval(*map(_seconds, entry.get("observation time interval", (0, 0))))
    observation = Observation(
        origin, name, path, playlist, lengths, interval=interval, subjects=(*subjects, "")
    )
    observation.scope = parse_scope(dict(variables).get(SCOPE_TITLE, ""), origin)
    offset = _seconds(entry.get("time offset"))
    is_dated = entry.get("media_creation_date_as_offset")
    created = [_seconds(media["media_creation_time"][file]) for file in playlist if is_dated]
    edges: dict[tuple[str, ...], list[tuple[Event, str | None]]] = defaultdict(list)
    for number, (written, subject, code, modifiers, *_) in enumerate(entry["events"], 1):
        place, label = f"{origin}, event {number}", tidy_name(code)
        if label not in is_state:
            raise DatasetError(f"{place}: {label!r} is not in the project's ethogram")
        if written is None or not math.isfinite(float(written)):
            raise DatasetError(f"{place}: the event has no time")
        time = round(_on_player_clock(float(written) - offset, created, lengths), 6)
        event = Event(label, time, time, "", place, (*subjects, subject_name(subject)))
        if is_state[label]:
            edges[label, subject, modifiers].append((event, None))
        else:
            observation.events.append(event)
    for rows in edges.values():
        observation.events += pair(rows)
    return observation


def _seconds(value: Any) -> float:
    seconds = float(value or 0)
    if not math.isfinite(seconds):
        raise ValueError(value)
    return seconds


def _on_player_clock(time: float, created: list[float], lengths: list[float]) -> float:
    """An observation may count each file's times from the date on which that file was made."""
    if not created:
        return time
    begun = [(date, index) for index, date in enumerate(created) if date <= time]
    date, index = max(begun, default=(created[0], 0))
    return time - date + sum(lengths[:index])
