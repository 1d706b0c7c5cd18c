"""Rules that could go without changing any decision."""

import re
from collections.abc import Iterator

from permlint.analysis.relations import covering
from permlint.checks.api import Finding, Related, check, rules
from permlint.checks.rules.inert import INERT, removal, stands_for
from permlint.model.call import bash
from permlint.model.command_pattern import literal_of
from permlint.model.decide import decide
from permlint.model.path_pattern import path_pattern
from permlint.model.permissions import Permissions
from permlint.model.rule import Rule
from permlint.sources.project import Project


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
    the shared file is never called redundant because of a personal one. No allow is removed in favour of a
    broader one that has a finding of its own, since it is needed again once that one is narrowed.
    """
    covered = _covered_rules(project)
    groups: dict[tuple[Rule, str], list[Rule]] = {}
    for rule in filter(covered.__contains__, project.rules if covered else ()):
        cover = covered[rule]
        while cover in covered:
            cover = covered[cover]
        groups.setdefault((cover, rule.place.file), []).append(rule)
    for (cover, _), (first, *others) in groups.items():
        more = f" and {len(others)} more" if others else ""
        message = f"`{cover.text}` already covers `{first.text}`{more}"
        if cover.text == first.text and not others:
            message = f"`{first.text}` is listed twice"
        related = (
            Related(cover.place, "this is enough"),
            *(Related(one.place, "covered too") for one in others),
        )
        help = "remove them" if others else "remove it"
        fix = removal([first, *others])
        if not cover.is_guard and any(one.text != cover.text for one in (first, *others)):
            fix = fix._replace(relies_on=cover)
        yield Finding(first, message, help, related=related, fix=fix)


def _covered_rules(project: Project) -> dict[Rule, Rule]:
    """Each redundant rule with one that covers it. Later rules go first, so that of two equals one stays."""
    covered: dict[Rule, Rule] = {}
    asked = {word for rule in project.intended.rules if rule.kind == "ask" for word in _words(rule)[-1:]}

    def can_replace(other: Rule) -> bool:
        if (
            other in covered
            or not stands_for(project, other, rule)
            or (rule.is_whole_tool and not other.is_whole_tool)
            or _depends_on_the_machine(other, rule)
        ):
            return False
        # An exact ask may spell the same command, and only an exact deny beats that.
        return rule.kind != "deny" or not _is_tried_later(other, rule) or asked.isdisjoint(_words(rule))

    for rule in sorted(project.rules, key=lambda rule: rule.scope == "local")[::-1]:
        found = covering(project.permissions_for(rule), rule, (rule.kind,), where=can_replace)
        if found and len(found) == 1:
            covered[rule] = found[0]
    exact = {rule for rule, cover in covered.items() if rule.kind != "deny" and _is_tried_later(cover, rule)}
    for rule in _still_needed(project.intended, exact) if exact else ():
        del covered[rule]
    return covered


def _still_needed(permissions: Permissions, exact: set[Rule]) -> Iterator[Rule]:
    """An exact allow takes commands that no wildcard does, and an exact ask beats a wildcard deny."""
    pruned = permissions.with_rules(rule for rule in permissions.rules if rule not in exact)
    for rule in exact:
        call = bash(literal_of(rule))
        without = decide(pruned, call).verdict
        if (rule.is_guard or without != "allow") and without != decide(permissions, call).verdict:
            yield rule


def _depends_on_the_machine(cover: Rule, rule: Rule) -> bool:
    """`Read(~/**/.env)` covers `Read(.env)` only while the project lies in the home folder."""
    if rule.tool not in ("Read", "Edit") or not cover.content or cover.is_whole_tool:
        return False
    anchors = {path_pattern(one.content or "").anchor for one in (cover, rule)}
    in_project = anchors <= {"source", "relative"} and rule.scope != "user"
    return len(anchors) > 1 and not in_project and not cover.content.startswith("//**")


def _is_tried_later(cover: Rule, rule: Rule) -> bool:
    return not cover.is_whole_tool and literal_of(rule) not in ("", literal_of(cover))


def _words(rule: Rule) -> list[str]:
    return re.findall(r"\w+", literal_of(rule))
