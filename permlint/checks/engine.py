"""Runs checks on a project, so that one cause gives one finding."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from permlint.checks.api import Check, Finding
from permlint.levels import Level
from permlint.model.place import Place
from permlint.sources.project import Project
lazy from permlint.sources.writer import can_edit


class Raised(NamedTuple):
    check: str
    level: Level
    finding: Finding


def run_checks(project: Project, checks: Mapping[str, Check], selected: Iterable[str]) -> list[Raised]:
    """The findings of the selected checks. A check that they yield to runs even when it is not selected."""
    found: dict[str, list[Finding]] = {}

    @cache
    def disputed(asker: str) -> set[Place]:
        others = (
            each for name in checks if name != asker for each in _findings(project, checks, name, found)
        )
        return {place for finding in others for place in _blamed(finding)}

    raised = []
    for name in selected:
        for finding in _findings(project, checks, name, found):
            if finding.fix and (rule := finding.fix.relies_on) and rule.place in disputed(name):
                help = f"settle what is reported about `{rule.text}` first; only if it stays, {finding.help}"
                finding = finding._replace(help=help, fix=None)
            raised.append(
                Raised(name, finding.level or checks[name].level, _with_feasible_fix(project, finding))
            )
    return raised


def _blamed(finding: Finding) -> list[Place]:
    """The place of a finding, and those of the rules that let its witness through."""
    return [finding.place, *(related.place for related in finding.related if finding.witness)]


def _findings(
    project: Project, checks: Mapping[str, Check], name: str, found: dict[str, list[Finding]]
) -> list[Finding]:
    """`found` holds those of the checks that have run."""
    if name not in found:
        found[name] = []  # ends a cycle of checks that yield to each other
        own = list(checks[name].run(project))
        if own and checks[name].yields_to:
            stronger = (other for other in checks[name].yields_to if other in checks)
            taken = {each.place for other in stronger for each in _findings(project, checks, other, found)}
            own = [finding for finding in own if finding.place not in taken]
        found[name] = own
    return found[name]


def _with_feasible_fix(project: Project, finding: Finding) -> Finding:
    """Frontmatter, broken JSON and the files that are only context are not edited."""
    for edit in finding.fix.edits if finding.fix else ():
        document = project.document(edit.place.file)
        if document in project.background or not can_edit(document, [edit]):
            return finding._replace(fix=None)
    return finding
