"""`gbhlfd show`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option
lazy from PIL import Image

from gbhlfd.cli import options, view_options
from gbhlfd.cli.terminal import print_line
from gbhlfd.errors import GbhlfdError
lazy from gbhlfd.inference.model import Model
lazy from gbhlfd.output.evidence_pictures import best_evidence_picture, evidence_pictures
lazy from gbhlfd.output.field_pictures import field_picture, field_pictures
lazy from gbhlfd.output.video_writer import VIDEO_FORMATS, write_video
lazy from gbhlfd.runtime.atomic import check_output, replacing
lazy from gbhlfd.runtime.file_kinds import FIELDS_PICTURE, FIELDS_VIDEO
lazy from gbhlfd.runtime.jobs import Jobs

_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg")


def show(
    video: Annotated[
        Path, Argument(metavar="VIDEO", help="A file, or a folder of numbered images.")
    ],
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A .png, .jpg or .mp4; NAME-fields.png or NAME-evidence.png by default.",
        ),
    ] = None,
    model_path: Annotated[
        Path | None, Option("--model", metavar="MODEL", help="Show what this model goes by.")
    ] = None,
    label: Annotated[
        str | None, Option(metavar="LABEL", help="The label to explain; the likeliest by default.")
    ] = None,
    flow: Annotated[
        str | None, Option(metavar="METHOD", help="The optical flow; farneback by default.")
    ] = None,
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
) -> None:
    """Draw a frame beside its gradients, gradient boundaries, flow and saliency.

    A picture shows a frame just after --start, or else in the middle of the video.
    With --model, draw the patches that speak for and against a label. A picture then shows the
    moment with the label's best score.
    """
    if model_path:
        options.refuse_with_model(flow=flow)
    elif label is not None or appearance is not None:
        raise GbhlfdError(f"--{'appearance' if label is None else 'label'} needs --model")
    model = Model(Model.load(model_path).core, None, appearance) if model_path else None
    flow = flow or "farneback"
    output = output or Path(f"{video.resolve().stem}-{'evidence' if model else 'fields'}.png")
    inputs = [video, *view_options.mask_files(ignore), *filter(None, [model_path, gaze])]
    view = view_options.view_from(crop, region, ignore, whole_picture)
    clip = options.clip_options(fps, view, start, end).clip(video, gaze)
    if output.suffix.lower() in VIDEO_FORMATS:
        check_output(output, inputs, FIELDS_VIDEO)
        pictures = evidence_pictures(model, clip, label) if model else field_pictures(clip, flow)
        write_video(output, pictures, comment=FIELDS_VIDEO.name)
    elif output.suffix.lower() in _PICTURE_SUFFIXES:
        check_output(output, inputs, FIELDS_PICTURE)
        if model:
            picture = best_evidence_picture(model, clip, label, Jobs(jobs))
        else:
            picture = field_picture(clip, flow)
        with replacing(output) as temporary:
            Image.fromarray(picture).save(temporary)
    else:
        suffixes = ", ".join((*_PICTURE_SUFFIXES, *VIDEO_FORMATS))
        raise GbhlfdError(f"cannot write {output}: the name must end in one of {suffixes}")
    print_line(f"Wrote {output}")
