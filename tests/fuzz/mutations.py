"""Seeded damage to a sound file: to its bytes, its words and numbers, or its JSON values."""

import json
import os
import re
import warnings
from contextlib import contextmanager, suppress

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gbhlfd import GbhlfdError, GbhlfdWarning

many_examples = settings(
    max_examples=int(os.environ.get("GBHLFD_FUZZ_EXAMPLES", "200")),
    suppress_health_check=list(HealthCheck),
)

_WORD = re.compile(rb"[\w.:+-]+")
_NUMBER_TEXTS = b"0 -1 0.0001 99999 1e9 1e308 1e999 -1e999 NaN Infinity 1:99 1:2:3:4 0x10 1_0 1,5"
_TEXTS = [*_NUMBER_TEXTS.split(), b"", b"9" * 400, b"9" * 5000, b"x" * 300, b"null", b"..", b"/"]
_TEXTS += [b"\0", b"\xff", b"\n", b"\r", b'"', b",", b";", b"\t", b"[", b"\\ud800", "²".encode()]
_NUMBERS = [0, -1, 1, 0.5, 1e-320, 2**31, 2**64, 10**400, 1e308, float("inf"), float("nan")]
_VALUES = [*_NUMBERS, None, True, "", "x", "7", "\0", "\ud800", "x" * 300, [], [[]], [1], {}]
_VALUES += [["x"], {"x": 1}]
_INTEGERS = [0, 1, 2, 7, 8, 255, 2**16, 2**31 - 1, 2**31, 2**32 - 1]


def _with_word_changed(random, data):
    words = list(_WORD.finditer(data))
    if not words:
        return data
    start, end = random.choice(words).span()
    return data[:start] + random.choice([*_TEXTS, random.choice(words)[0]]) + data[end:]


def _with_line_moved(random, data):
    lines = data.splitlines(keepends=True) or [b""]
    line = lines.pop(random.randrange(len(lines)))
    for _ in range(random.randrange(3)):
        lines.insert(random.randint(0, len(lines)), line)
    return b"".join(lines)


def _with_bytes_changed(random, data):
    start = random.randint(0, len(data))
    removed = random.choice([0, 1, 1, 1, 4, 20, len(data)])
    return data[:start] + random.randbytes(random.choice([0, 1, 1, 4])) + data[start + removed :]


def _with_integer_changed(random, data):
    start = random.randint(0, max(len(data) - 4, 0))
    return data[:start] + random.choice(_INTEGERS).to_bytes(4) + data[start + 4 :]


def _places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])


def _with_value_changed(random, data):
    """In a JSON file, or in one line of a file of such lines."""
    texts = data.splitlines() if b"}\n{" in data else [data]
    chosen = random.randrange(len(texts))
    try:
        root = [json.loads(texts[chosen])]
    except ValueError:
        return data
    parent, key = random.choice(list(_places(root)))
    parent[key] = random.choice(_VALUES)
    if parent is not root and random.random() < 0.1:
        del parent[key]
    texts[chosen] = json.dumps(root[0]).encode()
    return b"\n".join(texts)


TEXT = (*[_with_word_changed] * 4, _with_line_moved, _with_bytes_changed)
JSON = (*TEXT, *[_with_value_changed] * 12)
BYTES = (_with_bytes_changed,)
SAME_SIZE = (_with_integer_changed,)

# Hypothesis's own choices favour the first places of a file, so it only picks the seed.
randoms = st.randoms(use_true_random=True)


def mutated(random, data, changes):
    for _ in range(random.choice([1, 1, 2, 3])):
        data = random.choice(changes)(random, data)
    return data


@contextmanager
def only_our_errors():
    with suppress(GbhlfdError), warnings.catch_warnings(action="ignore", category=GbhlfdWarning):
        yield


def fuzz(sound, changes, use):
    """`use` must take the sound bytes, and may raise only our errors for damaged ones."""
    use(sound)

    @many_examples
    @given(randoms)
    def check(random):
        with only_our_errors():
            use(mutated(random, sound, changes))

    check()


def fuzz_file(path, changes, read):
    def use(data):
        path.write_bytes(data)
        read(path)

    fuzz(path.read_bytes(), changes, use)
