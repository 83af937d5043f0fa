"""Running the stages over a row of pieces, in one pass of the decoder."""

import zlib
from array import array
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
lazy from numpy.typing import NDArray

from gbhlfd.features.frame_loop import clip_frames, naming, shortcuts_for
from gbhlfd.features.pieces import Cut, Piece
from gbhlfd.features.region_stages import RegionStages
from gbhlfd.features.windows import BLOCK_DTYPE, Block, Keeper, WindowSource
from gbhlfd.video import RawFrame
from gbhlfd.video.clip import Clip
from gbhlfd.video.notes import holding_notes
from gbhlfd.video.seek_points import frames_from
from gbhlfd.video.span import Span
lazy from gbhlfd.runtime.cache import Arrays

_NO_SEAM = -1
_BLOCKS_PER_ARRAY = 1024


class NotExactError(Exception):
    """The pieces would not give what the whole gives, so the video must be read in one."""


class _Collected:
    """What one piece has so far. It is compact, because a piece may be a whole day."""

    def __init__(self, piece: Piece, first_frame: int, keeper: Keeper) -> None:
        self.piece, self.first_frame, self.times = piece, first_frame, array("d")
        self._shelf = keeper.new_shelf()
        self._packed: list[NDArray[Any]] = []
        self._blocks: list[Block] = []

    def add(self, block: Block, values: NDArray[np.float32]) -> None:
        self._blocks.append(block)
        self._shelf.add(block, values)
        if len(self._blocks) == _BLOCKS_PER_ARRAY:
            self._pack()

    def close(self) -> None:
        self._shelf.close()

    def arrays(self, seams: dict[int, int], notes: list[str]) -> Arrays:
        self._pack()
        ends = self.piece[:2]
        return {
            "blocks": np.concatenate(self._packed),
            **self._shelf.arrays(),
            "times": np.array(self.times),
            "first_frame": np.array(self.first_frame),
            "seams": np.array([seams[cut.entry_frame] if cut else _NO_SEAM for cut in ends]),
            "notes": np.array(notes, str),
        }

    def _pack(self) -> None:
        self._packed.append(np.array(self._blocks, BLOCK_DTYPE))
        self._blocks.clear()


def read_pieces(
    source: WindowSource,
    clip: Clip,
    pieces: Sequence[Piece],
    keeper: Keeper,
    on_time: Callable[[float], None],
) -> list[Arrays]:
    """``pieces`` follow each other. Each result has the ``seams`` at its two ends: checksums of a
    frame that its neighbour reads too, which show that a seek gave the very same pictures."""
    results: list[Arrays] = []
    try:
        with naming(clip.name), holding_notes() as notes:
            for piece, arrays in _read(source, clip, pieces, keeper, on_time, notes):
                if notes.are_coming and not piece.is_whole:
                    raise NotExactError
                results.append(arrays)
                keeper.remember(piece, arrays)
        # Only a pass over the whole can say how much of a file is damaged.
        if len(results) < len(pieces) or (notes and not pieces[0].is_whole):
            raise NotExactError
    except NotExactError:
        for piece in pieces:
            keeper.forget(piece)
        raise
    return results


def _read(
    source: WindowSource,
    clip: Clip,
    pieces: Sequence[Piece],
    keeper: Keeper,
    on_time: Callable[[float], None],
    notes: list[str],
) -> Iterator[tuple[Piece, Arrays]]:
    waiting = iter(pieces)
    # Windows come a little after their frames, so a piece's successor may be open too.
    collecting: list[_Collected] = []
    latest_block = -1

    def take(fields: tuple[Any, ...], values: NDArray[np.float32]) -> None:
        nonlocal latest_block
        block = Block(*fields)
        latest_block = block.first_frame
        for collected in collecting:
            if collected.piece.first_frame <= latest_block < collected.piece.end_frame:
                collected.add(block, values)

    encoder = RegionStages(source, clip, take)
    if cut := pieces[0].cut:
        encoder.enter(cut.clock)
    entries = {cut.entry_frame for piece in pieces for cut in piece[:2] if cut}
    seams: dict[int, int] = {}
    upcoming, size = next(waiting, None), None
    try:
        with closing(_frames(source, clip, pieces[0].cut)) as frames:
            for frame in frames:
                number, time = frame.number, frame.seconds(source.recipe.frame_rate)
                if upcoming and number >= upcoming.first_frame:
                    collecting.append(_Collected(upcoming, number, keeper))
                    upcoming = next(waiting, None)
                if number in entries:
                    seams[number] = _seam(frame)
                # A stream's first frame fixes its working size.
                if entries and (size := size or frame.layout) != frame.layout:
                    raise NotExactError
                if collecting and number < collecting[-1].piece.end_frame:
                    collecting[-1].times.append(time)
                encoder.push(frame, time)
                if not number % 32:
                    on_time(time)
                while collecting and latest_block >= collecting[0].piece.end_frame:
                    yield _completed(collecting.pop(0), seams, notes)
                if not collecting and not upcoming:
                    return
        encoder.finish(refuse_short=pieces[0].is_whole)
        while collecting:
            yield _completed(collecting.pop(0), seams, notes)
    finally:
        for collected in collecting:
            collected.close()


def _completed(
    collected: _Collected, seams: dict[int, int], notes: list[str]
) -> tuple[Piece, Arrays]:
    with closing(collected):
        if any(cut and cut.entry_frame not in seams for cut in collected.piece[:2]):
            raise NotExactError
        return collected.piece, collected.arrays(seams, notes)


def _frames(source: WindowSource, clip: Clip, cut: Cut | None) -> Generator[RawFrame]:
    if cut is None:
        with clip_frames(clip, source.recipe) as frames:
            yield from frames
        return
    path, end = Path(clip.name), Span.between(None, clip.end, clip.name).end
    rgb, shortcuts = source.recipe.reads_rgb, shortcuts_for(clip, source.recipe)
    with closing(frames_from(path, clip.name, cut.point, rgb=rgb, shortcuts=shortcuts)) as frames:
        for number, (own_time, _, *picture) in enumerate(frames, cut.entry_frame):
            time = number / clip.fps if clip.fps else own_time or 0
            if time >= end:
                return
            yield RawFrame._make((time, number, *picture))


def _seam(frame: RawFrame) -> int:
    rows = np.frombuffer(frame.planes[0], np.uint8).reshape(-1, frame.strides[0])
    pixels = np.ascontiguousarray(rows[: frame.layout.height, : frame.layout.width])
    return zlib.crc32(pixels.data, zlib.crc32(repr((frame.time, frame.layout)).encode()))
