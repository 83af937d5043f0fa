"""Sharing the windows of many videos, short and long, among the jobs."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby, islice
from typing import Any, NamedTuple

from gbhlfd.errors import VideoError
from gbhlfd.features.frame_loop import naming
from gbhlfd.features.piece_reader import NotExactError, read_pieces
from gbhlfd.features.pieces import Cut, Piece, pieces_of
from gbhlfd.features.sparse_frames import SparseFrames
from gbhlfd.features.windows import Keeper, WindowSource
from gbhlfd.runtime.jobs import Jobs, Meter
from gbhlfd.video.clip import Clip
from gbhlfd.video.notes import note_all
lazy from gbhlfd.runtime.cache import Arrays

# Each batch pays for a seek and a lead-in. They start long, and shrink as the work runs out so
# that all jobs end together: each takes this share of one job's part of what is left.
_BATCH_SHARE = 0.6
_WHOLE = Piece(None, None, 0)


class _Batch(NamedTuple):
    number: int
    video: int
    clip: Clip
    keeper: Keeper
    pieces: Sequence[Piece]


@dataclass(frozen=True)
class _Reader:
    source: WindowSource
    meter: Meter
    abandoned: set[int] = field(default_factory=set)

    def __call__(self, batch: _Batch) -> list[Arrays] | VideoError | None:
        """None if the pieces are not exact."""
        if batch.video in self.abandoned:
            return None
        try:
            return self.read(batch)
        except NotExactError:
            return None
        except VideoError as error:
            return error if batch.pieces[0].cut is None else None

    def read(self, batch: _Batch) -> list[Arrays]:
        keeper, first = batch.keeper, batch.pieces[0].cut
        began = first.seconds if first else batch.clip.start or 0
        recalled = [(p, keeper.recall(p)) for p in batch.pieces]

        def on_time(time: float) -> None:
            self.meter.set(batch.number, time - began)

        results: list[Arrays] = []
        for is_missing, row in groupby(recalled, key=lambda pair: pair[1] is None):
            pieces, found = zip(*row, strict=True)
            if is_missing:
                results += read_pieces(self.source, batch.clip, pieces, keeper, on_time)
            else:
                results += found
        return results


def map_windows[T](
    stage: str,
    source: WindowSource,
    videos: Sequence[tuple[Clip, Keeper]],
    jobs: Jobs,
    join: Callable[[int, Iterator[Arrays]], T],
    *,
    takes_regions: bool = False,
) -> Iterator[T | VideoError]:
    """For each video in order, what ``join`` makes of its number and its pieces, or its error.

    If a video turns out not to divide exactly, ``join`` is called again with it in one piece.
    If ``join`` ``takes_regions``, a clip may have several, whose blocks then take turns.
    """
    plans = list(jobs.map(None, partial(_plan, source, takes_regions), videos))
    batches = _batches(videos, plans, jobs.workers())
    meter = jobs.meter(stage, [sum(piece.seconds for piece in b.pieces) for b in batches])
    reader = _Reader(source, meter)
    results = zip(batches, jobs.map(None, reader, batches), strict=True)
    counts = Counter(batch.video for batch in batches)
    first_batch = {batch.video: batch.number for batch in reversed(batches)}
    for video, ((clip, keeper), plan) in enumerate(zip(videos, plans, strict=True)):
        if isinstance(plan, VideoError):
            yield plan
            continue
        own = islice(results, counts[video])
        joined: T | VideoError
        try:
            try:
                joined = join(video, _checked(own, meter, source, clip))
            except NotExactError:
                reader.abandoned.add(video)
                whole = _Batch(first_batch[video], video, clip, keeper, [_WHOLE])
                again = iter([(whole, reader.read(whole))])
                joined = join(video, _checked(again, meter, source, clip))
        except VideoError as error:
            reader.abandoned.add(video)
            joined = error
        for batch, _ in own:
            meter.complete(batch.number)
        yield joined
    next(results, None)  # The jobs end when they are asked for more.
    for batch in batches:
        batch.keeper.all_done(batch.pieces)


def _plan(
    source: WindowSource, takes_regions: bool, video: tuple[Clip, Keeper]
) -> list[Piece] | VideoError:
    clip, keeper = video
    try:
        if not takes_regions:
            with naming(clip.name):
                clip.view.only_crop()
        pieces = pieces_of(clip, source.recipe, source.window_plan())
    except VideoError as error:
        return error
    # Looks follow the clock and not the cuts, and a network already spreads over all the cores.
    if source.recent_looks():
        return [_WHOLE._replace(seconds=sum(piece.seconds for piece in pieces))]
    # An earlier run may have found that it does not divide exactly.
    if len(pieces) > 1 and keeper.recall(_WHOLE):
        return [_WHOLE]
    # A cut's time is that of its entry, so a piece ends before the cut after the next.
    edges = [-math.inf, *(piece.cut.seconds for piece in pieces if piece.cut), math.inf, math.inf]
    wanted = [p for p, *span in zip(pieces, edges, edges[2:], strict=False) if keeper.wants(*span)]
    return wanted or pieces[:1]


def _batches(
    videos: Sequence[tuple[Clip, Keeper]], plans: list[list[Piece] | VideoError], workers: int
) -> list[_Batch]:
    usable = {video: plan for video, plan in enumerate(plans) if not isinstance(plan, VideoError)}
    left = sum(piece.seconds for plan in usable.values() for piece in plan)
    batches: list[_Batch] = []
    for video, plan in usable.items():
        room = 0.0
        row: list[Piece] = []
        for piece in plan:
            is_full = room <= 0 or len(row) == videos[video][1].most_pieces
            if is_full or piece.cut != row[-1].next_cut:
                row = []
                batches.append(_Batch(len(batches), video, *videos[video], row))
                room = left * _BATCH_SHARE / workers if workers > 1 else left + 1
            row.append(piece)
            room, left = room - piece.seconds, left - piece.seconds
    return batches


def _checked(
    results: Iterator[tuple[_Batch, Any]], meter: Meter, source: WindowSource, clip: Clip
) -> Iterator[Arrays]:
    """The pieces, for as long as each one's seam is its neighbour's; and then their warnings."""
    last: tuple[Cut | None, int] | None = None
    notes: list[str] = []
    sparse = SparseFrames(clip.name, source.recipe.frame_rate)
    for batch, pieces in results:
        meter.complete(batch.number)
        if isinstance(pieces, VideoError):
            raise pieces
        if pieces is None:
            raise NotExactError
        for planned, piece in zip(batch.pieces, pieces, strict=True):
            if last and last[0] == planned.cut and last[1] != piece["seams"][0]:
                raise NotExactError
            last = planned.next_cut, piece["seams"][1]
            notes += piece["notes"].tolist()
            for time in piece["times"].data:
                sparse.add(time)
            yield piece
    note_all(clip.name, notes)
    sparse.finish()
