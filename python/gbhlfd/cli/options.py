"""The options that several commands share, and what they turn into."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated, overload
lazy import multiprocessing

from typer import Argument, Option

from gbhlfd.cli.progress import progress_bars
from gbhlfd.cli.terminal import say
from gbhlfd.errors import DatasetError, GbhlfdError, ModelError, VideoError
lazy from gbhlfd.inference.model import Model
lazy from gbhlfd.labels import Dataset, parse_time, read_datasets
lazy from gbhlfd.labels.folders import videos_under
lazy from gbhlfd.recipe import DEFAULT_PRESET, Recipe
lazy from gbhlfd.runtime.cluster import on_cluster
lazy from gbhlfd.runtime.jobs import Jobs
lazy from gbhlfd.video.clip import Clip, ClipOptions
lazy from gbhlfd.video.span import Span, check_fps
lazy from gbhlfd.video.view import View

Data = Annotated[
    Path,
    Argument(
        metavar="DATA",
        help="A folder per class, a sheet, a project, benchmark lists, or files from "
        "BORIS, ELAN, DeepEthogram or SimBA.",
    ),
]
ModelPath = Annotated[Path, Argument(metavar="MODEL", help="A .gbh file from `gbhlfd train`.")]
Preset = Annotated[
    str | None,
    Option(
        metavar="NAME", help="fast, balanced (the default), accurate, or one from `gbhlfd info`."
    ),
]
Settings = Annotated[
    list[str] | None,
    Option(
        "--set", metavar="KEY=VALUE", help="Change one of the preset's settings. May be repeated."
    ),
]
Seed = Annotated[int | None, Option(metavar="S", help="The seed; 0 by default.")]
Backend = Annotated[
    str, Option(metavar="NAME", help="native, or vlfeat to learn through cyvlfeat.")
]
Appearance = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="Also learn from a pretrained network: a Hugging Face model or a folder.",
    ),
]
NetworkFolder = Annotated[
    str | None,
    Option("--appearance", metavar="DIR", help="Where the model's pretrained network is now."),
]
JobCount = Annotated[
    int, Option("--jobs", "-j", metavar="N", help="How many cores to use; -1 is all.")
]
Cluster = Annotated[
    str | None, Option(metavar="ADDRESS", help="A Dask scheduler whose workers share the files.")
]
Videos = Annotated[
    Path | None, Option(metavar="DIR", help="The folder of the videos that the labels name.")
]
Tiers = Annotated[
    list[str] | None,
    Option(
        "--tier",
        metavar="NAME",
        help="Read only this ELAN tier, or column of a per-frame table. May be repeated.",
    ),
]
TierAsLabel = Annotated[
    bool, Option("--tier-as-label", help="Label ELAN annotations with their tier's name.")
]
SplitNumber = Annotated[
    int | None,
    Option("--split", metavar="N", min=1, help="Which of a benchmark's official splits."),
]
PartlyLabelled = Annotated[
    bool, Option("--partly-labelled", help="Time between intervals is unknown, not background.")
]
Fps = Annotated[
    float | None, Option(metavar="RATE", help="Use this frame rate, not the video's own.")
]
Start = Annotated[str | None, Option(metavar="TIME", help="Begin here: seconds, or as in 1:05.2.")]
End = Annotated[str | None, Option(metavar="TIME", help="Stop here: seconds, or as in 1:05.2.")]
Gaze = Annotated[Path | None, Option(metavar="FILE", help="A time,x,y file, for groi-* models.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON in place of the table.")]


def recipe_from(preset: str | None, settings: Sequence[str] | None, seed: int | None) -> Recipe:
    changes = {} if seed is None else {"seed": str(seed)}
    for setting in settings or ():
        key, equals, value = setting.partition("=")
        if not equals:
            raise ModelError(f"--set takes KEY=VALUE, got {setting!r}")
        changes[key.strip().replace("-", "_")] = value
    return Recipe(preset or DEFAULT_PRESET).replace(**changes)


def refuse_with_model(**given: object) -> None:
    for name, value in given.items():
        if value is not None:
            raise GbhlfdError(f"--{name} does not go with --model, which is already trained")


def clip_options(
    fps: float | None, view: View, start: str | None = None, end: str | None = None
) -> ClipOptions:
    check_fps(fps, "--fps")
    regions, ignore, whole_picture = view
    crop = dict(regions).get("")
    span = seconds_from(start, "--start"), seconds_from(end, "--end")
    Span.between(*span, "--start and --end")
    return ClipOptions(fps, crop, *span, () if crop else regions, ignore, whole_picture)


@overload
def seconds_from(text: str, option: str) -> float: ...
@overload
def seconds_from(text: None, option: str) -> None: ...
def seconds_from(text: str | None, option: str) -> float | None:
    """Every option that takes a time takes it as a sheet does."""
    try:
        return None if text is None else parse_time(text)
    except DatasetError as error:
        raise GbhlfdError(f"{option}: {error}") from None


def datasets_from(
    data: Path,
    videos: Path | None,
    fps: float | None,
    split: int | None,
    tiers: Sequence[str] | None = None,
    tier_as_label: bool = False,
) -> list[Dataset]:
    datasets = read_datasets(
        data, videos=videos, fps=fps, tiers=tiers or (), tier_as_label=tier_as_label
    )
    if split is None:
        return datasets
    if split > len(datasets):
        raise DatasetError(f"{data} has no split {split}: it holds {len(datasets)}")
    return [datasets[split - 1]]


def videos_in(names: Sequence[str]) -> list[str]:
    """A folder that holds video files stands for them all. Any other is one clip of images."""
    return [video for name in names for video in list(map(str, videos_under(name))) or [name]]


def viewed(model: Model, clips: Mapping[str, Clip]) -> dict[str, Clip]:
    """With the model's regions and masks. A video that they do not fit is named, and left out."""
    fitting = {}
    for name, clip in clips.items():
        try:
            fitting[name] = model.viewing(clip)
        except VideoError as error:
            say(f"error: {name}: {error}")
    return fitting


def files_of(data: Path, datasets: Sequence[Dataset]) -> Iterator[Path]:
    """Everything that reading this data opens, so that no output replaces any of it."""
    yield data
    if data.is_dir():
        yield from (path for path in data.iterdir() if path.suffix.lower() in LABEL_SUFFIXES)
    for dataset in datasets:
        for sample in dataset.samples:
            yield from filter(None, (sample.path, sample.gaze))


LABEL_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".eaf", ".boris")


@contextmanager
def running(count: int, cluster: str | None = None) -> Iterator[Jobs]:
    # Nothing forks. But any other method names a thread pool's semaphores, and starts a process
    # that complains of them after an interrupt.
    if "fork" in multiprocessing.get_all_start_methods():
        multiprocessing.set_start_method("fork", force=True)
    with ExitStack() as stack:
        if cluster is not None:
            stack.enter_context(on_cluster(cluster))
        yield Jobs(-1 if cluster else count, stack.enter_context(progress_bars()))
