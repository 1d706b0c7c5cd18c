"""The files that a command names, for the programs whose arguments Claude Code knows."""

import os
import re
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from permlint import data
from permlint.model.shell.line import Command
from permlint.model.shell.read_only import is_read_only
from permlint.model.shell.spelling import Words, program_of, unwrapped, wrapped_by

Access = Literal["Read", "Edit"]  # the rules that govern it


class Files(NamedTuple):
    program: str
    read: Words = ()
    written: Words = ()
    writes: bool = False  # it is a command that changes files, even if it names none
    has_options: bool = False


@lru_cache(maxsize=1 << 12)
def files_of(command: Command) -> Files | None:
    facts = data.load("rules/shell.yaml")
    words = unwrapped(command.words, "transparent", "followed")
    if not words:
        return None
    program = program_of(words[0])
    if words[0] == "git":
        words = (program, *wrapped_by(facts["git_options"], words))
    name = " ".join(words[:2]) if program == "git" else program
    entry = facts["file_commands"].get(name)
    if not entry or (program != words[0] and not entry.get("any_folder")):
        return None
    arguments = words[name.count(" ") + 1 :]
    paths = _starting_points(arguments) if program == "find" else _paths(entry, arguments)
    paths = tuple(map(_as_read_here, paths or entry.get("default", ())))
    has_options = any(word.startswith("-") for word in arguments)
    if not entry.get("writes") or (program == "sed" and is_read_only(command._replace(words=words))):
        return Files(program, paths)
    read = {"sources": paths[:-1] or paths, "all": paths}.get(entry.get("reads"), ())
    return Files(program, read, paths, True, has_options)


def _as_read_here(path: str) -> str:
    """Anywhere but on Windows, `C:/x` is a relative path."""
    return "./" + path if path[1:2] == ":" and os.name != "nt" else path


def _paths(entry: dict[str, Any], arguments: Words) -> Words:
    """The operands, less the pattern or script that comes first unless an option gave it."""
    operands: list[str] = []
    named = []
    skipped = 1 if "script" in entry else 0
    rest = iter(arguments)
    for word in rest:
        option, equals, attached = word.partition("=")
        if word == "--":
            operands += rest
        elif word == "-" or not word.startswith("-"):
            operands += [word, *rest] if entry.get("stops") else [word]
        else:
            if option in entry.get("script", ()):
                skipped = 0
            if option in entry.get("file_options", ()):
                named.append(attached if equals else next(rest, ""))
            elif not equals:
                for _ in range(entry.get("valued", {}).get(word, 0)):
                    next(rest, None)
    return (*named, *operands[skipped:])


def _starting_points(arguments: Words) -> Words:
    found = []
    in_expression = False
    for previous, word in zip(("", *arguments), arguments, strict=False):
        if re.fullmatch(r"-([ac]?newer|samefile|i?path|i?wholename)", previous) or not (
            in_expression or word.startswith("-")
        ):
            found.append(word)
        in_expression |= word.startswith("-") and word not in ("-H", "-L", "-P")
    return tuple(found) or (".",)


def is_checked(program: str) -> bool:
    """Whether Claude Code holds this program's operands against the path rules."""
    return program in data.load("rules/shell.yaml")["file_commands"]
