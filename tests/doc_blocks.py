"""Reading and running the code blocks of a page of the docs.

python       runs in the page's one namespace
sh           runs in bash, and stops at the first failure
cpp, cmake   is written to the file that a comment on its first line names
text, csv, json   is data

A block of any language with title="NAME" after it is only written to that file.

Left out are the commands that install or test gbhlfd, which the scripts in .ci run, and lines that
end in a comment such as "# needs a camera". Of a Python block with such a line, the imports run.
"""

import ast
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

DATA_LANGUAGES = {"text", "csv", "json"}
FENCE = re.compile(r"^( *)```(.*)\n((?s:.*?))^\1```$", re.MULTILINE)
NEEDS_MORE = re.compile(
    r"# needs (a browser|a camera|a server|a data set|your labels)$", re.MULTILINE
)
RUN_BY_CI = re.compile(
    r"(sudo )?apt-get |pip install |pytest\b|mkdocs |\.ci/|cmake .*\bbuild/core\b"
)


class Block(NamedTuple):
    language: str
    code: str
    line: int


def blocks_of(text):
    return [
        Block(
            fence[2].strip(),
            re.sub(f"(?m)^{fence[1]}", "", fence[3]),
            text.count("\n", 0, fence.start()) + 1,
        )
        for fence in FENCE.finditer(text)
    ]


def runnable_commands(script):
    lines = script.replace("\\\n", "").splitlines()
    commands = (
        part for line in lines if not NEEDS_MORE.search(line) for part in line.split(" && ")
    )
    return "\n".join(command for command in commands if not RUN_BY_CI.match(command))


def run_block(block, page_name, namespace):
    where = f"{page_name}:{block.line}"
    if titled := re.fullmatch(r'\w+ title="(.+)"', block.language):
        _write(Path(titled[1]), block.code)
    elif block.language == "python":
        module = ast.parse("\n" * block.line + block.code, page_name)
        if NEEDS_MORE.search(block.code):
            module.body = [s for s in module.body if isinstance(s, ast.Import | ast.ImportFrom)]
        exec(compile(module, page_name, "exec"), namespace)
    elif block.language == "sh":
        command = ["bash", "-euxo", "pipefail", "-c", runnable_commands(block.code)]
        assert subprocess.run(command, stdin=subprocess.DEVNULL).returncode == 0, f"{where} failed"
    elif block.language in ("cpp", "cmake"):
        name = re.match(r"(?://|#) ([\w/]+\.\w+)\n", block.code)
        assert name, f"{where} must begin with a comment that names its file"
        _write(Path(name[1]), block.code)
    else:
        assert block.language in DATA_LANGUAGES, f"{where} needs a known language"


def _write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def write_commands(folder):
    """Gives a folder a `python` and a `gbhlfd` that are the ones under test."""
    for name, arguments in (("python", ""), ("gbhlfd", "-m gbhlfd")):
        (folder / name).write_text(
            f'#!/bin/sh\nexec {shlex.quote(sys.executable)} {arguments} "$@"\n'
        )
        (folder / name).chmod(0o755)
    return folder
