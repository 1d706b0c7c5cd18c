"""The scripts that a hook's command starts, and where they are."""

import os
import re
from functools import lru_cache
from typing import NamedTuple

from permlint.folders import is_within
from permlint.model.hooks import FACTS, Handler
from permlint.model.shell.line import Command
from permlint.model.shell.spelling import program_of, unwrapped
from permlint.model.shell.syntax import parse
from permlint.sources.document import Document
from permlint.sources.layout import home
lazy from permlint.sources.project import Project

# Stand-ins for the folders that scripts are found in. With them, most hooks need no real parse.
PROJECT, PLUGIN, HOME = "@project", "@plugin", "@home"
_FOLDERS = {"CLAUDE_PROJECT_DIR": PROJECT, "CLAUDE_PLUGIN_ROOT": PLUGIN, "HOME": HOME}
_FOLDER = r"\$(?:\{(NAMES)(?::-[^{}]{0,60})?}|(NAMES)\b)".replace("NAMES", "|".join(_FOLDERS))


class Script(NamedTuple):
    path: str  # it may start with a stand-in
    runner: str | None  # the interpreter; None if it is run directly
    folder: str | None  # where the line has changed to, if it has
    literal: bool = False  # its variable is not expanded


def commands_of(handler: Handler) -> tuple[Command, ...]:
    """The simple commands of a handler, with stand-ins for the known folders. None for PowerShell."""
    if handler.arguments is None:
        return () if handler.text("shell") == "powershell" else _commands(with_stand_ins(handler.command))
    words = tuple(re.sub(_FOLDER, _placeholder, word) for word in (handler.command, *handler.arguments))
    return _with_inline(Command(" ".join(words), words, words))


def _stand_in(variable: re.Match[str]) -> str:
    return _FOLDERS[variable[1] or variable[2]]


def _placeholder(variable: re.Match[str]) -> str:
    """Without a shell, only Claude Code's own placeholders are filled in, and only in braces."""
    return _stand_in(variable) if variable[0].startswith("${CLAUDE") else variable[0]


def with_stand_ins(text: str) -> str:
    return re.sub(r'"(@(?:project|plugin|home)[\w./-]*)"', r"\1", re.sub(_FOLDER, _stand_in, text))


@lru_cache(maxsize=1 << 10)
def _commands(text: str) -> tuple[Command, ...]:
    return tuple(inner for command in parse(text).commands for inner in _with_inline(command))


def _with_inline(command: Command) -> tuple[Command, ...]:
    """A command, and those of the line that it hands to `sh -c`."""
    match started(command):
        case (shell, option, line, *_) if program_of(shell) in FACTS["shells"] and re.fullmatch(
            r"-\w*c", option
        ):
            return (command, *_commands(with_stand_ins(line)))
    return (command,)


def started(command: Command) -> tuple[str, ...]:
    """The words of the program that a command starts, behind `env`, `exec`, `timeout` and the like."""
    return unwrapped(command.words, "transparent", "followed", "opaque")


def interpreter_of(word: str) -> str | None:
    name = program_of(word)
    name = "python" if name.startswith("python") else name
    return name if name in FACTS["interpreters"] else None


def launched(words: tuple[str, ...]) -> tuple[str | None, tuple[str, ...]]:
    """The innermost interpreter or launcher that some words start with, and its words from the script on."""
    runner = None
    while words and (inner := interpreter_of(words[0])):
        runner, words = inner, words[1:]
        inline = FACTS["inline_options"].get(FACTS["languages"].get(runner), "-[ce]")
        while words and not re.fullmatch(f"{inline}|-m|-s|-", words[0]):
            if words[0] in FACTS["valued_options"] or re.fullmatch(r"-[a-z]*o", words[0]):
                words = words[2:]
            elif words[0] in FACTS["interpreters"][runner] or words[0].startswith("-"):
                words = words[1:]
            else:
                break
    return runner, words


def scripts_of(handler: Handler) -> list[Script]:
    """The script files that a handler starts."""
    if "/" not in handler.command and "." not in handler.command and handler.arguments is None:
        return []
    scripts, folder = [], None
    for command in commands_of(handler):
        words = started(command)
        if words and words[0] in ("cd", "pushd"):
            folder = words[1] if len(words) == 2 and words[1].startswith(PROJECT) else "?"
        elif words and (found := _script_in(words)):
            quoted = f"'{found[0]}'" in command.typed and "${" not in handler.command
            scripts.append(Script(*found, folder, literal=quoted and found[0].startswith("@")))
    return scripts


def needs_reading(handler: Handler) -> bool:
    """Whether a handler has shell syntax or a script. Most other commands need no parser."""
    if handler.text("type") != "command" or not handler.command or handler.text("shell") == "powershell":
        return False
    return bool(re.search(r"[^\w ./@=-]|\bexit\b", handler.line) or scripts_of(handler))


def _script_in(words: tuple[str, ...]) -> tuple[str, str | None] | None:
    runner, operands = launched(words)
    if runner is None:
        return (words[0], None) if "/" in words[0] else None
    path = next(iter(operands), "")
    if not {"--directory", "--project", "--cwd", "-C"}.isdisjoint(words) and is_relative(path):
        return None
    is_script = path.endswith(tuple(FACTS["script_suffixes"])) or (runner in FACTS["shells"] and "/" in path)
    is_file = "/" in path or runner not in FACTS["search_for_scripts"]
    return (path, runner) if is_script and is_file and not re.search(r"^-|://", path) else None


def is_copy_of_user_folder(project: Project, document: Document) -> bool:
    """As in a dotfiles repository, where the project's root stands for `~/.claude`."""
    is_in_place = is_within(document.path, os.path.join(project.root, ".claude"))
    return document.scope == "user" and not is_in_place and not document.plugin


def locate_script(project: Project, document: Document, script: Script) -> str | None:
    """The script's path, if it lies within what is being linted."""
    path = script.path
    if is_relative(path):
        path = f"{script.folder or PROJECT}/{path}"
    start, _, rest = path.partition("/")
    inside = root = document.plugin or project.root
    if document.plugin:
        known = start == PLUGIN
    elif is_copy_of_user_folder(project, document):
        known, rest = start in (HOME, "~") and rest.startswith(".claude/"), rest.removeprefix(".claude/")
    elif document.scope == "user":
        known, inside = start in (HOME, "~") and project.root == home(), os.path.join(project.root, ".claude")
    else:
        known = start == PROJECT and is_within(document.path, os.path.join(project.root, ".claude"))
    if (
        not known
        or document.scope == "managed"
        or re.search(r"[$`*?{\\\0\ud800-\udfff]|@(project|plugin|home)", rest)
    ):
        return None
    path = os.path.normpath(os.path.join(root, rest))
    return path if is_within(path, inside) and path != inside else None


def is_relative(path: str) -> bool:
    return not re.match(r"[/~$`%@\\]|[A-Za-z]:", path)


def only_refuses(handler: Handler) -> bool:
    """Whether a handler is all inline, and says nothing that could allow or change a call."""
    if handler.text("type") != "command" or re.search(r"(?i)allow\b|approve|updated", handler.command):
        return False
    commands = commands_of(handler)
    return bool(commands) and all(
        not command.words or command.words[0] in FACTS["plain_programs"] for command in commands
    )
