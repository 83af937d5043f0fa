"""`gbhlfd bench`."""

from pathlib import Path
from typing import Annotated
lazy import tempfile

from typer import Argument, Option

from gbhlfd.cli import options
from gbhlfd.cli.terminal import print_json, print_line, print_table, say
lazy from gbhlfd import _core, synthetic
lazy from gbhlfd.evaluation.speed import measure
lazy from gbhlfd.inference.model import Model
lazy from gbhlfd.output.video_writer import write_video
lazy from gbhlfd.recipe import Recipe
lazy from gbhlfd.runtime.jobs import Jobs
lazy from gbhlfd.training.from_clips import training_set
lazy from gbhlfd.video.clip import Clip


def bench(
    videos: Annotated[
        list[str] | None,
        Argument(
            metavar="[VIDEO]...", help="Files, or folders of them; synthetic clips by default."
        ),
    ] = None,
    presets: Annotated[
        list[str] | None,
        Option("--preset", metavar="NAME", help="A preset to time. May be repeated."),
    ] = None,
    model_path: Annotated[
        Path | None, Option("--model", metavar="MODEL", help="Time this model.")
    ] = None,
    settings: options.Settings = None,
    rounds: Annotated[
        int, Option(metavar="N", min=1, help="The best of this many runs counts.")
    ] = 3,
    as_json: options.AsJson = False,
) -> None:
    """Time each stage from file to label, on one core."""
    with tempfile.TemporaryDirectory() as folder:
        paths = (
            list(map(Path, options.videos_in(videos))) if videos else _synthetic_clips(Path(folder))
        )
        if model_path:
            options.refuse_with_model(preset=presets or None, set=settings or None)
            models = {model_path.name: Model.load(model_path)}
        else:
            names = presets or ["fast", "balanced", "gbh"]
            models = {n: _stand_in(options.recipe_from(n, settings, None), paths) for n in names}
        speeds = {name: measure(model, paths, rounds) for name, model in models.items()}

    if as_json:
        print_json(
            {
                name: {
                    "decodes": speed.decodes,
                    "frames_per_second": speed.frames_per_second,
                    "seconds_per_frame": speed.stages,
                    "simd": _core.simd_level(),
                }
                for name, speed in speeds.items()
            }
        )
        return
    columns = list(speeds.values())
    print_line(f"{columns[0].frames} frames in {len(paths)} videos, one core, {_core.simd_level()}")
    print_table(
        [
            ("Microseconds per frame", *speeds),
            *(
                (f"  {stage}", *(f"{1e6 * s.stages[stage]:.1f}" for s in columns))
                for stage in columns[0].stages
            ),
            ("Frames per second", *(f"{speed.frames_per_second:.0f}" for speed in columns)),
            ("Cost in decodes", *(f"{speed.decodes:.2f}" for speed in columns)),
        ]
    )


def _synthetic_clips(folder: Path) -> list[Path]:
    say("Timing synthetic 320x240 H.264 clips; name your own videos for figures that apply to them")
    paths = []
    for seed, action in enumerate(synthetic.ACTIONS):
        frames = synthetic.draw_clip(action, seed, frames=100, size=(320, 240))
        paths.append(folder / f"{action}.mp4")
        write_video(paths[-1], ((n / synthetic.FPS, frame) for n, frame in enumerate(frames)))
    return paths


def _stand_in(recipe: Recipe, paths: list[Path]) -> Model:
    """A model of these videos with made-up labels, which costs what a real one does."""
    clips = [Clip(path) for path in paths[:20] * (2 if len(paths) == 1 else 1)]
    with training_set(clips, list(range(len(clips))), recipe, Jobs(-1)) as encoded:
        return encoded.fit(Jobs(-1))
