"""Rules that could go without changing any decision."""

from collections.abc import Iterator

from permlint.checks.api import Finding, Related, check, rules
from permlint.checks.inert import INERT, removal, stands_for
from permlint.model.call import bash
from permlint.model.command_pattern import command_pattern
from permlint.model.decide import decide
from permlint.model.permissions import Permissions
from permlint.model.relations import covering
from permlint.model.rule import Rule
from permlint.settings.project import Project


@check(
    "redundant-rule",
    "note",
    bad=rules(allow=["Bash(git log *)", "Bash(git log --oneline)"]),
    good=rules(allow=["Bash(git log *)"]),
    yields_to=(*INERT, "dead-allow", "dead-ask", "leftover-rule"),
)
def redundant_rule(project: Project) -> Iterator[Finding]:
    """Rules that repeat another, or that another in the same list covers.

    They are grouped under the rule that covers them, and `permlint --fix --pedantic` removes them. A rule in
    the shared file is never called redundant because of a personal one.
    """
    covered = _covered_rules(project)
    groups: dict[tuple[Rule, str], list[Rule]] = {}
    for rule in reversed(covered):
        cover = covered[rule]
        while cover in covered:
            cover = covered[cover]
        groups.setdefault((cover, rule.place.file), []).append(rule)
    for (cover, _), (first, *others) in groups.items():
        more = f" and {len(others)} more" if others else ""
        message = f"`{cover.text}` already covers `{first.text}`{more}"
        if cover.text == first.text and not others:
            message = f"`{first.text}` is listed twice"
        related = [
            Related(cover.place, "this is enough"),
            *(Related(one.place, "covered too") for one in others),
        ]
        help = "remove them" if others else "remove it"
        yield Finding(first, message, help, related=tuple(related), fix=removal([first, *others]))


def _covered_rules(project: Project) -> dict[Rule, Rule]:
    """Each redundant rule with one that covers it. Later rules go first, so that of two equals one stays."""
    covered: dict[Rule, Rule] = {}
    dropped = {document.path for document in project.documents if document.dropped}

    def can_replace(other: Rule) -> bool:
        is_loaded = other.place.file == rule.place.file or other.place.file not in dropped
        is_as_wide = other.is_whole_tool or not rule.is_whole_tool  # a whole tool's rule is tried earlier
        return other not in covered and stands_for(other, rule) and is_loaded and is_as_wide

    for rule in reversed(sorted(project.rules, key=lambda rule: rule.scope == "local")):  # noqa: C413 (ties too)
        found = covering(project.permissions_for(rule), rule, (rule.kind,), where=can_replace)
        if found and len(found) == 1:
            covered[rule] = found[0]
    for rule in _needed_as_exact(project.intended, covered):
        del covered[rule]
    return covered


def _needed_as_exact(permissions: Permissions, covered: dict[Rule, Rule]) -> list[Rule]:
    """An exact Bash rule is tried earlier than a wildcard, and can take commands that no wildcard can."""
    exact = {rule: literal for rule in covered if (literal := _literal(rule))}
    doubtful = {rule: literal for rule, literal in exact.items() if _literal(covered[rule]) != literal}
    if not doubtful:
        return []
    pruned = permissions.with_rules(rule for rule in permissions.rules if rule not in doubtful)
    # An exact deny matters where an exact ask, under any spelling, would otherwise win.
    commands = [*doubtful.values(), *(_literal(rule) for rule in permissions.rules if rule.kind == "ask")]
    needed = []
    for call in map(bash, filter(None, commands)):
        before = decide(permissions, call)
        if before.verdict != decide(pruned, call).verdict:
            needed += [before.rule, *before.lost, *(part.decision.rule for part in before.parts)]
    return [rule for rule in dict.fromkeys(needed) if rule in doubtful]


def _literal(rule: Rule) -> str | None:
    return command_pattern(rule.content).literal if rule.tool == "Bash" and rule.content else None
