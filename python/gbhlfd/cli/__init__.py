"""The `gbhlfd` command. Each subcommand imports what it needs late, so that all start quickly."""

import os
import sys
import traceback
import warnings
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from typing import Annotated

import typer

import gbhlfd
from gbhlfd.cli.masking import masking_output
from gbhlfd.cli.terminal import say, warning_printer
from gbhlfd.errors import GbhlfdError

app = typer.Typer(
    help="Recognise actions in video, at thousands of frames per second on one CPU core.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_COMMANDS = "demo index search review train evaluate predict detect watch summary encode show bench info cache"
for name in _COMMANDS.split():
    if find_spec(f"gbhlfd.cli.{name}"):
        app.command()(getattr(import_module(f"gbhlfd.cli.{name}"), name))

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
