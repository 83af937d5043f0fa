"""Keeping the secrets in URLs off the terminal, whichever code writes to it."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any, TextIO, cast

from gbhlfd.errors import masked, masked_address
from gbhlfd.output.text import terminal_text

_SPELLINGS: tuple[Callable[[str], str], ...] = (
    str,
    terminal_text,
    lambda text: repr(text)[1:-1],
    lambda text: json.dumps(text)[1:-1],
)


class _Filtered:
    def __init__(self, stream: TextIO, change: Callable[[str], str]) -> None:
        self._stream = stream
        self._change = change

    def write(self, text: str) -> int:
        self._stream.write(self._change(text) if text else text)
        return len(text)

    def __getattr__(self, name: str) -> Any:
        if name == "buffer":  # Typer would write to it directly where the encoding is ASCII.
            raise AttributeError(name)
        return getattr(self._stream, name)


def _values_in(argument: str) -> set[str]:
    """A URL may follow the name of an option or of a source."""
    name, _, value = argument.partition("=")
    if name.startswith("-"):
        return {value}
    return {argument, value} if "://" in value and "://" not in name else {argument}


@contextmanager
def masking_output(arguments: Iterable[str]) -> Iterator[None]:
    """Masks the URLs among `arguments` in results, and any URL in errors and warnings.

    Results are otherwise left alone, since a label may look like anything.
    """
    values = {value for text in arguments for value in _values_in(text)}
    masks = {
        spell(form): spell(masked_address(value))
        for value in values
        if masked_address(value) != value
        for form in (value, str(Path(value)))
        for spell in _SPELLINGS
    }
    longest_first = sorted(masks, key=len, reverse=True)

    def without_arguments(text: str) -> str:
        for secret in longest_first:
            text = text.replace(secret, masks[secret])
        return text

    results = _Filtered(sys.stdout, without_arguments)
    messages = _Filtered(sys.stderr, lambda text: masked(without_arguments(text)))
    with redirect_stdout(cast(TextIO, results)), redirect_stderr(cast(TextIO, messages)):
        yield
