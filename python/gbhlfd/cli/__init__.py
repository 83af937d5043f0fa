"""The `gbhlfd` command. Each subcommand imports what it needs late, so that all start quickly."""

import os
import sys
import traceback
import warnings
from contextlib import suppress
from typing import Annotated, Any

import typer

import gbhlfd
from gbhlfd.cli import (
    bench,
    cache,
    demo,
    detect,
    encode,
    evaluate,
    index,
    info,
    predict,
    review,
    search,
    show,
    summary,
    train,
    watch,
)
from gbhlfd.cli.help_text import CommandsByTask
from gbhlfd.cli.masking import masking_output
from gbhlfd.cli.terminal import say, warning_printer
from gbhlfd.errors import GbhlfdError

app = typer.Typer(
    cls=CommandsByTask,
    epilog="`gbhlfd COMMAND --help` lists a command's options.",
    help="Recognise actions in video, at thousands of frames per second on one CPU core.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_TASKS: dict[str, dict[Any, str]] = {
    "Try it": {demo.demo: "Train, test and detect on synthetic video."},
    "Label recordings": {
        index.index: "Read recordings into a project.",
        search.search: "Find the moments that are most like an example.",
        review.review: "Label a project in a browser, with suggestions.",
    },
    "Make a model": {
        train.train: "Train a model on labelled clips or intervals.",
        evaluate.evaluate: "Measure accuracy on videos that are held out.",
    },
    "Use a model": {
        predict.predict: "Give each clip one label.",
        detect.detect: "Find what happens when in a recording or a stream.",
        watch.watch: "Watch cameras, and raise an alarm as an event starts.",
        summary.summary: "Turn timelines or labels into time budgets.",
    },
    "Look inside": {
        show.show: "Draw a video's motion, or what a model goes by.",
        encode.encode: "Write a vector for each clip or window.",
        bench.bench: "Time each stage on one core.",
        info.info: "Describe a model, or this installation.",
        cache.cache: "Show or clear the cache.",
    },
}
for task, commands in _TASKS.items():
    for command, purpose in commands.items():
        app.command(rich_help_panel=task, short_help=purpose)(command)

_INTERRUPTED = 130


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"gbhlfd {gbhlfd.__version__}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    # Jobs are our own threads; a pool of BLAS threads would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    warnings.showwarning = warning_printer()
    sys.excepthook = _print_traceback
    with masking_output(sys.argv[1:]):
        _run()


def _print_traceback(_: object, error: BaseException, __: object) -> None:
    with masking_output(sys.argv[1:]):
        traceback.print_exception(error)


def _run() -> None:
    try:
        app(prog_name="gbhlfd")
    except GbhlfdError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        _fail("out of memory")
    except SystemExit as leaving:
        if leaving.code == _INTERRUPTED:
            # Outputs are whole or untouched by now, so there is no need to wait for busy threads.
            with suppress(OSError):
                sys.stdout.flush()
            os._exit(_INTERRUPTED)
        raise


def _fail(message: str) -> None:
    say(f"error: {message}")
    sys.exit(1)
