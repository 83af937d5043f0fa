"""`gbhlfd demo`."""

from pathlib import Path
from typing import Annotated
lazy import shlex
lazy import tempfile

from typer import Argument

from gbhlfd.cli import options
from gbhlfd.cli.terminal import print_line, say
from gbhlfd.errors import GbhlfdError
lazy from gbhlfd import synthetic
lazy from gbhlfd.cli.detect import print_segments
lazy from gbhlfd.cli.evaluate import print_results
lazy from gbhlfd.evaluation import protocols
lazy from gbhlfd.evaluation.clips import evaluate_model
lazy from gbhlfd.inference.detection import detect
lazy from gbhlfd.labels import read_datasets
lazy from gbhlfd.learning.codebooks import Codebooks
lazy from gbhlfd.output.timeline_files import write_timeline
lazy from gbhlfd.project.adding import add_videos, create
lazy from gbhlfd.training.from_samples import Trainer
lazy from gbhlfd.video.clip import Clip, ClipOptions

_TRAINING_CLIPS = 12
_TEST_CLIPS = 5
_EVENING_SECONDS = 40
_MARKER = "about-this-demo.txt"
_ABOUT = "Synthetic clips, a model and its results, written by `gbhlfd demo`.\n"


def demo(
    folder: Annotated[
        Path | None,
        Argument(metavar="[DIR]", help="Keeps the clips, the model, a page and a project."),
    ] = None,
    preset: options.Preset = None,
    jobs: options.JobCount = -1,
) -> None:
    """Draw synthetic clips, then train, evaluate and detect, and leave a project to label."""
    recipe = options.recipe_from(preset, None, None)
    # Without DIR the folder is temporary, but it stays, so that the page can be opened.
    folder = folder or Path(tempfile.mkdtemp(prefix="gbhlfd-demo-"))
    names = "clips", "demo.gbh", "day.mp4", "day.html", "evening.mp4", "project"
    clips, model_path, day, page, evening, project = outputs = [folder / name for name in names]
    _claim(folder, outputs)

    say(
        "Drawing synthetic clips. They show how gbhlfd works, not how accurate it is on real video."
    )
    synthetic.write_clips(clips / "train", _TRAINING_CLIPS, seed=0)
    synthetic.write_clips(clips / "test", _TEST_CLIPS, seed=1)
    truth = synthetic.write_recording(day, seed=5, seconds=45)
    synthetic.write_recording(evening, seed=3, seconds=_EVENING_SECONDS)
    dataset = read_datasets(clips)[0]
    with options.running(jobs) as running:
        model, _ = Trainer(recipe, running, ClipOptions()).train(protocols.training_side(dataset))
        model.save(model_path)
        title, protocol = f"{recipe.name} on synthetic clips", protocols.for_saved_model(dataset)
        results = evaluate_model(title, protocol, model, ClipOptions(), running)
        create(project, Codebooks.among(model.recipe, model.core.tensors()))
        add_videos(project, [Clip(day), Clip(evening)], None, running)
    print_results(results)

    timeline = detect(model, Clip(day))
    write_timeline(timeline, page, video=day)
    print_line()
    print_line(f"Detected in a synthetic recording that has {len(truth)} actions:")
    print_segments(timeline)
    print_line()
    print_line(f"The model is {model_path}. Open {page} to see the timeline.")
    print_line(f"To label recordings yourself: gbhlfd review {shlex.quote(str(project))}")


def _claim(folder: Path, outputs: list[Path]) -> None:
    """The demo may replace its own files, but nobody else's."""
    marker = folder / _MARKER
    if marker.is_file() and marker.read_text(errors="replace") == _ABOUT:
        return
    for path in (*outputs, marker):
        if path.exists():
            raise GbhlfdError(f"the demo would replace {path}; give it another folder")
    folder.mkdir(parents=True, exist_ok=True)
    marker.write_text(_ABOUT)
