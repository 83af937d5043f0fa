"""`gbhlfd cache`."""

from typing import Annotated

from typer import Option

from gbhlfd.cli.terminal import print_line
from gbhlfd.errors import GbhlfdError
lazy from gbhlfd.runtime.cache import Cache


def cache(clear: Annotated[bool, Option("--clear", help="Delete every entry.")] = False) -> None:
    """Show or clear the cache that lets training and evaluation resume."""
    stored = Cache()
    if clear:
        stored.prune(keep_bytes=0)
    entries = stored.entries()
    if clear and entries:
        raise GbhlfdError(f"cannot delete {len(entries)} entries of the cache {stored.folder}")
    mebibytes = sum(stat.st_size for _, stat in entries) / 2**20
    print_line(
        f"{stored.folder}: {len(entries)} entries, {mebibytes:.0f} of {stored.cap / 2**20:.0f} MiB"
    )
