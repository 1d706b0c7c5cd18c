"""Where each command of a line runs, and the prompts that a `cd` brings with it."""

from itertools import dropwhile
from typing import NamedTuple

from permlint.model.call import Decision
from permlint.model.permissions import Permissions
from permlint.model.shell.line import Command, Line
from permlint.model.shell.read_only import is_plain, is_read_only
from permlint.model.shell.spelling import Words, unwrapped


class Folder(NamedTuple):
    path: str
    certain: bool = True  # false after a `cd` that may fail or land elsewhere: it may still be the project
    objection: Decision | None = None  # to running the command there
    only_read: bool = False  # uncertain, but it is one of two known folders and the whole line is read-only


def folders_of(permissions: Permissions, line: Line) -> list[Folder]:
    """One for each command. An uncertain `cd` clouds the commands before it too."""
    commands = [unwrapped(command.words, "transparent") for command in line.commands]
    moves = [index for index, words in enumerate(commands) if _moves(permissions, words)]
    path = permissions.site.project
    if not moves:
        return [Folder(path)] * len(commands)
    # CDPATH could redirect a bare name, and only `&&` stops the line if the `cd` fails.
    first = _target(commands[0])
    is_known = (
        moves == [0]
        and first.startswith(("/", "./"))
        and permissions.is_in_working_directory(permissions.absolute(first))
    )
    followed = is_known and line.operators <= {"&&"}
    only_read = is_known and is_plain(line) and all(map(is_read_only, line.commands))
    found = []
    for index, words in enumerate(commands):
        if _moves(permissions, words):
            found.append(Folder(path, True, _against_move(words, is_first=index == moves[0])))
            path = permissions.absolute(_target(words), path)
        else:
            runs_git = words[:1] == ("git",) or (words[:1] == ("xargs",) and "git" in words)
            found.append(
                Folder(path, followed, _never("runs git after `cd`") if runs_git else None, only_read)
            )
    return found


def stays_in_project(permissions: Permissions, command: Command) -> bool:
    """Whether this is a `cd` to the folder that the shell is in already."""
    return command.words[:1] == ("cd",) and not _moves(permissions, command.words)


def _moves(permissions: Permissions, words: Words) -> bool:
    if not words or words[0] not in ("cd", "pushd", "popd"):
        return False
    if len(words) != 2 or ".." in words[1] or words[1].startswith("~"):
        return True
    return permissions.absolute(words[1]) != permissions.site.project


def _target(words: Words) -> str:
    return next(iter(_operands(words)), "~")


def _operands(words: Words) -> Words:
    return tuple(dropwhile(lambda word: word.startswith("-"), words[1:]))


def _against_move(words: Words, is_first: bool) -> Decision | None:
    if not is_first:
        return _never("changes folder more than once")
    return _never("gives `cd` several folders") if len(_operands(words)) > 1 else None


def _never(what: str) -> Decision:
    return Decision("prompt", "unsafe-form", f"no pattern allows a line that {what}")
