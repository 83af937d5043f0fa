"""What to watch: each source's name, address and view, from the command's arguments."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from gbhlfd.cli.view_options import view_from
from gbhlfd.errors import GbhlfdError
from gbhlfd.live.address import distinct_safe_names, with_environment
from gbhlfd.video.view import View


class Source(NamedTuple):
    name: str
    address: str
    view: View


def sources_from(
    arguments: Sequence[str],
    crops: Sequence[str],
    regions: Sequence[str],
    ignore: Sequence[str],
    whole_picture: bool,
) -> list[Source]:
    """A crop, region or mask is for all sources, unless it begins with one's name and a colon."""
    given = [_name_and_address(argument) for argument in dict.fromkeys(arguments)]
    defaults = iter(distinct_safe_names([address for name, address in given if not name]))
    names = [name or next(defaults) for name, _ in given]
    name, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise GbhlfdError(f"two sources have the name {name!r}")
    owned = [[_owner_and_rest(text, names) for text in texts] for texts in (crops, regions, ignore)]
    for _, region in owned[1]:
        if ":" in region:
            known = ", ".join(names)
            raise GbhlfdError(f"--region {region} names no source; the sources are {known}")

    def view_of(name: str) -> View:
        own = ([rest for owner, rest in pairs if owner in (None, name)] for pairs in owned)
        own_crops, own_regions, own_masks = own
        return view_from(own_crops, own_regions, own_masks, whole_picture)

    return [Source(n, address, view_of(n)) for n, (_, address) in zip(names, given, strict=True)]


def _name_and_address(argument: str) -> tuple[str, str]:
    if os.path.lexists(argument):
        return "", argument
    name, equals, address = argument.partition("=")
    # A URL has its own equals signs, and what stands before one may be a secret.
    if not equals or re.search(r"[:/\\?@]", name):
        name, address = "", argument
    if not (address and name.isprintable()):
        raise GbhlfdError(f"a source is written SOURCE or NAME=SOURCE, got {argument!r}")
    return name.strip(), address if os.path.lexists(address) else with_environment(address)


def _owner_and_rest(text: str, names: Sequence[str]) -> tuple[str | None, str]:
    owner = max((name for name in names if text.startswith(f"{name}:")), key=len, default=None)
    return owner, text if owner is None else text[len(owner) + 1 :]
