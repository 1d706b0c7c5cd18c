"""The calls on which a rule that only one side has could make a difference.

Where the rule decides, its own side's verdict is fixed. So it is enough to take its calls, less those that a
stronger rule or the other side's like rules have, and to try one from each way the other side decides them.
"""

import shlex
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from permlint.diff.risk import telling_subjects
from permlint.knowledge.base import Knowledge
from permlint.model import tools
from permlint.model.call import Call, bash
from permlint.model.command_pattern import literal_of
from permlint.model.disguises import disguised
from permlint.model.language import Language
from permlint.model.permissions import Permissions
from permlint.model.region import Region
from permlint.model.regions import (
    AWKWARD_FILLERS,
    PIECES,
    Piece,
    parameter_inputs,
    samples,
    spelled_out,
)
from permlint.model.rule import KINDS, Rule
from permlint.model.shell.matching import is_suspended
from permlint.model.subjects import call_for, subject_of

_FILLERS = tuple(filler for filler in AWKWARD_FILLERS if filler[-1] not in "'\"")
# Only on a line with a substitution does a guard's wildcard span `&&`.
_GUARD_FILLERS = (*_FILLERS, "$(pwd)")
_MOST_PLAIN = 5
PREFIX = "CI=1 "  # allow rules see through it, and the list of read-only commands does not
_FILE_COMMANDS = {
    "Read": ("cat {}", "head {}", "wc -l < {}"),
    "Edit": ("echo text > {}", "pwd > {}", "touch {}", "rm {}"),
}


class Probes:
    """For the rules of `own` that `other` lacks."""

    def __init__(self, own: Permissions, other: Permissions, knowledge: Knowledge) -> None:
        self.own, self.other, self.knowledge = own, other, knowledge

    def matched(self, rule: Rule, pieces: Sequence[Piece] = PIECES, thorough: bool = True) -> Iterator[Call]:
        """Calls that the rule matches as they stand, the most telling first. It may raise Undecided."""
        pieces = [piece for piece in pieces if piece != rule.kind]
        fillers = (_GUARD_FILLERS if rule.is_guard else _FILLERS) if thorough else ()
        for tool, language in self.own.reach(rule).items():
            region = _contested(self.own, self.other, rule, tool, language)
            if region.is_empty:
                continue
            telling = filter(region.has, telling_subjects(self.knowledge, self.own, rule, tool))
            yield from (call_for(self.own, tool, subject) for subject in telling)
            if tool == "Bash" and not rule.is_guard:
                for command in islice(region.subjects(), _MOST_PLAIN):
                    yield bash(command)
                for command in islice(region.subjects(), _MOST_PLAIN):
                    yield from _without_free_pass(command)
            for call in samples(self.other, region, pieces, fillers, thorough):
                yield _in_written_case(self.own, rule, call)
        if thorough:
            yield from self._with_parameter(rule)
            yield from self._file_commands(rule, pieces)

    def special(self, rule: Rule, thorough: bool = True) -> Iterator[Call]:
        """Commands that the rule may decide though its pattern adds nothing, or does not match their text."""
        if literal := literal_of(rule):
            yield bash(literal)
        commands = self.own.reach(rule).get("Bash")
        if commands and rule.is_whole_tool and rule.is_guard:
            yield from spelled_out(self.other, Region("Bash", (commands,)))
        elif commands and rule.is_whole_tool:
            yield bash("echo $(./script.sh)")
        elif commands and not rule.is_guard:  # behind `xargs`, paths and unsafe forms are not checked
            yield from (
                bash(f"xargs {command}") for command in islice(Region("Bash", (commands,)).subjects(), 1)
            )
        elif commands and not _contested(self.own, self.other, rule, "Bash", commands).is_empty:
            worst = telling_subjects(self.knowledge, self.own, rule, "Bash")[:1]
            yield from disguised(self.other, rule, thorough, worst)

    def _with_parameter(self, rule: Rule) -> Iterator[Call]:
        inputs = parameter_inputs(rule) if rule.is_guard else []
        for tool, language in self.own.reach(rule.rewritten(rule.tool)).items() if inputs else ():
            region = Region(tool, (language,))
            for call in samples(self.other, region, ("allow", None, "ask")):
                yield from (Call(call.tool, {**call.input, **more}) for more in inputs)

    def _file_commands(self, rule: Rule, pieces: Sequence[Piece]) -> Iterator[Call]:
        """A bare `Read` or `Edit` hides a path rule from the tool, but not from `cat` or `>`."""
        paths = self.own.reach(rule).get(rule.tool)
        if paths is None or not _reaches_shell(rule):
            return
        own, other = self._for_shell[rule.tool]
        for call in samples(other, _contested(own, other, rule, rule.tool, paths), pieces):
            path = subject_of(own, call)[1].removeprefix(own.site.project + "/")
            yield from (bash(command.format(shlex.quote(path))) for command in _FILE_COMMANDS[rule.tool])

    @cached_property
    def _for_shell(self) -> dict[str, list[Permissions]]:
        return {
            tool: [
                side.with_rules(rule for rule in side.rules if rule.tool == tool and _reaches_shell(rule))
                for side in (self.own, self.other)
            ]
            for tool in _FILE_COMMANDS
        }


def _reaches_shell(rule: Rule) -> bool:
    return rule.tool in _FILE_COMMANDS and rule.kind != "ask" and not rule.is_whole_tool


def _contested(own: Permissions, other: Permissions, rule: Rule, tool: str, language: Language) -> Region:
    stronger = KINDS[: KINDS.index(rule.kind)]
    taken = [
        theirs
        for near, theirs in other.near(tool, language)
        if near.kind == rule.kind and (near.is_guard or tool != "Bash" or not is_suspended(other, near))
    ]
    taken += (theirs for near, theirs in own.near(tool, language) if near.kind in stronger)
    return Region(tool, (language,), tuple(taken))


def _in_written_case(side: Permissions, rule: Rule, call: Call) -> Call:
    """Paths are searched in lower case. Below the known folders, the rule's own spelling is put back."""
    if tools.syntax_of(call.tool) != "path" or not rule.content:
        return call
    path = subject_of(side, call)[1]
    folders = (folder for folder in (*side.directories, side.site.home) if path.startswith(folder + "/"))
    folder = max(folders, key=len, default="")
    written = {name.lower(): name for name in rule.content.split("/")}
    rest = "/".join(written.get(name, name) for name in path.removeprefix(folder).split("/"))
    return Call(call.tool, {**call.input, tools.PATTERNED[call.tool].field: folder + rest})


def _without_free_pass(command: str) -> Iterator[Call]:
    """An allow still matters where a command would otherwise run as read-only, or inside the sandbox."""
    yield bash(PREFIX + command)
    yield Call("Bash", {"command": command, "dangerouslyDisableSandbox": True})
