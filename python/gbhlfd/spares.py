"""Objects that are kept between uses, because fresh memory is slow to set up."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

T = TypeVar("T")

# Each holds megabytes. Jobs borrow again as soon as they return one, so few are ever idle.
_MOST_IDLE = 4


class Spares(Generic[T]):
    """Lends each object to one thread at a time, and makes another when all are out."""

    def __init__(self, make: Callable[[], T]) -> None:
        self._make = make
        self._idle: deque[T] = deque(maxlen=_MOST_IDLE)

    @contextmanager
    def borrowed(self) -> Iterator[T]:
        """An object whose work ended in an exception may be mid-clip, so it is not lent again."""
        try:
            spare = self._idle.pop()
        except IndexError:
            spare = None
        lent = self._make() if spare is None else spare
        yield lent
        self._idle.append(lent)

    def __reduce__(self) -> tuple[Any, ...]:
        return Spares, (self._make,)
