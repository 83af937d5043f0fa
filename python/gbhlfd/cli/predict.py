"""`gbhlfd predict`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit

from gbhlfd.cli import options, view_options
from gbhlfd.cli.terminal import print_json, print_table, say
from gbhlfd.errors import GbhlfdError, VideoError
lazy from gbhlfd.inference.model import Model


def predict(
    model_path: options.ModelPath,
    videos: Annotated[
        list[str],
        Argument(metavar="VIDEO...", help="Files, or folders of videos or of numbered images."),
    ],
    as_json: options.AsJson = False,
    start: options.Start = None,
    end: options.End = None,
    crop: view_options.Crops = None,
    region: view_options.Regions = None,
    ignore: view_options.Ignore = None,
    whole_picture: view_options.WholePicture = False,
    fps: options.Fps = None,
    gaze: options.Gaze = None,
    appearance: options.NetworkFolder = None,
    jobs: options.JobCount = -1,
    cluster: options.Cluster = None,
) -> None:
    """Give each clip, or each region of it, a label and its probability."""
    model = Model.load_to_run(model_path, appearance=appearance)
    videos = options.videos_in(videos)
    if gaze is not None and len(videos) > 1:
        raise GbhlfdError("--gaze belongs to one video, but several were given")
    view = view_options.view_from(crop, region, ignore, whole_picture)
    clip_options = options.clip_options(fps, view, start, end)
    clips = options.viewed(model, {each: clip_options.clip(Path(each), gaze) for each in videos})
    work = [(each, clip) for each in videos if each in clips for clip in clips[each].each_region()]
    rows: list[dict[str, Any]] = []
    with options.running(jobs, cluster) as running:
        predictions = model.predict([clip for _, clip in work], running)
        for (video, clip), prediction in zip(work, predictions, strict=True):
            if isinstance(prediction, VideoError):
                say(f"error: {prediction}")
                continue
            best = prediction.scores.argmax()
            score = round(float(prediction.probabilities[best]), 6)
            name, _ = clip.view.places[0]
            named = {"region": name} if name else {}
            rows.append({"path": video, **named, "label": model.class_names[best], "score": score})
    if as_json:
        print_json(rows)
    else:
        keys = [key for key in ("path", "region", "label") if any(key in row for row in rows)]
        table = [[*(row.get(key, "") for key in keys), f"{row['score']:.2f}"] for row in rows]
        print_table(table, text_columns=len(keys))
    if len(rows) < len(work) or len(clips) < len(set(videos)):
        raise Exit(1)
