"""The options that say what to look at in the picture."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Option

from gbhlfd.errors import GbhlfdError
lazy from gbhlfd.video.view import Area, View, area_text

Crops = Annotated[
    list[str] | None,
    Option("--crop", metavar="X,Y,W,H", help="Look only here, in pixels. Several are regions."),
]
Regions = Annotated[
    list[str] | None,
    Option(
        "--region",
        metavar="NAME=X,Y,W,H",
        help="A part of the picture with results of its own. May be repeated.",
    ),
]
Ignore = Annotated[
    list[str] | None,
    Option(
        "--ignore",
        metavar="X,Y,W,H|MASK.png",
        help="Leave out a rectangle, or what is white in an image. May be repeated.",
    ),
]
WholePicture = Annotated[
    bool, Option("--whole-picture", help="Do not use the model's crop, regions and masks.")
]


def view_from(
    crops: Sequence[str] | None,
    regions: Sequence[str] | None,
    ignore: Sequence[str] | None,
    whole_picture: bool = False,
) -> View:
    if crops and regions:
        raise GbhlfdError(
            "--crop does not go with --region, whose numbers are in the whole picture"
        )
    areas = dict.fromkeys(_area(text, "--crop") for text in crops or ())
    named = [(area_text(area) if len(areas) > 1 else "", area) for area in areas]
    named += map(_region, regions or ())
    masks = [text if _is_path(text) else _area(text, "--ignore") for text in ignore or ()]
    return View.of(None, named, masks, whole_picture)


def mask_files(ignore: Sequence[str] | None) -> list[Path]:
    """They are inputs, which no output may replace."""
    return [Path(text) for text in ignore or () if _is_path(text)]


def _is_path(text: str) -> bool:
    return os.path.isfile(text) or not re.fullmatch(r"[-+.,\d\s]*", text)  # noqa: PTH113


def _region(text: str) -> tuple[str, Area]:
    name, _, numbers = text.rpartition("=")
    if not name.strip() or not name.isprintable():
        raise GbhlfdError(f"--region takes NAME=X,Y,WIDTH,HEIGHT, got {text!r}")
    return name.strip(), _area(numbers, f"--region {name}")


def _area(text: str, option: str) -> Area:
    try:
        x, y, width, height = map(int, text.split(","))
    except ValueError:
        raise GbhlfdError(f"{option} takes X,Y,WIDTH,HEIGHT in pixels, got {text!r}") from None
    return x, y, width, height
