"""`gbhlfd evaluate`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Option

from gbhlfd.cli import options, tuning_options, view_options
from gbhlfd.cli.terminal import print_json
from gbhlfd.errors import DatasetError
lazy from gbhlfd.cli.evaluation_tables import print_clip_figures, print_interval_figures
lazy from gbhlfd.evaluation import protocols
lazy from gbhlfd.evaluation.clips import evaluate_model, evaluate_recipe
lazy from gbhlfd.evaluation.interval_results import IntervalResults
lazy from gbhlfd.evaluation.intervals import evaluate_intervals
lazy from gbhlfd.evaluation.results import ClipResults
lazy from gbhlfd.evaluation.unseen import for_unseen_videos
lazy from gbhlfd.features.appearance import chosen_appearance
lazy from gbhlfd.inference.model import Model
lazy from gbhlfd.labels import Sample
lazy from gbhlfd.labels.region_rows import RegionRows
lazy from gbhlfd.output.interval_report import write_interval_report
lazy from gbhlfd.output.report import write_report
lazy from gbhlfd.runtime.atomic import check_output
lazy from gbhlfd.runtime.file_kinds import REPORT_PAGE
lazy from gbhlfd.runtime.skipping import warn_of_count
lazy from gbhlfd.training.from_samples import Trainer


def evaluate(
    data: options.Data,
    preset: options.Preset = None,
    model_path: Annotated[
        Path | None, Option("--model", metavar="MODEL", help="Test this model; do not train.")
    ] = None,
    as_json: options.AsJson = False,
    report: Annotated[Path | None, Option(metavar="FILE.html", help="Also write a page.")] = None,
    repeats: Annotated[
        int | None, Option(metavar="N", min=1, max=10_000, help="Use N random 70/30 splits.")
    ] = None,
    settings: options.Settings = None,
    appearance: options.Appearance = None,
    seed: options.Seed = None,
    jobs: options.JobCount = -1,
    thresholds: tuning_options.Thresholds = None,
    least_bouts: tuning_options.LeastBouts = None,
    bridge_gaps: tuning_options.BridgeGaps = None,
    partly_labelled: options.PartlyLabelled = False,
    videos: options.Videos = None,
    tiers: options.Tiers = None,
    tier_as_label: options.TierAsLabel = False,
    split: options.SplitNumber = None,
    fps: options.Fps = None,
    crop: view_options.Crops = None,
    region: view_options.Regions = None,
    ignore: view_options.Ignore = None,
    whole_picture: view_options.WholePicture = False,
    backend: options.Backend = "native",
    cluster: options.Cluster = None,
) -> None:
    """Measure accuracy on videos that the model has not seen.

    Uses the data's own split if it has one, else holds out whole groups, else stratified folds.
    """
    if model_path:
        options.refuse_with_model(preset=preset, set=settings or None, seed=seed, repeats=repeats)
    threshold, tune = tuning_options.tuning_from(thresholds, least_bouts, bridge_gaps)
    model = Model.load_to_run(model_path, appearance=appearance) if model_path else None
    recipe = model.recipe if model else options.recipe_from(preset, settings, seed)
    # A fold is tested as its rows say, and not as its model remembers.
    view = view_options.view_from(crop, region, ignore, whole_picture or model is None)
    clip_options = options.clip_options(fps, view)
    datasets = options.datasets_from(data, videos, fps, split, tiers, tier_as_label)
    rows = RegionRows(clip_options, model.viewing if model else None)
    datasets = [rows.placed(dataset) for dataset in datasets]
    if report:
        check_output(
            report, [*options.files_of(data, datasets), *filter(None, [model_path])], REPORT_PAGE
        )
    if model is None:
        protocol = protocols.for_training(datasets, repeats=repeats, seed=recipe["seed"])
    elif len(datasets) == 1:
        protocol = for_unseen_videos(datasets[0], model, str(model_path))
    else:
        raise DatasetError(f"{data} has several splits; name the model's own with --split")
    network = None if model else chosen_appearance(appearance)
    system = f"{recipe.name} with {appearance}" if network else recipe.name
    title = f"{model_path.name if model_path else system} on {data.resolve().name}"

    results: ClipResults | IntervalResults
    with options.running(jobs, cluster) as running:
        trainer = Trainer(recipe, running, clip_options, backend, partly_labelled, network)
        if datasets[0].has_intervals:

            def model_for(samples: Sequence[Sample]) -> tuple[Model, list[str]]:
                trained, skipped = (model, []) if model else trainer.train(samples)
                return tune(trained), skipped

            results = evaluate_intervals(
                title,
                protocol,
                model_for,
                clip_options,
                running,
                threshold=threshold,
                partly_labelled=partly_labelled,
                threshold_curve=report is not None,
            )
        elif model:
            results = evaluate_model(title, protocol, model, clip_options, running)
        else:
            results = evaluate_recipe(title, protocol, trainer, learning_curve=report is not None)

    if as_json:
        print_json(results.as_json())
    else:
        print_results(results)
    if report and isinstance(results, ClipResults):
        write_report(results, report)
    elif report and not isinstance(results, ClipResults):
        write_interval_report(results, report)
    warn_of_count(results.skipped)


def print_results(results: ClipResults | IntervalResults) -> None:
    figures = results.as_json()
    (print_clip_figures if "clips" in figures else print_interval_figures)(figures)
