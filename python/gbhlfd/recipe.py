"""Recipes: the settings that say how frames become a vector."""

import json
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

lazy import numpy as np
lazy from numpy.typing import ArrayLike, NDArray

from gbhlfd import _core
from gbhlfd.errors import ModelError

FlowFunction = Callable[["NDArray[np.uint8]", "NDArray[np.uint8]"], "ArrayLike"]

DEFAULT_PRESET = "balanced"


class Recipe:
    """A preset with any of its settings changed. It is immutable, and goes wherever a name goes.

    A setting applies to every branch, or to one with a key such as ``"mbh.flow"``. ``flow`` may
    also be a function from two grey ``(H, W)`` frames to an ``(H, W, 2)`` flow.

    >>> recipe = Recipe("gbh", words=256, lengths=[10, 14])
    >>> recipe["words"], recipe.replace(words=64)["words"]
    (256, 64)
    """

    def __init__(self, preset: str | Recipe = DEFAULT_PRESET, **settings: Any) -> None:
        if not isinstance(preset, str | Recipe):
            raise ModelError(f"preset must be a name or a Recipe, got {type(preset).__name__}")
        base = preset.core if isinstance(preset, Recipe) else _core.Recipe.preset(_as_text(preset))
        self._flow_function: FlowFunction | None = getattr(preset, "flow_function", None)
        self._name: str = preset.name if isinstance(preset, Recipe) else preset
        self._change(base, settings)

    def _change(self, base: _core.Recipe, settings: dict[str, Any]) -> None:
        texts = []
        for key, value in settings.items():
            if callable(value) and key.rpartition(".")[2] == "flow":
                self._flow_function, value = value, "given"
            texts.append((_as_text(key), _as_text(value)))
        self._json = base.changed(texts).to_json()

    @classmethod
    def from_json(
        cls, text: str, *, name: str = "custom", flow: FlowFunction | None = None
    ) -> Recipe:
        """The recipe that :meth:`to_json` wrote. Branches may be added or removed on the way."""
        recipe = cls.__new__(cls)
        recipe._flow_function, recipe._name = flow, name
        recipe._json = _core.Recipe.from_json(text).to_json()
        return recipe

    @staticmethod
    def presets() -> list[str]:
        """The names of the presets."""
        return _core.Recipe.preset_names()

    def to_json(self) -> str:
        return self._json

    def replace(self, /, **settings: Any) -> Recipe:
        """A copy with these settings changed."""
        changed = Recipe(self)
        changed._change(self.core, settings)
        return changed

    @property
    def name(self) -> str:
        """The preset that this recipe started from."""
        return self._name

    @property
    def flow_function(self) -> FlowFunction | None:
        return self._flow_function

    @property
    def settings(self) -> dict[str, Any]:
        """Every setting. Those of the branches are in a list under ``"branches"``."""
        settings: dict[str, Any] = json.loads(self._json)
        return settings

    @property
    def branches(self) -> list[dict[str, Any]]:
        return list(self.settings["branches"])

    @cached_property
    def frame_rate(self) -> float:
        """The rate at which the recipe works: its own, or 25 until training has set one."""
        return float(self["frame_rate"] or _core.DEFAULT_FRAME_RATE)

    @cached_property
    def reads_rgb(self) -> bool:
        """Whether files are converted to RGB before the core sees them.

        `max_rgb` rounds its frame to 8 bits, so it repeats the paper's values only from the very
        RGB that FFmpeg gives.
        """
        return any(branch["colour"] == "max_rgb" for branch in self.branches)

    @cached_property
    def outside_flow(self) -> str | None:
        """The recipe's flow method, if the core does not compute it."""
        methods = sorted(set(self.core.outside_flows()))
        if len(methods) > 1:
            raise ModelError(f"a recipe takes one outside flow, not {' and '.join(methods)}")
        return methods[0] if methods else None

    @cached_property
    def core(self) -> _core.Recipe:
        return _core.Recipe.from_json(self._json)

    def __getitem__(self, key: str) -> Any:
        """A setting's value. Where the branches differ, the key must name one."""
        settings = self.settings
        if key in settings:
            return settings[key]
        prefix, _, setting = key.rpartition(".")
        values = [b[setting] for b in self.branches if prefix in ("", b["name"]) and setting in b]
        if not values or any(value != values[0] for value in values):
            names = ", ".join(branch["name"] for branch in self.branches)
            raise KeyError(f"{key} is not a setting with one value in the branches {names}")
        return values[0]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Recipe) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._json)

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "core"}

    def __repr__(self) -> str:
        changes = self.changes()
        by_branch = {key: changes.pop(key) for key in list(changes) if "." in key}
        arguments = [repr(self._name), *(f"{key}={value!r}" for key, value in changes.items())]
        if by_branch:
            arguments.append(f"**{by_branch!r}")
        return f"Recipe({', '.join(arguments)})"

    def changes(self) -> dict[str, Any]:
        """The settings that differ from the preset of the same name, or all if there is none."""
        try:
            usual = Recipe(self._name)._flattened()
        except ModelError:
            usual = {}
        return {key: value for key, value in self._flattened().items() if usual.get(key) != value}

    def _flattened(self) -> dict[str, Any]:
        settings = self.settings
        branches = settings.pop("branches")
        for branch in branches:
            name = branch.pop("name")
            prefix = f"{name}." if len(branches) > 1 else ""
            settings |= {prefix + key: value for key, value in branch.items()}
        return settings

    def _identity(self) -> tuple[str, FlowFunction | None]:
        return self._json, self._flow_function


def _as_text(value: object) -> str:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(_as_text, value))
    # A command line may hold bytes that are not UTF-8, which the core cannot take.
    return str(value).encode(errors="backslashreplace").decode()
