"""`gbhlfd info`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from gbhlfd.cli import options
from gbhlfd.cli.terminal import print_json, print_table
lazy from gbhlfd import _core
lazy from gbhlfd.features.flow_plugins import flow_requirement
lazy from gbhlfd.inference.model import Model
lazy from gbhlfd.inference.stream import Stream
lazy from gbhlfd.video.view import area_text


def info(
    model_path: Annotated[
        Path | None, Argument(metavar="[MODEL]", help="Without one, describes this installation.")
    ] = None,
    as_json: options.AsJson = False,
    cmake_dir: Annotated[
        bool, Option("--cmake-dir", help="Print gbhlfd_DIR, for CMake's find_package.")
    ] = False,
) -> None:
    """Describe a model, or this installation."""
    if cmake_dir:
        print(Path(_core.__file__).parent / "lib" / "cmake" / "gbhlfd")
        return
    about = _about_model(model_path) if model_path else _about_installation()
    if as_json:
        print_json(about)
        return
    about.pop("settings", None)
    about.pop("segment_rules", None)
    views = about.pop("views", [])
    if record := about.pop("appearance", None):
        about["appearance"] = [
            f"{key} {record[key]}" for key in ("frames", "size", "share") if key in record
        ]
    if "delays" in about:
        about["delays"] = [f"{name} {seconds:g} s" for name, seconds in about["delays"].items()]
    rows = [
        (key.replace("_", " "), ", ".join(value) if isinstance(value, list) else value)
        for key, value in about.items()
    ]
    print_table([*rows, *(row for view in views for row in _view_rows(view))], text_columns=2)


def _view_rows(view: dict[str, Any]) -> Iterator[tuple[str, str]]:
    where = f"in {view['width']}x{view['height']}"
    for region in view["regions"]:
        name, area = region["name"], area_text(region["area"])
        yield (f"region {where}", f"{name}={area}") if name else (f"crop {where}", area)
    if view["cropped"] and not view["regions"]:
        yield f"crop {where}", "differs from video to video"
    for mask in view["ignore"]:
        areas = " ".join(map(area_text, mask["rectangles"]))
        drawn = f"a mask image of {mask['width']}x{mask['height']}"
        yield f"ignore {where}", drawn if mask["width"] else areas


def _about_installation() -> dict[str, Any]:
    return {
        "version": _core.version(),
        "simd": _core.simd_level(),
        "simd_levels": _core.simd_levels(),
        "presets": _core.Recipe.preset_names(),
    }


def _about_model(path: Path) -> dict[str, Any]:
    model = Model.load(path)
    recipe, behaviour = model.recipe, model.behaviour
    rules = json.loads(model.core.segment_rules().to_json())
    channels = recipe.core.channels()
    window = behaviour["block_frames"] * (2 * behaviour["reach"] + 1) / model.frame_rate
    about = {
        "recipe": repr(recipe),
        "classes": model.class_names,
        "training_examples": round(sum(model.training_clips().values())),
        "frame_rate": model.frame_rate,
        "fewest_frames": recipe.core.fewest_frames(),
        "channels": [channel.name for channel in channels],
        "vector_length": sum(channel.encoded_values for channel in channels),
        "window_seconds": round(window, 2),
        "overlapping_classes": rules["overlapping"],
        "format_version": model.core.metadata()["format_version"],
        "views": model.views,
        "settings": recipe.settings,
        "segment_rules": rules["classes"],
    }
    if model.appearance_record:
        about["appearance"] = model.appearance_record
    source = model.appearance_source
    if needs := list(
        filter(None, [flow_requirement(recipe), source.requirement if source else None])
    ):
        return about | {"needs": "; ".join(needs)}
    delays = {name: round(seconds, 2) for name, seconds in Stream(model).delays.items()}
    return about | {"delay_seconds": max(delays.values()), "delays": delays}
