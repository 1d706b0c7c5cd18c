"""Lists the files in Claude Code's folders."""

import os
import stat
from collections.abc import Iterator

from permlint.sources.disk import unreadable, unsaved_names
from permlint.sources.kinds import FileKind

MARKDOWN_FOLDERS: dict[str, FileKind] = {"skills": "skill", "commands": "command", "agents": "agent"}
SKILL = "SKILL.md"


def markdown_files(folder: str) -> Iterator[tuple[str, FileKind]]:
    """The skills, commands and agents of a `.claude` folder or a plugin."""
    names = names_in(folder)
    for name, kind in MARKDOWN_FOLDERS.items():
        if name in names:
            yield from ((path, kind) for path in markdown_in(os.path.join(folder, name), kind))


def markdown_in(top: str, kind: FileKind) -> list[str]:
    if kind == "skill":
        paths = [os.path.join(top, skill, SKILL) for skill in names_in(top)]
    else:
        listings = os.walk(top, onerror=_refuse_unless_absent)
        paths = sorted(os.path.join(at, file) for at, _, files in listings for file in files)
    return [path for path in paths if path.endswith(".md") and may_be_file(path)]


def may_be_file(path: str) -> bool:
    """What is out of reach counts, so that the failure to read it is reported."""
    try:
        return stat.S_ISREG(os.stat(path).st_mode)
    except (OSError, ValueError) as error:
        return isinstance(error, PermissionError)


def names_in(folder: str) -> list[str]:
    try:
        return sorted({*os.listdir(folder), *unsaved_names(folder)})
    except OSError as error:
        _refuse_unless_absent(error)
        return []


def _refuse_unless_absent(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError | NotADirectoryError):
        raise unreadable(error.filename, error) from None
