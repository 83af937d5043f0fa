"""The order of the behaviours, which gives each its key and colour, and their figures so far."""

import json
import threading
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from gbhlfd.errors import GbhlfdError
from gbhlfd.labels.recordings import is_background
from gbhlfd.review.label import behaviour_name
from gbhlfd.runtime.atomic import replacing_text
lazy from gbhlfd.project.learnt import HeldOut

History = list[tuple[int, float]]
"""The number of labels at each round of learning, and the held-out figure then."""

_LONGEST_HISTORY = 200


class Behaviours:
    """The sheet holds all that matters, so a file that cannot be read or written is passed over."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()
        self._histories: dict[str, History] = {}
        with suppress(OSError, ValueError, TypeError, AttributeError, OverflowError):
            stored = json.loads(path.read_bytes()).items()
            self._histories = {name: [(int(n), float(x)) for n, x in own] for name, own in stored}

    def including(self, names: Iterable[str]) -> list[str]:
        """All of them, with those that are new at the end."""
        with self._lock:
            new = [name for name in names if name not in self._histories]
            if new := [name for name in new if not is_background(name)]:
                self._keep(self._histories | {name: [] for name in new})
            return list(self._histories)

    def add(self, text: str) -> None:
        if is_background(name := behaviour_name(text)):
            raise GbhlfdError(f"{name} is the label of time in which nothing happens; its key is 0")
        if name.casefold() not in map(str.casefold, self.including([])):
            self.including([name])

    def rename(self, old: str, text: str) -> None:
        """The new name gets the old one's key. Without one, the behaviour goes."""
        new = behaviour_name(text) if text.strip() else ""
        with self._lock:
            others = {name: own for name, own in self._histories.items() if name != new}
            renamed = {new if name == old else name: own for name, own in others.items()}
            if old in others:
                self._keep({n: own for n, own in renamed.items() if n and not is_background(n)})

    def note(self, held_out: Mapping[str, HeldOut]) -> dict[str, History]:
        """Adds a round's figures, and returns the history of each class that has one."""
        with self._lock:
            noted = {}
            for name, (precision, labels, other_labels) in held_out.items():
                if precision is not None:
                    count = labels + other_labels
                    earlier = [point for point in self._histories.get(name, []) if point[0] < count]
                    earlier = earlier[::2] if len(earlier) > _LONGEST_HISTORY else earlier
                    noted[name] = [*earlier, (count, round(precision, 3))]
            self._keep({name: noted.get(name, own) for name, own in self._histories.items()})
            return noted

    def _keep(self, histories: dict[str, History]) -> None:
        if list(histories.items()) == list(self._histories.items()):
            return
        self._histories = histories
        with suppress(OSError, GbhlfdError):
            self._path.parent.mkdir(exist_ok=True)
            with replacing_text(self._path) as file:
                json.dump(histories, file)
