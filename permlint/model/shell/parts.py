"""The decision on each simple command of a line."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from permlint import data
from permlint.model.call import ACCESS, Decision, Part
from permlint.model.file_access import accepts_edits
from permlint.model.permissions import Permissions
from permlint.model.shell.files import operand_objections, redirect_objections, xargs_objection
from permlint.model.shell.folders import Folder, folders_of, stays_in_project
from permlint.model.shell.line import Command, Line
from permlint.model.shell.matching import command_matches
from permlint.model.shell.operands import files_of
from permlint.model.shell.read_only import is_plain, is_read_only
from permlint.model.shell.removals import critical_removals
from permlint.model.shell.spelling import unwrapped

_INSISTENCE = {"critical": 3, "rule": 2, "protected": 1}  # prompts that outlast a broad allow or a mode


def strictest(decisions: Iterable[Decision]) -> Decision:
    """The first of those that give the least access and are the hardest to waive."""
    return min(decisions, key=lambda found: (ACCESS[found.verdict], -_INSISTENCE.get(found.cause, 0)))


def judge_parts(permissions: Permissions, line: Line) -> tuple[Part, ...]:
    judge = _Judge(permissions, line)
    is_lost = ";" in line.operators and any(command.words[:1] == ("cd",) for command in line.commands)
    if line.obstacle and (is_lost or not line.obstacle.is_late):
        return tuple(judge.unanalysed(command, line.obstacle.decision) for command in line.commands)
    parts = tuple(map(judge.analysed, line.commands, folders_of(permissions, line), strict=False))
    return tuple(_stopped(part, line.obstacle.decision) for part in parts) if line.obstacle else parts


def _stopped(part: Part, prompt: Decision) -> Part:
    own = part.decision
    if own.cause == "critical" or (own.rule and own.rule.is_guard):
        return part
    return Part(part.command, prompt._replace(lost=(own.rule, *own.lost) if own.rule else own.lost))


class _Judge:
    def __init__(self, permissions: Permissions, line: Line) -> None:
        self.permissions = permissions
        self.line = line

    def analysed(self, command: Command, folder: Folder) -> Part:
        matches = command_matches(self.permissions, command)
        decision = (
            matches.decision("deny", "ask", exact=True)
            or matches.decision("deny", "ask")
            or matches.decision("allow", exact=True)
            or matches.decision("allow")
            or self._by_default(command)
        )
        objections = list(self._objections(command, folder))
        if objections and not (decision.verdict == "deny" and decision.rule):
            objection = strictest([*objections, decision])
            if objection is not decision:
                decision = objection._replace(lost=tuple(matches.rules))
        return Part(command.text, decision)

    def unanalysed(self, command: Command, prompt: Decision) -> Part:
        """Where Claude Code has given up on a line, guards still see its commands, but allow rules do not."""
        matches = command_matches(self.permissions, command, analysed=False)
        decision = matches.decision("deny", "ask") or prompt._replace(lost=tuple(matches.rules))
        removals = critical_removals(self.permissions, command, self.permissions.site.project)
        return Part(command.text, strictest([decision, *removals]))

    def _objections(self, command: Command, folder: Folder) -> Iterator[Decision]:
        if folder.objection:
            yield folder.objection
        yield from critical_removals(self.permissions, command, folder.path)
        if files := files_of(command):
            yield from operand_objections(self.permissions, folder, files)
        if unseen := xargs_objection(self.permissions, command):
            yield unseen
        for redirect in command.redirects:
            yield from redirect_objections(self.permissions, folder, redirect)

    def _by_default(self, command: Command) -> Decision:
        if command.assignments and not command.words:
            return Decision("allow", "default", "it only sets a variable")
        if stays_in_project(self.permissions, command):
            return Decision("allow", "default", "it stays in the working directory")
        if is_read_only(command):
            if self._is_plain:
                return Decision("allow", "read-only", "it is one of the built-in read-only commands")
            reason = "no rule allows it, and a read-only command runs unasked only in a line of plain words"
            return Decision("prompt", "no-rule", reason)
        if accepts_edits(self.permissions) and _is_accepted_edit(command) and self._is_plain:
            reason = f"{self.permissions.mode} mode allows file commands inside the working directories"
            return Decision("allow", "mode", reason)
        return Decision("prompt", "no-rule", "no rule allows it")

    @cached_property
    def _is_plain(self) -> bool:
        return is_plain(self.line)


def _is_accepted_edit(command: Command) -> bool:
    program, *arguments = unwrapped(command.words, "transparent") or ("",)
    pattern = data.load("rules/shell.yaml")["accepted_edits"].get(program)
    return pattern is not None and bool(re.fullmatch(pattern, "".join("\0" + word for word in arguments)))
