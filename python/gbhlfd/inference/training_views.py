"""What a model remembers of how its training videos were cropped and masked."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import combinations
from typing import Any

from gbhlfd import _core
from gbhlfd.errors import VideoError
from gbhlfd.video.clip import Clip
from gbhlfd.video.view import Area, Mask, View, area_text

_MOST_SIZES = 16
# Crops that share more of the smaller one show one place, or follow a subject, and are no layout.
_MOST_OVERLAP = 0.5


def training_views(clips: Sequence[Clip], names: Sequence[str | None]) -> list[dict[str, Any]]:
    """One for each of the commonest sizes of picture, as a model file holds them.

    ``names`` has a name for each clip's crop, where the labels give one.
    """
    if not any(clip.view.regions or clip.view.ignore for clip in clips):
        return []
    by_size: dict[tuple[int, int], list[tuple[View, str | None]]] = defaultdict(list)
    for clip, name in zip(clips, names, strict=True):
        with suppress(VideoError):  # Training has said why it left this one out.
            by_size[clip.picture_size()].append((clip.view, name))
    commonest = sorted(by_size, key=lambda size: (-len(by_size[size]), size))[:_MOST_SIZES]
    return [_entry(size, by_size[size]) for size in commonest]


def _entry(size: tuple[int, int], seen: list[tuple[View, str | None]]) -> dict[str, Any]:
    names: dict[Area, set[str]] = defaultdict(set)
    for view, name in seen:
        own_name, crop = view.places[0]
        names[crop or (0, 0, *size)].update(filter(None, [name or own_name]))
    cropped = (0, 0, *size) not in names
    regions = _named(names) if cropped and _is_layout(list(names)) else []
    return {
        "width": size[0],
        "height": size[1],
        "cropped": cropped,
        "regions": [{"name": name, "area": area} for name, area in regions],
        "ignore": [mask._asdict() for mask in _shared(view.ignore for view, _ in seen)],
    }


def _is_layout(crops: list[Area]) -> bool:
    return len(crops) <= _core.MOST_REGIONS and all(
        _overlap(*pair) <= _MOST_OVERLAP for pair in combinations(crops, 2)
    )


def _overlap(a: Area, b: Area) -> float:
    width, height = (
        max(min(a[i] + a[i + 2], b[i] + b[i + 2]) - max(a[i], b[i]), 0) for i in (0, 1)
    )
    return width * height / max(min(a[2] * a[3], b[2] * b[3]), 1)


def _named(names: dict[Area, set[str]]) -> list[tuple[str, Area]]:
    """In reading order. Unless each has a name of its own, all are named by their numbers."""
    crops = sorted(names, key=lambda crop: (crop[1], crop[0]))
    given = [name for crop in crops for name in names[crop]]
    if all(len(names[crop]) == 1 for crop in crops) and len(set(given)) == len(crops):
        return list(zip(given, crops, strict=True))
    return [(area_text(crop) if len(crops) > 1 else "", crop) for crop in crops]


def _shared(masks: Iterable[tuple[Mask, ...]]) -> list[Mask]:
    first, *others = dict.fromkeys(masks)
    return [mask for mask in first if all(mask in other for other in others)]
