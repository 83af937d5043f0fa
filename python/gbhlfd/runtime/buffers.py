"""Objects that are kept between uses, because fresh memory is slow to set up."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

# Each holds megabytes. Jobs borrow again as soon as they return one, so few are ever idle.
_MOST_IDLE = 4


class BufferPool[T]:
    """Lends each object to one thread at a time, and makes another when all are out."""

    def __init__(self, make: Callable[[], T]) -> None:
        self._make = make
        self._idle: deque[T] = deque(maxlen=_MOST_IDLE)

    @contextmanager
    def borrowed(self) -> Iterator[T]:
        """An object whose work ended in an exception may be mid-clip, so it is not lent again."""
        try:
            idle = self._idle.pop()
        except IndexError:
            idle = None
        lent = self._make() if idle is None else idle
        yield lent
        self._idle.append(lent)

    def __reduce__(self) -> tuple[Any, ...]:
        return BufferPool, (self._make,)
