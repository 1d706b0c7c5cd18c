"""The calls that get a given decision in a context."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal

from permlint import data
from permlint.analysis import openings
from permlint.analysis.calls import Calls
from permlint.analysis.openings import Opening
from permlint.analysis.region import Grant, Region
from permlint.analysis.sets import by_name, matching, parameter_of, takes_parameter
from permlint.analysis.shell_files import (
    folder_language,
    open_folders,
    open_operand,
    protected_paths,
    shell_rules,
    unprotected,
)
from permlint.model import tools
from permlint.model.call import Call, Decision, bash
from permlint.model.command_pattern import command_pattern, literal_of
from permlint.model.context import Context
from permlint.model.decide import decide
from permlint.model.file_access import is_fenced
from permlint.model.hook_approval import Approval
from permlint.model.language import EVERYTHING, FRESH, Glob, Language
from permlint.model.permissions import Permissions
from permlint.model.rule import GUARDS, Kind, Rule
from permlint.model.shell.hazards import stops_wildcards
from permlint.model.shell.operands import is_checked
from permlint.model.shell.sandbox import exclusions
from permlint.model.shell.syntax import parse


def decided(context: Context, verdict: Literal["allow", "deny"]) -> Calls:
    """The calls that may run unasked, which takes in those left to a classifier; or those that are denied."""
    permissions = context.permissions
    if verdict == "allow":
        return available(context, _Allowed(permissions))
    if permissions.refuses_prompts:
        return ~decided(context, "allow")
    return ~available(context, ~guarded(permissions, "deny"))


def allowed(permissions: Permissions) -> Calls:
    """The calls that surely run unasked."""
    return _Allowed(permissions, surely=True)


def granted_by(permissions: Permissions, grant: Grant, surely: bool = False) -> Calls:
    """The calls that one allow rule, default or setting may let run unasked."""
    return _Allowed(permissions, grant, surely or grant != "mode")


def guarded(permissions: Permissions, kind: Literal["deny", "ask"]) -> Calls:
    """The calls that a rule of this kind stops, or a stronger one."""
    return _Guarded(permissions, GUARDS if kind == "ask" else ("deny",))


def available(context: Context, calls: Calls) -> Calls:
    """Those of some calls whose tool the context has."""
    if context.tools is not None:
        calls &= _OfTools(context.permissions, context.tools)
    return calls - _OfTools(context.permissions, context.withheld) if context.withheld else calls


class _OfTools(Calls):
    def __init__(self, permissions: Permissions, rules: Sequence[Rule]) -> None:
        self._rules, self._matching = rules, matching(permissions, *rules)

    def _names(self, tool: str) -> bool:
        return any(rule.tool == tool for rule in self._rules)

    def has(self, call: Call) -> bool:
        return self._names(call.tool) if call.tool == "Monitor" else self._matching.has(call)

    def within(self, region: Region) -> Iterator[Region]:
        if region.is_redirected or region.governed_as == "Bash":
            yield from [region] if self._names("Monitor" if region.tool == "Monitor" else "Bash") else []
        else:
            yield from self._matching.within(region)

    def without(self, region: Region) -> Iterator[Region]:
        if region.is_redirected or region.governed_as == "Bash":
            yield from [] if self._names("Bash" if region.is_redirected else region.tool) else [region]
        else:
            yield from self._matching.without(region)


def _by_tool(permissions: Permissions, region: Region) -> Iterator[Region]:
    if region.tool:
        yield region._replace(permissions=region.permissions or permissions)
        return
    for tool in (*tools.PATTERNED, tools.BY_NAME):
        yield from by_name(Region(tool, (EVERYTHING,), permissions=permissions))


def _guards(permissions: Permissions, region: Region, kinds: Sequence[Kind]) -> list[tuple[Rule, Language]]:
    """The guards of these kinds that Claude Code may consult for a region's calls."""
    tool = region.governed_as
    if region.is_redirected:
        whole = [
            rule for rule in permissions.matching("Bash", "") if rule.is_whole_tool and rule.kind in kinds
        ]
        return [*shell_rules(permissions, region, "deny"), *((rule, EVERYTHING) for rule in whole)]
    found = [guard for stem in _stems(region) for guard in _near(permissions, tool, stem, kinds)]
    if region.tool == "Monitor":
        found += (
            (rule, EVERYTHING)
            for rule in permissions.matching(tools.BY_NAME, "Monitor")
            if rule.kind in kinds
        )
    for rule in permissions.parameter_rules if region.parameter else ():
        if rule.kind in kinds and parameter_of(rule) and takes_parameter(rule, region):
            found += ((rule, one) for one in [permissions.reach(rule.rewritten(rule.tool)).get(tool)] if one)
    return found


@lru_cache(maxsize=1 << 9)
def _near(
    permissions: Permissions, tool: str, stem: str, kinds: Sequence[Kind]
) -> list[tuple[Rule, Language]]:
    """An ask that names an agent or a skill is never consulted."""
    return [
        (rule, language)
        for rule, language in permissions.near(tool, Glob((stem, "")))
        if rule.kind in kinds
        and (rule.kind == "deny" or rule.is_whole_tool or tool not in ("Agent", "Skill"))
    ]


def _stems(region: Region) -> list[str]:
    """Texts to look up the guards by: each guard that may match a call is near one of them."""
    stem = (region.narrowest or EVERYTHING).prefix
    first = stem.partition(" ")[0]
    if region.governed_as != "Bash":
        return [stem]
    if not first and region.spelled and not region.spelled[0].is_wrapped:
        return sorted(region.spelled[0].names or [""])
    return [
        "" if "/" in first or "=" in first or first in data.load("rules/shell.yaml")["wrappers"] else stem
    ]


def _unguarded(region: Region, guards: Sequence[tuple[Rule, Language]]) -> Iterator[Region]:
    languages = tuple(language for _, language in guards)
    if EVERYTHING not in languages:
        is_bash = region.governed_as == "Bash"
        yield region._replace(guards=(*region.guards, *languages)) if is_bash else region.without(languages)


def _is_stopped(decision: Decision, kinds: Sequence[Kind]) -> bool:
    return decision.rule is not None and decision.rule.kind in kinds and decision.verdict != "allow"


class _Guarded(Calls):
    def __init__(self, permissions: Permissions, kinds: Sequence[Kind]) -> None:
        self._permissions, self._kinds = permissions, kinds

    def has(self, call: Call) -> bool:
        decision = decide(self._permissions, call)
        is_refused = decision.verdict == "deny" and not self._permissions.refuses_prompts
        return is_refused or _is_stopped(decision, self._kinds)

    def within(self, region: Region) -> Iterator[Region]:
        for part in _by_tool(self._permissions, region):
            if part.call or part.is_command:  # a guard sees more of a command than its text
                yield part
            else:
                yield from (part.within(one) for _, one in _guards(self._permissions, part, self._kinds))

    def without(self, region: Region) -> Iterator[Region]:
        permissions = self._permissions
        for part in _by_tool(permissions, region):
            guards = [] if part.call else _guards(permissions, part, self._kinds)
            if part.governed_as == "Bash":
                # A pattern with an operator can match a line and still not stop it.
                yield from (part._replace(call=bash(text)) for text in _spelled_out(permissions, part))
            for rest in _unguarded(part, guards):
                yield from _inside_fence(permissions, rest)


def _spelled_out(permissions: Permissions, region: Region) -> Iterator[str]:
    """Commands that may escape a guard whose pattern matches them."""
    stem = region.narrowest or EVERYTHING
    if not set("|&;<>").isdisjoint(text := stem.instances("example")[-1]):
        yield text
    asks = (rule for rule, _ in _near(permissions, "Bash", stem.prefix, ("ask",)))
    yield from filter(None, map(literal_of, asks))  # an exact ask is tried before a deny with a wildcard


def _inside_fence(permissions: Permissions, region: Region) -> Iterator[Region]:
    tool = tools.PATTERNED.get(region.tool)
    if tool and tool.syntax == "path" and not region.is_redirected and is_fenced(permissions, tool.writes):
        yield from (region.within(folder_language(folder)) for folder in permissions.directories)
    else:
        yield region


def _unless_edited(permissions: Permissions, region: Region, opening: Opening) -> list[Language]:
    """The paths that an Edit allow does not let be read, since it does not let them be edited."""
    rule, tool = opening.grant, tools.PATTERNED.get(region.tool)
    if not isinstance(rule, Rule) or rule.tool != "Edit" or tool is None or tool.writes:
        return []
    guards = _near(permissions, "Edit", opening.language.prefix, GUARDS)
    return [*(paths for guard, paths in guards if guard.content), *protected_paths()]


class _Allowed(Calls):
    def __init__(self, permissions: Permissions, grant: Grant | None = None, surely: bool = False) -> None:
        self._permissions, self._grant, self._surely = permissions, grant, surely

    def has(self, call: Call) -> bool:
        decision = decide(self._permissions, call)
        if decision.cause == "classifier":
            return not self._surely
        rule = self._grant
        if (
            decision.verdict != "allow"
            or not isinstance(rule, Rule)
            or rule.tool != "Bash"
            or rule.is_whole_tool
        ):
            return decision.verdict == "allow"
        matched = (
            one
            for own in (decision, *(part.decision for part in decision.parts))
            for one in (own.rule, *own.lost)
        )
        return not (decision.rule or rule).is_whole_tool and any(
            one and one.text == rule.text for one in matched
        )

    def _openings(self, region: Region) -> Iterator[Opening]:
        permissions, grant = self._permissions, self._grant
        if isinstance(grant, Rule) and not region.is_redirected:
            return openings.of_rule(permissions, grant, region.governed_as)
        found = (one for one in openings.near(permissions, region) if grant in (None, one.grant))
        return (
            one
            for one in found
            if one.is_sure or one.grant != "mode" or not one.is_blanket or not self._surely
        )

    def within(self, region: Region) -> Iterator[Region]:
        for part in _by_tool(self._permissions, region):
            if part.call:
                yield part
                continue
            for opening in self._openings(part):
                opened = part._replace(tool=opening.tool or part.tool, grant=opening.grant)
                opened = opened if opening.is_blanket else opened.within(opening.language)
                yield from (self._commands if part.is_command else self._others)(opened, opening)

    def _others(self, region: Region, opening: Opening) -> Iterator[Region]:
        permissions, tool = self._permissions, tools.PATTERNED.get(region.tool)
        waives = opening.grant in ("mode", "sandbox") and opening.is_blanket
        is_planning = permissions.mode == "plan" and not isinstance(opening.grant, Approval)
        if tool and tool.writes and is_planning and not region.is_redirected:
            return
        region = region.without(_unless_edited(permissions, region, opening))
        for rest in _unguarded(region, _guards(permissions, region, GUARDS)):
            for part in _inside_fence(permissions, rest):
                yield from unprotected(part) if tool and tool.writes and not waives else [part]

    def _commands(self, region: Region, opening: Opening) -> Iterator[Region]:
        permissions, rule = self._permissions, opening.grant
        if isinstance(rule, Rule) and rule.tool == "Bash" and rule.content and not rule.is_whole_tool:
            if text := literal_of(rule):
                yield region._replace(
                    call=Call(region.tool, {"command": text, **tools.sample_input(region.tool)})
                )
            if not _opens_commands(rule.content):
                return
        if region.governed_as == "Bash" and is_checked(
            (region.narrowest or EVERYTHING).prefix.partition(" ")[0]
        ):
            is_settled = region.file and not opening.is_blanket
            hints = (
                open_operand(permissions, *region.file)
                if region.file and is_settled
                else open_folders(permissions)
            )
            if is_settled and not hints:
                return
            region = region._replace(hints=hints)
        if not all(automaton.after(opening.language.prefix) for automaton in region.spelled):
            return
        guards = _guards(permissions, region, GUARDS)
        if opening.grant == "sandbox":  # it answers an ask for the whole tool
            guards = [(rule, one) for rule, one in guards if rule.kind == "deny" or not rule.is_whole_tool]
            region = region.without(exclusions(permissions))
        region = region._replace(vetoes=(*region.vetoes, *opening.vetoes), checked_by=permissions)
        yield from _unguarded(region, guards)

    def without(self, region: Region) -> Iterator[Region]:
        permissions = self._permissions
        for part in _by_tool(permissions, region):
            if part.call or self._grant:
                yield part
                continue
            sure = [
                one
                for one in self._openings(part)
                if one.is_sure and one.tool in ("", part.tool, part.governed_as)
            ]
            if part.tool == "Monitor":
                sure = [one for one in sure if one.tool != "Bash"]
            if not any(one.is_blanket for one in sure):
                yield part.without(one.language for one in sure)
            elif all(one.grant == "sandbox" for one in sure if one.is_blanket):
                rest = part.without(one.language for one in sure if not one.is_blanket)
                yield from map(rest.within, exclusions(permissions) if part.is_command else ())
            if voids := next(filter(None, (_unless_edited(permissions, part, one) for one in sure)), None):
                others = (one.language for one in sure if not _unless_edited(permissions, part, one))
                yield from map(part.without(others).within, voids)
            known = {*part.guards, *part.outside}
            yield from (part.within(one) for _, one in _guards(permissions, part, GUARDS) if one not in known)
            if part.is_command:  # one sample, for what Claude Code's own checks refuse
                for text in (part.narrowest or EVERYTHING).instances("example")[-1:]:
                    yield part._replace(call=Call(part.tool, {"command": text}))


@lru_cache(maxsize=1 << 15)
def _opens_commands(content: str) -> bool:
    """Whether the wildcard of an allow is of any use: it spans no operator, and no substitution."""
    pattern = command_pattern(content)
    if pattern.form == "exact":
        return False
    text = pattern.language.instances(FRESH)[-1]
    program, _, arguments = text.partition(" ")
    if not set("|&;`()<>\n").isdisjoint(text):
        line = parse(text.replace(FRESH, "x"))
        is_unclosed = line.obstacle is not None and text.count("'") % 2 + text.count('"') % 2 > 0
        if not is_unclosed and (len(line.commands) != 1 or line.obstacle or line.commands[0].redirects):
            return False
    return not (arguments and stops_wildcards(program, FRESH))
