"""Learning in the background. Edits that come during a round share the next one."""

import threading
from collections import defaultdict
from dataclasses import dataclass, field, replace

import numpy as np

from gbhlfd.labels.text import tidy_name
from gbhlfd.project.learnt import Curves, Learnt
from gbhlfd.review.behaviours import Behaviours, History
from gbhlfd.review.failures import reason_for
lazy from gbhlfd.project.project import Project
lazy from gbhlfd.timeline import Segment

_Place = tuple[str, str]  # A video's path, and a region.
# Bounds the curve of a recording with long pauses.
_MOST_STEPS_PER_BLOCK = 8


@dataclass(frozen=True)
class Round:
    """`number` stays 0 until something has been learnt. `note` says what is amiss or missing."""

    number: int = 0
    learnt: Learnt = field(default_factory=Learnt)
    histories: dict[str, History] = field(default_factory=dict)
    note: str | None = None
    suggestions: dict[_Place, list[Segment]] = field(default_factory=dict)
    curves: dict[_Place, Curves] = field(default_factory=dict)


class Learner:
    def __init__(self, project: Project, behaviours: Behaviours) -> None:
        self.last = Round()
        self._project, self._behaviours = project, behaviours
        self._changed = threading.Condition()
        self._wanted: str | None = None
        self._thread: threading.Thread | None = None

    @property
    def is_busy(self) -> bool:
        return self._thread is not None

    def follow(self, revision: str) -> None:
        """Learns again unless it has seen this revision of the sheet."""
        with self._changed:
            if revision != self._wanted and self._thread is None:
                self._thread = threading.Thread(target=self._work, name="gbhlfd learning")
                self._thread.start()
            self._wanted = revision

    def settled(self) -> Round:
        """Waits for the round that has seen the last revision."""
        with self._changed:
            self._changed.wait_for(lambda: not self.is_busy)
            return self.last

    def _work(self) -> None:
        seen = None
        while True:
            with self._changed:
                if seen == self._wanted:
                    self._thread = None
                    self._changed.notify_all()
                    return
                seen = self._wanted
            try:
                self.last = self._round_of(self._project.learn())
            except Exception as error:
                self.last = replace(self.last, note=f"Cannot learn: {reason_for(error)}")

    def _round_of(self, learnt: Learnt) -> Round:
        suggestions = defaultdict(list)
        for segment in learnt.suggestions:
            suggestions[str(segment.path), tidy_name(segment.region or "")].append(segment)
        self._behaviours.including(learnt.classes)
        histories = self._behaviours.note(learnt.held_out)
        return Round(
            self.last.number + bool(learnt.classes or self.last.number),
            learnt,
            histories,
            _note_on(learnt, len(histories)),
            dict(suggestions),
            {(str(c.video.path), tidy_name(c.region or "")): c for c in learnt.curves},
        )


def evenly_spaced(curves: Curves) -> tuple[float, bytes]:
    """The seconds in a step, and class by class a score from 0 to 255 for each step."""
    seconds = float(curves.end[-1])
    usual = float(np.median(curves.end - curves.start))
    step = max(usual, seconds / len(curves.end) / _MOST_STEPS_PER_BLOCK)
    middles = np.arange(step / 2, seconds, step)
    blocks = curves.end.searchsorted(middles)
    scores = curves.scores[blocks] * (curves.start[blocks] <= middles + step / 2)[:, None]
    return step, np.rint(255 * scores.T).astype(np.uint8).tobytes()


def _note_on(learnt: Learnt, figures: int) -> str | None:
    if learnt.left_out:
        more = f", and {len(learnt.left_out) - 1:,} more" * (len(learnt.left_out) > 1)
        return f"Not learnt from: {learnt.left_out[0]}{more}."
    if not learnt.classes:
        return "Label one event, and suggestions follow."
    if figures < len(learnt.classes):
        return "A behaviour gets its figure once it has two events, and something else is labelled."
    return None
