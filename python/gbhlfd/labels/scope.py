"""The note that our BORIS and ELAN files carry, since neither format has a place for what it says.

Both programs keep it when they save the file, and BORIS also puts it in its exports.
"""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from gbhlfd.errors import DatasetError
from gbhlfd.labels.dataset import BACKGROUND, Crop, Sample
from gbhlfd.labels.groups import subject_name
from gbhlfd.labels.numerals import parse_crop, parse_range

SCOPE_TITLE = "gbhlfd scope"
_LABELLED_TIME = "labelled"


class Scope(NamedTuple):
    """Which time of a video was watched, and the crop of each subject that stands for a region.

    Without `watched`, only the time that has a label is known.
    """

    watched: tuple[float, float] | None
    crops: Mapping[str, Crop | None]

    def text(self) -> str:
        span = self.watched
        watched = f"{span[0]:.3f} to {span[1]:.3f}" if span else _LABELLED_TIME
        crops = {name: ",".join(map(str, crop or ())) for name, crop in self.crops.items()}
        return json.dumps({"watched": watched, "regions": crops})

    def applied(self, events: Sequence[Sample], video: Sample) -> list[Sample]:
        """The events in their regions, and background for each watched region that has none."""
        regions = {subject_name(name): name for name in self.crops}
        samples = [self._placed(event, self._region_of(event, regions)) for event in events]
        if self.watched:
            quiet = replace(video, label=BACKGROUND, start=self.watched[0], end=self.watched[1])
            busy = {sample.region or "" for sample in samples}
            samples += (self._placed(quiet, name) for name in self.crops if name not in busy)
        return samples

    def _region_of(self, event: Sample, regions: Mapping[str, str]) -> str:
        named = [regions[name] for name in (*filter(None, event.subjects), "") if name in regions]
        if not named and len(regions) > 1:
            names = "; ".join(self.crops)
            raise DatasetError(f"{event.origin}: its subject must be one of the regions ({names})")
        return (named or list(self.crops))[0]

    def _placed(self, sample: Sample, region: str) -> Sample:
        own_span = sample.start or 0.0, sample.end or math.inf
        return replace(
            sample,
            watched=sample.watched or self.watched or own_span,
            region=region or None,
            crop=self.crops[region],
            subjects=tuple("" if name == region else name for name in sample.subjects),
        )


def parse_scope(text: str, origin: str) -> Scope | None:
    """None for a blank."""
    if not text.strip():
        return None
    try:
        note = json.loads(text)
        return Scope(
            None if note["watched"] == _LABELLED_TIME else parse_range(note["watched"]),
            {name: parse_crop(crop) if crop else None for name, crop in note["regions"].items()}
            or {"": None},
        )
    except AttributeError, LookupError, RecursionError, TypeError, ValueError:
        raise DatasetError(f"{origin}: its {SCOPE_TITLE!r} is damaged") from None
