"""What the checks on rules that do nothing have in common: their level, their help and their fix."""

from collections.abc import Sequence
from typing import Any

from permlint import data
from permlint.analysis.relations import covering
from permlint.checks.api import Finding, Fix, Related
from permlint.levels import Level
from permlint.model.command_pattern import literal_of
from permlint.model.rule import KINDS, Rule
from permlint.phrases import quoted
from permlint.sources.edit import Append, Edit, Put, Remove
from permlint.sources.project import Project

# A rule that one of these reports gets no finding about what it would have matched.
INERT = ("unknown-tool", "unchecked-path-rule", "unmatchable-pattern", "misanchored-path", "compound-rule")


def mistakes(name: str) -> Any:
    return data.load("rules/mistakes.yaml")[name]


def inert(
    project: Project,
    rule: Rule,
    cause: str,
    meant: Sequence[str] = (),
    *,
    sure: bool = True,
    help: str = "remove it",
    level: Level | None = None,
) -> Finding:
    """Report a rule that does nothing. `meant` are the rules to write instead, `sure` if no guess."""
    effect = {"allow": "allows nothing", "ask": "asks about nothing", "deny": "blocks nothing"}[rule.kind]
    message = f"{quoted([rule.text])} {effect}: {cause}"
    twins = working_twins(project, rule, meant)
    level = level or ("error" if rule.is_guard and not twins else "warning")
    if twins:
        related = tuple(Related(twin.place, "this rule does the work") for twin in twins)
        help = f"remove it: {quoted(twin.text for twin in twins)} already does what it means"
        fix = removal([rule], safe=sure or not rule.is_guard)  # a guess at its meaning may miss what it stops
        return Finding(rule, message, help, level, related=related, fix=fix)
    if not meant:
        return Finding(rule, message, help, level)
    return Finding(rule, message, f"write {quoted(meant)}", level, fix=rewrite(rule, meant, sure))


def working_twins(project: Project, rule: Rule, meant: Sequence[str]) -> list[Rule]:
    """The rules beside this one that already do all that it was meant to do."""
    permissions = project.permissions_for(rule)
    kinds = KINDS[: KINDS.index(rule.kind) + 1] if rule.is_guard else (rule.kind,)
    twins: list[Rule] = []
    for text in meant:
        found = covering(
            permissions, rule.rewritten(text), kinds, where=lambda other: stands_for(project, other, rule)
        )
        if found is None:
            return []
        twins += found
    return list(dict.fromkeys(twins))


def stands_for(project: Project, other: Rule, rule: Rule) -> bool:
    """Whether `other` is in force wherever `rule` is. A personal file cannot stand in for a shared one."""
    if other.place.file == rule.place.file:
        return True
    is_shared = rule.scope == "local" and other.scope == "project"
    return is_shared and not project.document(other.place.file).dropped


def rewrite(rule: Rule, meant: Sequence[str], sure: bool) -> Fix:
    first, *others = meant
    edits: list[Edit] = [Put(rule.place, first)]
    edits += [Append(rule.place._replace(keys=rule.place.keys[:-1]), text) for text in others]
    safe = sure and not any(may_loosen(rule.rewritten(text)) for text in meant)
    return Fix(f"write {quoted(meant)}", safe, tuple(edits))


def may_loosen(rule: Rule) -> bool:
    """An allow, an exemption, or an exact Bash ask, which beats a wildcard deny."""
    return not rule.is_guard or rule.is_exemption or (rule.kind == "ask" and bool(literal_of(rule)))


def removal(rules: Sequence[Rule], safe: bool = True) -> Fix:
    description = "remove the rule" if len(rules) == 1 else f"remove the {len(rules)} rules"
    return Fix(description, safe, tuple(Remove(rule.place) for rule in rules))
