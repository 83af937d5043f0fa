"""Spelling labels and file names so that whatever shows them treats them as text."""

import re

# Controls, line separators, overrides of the writing direction, lone surrogates (which is how
# Python holds the bytes of a file name that are not UTF-8), and two more that XML forbids.
_INVISIBLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# Spreadsheets in East Asian locales accept the full-width forms too.
_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


def terminal_text(text: str) -> str:
    """Return `text` on one line, with control characters spelt as Python escapes."""
    return _INVISIBLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def spreadsheet_text(text: str) -> str:
    """Return `terminal_text(text)`, behind an apostrophe if it could start a formula."""
    visible = terminal_text(text)
    return f"'{visible}" if visible.lstrip().startswith(_FORMULA_STARTS) else visible


def spreadsheet_path(name: str) -> str:
    """Return a path for a cell. Unlike an apostrophe, "./" leaves it a path for any program."""
    is_plain = spreadsheet_text(name) == name and not name[0].isspace() and name[0] not in "'\""
    return spreadsheet_text(name if is_plain or name[0] == "/" else f"./{name}")
