"""`--format json`, `csv` and `markdown`."""

import csv
import io
from collections.abc import Iterator
from typing import Any

from permlint.access.audit import Audit, ProjectAccess
from permlint.access.wording import closing, exception_text, facts, grant_text
from permlint.report.json import dump
from permlint.report.markup import code, prose, table
from permlint.report.terminal import printable

_COLUMNS = ("project", "effect", "witness", "rule", "path", "line", "context")
_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")
_MOST_RULES = 20


def as_json(audit: Audit) -> str:
    projects = ",".join(
        f"\n  {dump(_project(one))}" for one in audit.projects if one.can or not audit.question
    )
    rest: dict[str, Any] = {
        "undecided": [project.path for project in audit.projects if project.undecided],
        "recurring": [
            dict(zip(("rule", "effect", "projects"), row, strict=True)) for row in audit.recurring()
        ],
        "exceptions": [entry._asdict() for entry in audit.exceptions],
        "failures": [failure._asdict() for failure in audit.failures],
        "summary": {"projects": len(audit.projects), "can": audit.effects},
    }
    return f'{{"projects": [{projects}]' + "".join(f',\n "{key}": {dump(rest[key])}' for key in rest) + "}\n"


def _project(project: ProjectAccess) -> dict[str, Any]:
    return project._asdict() | {
        "can": {name: [one._asdict() for one in own] for name, own in project.can.items()},
        "guards": dict(project.guards),
        "policies": [policy._asdict() for policy in project.policies],
        "exceptions": [entry._asdict() for entry in project.exceptions],
    }


def as_csv(audit: Audit) -> str:
    """A row for each witness, and for each thing that was not judged."""
    rows = [row for project in audit.listed for row in list(_rows(project)) or [(project.path,)]]
    if audit.question:
        rows += ((one.path, "undecided", audit.question) for one in audit.projects if one.undecided)
    rows += ((failure.path, "not-judged", failure.reason) for failure in audit.failures)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL)  # some programs split at `;` too
    writer.writerow(_COLUMNS)
    writer.writerows([*map(_cell, row), *[""] * (len(_COLUMNS) - len(row))] for row in rows)
    return text.getvalue()


def _rows(project: ProjectAccess) -> Iterator[tuple[object, ...]]:
    name = project.path
    for effect, abilities in project.can.items():
        yield from ((name, effect, one.call, one.cause, one.path, one.line, one.context) for one in abilities)
    yield from ((name, "undecided", effect) for effect in project.undecided)
    yield from ((name, "unknown", "", rule) for rule in project.unknown)
    yield from ((name, "unread", "", "", path) for path in project.unread)
    for policy in project.policies:
        yield from ((name, f"policy-{policy.status}", text, policy.id) for text in policy.messages or [""])
    for entry in project.exceptions:
        yield name, "exception", exception_text(entry), entry.check, entry.path, entry.line


def _cell(value: object) -> str:
    """A spreadsheet would run a text that starts like a formula."""
    text = printable("" if value is None else str(value))
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def as_markdown(audit: Audit) -> str:
    if audit.question or len(audit.projects) == 1:
        blocks = (
            [_abilities(audit.listed, bool(audit.question))] if any(one.can for one in audit.listed) else []
        )
        if not audit.question:
            listed = facts(audit.projects[0], _MOST_RULES)
            blocks.append("".join(f"- **{label}:** {prose(text)}\n" for label, text in listed))
    else:
        blocks = [_matrix(audit)]
    if rules := audit.recurring():
        rows = (
            (code(rule), effect if not audit.question else code(effect), f"{times:,}")
            for rule, effect, times in rules
        )
        blocks.append("### The rules that recur most\n\n" + table(("Rule", "Worst effect", "Projects"), rows))
    if audit.exceptions:
        entries = (f"- {prose(exception_text(entry))}\n" for entry in audit.exceptions)
        blocks.append("### Exceptions in force\n\n" + "".join(entries))
    return "\n".join(["## What runs unasked\n", *blocks, *(f"{prose(text)}\n" for text in closing(audit))])


def _abilities(projects: list[ProjectAccess], by_project: bool) -> str:
    rows = (
        (code(project.path if by_project else name), code(one.call), prose(grant_text(one)))
        for project in projects
        for name, own in project.can.items()
        for one in own
    )
    return table(("Project" if by_project else "Effect", "Witness", "Through"), rows)


def _matrix(audit: Audit) -> str:
    effects = audit.effects
    has_policy = any(project.policies for project in audit.projects)

    def row(project: ProjectAccess) -> list[str]:
        cells = (
            "?" if name in project.undecided else str(len(project.can.get(name, ())) or "")
            for name in effects
        )
        broken = [", ".join(map(code, project.broken))] * has_policy
        return [code(project.path), *cells, str(len(project.unknown) or ""), *broken]

    totals = ["**Projects**", *(f"**{number:,}**" for number in effects.values()), *[""] * (1 + has_policy)]
    matrix = table(
        ["Project", *effects, "unknown", *["broken policy"] * has_policy], [totals, *map(row, audit.listed)]
    )
    return f"A cell counts the rules and settings that let it run unasked; `?` is undecided.\n\n{matrix}"
