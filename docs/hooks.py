"""The pages that MkDocs makes from the README, the changelog, the help and the docstrings."""

import re
import sys
from pathlib import Path

from mkdocs.structure.files import File
from typer.main import get_command

ROOT = Path(__file__).parents[1]
FROM_ROOT = {"README.md": "index.md", "CHANGELOG.md": "changelog.md"}
BELOW_THE_TOP = ("live.LiveSource", "synthetic", "output.timeline_files.write_timeline")
LOCAL_LINK = re.compile(r"\[([^\]]+)\]\((?!\w+:|#)([^)#]+)([^)]*)\)")


def command_reference():
    from gbhlfd.cli import app

    group = get_command(app)
    top = group.context_class(group, info_name="gbhlfd", terminal_width=90)
    sections = [f"# Command reference\n\n```text\n{top.get_help()}\n```"]
    for name, command in group.commands.items():
        context = command.context_class(command, parent=top, info_name=name)
        sections.append(f"## {name}\n\n```text\n{context.get_help()}\n```")
    return "\n\n".join(sections)


def python_reference():
    import gbhlfd

    entries = (f"::: gbhlfd.{name}" for name in (*gbhlfd.__all__, *BELOW_THE_TOP))
    return "\n\n".join(["# Python reference", *entries])


def on_files(files, config):
    # The checkout's own help is shown, and the core need not be built for it.
    sys.path.insert(0, str(ROOT / "python"))
    pages = {page: (ROOT / name).read_text(encoding="utf-8") for name, page in FROM_ROOT.items()}
    pages["command-reference.md"] = command_reference()
    pages["python-reference.md"] = python_reference()
    for name, text in pages.items():
        files.append(File.generated(config, name, content=text))
    return files


def on_page_markdown(markdown, page, **_):
    """Links are written for a checkout. One to a file that the site lacks becomes plain text."""
    folder = ROOT if page.file.src_uri in FROM_ROOT.values() else ROOT / "docs"

    def for_the_site(link):
        text, path, anchor = link[1], (folder / link[2]).resolve(), link[3]
        if path.is_relative_to(ROOT / "docs"):
            return f"[{text}]({path.relative_to(ROOT / 'docs').as_posix()}{anchor})"
        if path.parent == ROOT and path.name in FROM_ROOT:
            return f"[{text}]({FROM_ROOT[path.name]}{anchor})"
        return text if path.exists() else link[0]

    return LOCAL_LINK.sub(for_the_site, markdown)
