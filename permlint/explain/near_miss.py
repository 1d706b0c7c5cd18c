"""The rules that nearly matched a call, and why they did not."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from permlint.model import tools
from permlint.model.call import Call, Decision
from permlint.model.command_pattern import command_pattern
from permlint.model.language import FRESH
from permlint.model.permissions import Permissions
from permlint.model.rule import Rule
from permlint.model.shell.spelling import allow_spellings
from permlint.model.shell.syntax import parse
from permlint.model.subjects import subject_of
from permlint.phrases import nearest, shorten
from permlint.sources.project import Project
lazy from permlint.checks.engine import run_checks
lazy from permlint.checks.registry import builtin_checks
lazy from permlint.checks.rules.inert import INERT
lazy from permlint.sources.edit import Append, Put

_MOST_PARTS = 8
_MOST_WORDS = 60
_LONGEST_QUOTE = 40


class NearMiss(NamedTuple):
    rule: Rule
    reason: str
    closeness: int = 0


class NearMisses:
    def __init__(self, project: Project, permissions: Permissions) -> None:
        self._project, self._permissions = project, permissions

    def of(self, call: Call, decision: Decision) -> list[NearMiss]:
        """For each part: the nearest guard if none decided, and the nearest allow if it lacks one."""
        tool, subject = subject_of(self._permissions, call)
        parts = (
            [(_as_matched(text), own) for text, own in decision.parts[:_MOST_PARTS]] if tool == "Bash" else []
        )
        found: dict[Rule, NearMiss] = {}
        for text, own in parts or [(subject, decision)]:
            if own.rule and own.rule.is_guard:
                continue
            misses = sorted(self._misses(tool, text), key=lambda miss: -miss.closeness)
            lacks_allow = own.verdict != "allow" and own.cause in ("no-rule", "outside", "classifier", "mode")
            for is_guard in (False, True) if lacks_allow else (True,):
                if miss := next((miss for miss in misses if miss.rule.is_guard == is_guard), None):
                    found.setdefault(miss.rule, miss)
        return list(found.values())

    def _misses(self, tool: str, subject: str) -> Iterator[NearMiss]:
        permissions = self._permissions
        matched = set(permissions.matching(tool, subject))
        for rule, meant, reason in self._inert:
            language = permissions.reach(meant).get(tool)
            if rule not in matched and language and language.matches(tools.fold(tool, subject)):
                yield NearMiss(rule, reason, _MOST_WORDS * 9)
        for rule in permissions.rules:
            if rule in matched:
                continue
            if rule.tool == tool and rule.content and tools.syntax_of(tool) == "command":
                yield from _of_command(rule, subject)
            elif why := _of_other(permissions, rule, tool, subject):
                yield NearMiss(rule, why)

    @cached_property
    def _inert(self) -> list[tuple[Rule, Rule, str]]:
        """Each rule that does nothing, with one that the lint takes it to mean, and what is wrong with it."""
        project = self._project
        files = [file for file in (*project.documents, *project.background) if not file.dropped]
        rules = {rule.place: rule for file in files for rule in file.rules}
        names = ("malformed-rule", *INERT)
        checks = {name: builtin_checks(())[name] for name in names} if rules else {}
        return [
            (rule, rule.rewritten(edit.value), re.sub(r"^`.*?` \w+( about)? nothing: ", "", finding.message))
            for _, _, finding in run_checks(Project(project.root, files), checks, checks)
            if (rule := rules.get(finding.place)) and finding.fix
            for edit in finding.fix.edits
            if isinstance(edit, Put | Append)
        ]


def _as_matched(text: str) -> str:
    commands = parse(text).commands
    return allow_spellings(commands[0])[-1] if commands else text


def _of_command(rule: Rule, command: str) -> Iterator[NearMiss]:
    pattern = command_pattern(rule.content or "")
    start = pattern.language.prefix.strip()
    own, words = start.split(), command.split()[:_MOST_WORDS]
    if not own or not words or own[0].lower() not in command.lower():
        return
    weight = 3 * len(own)
    if pattern.form == "exact" and command.startswith(start + " "):
        rest = _quote(command[len(start) :].split())
        yield NearMiss(rule, f"it has no `*`, so it does not take the further {rest}", weight + 2)
    elif command.startswith(start) and pattern.language.matches(f"{start} {FRESH}"):
        whole = _quote(words[len(own) - 1 : len(own)])
        if not rule.is_guard or len(own) > 1:
            reason = f"its `*` stands for arguments, and {whole} is another word than {_quote(own[-1:])}"
            yield NearMiss(rule, reason, weight + 1)
    elif command_pattern((rule.content or "").lower()).language.matches(command.lower()):
        yield NearMiss(rule, "upper and lower case differ", weight + 2)
    elif lead := _lead(rule, words):
        yield NearMiss(rule, f"it matches from the start, and the command starts with `{lead}`", weight + 1)
    elif words[0] == own[0] and len(own) > 1:
        yield from _of_words(rule, own, words)


def _lead(rule: Rule, words: Sequence[str]) -> str | None:
    """The variables, the runner or the folder without which the rule would match."""
    language, command = command_pattern(rule.content or "").language, " ".join(words)
    runner = re.match(r"(?:\w+=\S* )*(?:(?:npx|bunx|env|sudo|\w+ (?:run|exec)) )?(?:\S*/)?", command)
    ends = (mark.end() for mark in re.finditer("[ /]", runner[0] if runner else ""))
    return next(
        (shorten(command[:at].strip(), _LONGEST_QUOTE) for at in ends if language.matches(command[at:])), None
    )


def _of_words(rule: Rule, own: Sequence[str], words: Sequence[str]) -> Iterator[NearMiss]:
    at = next((at for at, pair in enumerate(zip(own, words, strict=False)) if pair[0] != pair[1]), len(words))
    if at >= len(own):
        return
    wanted, weight = _quote(own[at : at + 1]), 3 * len(own)
    if set(own) <= set(words) and own[at] in words[at:]:
        between = _quote(words[at : words.index(own[at], at)])
        yield NearMiss(rule, f"it matches words in their order, and {between} stands before {wanted}", weight)
    elif at == len(words):
        if at > 1 and not rule.is_guard:
            yield NearMiss(rule, f"it goes on with {wanted}, where the command ends", at)
    elif _is_respelled(own[at], words[at]) or (at > 1 and not rule.is_guard):
        yield NearMiss(rule, f"it has {wanted} where the command has {_quote(words[at : at + 1])}", at)


def _is_respelled(own: str, typed: str) -> bool:
    """Such as `-fr` for `-rf`, or `-f` for `--force`."""
    short, long = sorted((own, typed), key=len)
    is_flag = short[0] == "-" and (set(short) == set(long) or long.startswith("-" + short))
    return is_flag or own.strip("'\"") == typed.strip("'\"")


def _of_other(permissions: Permissions, rule: Rule, tool: str, subject: str) -> str | None:
    if tool == rule.tool == "WebFetch" and (host := (rule.content or "").removeprefix("domain:")):
        if subject.endswith("." + host):
            return f"it names one host, and `{subject}` needs `domain:*.{host}`"
        if host.endswith("." + subject):
            return f"it does not take `{subject}` itself"
    if tool == tools.BY_NAME and tools.is_mcp(rule.tool) and not rule.is_guard:
        (server, _, name), (own_server, _, own_name) = (one.rpartition("__") for one in (subject, rule.tool))
        if name == own_name and server != own_server:
            return "it names that tool of another server"
        if server == own_server and nearest(name, [own_name]):
            return "it names another tool of that server"
    if rule.tool == "Read" and not rule.is_guard and tool in ("Edit", "Write"):
        paths = permissions.reach(rule).get("Read")
        if paths and paths.matches(tools.fold(tool, subject)):
            return "it lets the file be read; a change needs an `Edit` rule"
    return None


def _quote(words: Sequence[str]) -> str:
    return f"`{shorten(' '.join(words), _LONGEST_QUOTE)}`"
