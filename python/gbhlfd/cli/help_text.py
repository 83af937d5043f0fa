"""`gbhlfd --help`, with the commands grouped by task."""

from itertools import groupby
from typing import Any

from typer.core import TyperCommand, TyperGroup


class CommandsByTask(TyperGroup):
    """Typer groups commands only when Rich draws the help, which is slow to import."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        commands = [each for each in self.commands.values() if isinstance(each, TyperCommand)]
        width = max(map(len, self.commands))
        for task, group in groupby(commands, lambda command: command.rich_help_panel):
            with formatter.section(task):
                formatter.write_dl([(f"{c.name:{width}}", c.short_help) for c in group])
