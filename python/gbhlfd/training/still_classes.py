"""Which classes of trimmed clips can go on while nothing moves."""

import warnings
from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np

from gbhlfd.errors import GbhlfdWarning
from gbhlfd.learning.arrays import Flags
from gbhlfd.recipe import Recipe

_FIELDS_OF_APPEARANCE = {"hog", "hog3d"}


def still_classes(
    classes: Sequence[Any], targets: Flags, moved: Flags, recipe: Recipe, *, has_network: bool
) -> Flags:
    """Those of which most clips are still, unless only noise could tell them apart."""
    still = (targets & ~moved[:, None]).sum(axis=0) > targets.sum(axis=0) / 2
    fields = {part for channel in recipe.core.channels() for part in channel.name.split(".")}
    if still.sum() < 2 or has_network or fields & _FIELDS_OF_APPEARANCE:
        return np.asarray(still)
    warnings.warn(
        f"nothing moves in most clips of {', '.join(map(str, compress(classes, still)))}, and this "
        "recipe sees only motion, so it cannot tell them apart; the preset `balanced` can",
        GbhlfdWarning,
        stacklevel=2,
    )
    return np.zeros(len(classes), bool)
