"""Sentences that several formats share. They hold untrusted text, so each format still escapes them."""

from collections.abc import Iterator

from permlint.access.audit import Ability, Audit, Exemption, ProjectAccess
from permlint.phrases import count, quoted, some
from permlint.report.wording import failure_text

_MAIN = "main conversation"


def grant_text(ability: Ability) -> str:
    """What lets it run, where that is written, and in which context."""
    text = f"`{ability.rule}`" if ability.rule else ability.cause
    return (
        text
        + f", {ability.where}" * bool(ability.path)
        + f", in the {ability.context}" * (ability.context != _MAIN)
    )


def exception_text(entry: Exemption) -> str:
    scope = f" about `{entry.rule}`" * bool(entry.rule) + f" for `{entry.project}`" * bool(entry.project)
    terms = [f"owner {entry.owner}"] * bool(entry.owner) + [
        f"until {entry.expires}" if entry.expires else "no end"
    ]
    return f"`{entry.check}`{scope}: {entry.reason} ({', '.join(terms)}; {entry.path}:{entry.line})"


def facts(project: ProjectAccess, most: int) -> Iterator[tuple[str, str]]:
    """All but what a project can do, each with a label. Of a list of rules, `most` are named."""
    if project.undecided:
        yield "Undecided", ", ".join(project.undecided)
    if project.guarded:
        limit = " (by a known command, as it is typed)" * bool(project.unknown or _runs_code(project))
        yield "Never unasked", ", ".join(project.guarded) + limit
    for kind, label in (("deny", "Denied"), ("ask", "Asks first")):
        if rules := project.guards.get(kind):
            yield label, some(rules, most)
    if project.unknown:
        yield "Cannot judge", some(project.unknown, most)
    if project.unread:
        yield "Dropped or unread", quoted(project.unread)
    for status in ("broken", "excepted", "baselined", "off", "holds"):
        if names := [policy.id for policy in project.policies if policy.status == status]:
            yield f"Policy {status}", ", ".join(names)


def closing(audit: Audit) -> Iterator[str]:
    """What was not judged, then the total."""
    yield from map(failure_text, audit.failures)
    total = count(len(audit.projects), "project")
    if audit.question:
        others = [project for project in audit.projects if not project.can]
        if undecided := [project.path for project in others if project.undecided]:
            yield f"Undecided in {quoted(undecided)}."
        if doubtful := sum(bool(project.unknown or project.unread) for project in others):
            yield f"permlint cannot judge some allows or files in {count(doubtful, 'project')} not listed."
        yield f"`{audit.question}` runs unasked in {len(audit.listed):,} of {total}."
    elif len(audit.projects) != 1:
        if unread := [path for project in audit.projects for path in project.unread]:
            yield f"Dropped or unread: {some(unread)}."
        broken = f"; {sum(bool(one.broken) for one in audit.projects):,} with a broken policy"
        has_policy = any(project.policies for project in audit.projects)
        risky = sum(bool(project.can) for project in audit.projects)
        yield f"{total}; {risky:,} with a risky call that runs unasked{broken * has_policy}."


def _runs_code(project: ProjectAccess) -> bool:
    return any(effect.startswith(("runs-code", "runs-project")) for effect in project.can)
