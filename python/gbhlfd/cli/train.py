"""`gbhlfd train`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated
lazy import time

from typer import Option

from gbhlfd.cli import options, view_options
from gbhlfd.cli.terminal import print_line, print_table, say
lazy from gbhlfd.evaluation.protocols import training_side
lazy from gbhlfd.features.appearance import chosen_appearance
lazy from gbhlfd.inference.model import Model
lazy from gbhlfd.labels.region_rows import RegionRows
lazy from gbhlfd.output.page import counted
lazy from gbhlfd.runtime.atomic import check_output
lazy from gbhlfd.runtime.file_kinds import MODEL
lazy from gbhlfd.runtime.skipping import warn_of_count
lazy from gbhlfd.training.from_samples import Trainer


def train(
    data: options.Data,
    output: Annotated[Path, Option("--output", "-o", metavar="MODEL", help="The file to write.")],
    preset: options.Preset = None,
    settings: options.Settings = None,
    appearance: options.Appearance = None,
    seed: options.Seed = None,
    jobs: options.JobCount = -1,
    partly_labelled: options.PartlyLabelled = False,
    videos: options.Videos = None,
    split: options.SplitNumber = None,
    tiers: options.Tiers = None,
    tier_as_label: options.TierAsLabel = False,
    fps: options.Fps = None,
    crop: view_options.Crops = None,
    region: view_options.Regions = None,
    ignore: view_options.Ignore = None,
    backend: options.Backend = "native",
    cluster: options.Cluster = None,
) -> None:
    """Train a model on labelled clips or intervals, leaving out any test rows."""
    started = time.perf_counter()
    recipe = options.recipe_from(preset, settings, seed)
    view = view_options.view_from(crop, region, ignore)
    clip_options = options.clip_options(fps, view)
    datasets = options.datasets_from(data, videos, fps, split, tiers, tier_as_label)
    check_output(output, options.files_of(data, datasets), MODEL)
    if len(datasets) > 1:
        say(f"Training on split 1 of {len(datasets)}; --split chooses another")
    samples = training_side(RegionRows(clip_options, None).placed(datasets[0]))

    network = chosen_appearance(appearance)
    with options.running(jobs, cluster) as running:
        trainer = Trainer(recipe, running, clip_options, backend, partly_labelled, network)
        model, skipped = trainer.train(samples)
    model.save(output)
    count = round(sum(model.training_clips().values()))
    examples = counted(count, "interval" if datasets[0].has_intervals else "clip")
    classes = counted(len(model.classes), "class", "classes")
    print_line(
        f"Trained {recipe.name} on {examples} of {classes} "
        f"in {time.perf_counter() - started:.1f} s: {output}"
    )
    _print_table(model, has_intervals=datasets[0].has_intervals)
    warn_of_count(skipped)


def _print_table(model: Model, *, has_intervals: bool) -> None:
    data = model.training_data()
    figures = zip(model.class_names, data.examples, data.seconds, strict=True)
    rows: list[Sequence[object]] = [("Class", "Bouts" if has_intervals else "Clips", "Seconds")]
    rows += [(name, count, f"{seconds:.1f}") for name, count, seconds in figures]
    if has_intervals:
        rows.append(("background", "", f"{data.background_seconds:.1f}"))
    print_table(rows)
    print_line(f"Groups: {data.groups or 'none'}")
    if record := model.appearance_record:
        advice = "" if record["share"] else "; it only costs time, so train without it"
        print_line(f"Appearance: {record['share']:.0%} of each score{advice}")
