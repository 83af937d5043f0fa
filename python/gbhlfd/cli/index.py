"""`gbhlfd index`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from gbhlfd.cli import options, view_options
from gbhlfd.cli.terminal import print_line, say
lazy from gbhlfd.output.clock import clock_time
lazy from gbhlfd.project.adding import Added, add_videos
lazy from gbhlfd.project.project import Project


def index(
    sources: Annotated[list[str], Argument(metavar="VIDEO...", help="Videos, or folders of them.")],
    folder: Annotated[
        Path, Option("--output", "-o", metavar="PROJECT", help="The folder to make or add to.")
    ],
    preset: options.Preset = None,
    settings: options.Settings = None,
    seed: options.Seed = None,
    crop: view_options.Crops = None,
    region: view_options.Regions = None,
    ignore: view_options.Ignore = None,
    whole_picture: Annotated[
        bool, Option("--whole-picture", help="Drop the regions and masks that these videos have.")
    ] = False,
    fps: options.Fps = None,
    forget: Annotated[bool, Option("--forget", help="Take these videos out of the index.")] = False,
    jobs: options.JobCount = -1,
    cluster: options.Cluster = None,
) -> None:
    """Read unlabelled recordings into a project, to search and label them.

    Run it again to add videos, or to go on after it was stopped.
    """
    paths = list(map(Path, options.videos_in(sources)))
    if forget:
        project = Project(folder)
        for video in dict.fromkeys(map(project.video, paths)):
            project.forget(video)
        _report(project, folder, Added())
        return
    has_recipe = preset or settings or seed is not None
    recipe = options.recipe_from(preset, settings, seed) if has_recipe else None
    clip_options = options.clip_options(
        fps, view_options.view_from(crop, region, ignore, whole_picture)
    )
    with options.running(jobs, cluster) as running:
        added = add_videos(folder, list(map(clip_options.clip, paths)), recipe, running)
    _report(Project(folder), folder, added)
    if added.failures:
        raise Exit(1)


def _report(project: Project, folder: Path, added: Added) -> None:
    for failure in added.failures:
        say(f"error: {failure}")
    for video in added.moved:
        print_line(f"{video.name} is now at {video.path}")
    videos = project.videos
    for complaint in filter(None, (video.complaint for video in videos)):
        say(f"warning: {complaint}")
    length = clock_time(sum(video.duration for video in videos))
    held = "1 video" if len(videos) == 1 else f"{len(videos)} videos"
    print_line(f"Indexed {len(added.indexed)}. {folder} holds {held}, {length} in all.")
