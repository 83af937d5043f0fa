"""The moment that a search starts from: out of the index if it is there, and else decoded."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gbhlfd.errors import VideoError
from gbhlfd.features.window_jobs import map_windows
from gbhlfd.labels.project_folder import ProjectVideo
from gbhlfd.learning.arrays import Floats, Indices
from gbhlfd.project.encoder import Encoder
from gbhlfd.project.indexing import SketchedPieces
from gbhlfd.project.sketch import sketches_of
from gbhlfd.project.tracks import Track, blocks_between, middles_of
from gbhlfd.runtime.cache import Arrays, Cache
from gbhlfd.runtime.jobs import Jobs
from gbhlfd.video.clip import Clip
from gbhlfd.video.view import View

# Of a longer example, this many blocks are taken, evenly spread.
_MOST_BLOCKS = 600
# Patches and windows reach past a moment, and following its subject takes a while to begin.
_LEAD_SECONDS = 4.0
_TAIL_SECONDS = 2.0


class Moment(NamedTuple):
    clip: Clip
    start: float
    end: float
    region: str | None


class Example(NamedTuple):
    """``places`` has the example's own blocks, in the tracks that show it."""

    sketch: Floats
    blocks: int
    places: dict[Track, slice]


def example_of(
    moment: Moment, known: ProjectVideo | None, tracks: Sequence[Track], encoder: Encoder
) -> Example:
    """``known`` is the moment's video, if the project has it."""
    clip, start, end, region = moment
    if known and known.problem == "changed":
        raise VideoError(known.complaint)
    length = known.duration if known else clip.span(encoder.windows.recipe.frame_rate)[1]
    if start >= length:
        raise VideoError(f"{clip.name}: it ends at {length:g} s, before the example starts")
    places = {track: track.between(start, end) for track in tracks if track.video is known}
    if known and not (clip.view.regions or clip.view.ignore):
        track = list(places)[_region_number(clip, known.view, region)]
        numbers = np.arange(places[track].start, places[track].stop)
        sketch = track.sketches(_thinned(numbers)).mean(axis=0)
        return Example(sketch, len(numbers), {track: places[track]})
    clip = replace(clip, video=known.path, fps=known.fps) if known else clip
    alike = [known] if known else [track.video for track in tracks]
    rows = _decoded(_viewed(clip, alike, region), start, min(end, length), encoder)
    return Example(
        sketches_of(rows[_thinned(np.arange(len(rows)))]).mean(axis=0), len(rows), places
    )


def _viewed(clip: Clip, videos: Sequence[ProjectVideo], region: str | None) -> Clip:
    """It may be from the project's own camera. So where the clip does not say otherwise, it gets
    the crop and the masks that all the videos of its size share, or the region that is named."""
    size, own = clip.picture_size(), clip.view
    views = list(dict.fromkeys(video.view for video in videos if video.size == size))
    shared = views[0] if len(views) == 1 and not own.whole_picture else View()
    if region:
        shared = next((view for view in views if region in dict(view.regions)), shared)
        shared = shared._replace(regions=(shared.regions[_region_number(clip, shared, region)],))
    regions = own.regions or (shared.regions if len(shared.regions) == 1 else ())
    return clip.with_view(View(regions, own.ignore or shared.ignore))


def _region_number(clip: Clip, view: View, region: str | None) -> int:
    names = [name for name, _ in view.places]
    if region and region in names:
        return names.index(region)
    if not region and len(names) == 1:
        return 0
    cause = f"it has no region {region!r}" if region else "say which region the example is in"
    raise VideoError(f"{clip.name}: {cause} ({'; '.join(filter(None, names)) or 'it has none'})")


def _decoded(clip: Clip, start: float, end: float, encoder: Encoder) -> np.ndarray:
    def join(_: int, pieces: Iterator[Arrays]) -> np.ndarray:
        arrays = [(piece["blocks"], piece["values"]) for piece in pieces]
        blocks, rows = map(np.concatenate, zip(*arrays, strict=True))
        return np.asarray(rows[blocks_between(middles_of(blocks), start, end)])

    part = replace(clip, start=max(start - _LEAD_SECONDS, 0), end=end + _TAIL_SECONDS)
    keeper = SketchedPieces(Cache(), None, encoder.sketch)
    (found,) = map_windows("Reading", encoder.windows, [(part, keeper)], Jobs(), join)
    if isinstance(found, VideoError):
        raise found
    return found


def _thinned(numbers: Indices) -> Indices:
    return numbers[:: -(-len(numbers) // _MOST_BLOCKS)]
