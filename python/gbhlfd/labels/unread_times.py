"""Noticing columns that hold times under titles that are not understood.

Passing over them would turn each interval into its whole video, so their values are examined.
"""

import re
from collections.abc import Hashable, Sequence
from itertools import combinations, pairwise

from gbhlfd.errors import DatasetError
from gbhlfd.labels.numerals import parse_number
from gbhlfd.labels.table import NO_VALUE, Table

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_TIME_WORD = re.compile(
    r"(start|begin|onset|offset|stop|finish|time).*|.*time|end|ends|ending|frame|from|to|until|t"
    r"|ms|msec|sec|secs|seconds|min|minutes"
)
# What describes a whole clip, a subject or a box is no interval, however its numbers fall.
_OTHER_WORD = re.compile(
    r"notes?|comments?|remarks?|checksum|id|index|row|unnamed|count|n|total|size|bytes|width|height"
    r"|[xywh]|fps|rate|bitrate|resolution|duration|dur|length|len|frames|score|confidence"
    r"|probability|quality|rating|age|weight|mass|dose|temperature|year|month|week|day|date"
    r"|recorded|created|trial|take|session|repetition|rep|fold|batch|cage|camera|cam|view"
    r"|scene|class|label"
)
_SPELT_TIME = re.compile(r"\d+[:'\u2032]\d\d|[\d.,]+ ?(ms|s|secs?|min|[hm] ?\d+ ?[ms].*)$")
_RANGE = re.compile(r"[\[(]?(\d+(?:\.\d+)?) ?(?:[-\u2013]|to|, ) ?(\d+(?:\.\d+)?) ?s?[\])]?")
_MAX_COLUMNS = 64

_Numbers = list[float | None]


def refuse_unread_times(
    table: Table, understood: set[int], videos: Sequence[Hashable], *, has_one_end: bool
) -> None:
    """`videos` has each row's video. `has_one_end`: only starts or only ends are known."""
    words = {
        index: [word.lower() for word in _WORD.findall(title)]
        for index, title in enumerate(table.titles)
        if index not in understood
    }
    timely = {index for index in words if any(map(_TIME_WORD.fullmatch, words[index]))}
    unknown = [index for index in words if not _is_something_else(words[index], index in timely)]
    if not unknown:
        return
    texts: dict[int, list[str]] = {index: [] for index in unknown[:_MAX_COLUMNS]}
    for row in table.rows():
        for index, column in texts.items():
            column.append("" if row.text(index).lower() in NO_VALUE else row.text(index))
    numeric = {
        index: numbers
        for index, column in texts.items()
        if (numbers := _numbers(column)) and (index in timely or not _counts_rows(numbers))
    }
    suspects = {index for index, column in texts.items() if _mostly_spelt_as_times(column)}
    suspects.update(
        index
        for index, numbers in numeric.items()
        if has_one_end or index in timely or _varies_within_a_video(numbers, videos)
    )
    for first, second in combinations(numeric, 2):
        if _could_be_intervals(numeric[first], numeric[second], are_neighbours=second == first + 1):
            suspects |= {first, second}
    if suspects:
        titles = " and ".join(repr(table.titles[index]) for index in sorted(suspects))
        raise DatasetError(
            f"{table.name}: what looks like times under {titles} is not understood; use the "
            "titles start and end or duration, with any unit as in 'start (ms)', or add 'note' "
            "to the title of a column that holds something else"
        )


def _is_something_else(words: list[str], is_timely: bool) -> bool:
    if is_timely:
        return any(re.fullmatch(r"notes?|count|total|rate|duration|length", w) for w in words)
    return any(map(_OTHER_WORD.fullmatch, words))


def _numbers(texts: list[str]) -> _Numbers | None:
    """None unless most of what is filled in could be times."""
    numbers = [_number(text) for text in texts]
    found = [number for number in numbers if number is not None]
    return numbers if 2 * len(found) > sum(map(bool, texts)) else None


def _number(text: str) -> float | None:
    try:
        number = parse_number(text)
    except DatasetError:
        return None
    return number if number >= 0 else None


def _counts_rows(numbers: _Numbers) -> bool:
    steps_by_one = all(a is not None and b == a + 1 for a, b in pairwise(numbers))
    return len(numbers) > 1 and numbers[0] in (0, 1) and steps_by_one


def _mostly_spelt_as_times(texts: list[str]) -> bool:
    def is_time(text: str) -> bool:
        span = _RANGE.fullmatch(text)
        return float(span[1]) < float(span[2]) if span else bool(_SPELT_TIME.match(text))

    return 2 * sum(map(is_time, texts)) > sum(map(bool, texts))


def _varies_within_a_video(numbers: _Numbers, videos: Sequence[Hashable]) -> bool:
    return len(set(zip(videos, numbers, strict=True))) > len(set(videos))


def _could_be_intervals(firsts: _Numbers, seconds: _Numbers, *, are_neighbours: bool) -> bool:
    """Starts and ends are in order, but for a slip. Starts and durations show by their decimals."""
    pairs = [(a, b) for a, b in zip(firsts, seconds, strict=True) if a is not None and b]
    in_order = sum(a < b for a, b in pairs) > 0.9 * len(pairs)
    has_decimals = any(not (a.is_integer() and b.is_integer()) for a, b in pairs)
    return in_order or (are_neighbours and has_decimals)
