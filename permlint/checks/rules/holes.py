"""Other spellings of what a deny or ask rule guards, which run unasked."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from permlint.analysis.calls import Calls
from permlint.analysis.decisions import allowed, granted_by
from permlint.analysis.region import Grant
from permlint.analysis.search import witnesses
from permlint.analysis.sets import performing
from permlint.knowledge.operations import Way
from permlint.model.call import Call
from permlint.model.command_pattern import command_pattern
from permlint.model.language import FRESH
from permlint.model.permissions import Permissions
from permlint.model.rule import Rule
from permlint.model.shell.operands import is_checked
from permlint.sources.project import Project
lazy from permlint.analysis.touching import touching

_MOST_ALIKE = 25  # guards of one subcommand that are spelled out; their holes make one finding anyway
_MOST_PATHS = 50


class Hole(NamedTuple):
    guard: Rule
    operation: str | None  # its name in the knowledge base, if it has one
    calls: Calls  # every spelling of what is guarded
    witness: Call


def holes(project: Project) -> dict[Grant, list[Hole]]:
    """By what lets them through. An allow for any command behind a runner has a finding of its own."""
    found: dict[Grant, list[Hole]] = {}
    for grant, hole in (*_of_commands(project), *_within_contexts(project), *_of_paths(project)):
        found.setdefault(grant, []).append(hole)
    return found


@lru_cache(maxsize=1)
def guarded_ways(project: Project) -> list[tuple[Rule, Way]]:
    """What the Bash guards are written against, each thing once, under a deny if one names it."""
    return _ways(project, project.intended.rules)


def _ways(project: Project, rules: Iterable[Rule]) -> list[tuple[Rule, Way]]:
    guards = [rule for rule in rules if rule.is_guard and rule.tool == "Bash" and rule.content]
    found: dict[Way, Rule] = {}
    alike: Counter[object] = Counter()
    for guard in sorted(guards, key=lambda rule: rule.kind != "deny"):
        for way in project.knowledge.guarded_by(guard.content or ""):
            form = way.entries[0].form
            alike[key := (form.programs, form.words[: form.depth])] += 1
            if way.operation or (alike[key] <= _MOST_ALIKE and not _is_for_pipes(guard, way)):
                found.setdefault(way, guard)
    return [(guard, way) for way, guard in found.items()]


def _is_for_pipes(guard: Rule, way: Way) -> bool:
    """A bare `sh` is guarded against pipes, on purpose."""
    program = way.entries[0].program
    return program.is_runner and guard.content == program.name


def _of_commands(project: Project) -> Iterator[tuple[Grant, Hole]]:
    knowledge, ways = project.knowledge, guarded_ways(project)
    allows = [rule for rule in project.intended.rules if rule.kind == "allow"] if ways else []
    elsewhere = _context_allows(project) if ways else []
    named: dict[str, list[Rule]] = {}  # the allows that need a search of their own, by program
    for rule in (*allows, *elsewhere):
        if rule.tool == "Bash" and rule.content and not rule.is_whole_tool:
            own = knowledge.commands.name_of(rule.content.partition(" ")[0].removesuffix(":*"))
            for name in knowledge.commands.programs_in(rule.content) - {own, FRESH}:
                named.setdefault(name, []).append(rule)
    for guard, way in ways:
        direct = performing(knowledge, way.entries, wrapped=False, invents=False)
        found = [*witnesses(direct & allowed(project.intended))]
        found += (one for rule in elsewhere for one in witnesses(direct & _granted(project, rule)))
        for call, grant in found:
            yield (
                grant or "default",
                Hole(guard, way.operation, performing(knowledge, way.entries, False), call),
            )
        wrapping = {rule: None for entry in way.entries for rule in named.get(entry.program.name, ())}
        for rule in (rule for rule in wrapping if all(rule != grant for _, grant in found)):
            for call, _ in witnesses(
                performing(knowledge, way.entries, invents=False) & _granted(project, rule)
            ):
                yield rule, Hole(guard, way.operation, performing(knowledge, way.entries), call)


def _within_contexts(project: Project) -> Iterator[tuple[Grant, Hole]]:
    """A skill or a run may write both the guard and the allow."""
    by_context: dict[Permissions, list[Rule]] = {}
    for rule in project.rules:
        by_context.setdefault(project.permissions_for(rule), []).append(rule)
    by_context.pop(project.intended, None)
    for rules in by_context.values():
        for guard, way in _ways(project, rules):
            direct = performing(project.knowledge, way.entries, wrapped=False, invents=False)
            for rule in (rule for rule in rules if not rule.is_guard):
                for call, _ in witnesses(direct & _granted(project, rule)):
                    calls = performing(project.knowledge, way.entries, False)
                    yield rule, Hole(guard, way.operation, calls, call)


def _context_allows(project: Project) -> list[Rule]:
    """Those of skills, commands and runs."""
    return [
        rule
        for rule in project.rules
        if not rule.is_guard and project.permissions_for(rule) is not project.intended
    ]


def _granted(project: Project, rule: Rule) -> Calls:
    return granted_by(project.permissions_for(rule), rule)


def _of_paths(project: Project) -> Iterator[tuple[Grant, Hole]]:
    """A deny reaches the commands whose files Claude Code checks, and an ask reaches none."""
    permissions = project.intended
    guards = [
        rule
        for rule in permissions.rules
        if rule.is_guard
        and rule.tool in ("Read", "Edit")
        and not rule.is_whole_tool
        and not rule.is_exemption
    ]
    unchecked = {
        tool: _unchecked_allows(project, permissions, tool) for tool in {rule.tool for rule in guards}
    }
    done: set[Grant | None] = set()
    for guard in guards[:_MOST_PATHS]:
        sets = [_granted(project, rule) for rule in unchecked[guard.tool] if rule not in done]
        for granted in [allowed(permissions)] if guard.kind == "ask" else sets:
            calls = touching(project.knowledge, permissions, guard, wrapped=False)
            for call, grant in islice(witnesses(calls & granted), 1):
                done.add(grant)
                yield grant or "default", Hole(guard, None, calls, call)


def _unchecked_allows(project: Project, permissions: Permissions, access: str) -> list[Rule]:
    programs = project.knowledge.file_forms[access]
    rules = (
        rule
        for rule in (*permissions.rules, *_context_allows(project))
        if (rule.kind, rule.tool) == ("allow", "Bash")
    )
    firsts = (
        (rule, command_pattern(rule.content or "*").language.prefix.partition(" ")[0]) for rule in rules
    )
    return [rule for rule, name in firsts if name in programs and not is_checked(name)]
