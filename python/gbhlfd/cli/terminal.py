"""Results go to standard output; progress, warnings and errors to standard error."""

import json
import sys
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from gbhlfd.output.text import terminal_text

_WARNINGS_REMEMBERED = 10_000


def say(message: str) -> None:
    print(terminal_text(message), file=sys.stderr, flush=True)


def warning_printer() -> Callable[..., None]:
    """Says each warning once, though training reads a damaged video in every pass and fold."""
    say_once = lru_cache(_WARNINGS_REMEMBERED)(say)
    return lambda message, *_, **__: say_once(f"warning: {message}")


def print_line(line: str = "") -> None:
    print(terminal_text(line))


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2))


def print_table(rows: Sequence[Sequence[object]], *, text_columns: int = 1) -> None:
    """Plain columns, which survive a pipe. Those after the ``text_columns`` align right."""
    cells = [[terminal_text(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        aligned = (
            cell.ljust(width) if index < text_columns else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        print("  ".join(aligned).rstrip())
