"""The removals that prompt whatever the rules and the mode say."""

import posixpath
import re
from collections.abc import Iterator

from permlint import data
from permlint.model.call import Decision
from permlint.model.permissions import Permissions
from permlint.model.shell.line import Command
from permlint.model.shell.operands import files_of
from permlint.model.shell.spelling import program_of
from permlint.model.shell.syntax import parse


def critical_removals(permissions: Permissions, command: Command, folder: str) -> Iterator[Decision]:
    """This is the one check that looks inside `sh -c`."""
    facts = data.load("rules/shell.yaml")
    words = command.words
    commands: tuple[Command, ...] = (command,)
    if "-c" in words[:-1] and program_of(words[0]) in facts["shells"]:
        commands = parse(words[words.index("-c") + 1], permissions.site.home).commands
    for files in map(files_of, commands):
        for typed in files.written if files and files.program in facts["removers"] else ():
            if _is_critical(permissions, typed, folder):
                yield Decision("prompt", "critical", f"nothing allows the removal of `{typed}` unasked")


def _is_critical(permissions: Permissions, typed: str, folder: str) -> bool:
    if re.fullmatch(r"\$\{?\w+\}?/\*?|\$\(.*\)", typed):  # the root, should the value be empty
        return True
    path = permissions.absolute(re.sub(r"(^|(?<=/))\*$", "", typed) or ".", folder)
    holds_work = any((own + "/").startswith(path + "/") for own in (*permissions.site, folder))
    return holds_work or posixpath.dirname(path) == "/"
