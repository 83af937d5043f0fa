"""`gbhlfd encode`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from gbhlfd.cli import options, view_options
from gbhlfd.cli.terminal import print_line
lazy from gbhlfd.features.window_vectors import WindowShape
lazy from gbhlfd.inference.model import Model
lazy from gbhlfd.labels import Dataset, Sample
lazy from gbhlfd.labels.dataset import NoLabelsError
lazy from gbhlfd.labels.folders import is_video_file, videos_under
lazy from gbhlfd.labels.recordings import clip_of
lazy from gbhlfd.labels.region_rows import RegionRows
lazy from gbhlfd.learning.codebooks import Codebooks
lazy from gbhlfd.output.vector_file import export_vectors
lazy from gbhlfd.runtime.atomic import check_output
lazy from gbhlfd.runtime.cache import Cache
lazy from gbhlfd.runtime.file_kinds import VECTORS
lazy from gbhlfd.training.codebook_sample import fit_codebooks
lazy from gbhlfd.video.images import IMAGE_SUFFIXES


def encode(
    inputs: Annotated[
        list[Path],
        Argument(
            metavar="DATA|VIDEO...",
            help="Labelled data as for train, or videos and folders of them.",
        ),
    ],
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE.npz", help="The file to write.")
    ],
    model_path: Annotated[
        Path | None, Option("--model", metavar="MODEL", help="Use this model's codebooks.")
    ] = None,
    windows: Annotated[
        bool, Option("--windows", help="One vector per sliding window, not per video.")
    ] = False,
    preset: options.Preset = None,
    settings: options.Settings = None,
    seed: options.Seed = None,
    jobs: options.JobCount = -1,
    videos: options.Videos = None,
    split: options.SplitNumber = None,
    tiers: options.Tiers = None,
    tier_as_label: options.TierAsLabel = False,
    start: options.Start = None,
    end: options.End = None,
    crop: view_options.Crops = None,
    region: view_options.Regions = None,
    ignore: view_options.Ignore = None,
    whole_picture: view_options.WholePicture = False,
    fps: options.Fps = None,
    backend: options.Backend = "native",
    cluster: options.Cluster = None,
) -> None:
    """Write one vector per clip or window. Without --model, codebooks are learnt from the input."""
    if model_path:
        options.refuse_with_model(preset=preset, set=settings or None, seed=seed)
    model = Model.load(model_path) if model_path else None
    recipe = model.recipe if model else options.recipe_from(preset, settings, seed)
    view = view_options.view_from(crop, region, ignore, whole_picture)
    clip_options = options.clip_options(fps, view, start, end)
    viewing = model.viewing if model else None
    rows = RegionRows(clip_options, viewing)
    is_data = len(inputs) == 1 and _is_labelled_data(inputs[0])
    datasets = _labels_in(inputs[0], videos, fps, split, tiers, tier_as_label) if is_data else []
    read = [*inputs, *filter(None, [model_path])]
    if not datasets:
        samples = [Sample(Path(name), "") for name in options.videos_in(list(map(str, inputs)))]
        samples = rows.in_every_region(samples)
        read += [sample.path for sample in samples]
    else:
        read += options.files_of(inputs[0], datasets)
        samples = list(rows.placed(datasets[0]).samples)
        if datasets[0].has_intervals and windows:
            whole = (replace(s, label="", start=None, end=None) for s in samples)
            samples = list({(s.path, s.crop): s for s in whole}.values())
    check_output(output, read, VECTORS)

    with options.running(jobs, cluster) as running:
        if model:
            codebooks = Codebooks.among(model.recipe, model.core.tensors())
            shape = WindowShape(model.behaviour["block_frames"], model.behaviour["reach"])
        else:
            seen = list({(s.path, s.crop): s for s in samples if s.split != "test"}.values())
            clips = [clip_of(sample, clip_options) for sample in seen]
            labels = [sample.label for sample in seen]
            codebooks = fit_codebooks(
                clips, labels, recipe, running, backend=backend, cache=Cache()
            )
            shape = WindowShape.usual(codebooks.recipe["frame_rate"])
        count = export_vectors(
            samples,
            clip_options,
            codebooks,
            shape if windows else None,
            running,
            output,
            backend=backend,
            viewing=viewing,
        )
    print_line(f"Wrote {count} vectors of {codebooks.vector_size} values: {output}")


def _labels_in(data: Path, *how: Any) -> list[Dataset]:
    """Nothing for a folder of videos without labels. Labels that are faulty are still an error."""
    try:
        return options.datasets_from(data, *how)
    except NoLabelsError:
        if videos_under(str(data)):
            return []
        raise


def _is_labelled_data(path: Path) -> bool:
    """A folder is one clip if it holds images, and neither videos nor folders."""
    if not path.is_dir():
        return path.suffix.lower() in options.LABEL_SUFFIXES
    entries = [entry for entry in path.iterdir() if not entry.name.startswith(".")]
    has_images = any(entry.suffix.lower() in IMAGE_SUFFIXES for entry in entries)
    return not has_images or any(entry.is_dir() or is_video_file(entry) for entry in entries)
