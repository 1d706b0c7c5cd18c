"""The narrowest allow rules under which a call that prompts would run."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from permlint.knowledge import secrets
from permlint.model import tools
from permlint.model.call import Call, Decision
from permlint.model.decide import decide
from permlint.model.permissions import Permissions
from permlint.model.rule import parse_rule, write_rule
from permlint.model.shell.line import UNSEEN, Command
from permlint.model.shell.operands import files_of
from permlint.model.shell.spelling import allow_spellings
from permlint.model.shell.syntax import parse
from permlint.model.subjects import subject_of

_MOST_RULES = 40


class Allowance(NamedTuple):
    """Rules for the project's settings, or the reason why there are none."""

    rules: tuple[str, ...] = ()
    obstacle: str | None = None


def allowance_for(permissions: Permissions, call: Call, decision: Decision) -> Allowance:
    """Rules are given only if `decide` allows the call with them, and not without any one of them."""
    for one in (decision, *(part.decision for part in decision.parts)):
        if one.rule and one.rule.is_guard:
            return Allowance(
                obstacle=f"the {one.rule.kind} rule `{one.rule.text}` is tried before every allow"
            )
    by_part = list(dict.fromkeys(_part_rules(permissions, call, decision)))
    if len(by_part) > _MOST_RULES:
        return Allowance(obstacle="the line has too many commands and files")
    left = _decide_with(permissions, by_part, call) if by_part else decision
    if left.verdict == "allow":
        return _without_secrets(_needed(permissions, by_part, call))
    whole = [_rule_for(permissions, call)]
    if _decide_with(permissions, whole, call).verdict == "allow":
        return _without_secrets(whole)
    return Allowance(obstacle=left.reason)


def _command_rule(tool: str, command: str) -> str:
    """A star in the command would be a wildcard in the rule. Before a final `:*` it is only a star."""
    if UNSEEN in command:
        return write_rule(tool, command.partition(UNSEEN)[0].removesuffix("'").rstrip() + ":*")
    return write_rule(tool, command + ":*" if "*" in command else command)


def _path_rule(permissions: Permissions, tool: str, path: str) -> str:
    """The Read or Edit rule for one absolute path."""
    project, home = (folder.rstrip("/") + "/" for folder in permissions.site)
    anchor, folder = next(
        pair for pair in (("/", project), ("~/", home), ("//", "/")) if path.startswith(pair[1])
    )
    return write_rule(tool, anchor + re.sub(r"[][*?\\]", r"\\\g<0>", path.removeprefix(folder)))


def _decide_with(permissions: Permissions, texts: Sequence[str], call: Call) -> Decision:
    added = [parse_rule(text, "allow") for text in texts]
    return decide(permissions.with_rules([*permissions.rules, *added]), call)


def _part_rules(permissions: Permissions, call: Call, decision: Decision) -> Iterator[str]:
    """Every rule that a part of the line may need: one for the command, and one for each of its files."""
    if call.tool != "Bash":
        yield from (_command_rule(call.tool, part.command) for part in decision.parts)
        return
    line = parse(call.input["command"].rstrip(), permissions.site.home)
    folder = permissions.site.project
    for command, part in zip(line.commands, decision.parts, strict=False):
        if part.decision.verdict != "allow":
            yield _command_rule("Bash", allow_spellings(command)[-1])
            for tool, path in _files(command):
                yield _path_rule(permissions, tool, permissions.absolute(path, folder))
        if len(command.words) == 2 and command.words[0] == "cd":
            folder = permissions.absolute(command.words[1], folder)


def _files(command: Command) -> Iterator[tuple[str, str]]:
    if files := files_of(command):
        yield from (("Read", path) for path in files.read)
        yield from (("Edit", path) for path in files.written)
    yield from (("Edit" if writes else "Read", target) for writes, target in command.redirects)


def _rule_for(permissions: Permissions, call: Call) -> str:
    tool, subject = subject_of(permissions, call)
    match tools.syntax_of(tool):
        case None:
            return subject
        case "path":
            return _path_rule(permissions, "Edit" if tools.PATTERNED[tool].writes else "Read", subject)
        case "command":
            return _command_rule(tool, subject.strip())
        case "domain":
            return write_rule(tool, f"domain:{subject}")
    return write_rule(tool, subject)


def _needed(permissions: Permissions, texts: list[str], call: Call) -> list[str]:
    for text in reversed(texts):
        others = [other for other in texts if other != text]
        if others and _decide_with(permissions, others, call).verdict == "allow":
            texts = others
    return texts


def _without_secrets(texts: Sequence[str]) -> Allowance:
    if any(secrets.mask(text) != text or secrets.MASK in text for text in texts):
        return Allowance(obstacle="the rule would have to spell out a secret")
    return Allowance(tuple(texts))
