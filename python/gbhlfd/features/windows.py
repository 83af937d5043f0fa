"""A video's sliding windows: what computes them, and what is kept of them."""

from collections.abc import Callable, Sequence
from io import BytesIO
from typing import Any, BinaryIO, NamedTuple, Protocol

import numpy as np
lazy from numpy.typing import NDArray

lazy from gbhlfd import _core
lazy from gbhlfd.features.looks import RecentLooks
lazy from gbhlfd.features.pieces import Piece
lazy from gbhlfd.recipe import Recipe
lazy from gbhlfd.runtime.cache import Arrays


class Block(NamedTuple):
    """About a fifth of a second of video. ``last_frame`` is the last frame inside it.

    ``moved`` says whether anything moved in it or, for a window, around it. ``ends_run`` says that
    a gap or the end of the video follows. ``activity`` is the share of its frames that moved. The
    rest is the subject's box, which has no width if none was seen.
    """

    start: float
    end: float
    first_frame: int
    last_frame: int
    moved: bool
    ends_run: bool
    activity: float = 0
    x: int = 0
    y: int = 0
    width: int = 0
    height: int = 0


BLOCK_DTYPE = np.dtype(list(zip(Block._fields, "ddqq??fiiii", strict=True)))

# Told a block's fields, and the numbers that a stage has for it.
Listener = Callable[[tuple[Any, ...], "NDArray[np.float32]"], object]


class WindowSource(Protocol):
    """A model, whose windows have scores, or codebooks, whose windows have vectors."""

    @property
    def recipe(self) -> Recipe: ...

    def window_plan(self) -> _core.WindowPlan: ...

    def recent_looks(self) -> RecentLooks | None:
        """What must see every frame too, if the windows depend on their appearance."""

    def stages(
        self, listener: Listener, looks: RecentLooks | None = None, region: int = 0, /
    ) -> _core.BlockEncoder:
        """The first of the stages that end in ``listener``, for one region."""


class Shelf(Protocol):
    """Holds the values of one piece's windows, and gives them as arrays."""

    def add(self, block: Block, values: NDArray[np.float32]) -> None: ...

    def arrays(self) -> Arrays: ...

    def close(self) -> None: ...


class BufferShelf:
    """All the values, in memory or in a file."""

    def __init__(self, buffer: BinaryIO) -> None:
        self._buffer, self._rows = buffer, 0

    def add(self, block: Block, values: NDArray[np.float32]) -> None:
        self._buffer.write(values.data)
        self._rows += 1

    def arrays(self) -> Arrays:
        self._buffer.seek(0)
        values = np.frombuffer(self._buffer.read(), np.float32)
        return {"values": values.reshape(self._rows, -1 if self._rows else 0)}

    def close(self) -> None:
        self._buffer.close()


class Keeper:
    """Says what becomes of one video's windows. This one keeps them all, in memory.

    A piece's arrays are those of its shelf, its ``blocks``, the ``times`` of its frames, the number
    of its ``first_frame``, and ``notes`` of damage.
    """

    # How many a job may read in one go.
    most_pieces = 48

    def new_shelf(self) -> Shelf:
        return BufferShelf(BytesIO())

    def wants(self, start: float, end: float) -> bool:
        """Whether a piece between these times is to be read at all."""
        return True

    def recall(self, piece: Piece) -> Arrays | None:
        """The piece's arrays, if an earlier run left them."""
        return None

    def remember(self, piece: Piece, arrays: Arrays) -> None:
        """Is given each piece as soon as it is complete."""

    def forget(self, piece: Piece) -> None:
        """Drops a piece that has turned out not to be exact."""

    def all_done(self, pieces: Sequence[Piece]) -> None:
        """Is told when every video has been read."""
