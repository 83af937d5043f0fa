"""What the page says of a failure."""

import traceback

from gbhlfd.errors import GbhlfdError


def reason_for(error: Exception) -> str:
    """One line. A failure that is no fault of the input is also printed in full."""
    if isinstance(error, GbhlfdError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename else str(error)
    traceback.print_exception(error)
    return f"{type(error).__name__}: {error}"
