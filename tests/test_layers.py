"""Dependencies run one way, in the order of the tables in docs/architecture.md."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "python" / "gbhlfd"
CORE = ROOT / "cpp" / "src"


def ranks(header):
    """Each name in the first column of a table, with the number of its row."""
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    table = page[page.index(header) :].partition("\n\n")[0]
    cells = [row.split("|")[1] for row in table.splitlines()[2:]]
    names = [name for cell in cells for name in re.findall(r"`(\w+)`", cell)]
    return {name: rank for rank, name in enumerate(names)}


def imported_parts(path):
    """Imports inside functions count too; those for type checking alone do not."""
    tree = ast.parse(path.read_text(encoding="utf-8"))
    tree.body = [s for s in tree.body if not ast.unparse(s).startswith("if TYPE_CHECKING")]
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module.partition(".")[0] == "gbhlfd":
            yield from (f"{node.module}.{name.name}".split(".")[1] for name in node.names)


def included_parts(path):
    return re.findall(r'#include "(\w+)/', path.read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("folder", "pattern", "header", "uses"),
    [
        (CORE, "*.?pp", "| Folder |", included_parts),
        (PACKAGE, "*.py", "| Part of", imported_parts),
    ],
    ids=["core", "package"],
)
def test_each_part_uses_only_those_before_it(folder, pattern, header, uses):
    rank = ranks(header) | {"gbhlfd": -1, "_core": -1}
    backwards = [
        f"{path.relative_to(folder)} uses {used}"
        for path in folder.rglob(pattern)
        if not (part := Path(path.relative_to(folder).parts[0]).stem).startswith("__")
        for used in uses(path)
        if rank[used] > rank[part]
    ]
    assert backwards == []
