"""Telling ELAN's tiers of behaviours from those of comments and speech."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gbhlfd.errors import DatasetError

# A word of the tier's name, or the short name that corpora give such a tier, as in ft@Anna.
_FOR_TEXT = re.compile(
    r"(?<![a-z])(comments?|commentary|commentaires?|comentarios?|kommentare?|notes?|remarks?|memos?"
    r"|transcri[a-z]+|translations?|utterances?)(?![a-z])|^(tx|ft|nt|cmt)@"
)
_WORDS_OF_A_SENTENCE = 4


class TierText(NamedTuple):
    """One tier of one file. `has_vocabulary`: ELAN offered its values from a list."""

    name: str
    values: Sequence[str]
    has_vocabulary: bool


def behaviour_tiers(tiers: Iterable[TierText], place: object) -> set[str]:
    """The names of those to read when the user has chosen none."""
    values: dict[str, list[str]] = defaultdict(list)
    listed = set()
    for tier in tiers:
        values[tier.name] += filter(None, tier.values)
        if tier.has_vocabulary:
            listed.add(tier.name)
    kept = {name for name in values if name in listed or not _is_for_text(name, values[name])}
    prose = {name for name in kept - listed if _is_prose(values[name])}
    # Labels may be sentences too, so only a tier that differs from the others is in doubt.
    if prose and (others := kept - prose) and any(map(values.get, others)):
        raise DatasetError(
            f"{place}: the tier {min(prose)!r} holds sentences, which may be comments or labels; "
            "name the tiers of labels with --tier"
        )
    return kept or set(values)


def _is_for_text(name: str, values: Sequence[str]) -> bool:
    """A tier "take notes" whose values are blank, or repeat its name, is a behaviour's."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    is_named_for_values = bool(values) and all(value in name for value in values)
    is_bare = _FOR_TEXT.fullmatch(words) is not None
    return bool(_FOR_TEXT.search(words)) and not is_named_for_values and bool(values or is_bare)


def _is_prose(values: Sequence[str]) -> bool:
    sentences = {value for value in values if len(value.split()) >= _WORDS_OF_A_SENTENCE}
    return 2 * len(sentences) > len(values)
