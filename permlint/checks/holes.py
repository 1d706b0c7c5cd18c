"""Other spellings of what a deny or ask rule guards, which no guard catches."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from permlint.knowledge.base import Knowledge
from permlint.knowledge.operations import Way
from permlint.knowledge.spellings import Piece, Spelling
from permlint.model.call import Decision, bash
from permlint.model.command_pattern import command_pattern
from permlint.model.decide import decide
from permlint.model.language import Glob
from permlint.model.permissions import Permissions
from permlint.model.rule import Rule
from permlint.settings.project import Project

_MOST_ALIKE = 25  # guards of one subcommand that are spelled out; their holes make one finding anyway


class Escape(NamedTuple):
    guard: Rule
    operation: str | None  # its name in the knowledge base, if it has one
    spelling: Spelling
    decision: Decision


@lru_cache(maxsize=1)
def escapes(project: Project) -> list[Escape]:
    """Each spelling that runs unasked, and for each thing denied the first that only prompts."""
    permissions, knowledge = project.intended, project.knowledge
    allows = [rule for rule in project.rules if rule.kind == "allow" and rule.tool == "Bash"]
    skills = [rule for rule in allows if project.permissions_for(rule) is not permissions]
    guards = [rule for rule in permissions.rules if rule.is_guard and rule.tool == "Bash" and rule.content]
    found: list[Escape] = []
    seen: set[object] = set()
    alike: Counter[object] = Counter()
    for guard in sorted(guards, key=lambda rule: rule.kind != "deny"):
        ways = knowledge.guarded_by(guard.content or "")
        operation = ways[0].operation if ways else None
        found += _unguarded(project, guard, operation, _one_more(knowledge, guard), skills)
        for way in ways:
            alike[command := (way.operation, *way.forms[0][:2])] += 1
            if tuple(way.forms) not in seen and (way.operation or alike[command] <= _MOST_ALIKE):
                seen.add(tuple(way.forms))
                found += _unguarded(
                    project, guard, way.operation, _spellings(permissions, way, skills), skills
                )
    return found


def _unguarded(
    project: Project, guard: Rule, operation: str | None, spellings: Sequence[Spelling], skills: list[Rule]
) -> Iterator[Escape]:
    permissions, wants_gap = project.intended, guard.kind == "deny"
    needs_a_rule = False  # once one spelling is stopped for want of an allow, so is each that has none
    passed: set[tuple[Piece, ...]] = set()  # one rule closes all that follows an option and a subcommand
    for spelling in spellings:
        if spelling.has_option and spelling.head in passed:
            continue
        matched = permissions.matching("Bash", command := spelling.command)
        if any(rule.is_guard for rule in matched) or (needs_a_rule and not matched and not skills):
            continue
        decision = decide(permissions, call := bash(command))
        needs_a_rule = needs_a_rule or decision.cause == "no-rule"
        for skill in skills if decision.verdict != "allow" else ():
            if command_pattern(skill.content or "*").language.matches(command):
                decision = decide(project.permissions_for(skill), call)
        is_gap = wants_gap and decision.verdict == "prompt" and decision.rule is None
        if decision.verdict == "allow" or is_gap:
            wants_gap = wants_gap and not is_gap
            if spelling.has_option and not is_gap:
                passed.add(spelling.head)
            yield Escape(guard, operation, spelling, decision)


def _spellings(permissions: Permissions, way: Way, skills: list[Rule]) -> list[Spelling]:
    """The known spellings, then those with the operands that an allow rule insists on."""
    starts = dict.fromkeys(f"{form.programs[0]} " for form in way.movable)
    near = [rule for start in starts for rule, _ in permissions.near("Bash", Glob((start, "")))]
    patterns = (command_pattern(rule.content or "*") for rule in (*near, *skills) if rule.kind == "allow")
    return way.spellings + [found for pattern in patterns for found in way.spellings_under(pattern.language)]


def _one_more(knowledge: Knowledge, guard: Rule) -> list[Spelling]:
    """The command of an exact guard with one more argument."""
    command = guard.content or ""
    if (
        command_pattern(command).form != "exact"
        or not command.strip()
        or any(mark in command for mark in "|&;<>()\n")
    ):
        return []
    program = knowledge.commands.program(command)
    if program and program.is_runner and "runs-code" in (knowledge.effects(command) or ()):
        return []  # a bare `sh` is guarded against pipes, on purpose
    return [
        Spelling((*(Piece(word, word) for word in command.split()), Piece(knowledge.next_word(command), "*")))
    ]
