"""What a hook's command line runs."""

import re
from functools import lru_cache
from itertools import dropwhile
from typing import NamedTuple

from permlint.model.hooks import FACTS, Handler
from permlint.model.shell.line import Command
from permlint.model.shell.spelling import program_of, unwrapped
from permlint.model.shell.syntax import parse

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


def operands_of(words: tuple[str, ...]) -> list[str]:
    """An interpreter's arguments from its script on, or from the first option that may take a value."""
    runner = interpreter_of(words[0]) or ""
    skipped = [*FACTS["interpreters"][runner], *FACTS["plain_options"]]
    if runner in FACTS["shells"]:
        skipped += FACTS["shell_options"]
    return list(dropwhile(skipped.__contains__, words[1:]))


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


def _script_in(words: tuple[str, ...]) -> tuple[str, str | None] | None:
    runner = interpreter_of(words[0])
    if runner is None:
        return (words[0], None) if "/" in words[0] else None
    path = next(iter(operands_of(words)), "")
    is_script = path.endswith(tuple(FACTS["script_suffixes"])) or (runner in FACTS["shells"] and "/" in path)
    is_file = "/" in path or runner not in FACTS["search_for_scripts"]
    return (path, runner) if is_script and is_file and not re.search(r"^-|://", path) else None


def only_refuses(handler: Handler) -> bool:
    """Whether a handler is all inline, and says nothing that could allow or change a call."""
    if handler.text("type") != "command" or re.search(r"(?i)allow\b|approve|updated", handler.command):
        return False
    commands = commands_of(handler)
    return bool(commands) and all(
        not command.words or command.words[0] in FACTS["plain_programs"] for command in commands
    )
