"""The calls that an item of a policy is about."""

import re
from collections.abc import Iterable, Sequence
from typing import cast

from permlint.analysis.calls import Calls, in_parts
from permlint.analysis.region import Region
from permlint.analysis.sets import matching, parameter_of, performing
from permlint.config.config import Expectation, Policy
from permlint.knowledge.base import Knowledge
from permlint.knowledge.programs import Effect
from permlint.model.call import Call
from permlint.model.permissions import Permissions
from permlint.model.rule import Rule, parse_rule, write_rule
from permlint.model.shell.syntax import parse
lazy from permlint.analysis.effects import printing_secrets, with_effect
lazy from permlint.analysis.touching import redirecting, touching
lazy from permlint.knowledge.synonyms import synonyms_of


def own_matches(knowledge: Knowledge, permissions: Permissions, wanted: Expectation) -> Calls:
    """What the pattern matches as it stands. For an operation, its forms without a wrapper."""
    if wanted.kind == "operation":
        return performing(knowledge, knowledge.entries_of(wanted.text), wrapped=False)
    if wanted.kind == "effect":
        return spellings(knowledge, permissions, wanted)
    # As an ask, a pattern reaches just the tools that it names: a Read deny would take in edits too.
    pattern = parse_rule(wanted.text, "ask")
    if wanted.demand != "must-allow" or parameter_of(pattern):
        return matching(permissions, pattern)
    allow = parse_rule(wanted.text, "allow")
    rule = pattern if allow.fault else allow
    return matching(permissions, rule, tools=permissions.reach(pattern).keys()) - matching(
        permissions, *_below_file(rule)
    )


def is_path(wanted: Expectation) -> bool:
    return wanted.kind == "rule" and parse_rule(wanted.text, "ask").tool in ("Read", "Edit")


def spellings(
    knowledge: Knowledge, permissions: Permissions, wanted: Expectation, but: Sequence[Rule] = ()
) -> Calls:
    """The item's own matches, and every other way to type the same. `but` are paths that do not count."""
    if wanted.kind == "operation":
        return performing(knowledge, knowledge.entries_of(wanted.text))
    if wanted.kind == "effect":
        printing = printing_secrets(knowledge, permissions) if wanted.text == "reads-secrets" else ()
        return in_parts(*with_effect(knowledge, permissions, cast(Effect, wanted.text)), *printing)
    pattern, own = parse_rule(wanted.text, "ask"), own_matches(knowledge, permissions, wanted)
    if is_path(wanted):
        if not pattern.content:  # a bare name is one tool, and others reach the same files
            own |= matching(permissions, parse_rule(write_rule(pattern.tool, "//**"), "ask"))
        return own | touching(
            knowledge, permissions, pattern, but=[one for one in but if one.tool == pattern.tool]
        )
    if pattern.tool == "Bash" and pattern.content and not parameter_of(pattern):
        entries = knowledge.entries_for(pattern.content)
        return performing(knowledge, entries) | own if entries else own
    return own


def demanded(
    knowledge: Knowledge, permissions: Permissions, policy: Policy, wanted: Expectation, is_own: bool = False
) -> Calls:
    """An item's spellings, or just its own matches, without the calls under the entry's `except`."""
    paths = [parse_rule(item.text, "ask") for item in policy.exceptions if is_path(wanted) and is_path(item)]
    if paths:  # as `!` rules, they also narrow the operands that are searched
        exemptions = [one.rewritten(write_rule(one.tool, f"!{one.content}")) for one in paths if one.content]
        permissions = permissions.with_grants([parse_rule(wanted.text, "ask"), *exemptions])
    calls = (
        own_matches(knowledge, permissions, wanted)
        if is_own
        else spellings(knowledge, permissions, wanted, paths)
    )
    pattern = parse_rule(wanted.text, "ask")
    is_command = not is_own and wanted.kind == "rule" and pattern.tool == "Bash"
    if is_command and pattern.content and (entries := synonyms_of(knowledge, pattern.content)):
        calls |= performing(knowledge, entries)
    for path in paths:  # one excepted operand does not excuse the others of its command
        calls = _EachCommand(calls - matching(permissions, path))
        if path.tool == pattern.tool:
            calls = _EachCommand(calls - redirecting(permissions, path))
    for item in policy.exceptions:
        if not (paths and is_path(item)):
            calls = but_for(knowledge, permissions, calls, item)
    return calls


def but_for(knowledge: Knowledge, permissions: Permissions, calls: Calls, item: Expectation) -> Calls:
    """The spellings of a pattern may take in more than it says, so they count only for a plain subcommand."""
    pattern = parse_rule(item.text, "ask")
    is_plain = pattern.tool != "Bash" or _names_subcommand(knowledge, pattern.content or "")
    return _EachCommand(calls - (spellings if is_plain else own_matches)(knowledge, permissions, item))


class _EachCommand(Calls):
    """One excepted command does not excuse the others of its line."""

    def __init__(self, calls: Calls) -> None:
        self._calls = calls

    def has(self, call: Call) -> bool:
        commands = parse(str(call.input.get("command", ""))).commands
        parts = (call._replace(input={**call.input, "command": one.text}) for one in commands)
        return self._calls.has(call) or (len(commands) > 1 and any(map(self._calls.has, parts)))

    def within(self, region: Region) -> Iterable[Region]:
        return self._calls.within(region)

    def closers(self, call: Call) -> Iterable[Sequence[Rule]]:
        return self._calls.closers(call)


def _names_subcommand(knowledge: Knowledge, content: str) -> bool:
    if not re.fullmatch(r"\w[\w.-]*( \w[\w-]*)*[ :]\*", content):
        return False
    _, *words = content[:-2].split()
    entries = knowledge.entries_for(content)
    return all(len(entry.form.words) == len(words) and not entry.form.flags for entry in entries)


def _below_file(rule: Rule) -> list[Rule]:
    """A path pattern also matches all below it, but a name such as `main.py` is meant as a file."""
    if rule.tool not in ("Read", "Edit") or not re.search(r"[^/.]\.\w+$", rule.content or ""):
        return []
    anchor = "" if "/" in (rule.content or "").removeprefix("./") else "**/"
    content = (rule.content or "").removeprefix("./") if anchor else rule.content
    return [rule.rewritten(write_rule(rule.tool, f"{anchor}{content}/*"))]
