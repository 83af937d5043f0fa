"""`gbhlfd review`."""

from pathlib import Path
from typing import Annotated
lazy import os
lazy import signal
lazy import sys
lazy import threading
lazy import time
lazy import webbrowser
lazy from contextlib import suppress

from typer import Argument, Option

from gbhlfd.cli import options
from gbhlfd.cli.terminal import say
lazy from gbhlfd.cli.summary import read_labels
lazy from gbhlfd.errors import DatasetError
lazy from gbhlfd.project.project import Project
lazy from gbhlfd.review.server import serving
lazy from gbhlfd.review.session import Session
lazy from gbhlfd.review.starting import labels_in


def review(
    folder: Annotated[Path, Argument(metavar="PROJECT", help="A folder from `gbhlfd index`.")],
    labels: Annotated[
        list[Path] | None,
        Option(metavar="DATA", help="Add these labels, in any form, first. May be repeated."),
    ] = None,
    timelines: Annotated[
        list[Path] | None,
        Option(
            "--timeline",
            metavar="FILE",
            help="Offer the events that `detect` found as suggestions. May be repeated.",
        ),
    ] = None,
    partly_labelled: options.PartlyLabelled = False,
    videos: options.Videos = None,
    tiers: options.Tiers = None,
    tier_as_label: options.TierAsLabel = False,
    fps: options.Fps = None,
    port: Annotated[
        int, Option(metavar="N", min=0, max=65535, help="The port; by default any free one.")
    ] = 0,
    browser: Annotated[bool, Option(help="Open the page in a browser.")] = True,
    jobs: options.JobCount = -1,
) -> None:
    """Label a project's recordings in a browser, with suggestions that learn from each decision.

    Every edit is saved in PROJECT/labels.csv. Ctrl-C stops the server.
    """
    session = Session(Project(folder, n_jobs=jobs), jobs)
    if not session.places.videos:
        raise DatasetError(f"{folder}: it has no videos; add some with `gbhlfd index`")
    session.store.read()
    choices = {"fps": fps, "tiers": tiers or (), "tier_as_label": tier_as_label}
    given = {
        path: labels_in(
            read_labels(path, videos, **choices), session.places, partly_labelled=partly_labelled
        )
        for path in labels or ()
    }
    session.offer(
        event
        for path in timelines or ()
        for event in labels_in(
            read_labels(path, videos, fps=fps), session.places, partly_labelled=True
        )
    )
    for path, own in given.items():
        say(f"Added {session.store.add_new(own):,} of the {len(own):,} labels from {path}")
    for complaint in session.complaints().values():
        say(f"warning: {complaint}")
    with serving(session, port) as addresses:
        say(f"Reviewing {folder}. Each edit is saved at once, and Ctrl-C stops. The page is at:")
        print(addresses.page, flush=True)
        if browser and _has_screen():
            threading.Thread(target=webbrowser.open, args=[addresses.once], daemon=True).start()
        _wait_for_a_signal()


def _has_screen() -> bool:
    """Without one, Python would start a text browser in the terminal."""
    return sys.platform != "linux" or any(map(os.getenv, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))


def _wait_for_a_signal() -> None:
    # So that a training process does not outlive us.
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        while True:
            time.sleep(3600)
