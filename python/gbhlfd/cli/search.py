"""`gbhlfd search`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated
lazy import math
lazy import re

from typer import Argument, Option

from gbhlfd.cli import options, view_options
from gbhlfd.cli.terminal import print_json, print_line, print_table
from gbhlfd.errors import GbhlfdError
lazy from gbhlfd.output.tables import segment_record
lazy from gbhlfd.project.project import Project
lazy from gbhlfd.timeline import Segment


def search(
    folder: Annotated[Path, Argument(metavar="PROJECT", help="A folder from `gbhlfd index`.")],
    like: Annotated[
        Path, Option(metavar="VIDEO", help="The example's video, in the project or not.")
    ],
    start: Annotated[
        str | None, Option(metavar="TIME", help="The example's start: seconds, or as in 1:05.2.")
    ] = None,
    end: Annotated[
        str | None, Option(metavar="TIME", help="Its end. By default it is the whole video.")
    ] = None,
    top: Annotated[int, Option(metavar="N", min=1, help="How many moments to list.")] = 20,
    region: Annotated[
        list[str] | None,
        Option(
            metavar="NAME[=X,Y,W,H]",
            help="The example's region. The project has the rectangles of its own videos.",
        ),
    ] = None,
    crop: view_options.Crops = None,
    ignore: view_options.Ignore = None,
    fps: options.Fps = None,
    as_json: options.AsJson = False,
    jobs: options.JobCount = -1,
) -> None:
    """Find the moments in a project that are most like an example."""
    if len([*(crop or ()), *(region or ())]) > 1:
        raise GbhlfdError("an example lies in one place: give one --crop or one --region")
    name = region[0] if region and not re.search(r"=[\d\s,]+$", region[0]) else None
    view = view_options.view_from(crop, None if name else region, ignore)
    view = view._replace(regions=tuple(("", area) for _, area in view.regions))
    example = options.clip_options(fps, view, start, end)
    span = example.start or 0, example.end or math.inf
    clip = options.clip_options(fps, view).clip(like)
    found = Project(folder, n_jobs=jobs).search(clip, *span, top, name)
    if as_json:
        records = map(segment_record, found)
        print_json([{k: v for k, v in record.items() if k != "label"} for record in records])
    else:
        print_moments(found)


def print_moments(moments: Sequence[Segment]) -> None:
    if not moments:
        print_line("Nothing like it was found")
        return
    rows = [("Video", "Region", "Start", "End", "Score")] + [
        (_short(s.path or ""), s.region or "", f"{s.start:.2f}", f"{s.end:.2f}", f"{s.score:.2f}")
        for s in moments
    ]
    if any(moment.region for moment in moments):
        print_table(rows, text_columns=2)
    else:
        print_table([(row[0], *row[2:]) for row in rows])


def _short(path: str) -> str:
    here = Path.cwd()
    return str(Path(path).relative_to(here)) if Path(path).is_relative_to(here) else path
