"""What made a logged call prompt, and the group that each cause is counted in."""

import posixpath
from typing import NamedTuple

from permlint.checks.vetting import stem_of
from permlint.knowledge.base import Knowledge
from permlint.knowledge.programs import EFFECTS
from permlint.model import tools
from permlint.model.call import Call, Decision, Part
from permlint.model.decide import decide
from permlint.model.permissions import Permissions
from permlint.model.shell.line import Command
from permlint.model.shell.read_only import is_read_only
from permlint.model.shell.spelling import allow_spellings
from permlint.model.shell.syntax import parse
from permlint.model.subjects import subject_of
from permlint.sources.project import Project

_OF_THE_LINE = ("substitution", "variable", "syntax")  # these stop every part
_UNEXPLAINED = {
    "allow": "no explanation: today's settings allow it",
    "deny": "no explanation: today's settings deny it",
}


class Cause(NamedTuple):
    expected: bool  # false if an allow rule seems to cover the call
    name: str  # of its group, such as `gh pr view`
    kind: str  # the cause of the decision, or what a command can do
    reason: str
    example: str


def causes_of(
    project: Project, permissions: Permissions, knowledge: Knowledge, call: Call, decision: Decision
) -> list[Cause]:
    """A prompt may be in both tables: an allowed command, beside one that has no rule."""
    example = str(next(iter(call.input.values()), call.tool))
    parts = decision.parts or (Part(example, decision),)

    def name_of(part: Part) -> str:
        return _group(permissions, knowledge, call, part.command)

    if decision.verdict != "prompt":
        return [Cause(False, name_of(parts[0]), "unexplained", _UNEXPLAINED[decision.verdict], example)]
    if project.intended is not project.permissions and decide(project.intended, call).verdict == "allow":
        reason = "its allow rule is in a file that Claude Code ignores; run `permlint` to see why"
        return [Cause(False, name_of(parts[0]), "dropped", reason, example)]
    stopped = [part for part in parts if part.decision.verdict != "allow"]
    stopped = stopped or [Part(part.command, decision) for part in parts[:1]]  # the line as a whole
    covered = [part for part in parts if _has_allow(part.decision)]
    found = []
    for part in stopped:
        own = part.decision
        if part in covered or (covered and own.cause in _OF_THE_LINE):
            continue
        by_nature = _by_nature(knowledge, part.command) if call.tool == "Bash" and not own.rule else None
        if by_nature and (own.cause == "no-rule" or by_nature.kind in EFFECTS):
            found.append(by_nature)
        else:
            found.append(Cause(True, name_of(part), _kind(own), own.reason, example))
    if covered:
        part, kind, reason = _surprise(covered, stopped)
        found.append(Cause(False, name_of(part), kind, reason, example))
    return list({cause[:3]: cause for cause in found}.values())


def may_yield_to_a_rule(cause: Cause) -> bool:
    """Whether the line is worth a replay, as far as this cause goes."""
    return cause.kind not in (*EFFECTS, *_OF_THE_LINE, "ask-rule")


def _has_allow(decision: Decision) -> bool:
    return any(rule and rule.kind == "allow" for rule in (decision.rule, *decision.lost))


def _surprise(covered: list[Part], stopped: list[Part]) -> tuple[Part, str, str]:
    """A part that seems allowed, with why the call prompted all the same."""
    for part in stopped:
        if part in covered:
            return part, _kind(part.decision), part.decision.reason
    command, decision = stopped[0]
    if decision.cause in _OF_THE_LINE:
        return covered[0], decision.cause, decision.reason
    return covered[0], "other-part", f"another part of the line, `{command}`: {decision.reason}"


def _kind(decision: Decision) -> str:
    return "ask-rule" if decision.cause == "rule" else decision.cause


def _by_nature(knowledge: Knowledge, text: str) -> Cause:
    command = _command(text)
    spelled = allow_spellings(command)[-1]
    name, effects = stem_of(knowledge, spelled), knowledge.effects(spelled)
    kind: str = "unknown" if effects is None else effects[0] if effects else "harmless"
    if kind == "harmless" and not is_read_only(command) and is_read_only(_command(name)):
        kind = "unusual"  # Claude Code knows the command, and objects to these arguments
    return Cause(True, name, kind, "", spelled)


def _command(text: str) -> Command:
    return next(iter(parse(text).commands), Command(text))


def _group(permissions: Permissions, knowledge: Knowledge, call: Call, command: str) -> str:
    tool, subject = subject_of(permissions, call)
    match tools.syntax_of(tool) if call.input else None:
        case None:
            return call.tool
        case "command" if tool == "Bash":
            return knowledge.group(allow_spellings(_command(command))[-1])
        case "command":
            subject = knowledge.group(command)
        case "path":
            subject = _folder(permissions, subject)
    return f"{tool}({subject})"


def _folder(permissions: Permissions, path: str) -> str:
    """The top folder that holds a file in the project, or the top two elsewhere."""
    project, home = (folder.rstrip("/") + "/" for folder in permissions.site)
    starts = ((project, "", 1), (home, "~/", 2), ("/", "/", 2))
    start, mark, depth = next(entry for entry in starts if path.startswith(entry[0]))
    folders = posixpath.dirname(path.removeprefix(start)).split("/")[:depth]
    return (mark + "/".join(folders)).rstrip("/") + "/" if mark or folders[0] else "./"
