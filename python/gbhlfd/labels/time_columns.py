"""Which columns of a sheet hold an interval's times, and in which units."""

from dataclasses import dataclass
from typing import Literal

from gbhlfd.errors import DatasetError
from gbhlfd.labels.numerals import FRAMES, UNITS, parse_number, parse_time
from gbhlfd.labels.table import BLANK, Row, Table

Role = Literal["start", "end", "duration"]

MINUTES_AND_SECONDS = "mmss"
_ROLES: dict[str, Role] = {
    **dict.fromkeys(("start", "starting", "begin", "beginning", "onset"), "start"),
    **dict.fromkeys(("end", "ending", "stop", "finish"), "end"),
    **dict.fromkeys(("duration", "dur", "length", "len"), "duration"),
}
# Each of these may mean something else, so it counts only beside its partner.
_PAIRS = (("onset", "offset"), ("from", "to"), ("from", "until"), ("in", "out"), ("first", "last"))
_TIME_WORDS = ("time", "timestamp", "timecode", "t")
_FILLERS = (
    *("of", "in", "at", "number", "num", "no", "index", "idx", "video", "clip", "segment"),
    *("event", "bout", "action", "behavior", "behaviour", "interval", "annotation"),
)
# The key of a title such as "Start (mm:ss.ms)" has lost its marks. Fractions follow the seconds.
_CLOCKS = {
    whole + fraction: unit
    for wholes, unit in (
        (("hhmmss", "hmmss", "hms", "ss"), "s"),
        (("mmss", "mss", "minsec", "mins"), MINUTES_AND_SECONDS),
    )
    for whole in wholes
    for fraction in ("", "s", "ss", "sss", "ms", "msec", "f", "fff", "0", "00", "000")
} | {"hhmm": "h", "hmm": "h"}
_UNIT_WORDS = _CLOCKS | UNITS
_VOCABULARY = sorted(
    {*_ROLES, *(word for pair in _PAIRS for word in pair), *_TIME_WORDS, *_FILLERS, *_UNIT_WORDS},
    key=lambda word: (-len(word), word),
)
_MAX_KEY_LENGTH = 40
SECONDS_IN = {"s": 1.0, "ms": 0.001, "min": 60.0, "h": 3600.0, MINUTES_AND_SECONDS: 1.0}


@dataclass
class TimeColumn:
    index: int
    title: str
    unit: str
    # Excel takes a typed 1:05 for 1:05:00. Only a time with other seconds shows that it has not.
    _stretched: str | None = None
    _has_seconds: bool = False

    def value(self, row: Row) -> float | None:
        """Seconds, or a number of frames. A blank has a meaning, which "#N/A" must not get."""
        text = row.text(self.index)
        if self.unit in ("ms", FRAMES):
            row.marks.expect_thousands(text)
        elif self.unit == MINUTES_AND_SECONDS and text.count(":") == 2:
            if not text.endswith(":00"):
                self._has_seconds = True
            elif text.strip("0:"):
                self._stretched = self._stretched or f"{row.origin}: {text!r}"
        return row.number(self.index, parse_time if self.unit == "s" else self._parse, BLANK)

    def check(self) -> None:
        if self._stretched and not self._has_seconds:
            raise DatasetError(
                f"{self._stretched} under {self.title!r} may be minutes and seconds that a "
                "spreadsheet took for hours and minutes; write 0:01:05 under the title 'start'"
            )

    def _parse(self, text: str) -> float:
        if self.unit == FRAMES:
            number = parse_number(text)
            if number < 0 or not number.is_integer():
                raise DatasetError(f"{text!r} is not a frame number")
            return number
        time = parse_time(text)
        if text[-1].isalpha():  # It names its own unit.
            return time
        if ":" in text:
            return time * 60 if self.unit == "h" and text.count(":") == 1 else time
        if self.unit == MINUTES_AND_SECONDS and time:
            raise DatasetError(f"{text!r} is not minutes and seconds, as {self.title!r} says")
        return round(time * SECONDS_IN[self.unit], 9)


class TimeColumns:
    """A sheet may give one time in several units. Frames count where no other unit is filled in."""

    def __init__(self, table: Table) -> None:
        self.by_role: dict[Role, list[TimeColumn]] = {"start": [], "end": [], "duration": []}
        units = table.units()
        for index, role in roles_of(table.keys).items():
            table.column([table.keys[index]])  # Refuses a title that is there twice.
            words = [*_words(table.keys[index]), units.get(index, "")]
            unit = next((_UNIT_WORDS[word] for word in words if word in _UNIT_WORDS), "s")
            self.by_role[role].append(TimeColumn(index, table.titles[index], unit))
        for role, columns in self.by_role.items():
            if any(table.keys[column.index] == role for column in columns):
                columns[:] = [c for c in columns if table.keys[c.index] == role or c.unit == FRAMES]
            columns.sort(key=lambda column: (column.unit == FRAMES, column.unit != "s"))
        if not self.by_role["start"] and not self.by_role["end"]:
            self.by_role["duration"] = []  # It is the length of a whole clip.
        self.columns = [column for columns in self.by_role.values() for column in columns]

    def read(self, row: Row, role: Role) -> tuple[float, bool] | None:
        """The value, and whether it counts frames."""
        first: tuple[float, TimeColumn] | None = None
        for column in self.by_role[role]:
            if first and column.unit == FRAMES:
                break
            if (value := column.value(row)) is None:
                continue
            first = first or (value, column)
            if abs(value - first[0]) > max(1, SECONDS_IN.get(column.unit, 0) / 20):
                raise DatasetError(
                    f"{row.origin}: {first[1].title!r} and {column.title!r} give different "
                    f"times; keep one column for the {role}"
                )
        return first and (first[0], first[1].unit == FRAMES)


def roles_of(keys: list[str]) -> dict[int, Role]:
    """By column. A title is a word for its role, with perhaps a unit and words that add nothing."""
    heads = {index: head for index, key in enumerate(keys) if (head := _head(_words(key)))}
    known = dict(_ROLES)
    for first, second in _PAIRS:
        if {first, second} <= set(heads.values()) and not {"end", "stop"} & set(heads.values()):
            known |= {first: "start", second: "end"}
    used = {known[head] for head in heads.values() if head in known}
    if used and "start" not in used:
        known["time"] = "start"
    return {index: known[head] for index, head in heads.items() if head in known}


def _head(words: list[str]) -> str | None:
    """The one word that says what the column is."""
    units = {_UNIT_WORDS[word] for word in words if word in _UNIT_WORDS}
    heads = [w for w in words if w not in (*_TIME_WORDS, *_FILLERS) and w not in _UNIT_WORDS]
    if len(units) > 1 or len(heads) > 1:
        return None
    if heads:
        is_of_whole_video = "video" in words and _ROLES.get(heads[0]) == "duration"
        return None if is_of_whole_video else heads[0]
    if set(words) - set(_TIME_WORDS) - set(_UNIT_WORDS) == {"in"} and not units:
        return "in"
    return "time" if "frame" in words or set(words) & set(_TIME_WORDS) else None


def _words(key: str) -> list[str]:
    """Splits "starttimems" into known words. Nothing if any part of it is unknown."""
    if len(key) > _MAX_KEY_LENGTH:
        return []
    splits: dict[int, list[str]] = {len(key): []}
    for at in reversed(range(len(key))):
        ways = [
            [word, *splits[at + len(word)]]
            for word in _VOCABULARY
            if key.startswith(word, at) and at + len(word) in splits
        ]
        if ways:
            splits[at] = min(ways, key=len)
    return splits.get(0, [])
