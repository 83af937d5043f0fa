"""What turns a few frames into a vector of how things look: a network, or a caller's function."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gbhlfd.errors import ModelError
lazy from gbhlfd.features.network import Network

type Pixels = NDArray[np.uint8]
type Vector = NDArray[np.float32]
type AppearanceFunction = Callable[[Pixels], ArrayLike]
# A Hugging Face model, a folder that holds one, or a function.
type AppearanceChoice = str | os.PathLike[str] | AppearanceFunction

_MOST_VALUES = 16_384
_LARGEST_VALUE = 1e20


@dataclass(frozen=True)
class Source:
    """What a model file records of it. A function has only a name, and a folder no revision.

    A look has ``frames`` frames. In a timeline they span ``seconds``, as the shortest window does.
    """

    name: str
    revision: str = ""
    digest: str = ""
    frames: int = 8
    seconds: float = 0.6

    @classmethod
    def of_record(cls, record: Mapping[str, Any]) -> Source:
        names = record["name"], record["revision"], record["digest"]
        return cls(*names, int(record["frames"]), record["seconds"])

    @property
    def requirement(self) -> str:
        """In words, what a model needs beyond its file."""
        if not self.digest:
            return f"the function {self.name}, passed as gbhlfd.load(path, appearance=function)"
        return f"the network {self.name}" + (self.revision and f" at revision {self.revision}")


class Appearance(Protocol):
    source: Source

    @property
    def choice(self) -> AppearanceChoice:
        """What gives this one again."""

    def load(self) -> object:
        """Does now what would hold up the first vector."""

    def vectors(self, looks: Iterable[Pixels], *, cached: bool = True) -> list[Vector]:
        """One for each ``(T, H, W, 3)`` look."""


@dataclass
class _Function:
    """Its vectors are never cached, because nothing shows when it has changed."""

    choice: AppearanceFunction
    source: Source

    def load(self) -> None:
        pass

    def vectors(self, looks: Iterable[Pixels], *, cached: bool = True) -> list[Vector]:
        return [checked_vector(self.choice(look), self.source) for look in looks]


def checked_vector(values: ArrayLike, source: Source) -> Vector:
    """A copy, since a function may use its array again. A batch of one counts as a vector."""
    try:
        vector = np.atleast_1d(np.asarray(values, float).squeeze())
    except TypeError, ValueError:
        got = f"a {type(values).__name__}"
    else:
        if vector.ndim > 1 or not 0 < vector.size <= _MOST_VALUES:
            got = f"the shape {vector.shape}"
        elif not (np.abs(vector) < _LARGEST_VALUE).all():
            got = "values that are not finite"
        else:
            return vector.astype(np.float32)
    raise ModelError(
        f"{source.name} must give one vector of 1 to {_MOST_VALUES} numbers, not {got}"
    )


def chosen_appearance(choice: AppearanceChoice | None) -> Appearance | None:
    """For training. A network that is not on this machine is downloaded."""
    if choice is None:
        return None
    if callable(choice):
        return _Function(choice, Source(getattr(choice, "__name__", type(choice).__name__)))
    return _network(choice, "")


def recorded_appearance(source: Source, given: AppearanceChoice | None) -> Appearance:
    """What a model was trained with. ``given`` is its function, or another place of its network."""
    if callable(given) == bool(source.digest):
        raise ModelError(f"the model needs {source.requirement}")
    if callable(given):
        return _Function(given, source)
    name = source.name if given is None else given
    network = _network(name, source.revision if name == source.name else "")
    if network.source.digest != source.digest:
        raise ModelError(
            f"the model needs {source.requirement}, and {network.source.name} now has other "
            "weights or settings than it was trained with"
        )
    network.source = replace(network.source, seconds=source.seconds)
    return network


def _network(name: object, revision: str) -> Appearance:
    if not isinstance(name, str | os.PathLike):
        raise ModelError(f"appearance must be a name, a folder or a function, got {name!r}")
    return Network(os.fspath(name), revision)
