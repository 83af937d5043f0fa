"""A label as the page and the sheet both know it, and a change to one."""

from typing import Any, NamedTuple

from gbhlfd.errors import GbhlfdError
from gbhlfd.labels.dataset import BACKGROUND
from gbhlfd.labels.recordings import is_background
from gbhlfd.labels.table import unguarded
from gbhlfd.labels.text import tidy_name
from gbhlfd.output.text import terminal_text

DECIMALS = 6
_LONGEST_NAME = 1000
_LATEST_TIME = 1e300


class Label(NamedTuple):
    """Its values are all that identifies it, so it stays itself when a spreadsheet sorts the rows.

    `video` is a name in the project, and `region` is empty for the whole picture.
    """

    video: str
    region: str
    name: str
    start: float
    end: float

    @classmethod
    def of_json(cls, row: Any) -> Label:
        """Raises TypeError for anything but a label's five values."""
        match row:
            case [str(), str(), str(), int() | float(), int() | float()]:
                if all(abs(time) < _LATEST_TIME for time in row[3:]):
                    return cls(*row)
        raise TypeError("not a label")

    def rounded(self) -> Label:
        return Label(*self[:3], round(self.start, DECIMALS), round(self.end, DECIMALS))


class Change(NamedTuple):
    """Without `old` it adds a label, and without `new` it removes one."""

    old: Label | None
    new: Label | None


def behaviour_name(text: str) -> str:
    """As it will come back from the sheet."""
    name = unguarded(terminal_text(tidy_name(text)))
    if not 0 < len(name) <= _LONGEST_NAME:
        raise GbhlfdError(f"A behaviour's name has from 1 to {_LONGEST_NAME:,} characters.")
    return BACKGROUND if is_background(name) else name
