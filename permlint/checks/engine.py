"""Runs checks on a project, so that one cause gives one finding."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from permlint.checks.api import Check, Finding, Level
from permlint.settings.project import Project
from permlint.settings.writer import can_edit


class Raised(NamedTuple):
    check: str
    level: Level
    finding: Finding


def run_checks(project: Project, checks: Mapping[str, Check], selected: Iterable[str]) -> list[Raised]:
    """The findings of the selected checks. A check that they yield to runs even when it is not selected."""
    found: dict[str, list[Finding]] = {}
    return [
        Raised(name, finding.level or checks[name].level, _with_feasible_fix(project, finding))
        for name in selected
        for finding in _findings(project, checks, name, found)
    ]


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
        if document in project.context or not can_edit(document, [edit]):
            return finding._replace(fix=None)
    return finding
