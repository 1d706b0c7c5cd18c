"""The decision on each simple command of a line."""

import re

from permlint import data
from permlint.model.call import ACCESS, Decision, Part
from permlint.model.permissions import Permissions
from permlint.model.shell.files import Folder, critical_removals, file_objections
from permlint.model.shell.line import Command, Line
from permlint.model.shell.matching import Matches, command_matches
from permlint.model.shell.operands import Files, files_of
from permlint.model.shell.read_only import is_plain, is_read_only
from permlint.model.shell.spelling import unwrapped

_NO_RULE = Decision("prompt", "no-rule", "no rule allows it")
_INSISTENT = {"critical": 3, "rule": 2, "protected": 1}  # prompts that outlast a broad allow or a mode


def strictest(decisions: list[Decision]) -> Decision:
    return min(decisions, key=lambda found: (ACCESS[found.verdict], -_INSISTENT.get(found.cause, 0)))


def judge_parts(permissions: Permissions, line: Line) -> tuple[Part, ...]:
    """For a line that Claude Code analyses."""
    moves = [command for command in line.commands if _moves(permissions, command)]
    folder = Folder(permissions.site.project)
    parts = []
    for command in line.commands:
        matches, files = command_matches(permissions, command), files_of(command)
        if len(line.commands) > 1 and moves and not _is_followed(line, moves):
            # The order of the commands is not looked at: one uncertain `cd` clouds them all.
            folder = folder._replace(certain=command in moves)
        objections = list(file_objections(permissions, folder, command, files))
        if moves:
            objections += _cd_objections(command, moves)
        stays = _is_cd(command) and command not in moves and len(line.commands) > 1
        found = _guard(matches) or _allowance(permissions, line, command, matches, files, stays)
        decision = strictest([found, *objections] if found.rule else [*objections, found])
        if decision is not found:
            decision = decision._replace(lost=tuple(matches.rules))
        parts.append(Part(command.text, decision))
        if command in moves:
            folder = folder._replace(path=permissions.absolute(_target(command), folder.path))
    return tuple(parts)


def judge_unanalysed(permissions: Permissions, command: Command, otherwise: Decision) -> Part:
    """Where Claude Code has given up on a line, guards still see its commands, but allow rules do not."""
    matches, files = command_matches(permissions, command), files_of(command)
    removals = critical_removals(permissions, Folder(permissions.site.project), files) if files else ()
    guard = matches.decision("deny", "ask") or otherwise._replace(lost=tuple(matches.rules))
    return Part(command.text, strictest([guard, *removals]))


def _guard(matches: Matches) -> Decision | None:
    return matches.decision("deny", "ask", exact=True) or matches.decision("deny", "ask")


def _allowance(
    permissions: Permissions, line: Line, command: Command, matches: Matches, files: Files | None, stays: bool
) -> Decision:
    if allowed := matches.decision("allow", exact=True) or matches.decision("allow"):
        return allowed
    if not command.words and command.assignments:
        return Decision("allow", "default", "it only sets a variable")
    if stays:
        return Decision("allow", "default", "it stays in the working directory")
    if command.words and is_read_only(command) and is_plain(line):
        return Decision("allow", "read-only", "it is one of the built-in read-only commands")
    if permissions.mode == "acceptEdits" and files and _is_accepted_edit(command) and is_plain(line):
        return Decision(
            "allow", "mode", "acceptEdits mode allows file commands inside the working directories"
        )
    return _NO_RULE


def _is_accepted_edit(command: Command) -> bool:
    words = unwrapped(command.words, "transparent")
    pattern = data.load("rules/shell.yaml")["accepted_edits"].get(words[0])
    return pattern is not None and bool(re.fullmatch(pattern, "".join("\0" + word for word in words[1:])))


def _is_cd(command: Command) -> bool:
    return unwrapped(command.words, "transparent")[:1] in (("cd",), ("pushd",), ("popd",))


def _target(command: Command) -> str:
    return next((word for word in unwrapped(command.words, "transparent")[1:]), "~")


def _moves(permissions: Permissions, command: Command) -> bool:
    if not _is_cd(command):
        return False
    target = _target(command)
    stays = permissions.absolute(target) == permissions.site.project and ".." not in target
    return not stays or len(command.words) != 2 or target.startswith("~")


def _is_followed(line: Line, moves: list[Command]) -> bool:
    """Whether the rest of the line is sure to run where its `cd` leads; CDPATH could redirect a bare name."""
    first = line.commands[0]
    return moves == [first] and line.operators <= {"&&"} and _target(first).startswith(("/", "./"))


def _cd_objections(command: Command, moves: list[Command]) -> list[Decision]:
    words = unwrapped(command.words, "transparent")
    if any(command is move for move in moves[1:]):
        what = "changes folder more than once"
    elif command in moves and len([word for word in words[1:] if not word.startswith("-")]) > 1:
        what = "gives `cd` several folders"
    elif words[:1] == ("git",) or (words[:1] == ("xargs",) and "git" in words):
        what = "changes folder and runs git, which may find hooks there"
    else:
        return []
    return [Decision("prompt", "unsafe-form", f"no pattern allows a line that {what}")]
