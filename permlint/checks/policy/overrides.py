"""`policy-override`: what tries to relax a locked entry."""

from collections.abc import Iterator

from permlint.checks.api import Finding, Related
from permlint.config.config import Config
from permlint.config.locks import Attempt
from permlint.sources.locate import shown_path
from permlint.sources.project import Project
lazy from permlint.checks.policy.judging import as_seen_by, breaches


def refusal(attempt: Attempt) -> Finding:
    place, deed, policy = attempt
    return Finding(
        place,
        f"`{policy.id}` is locked, so this cannot {deed} it",
        f"remove this, and ask the owners of `{shown_path(policy.place.file)}` for an exception",
        related=(Related(policy.place.child("locked"), "locked here"),),
        subject=policy.id,
    )


def explained_away(config: Config, project: Project) -> Iterator[Finding]:
    """Teaching is an attempt only where it would take a violation away."""
    for policy in config.policies:
        seen = as_seen_by(policy, config, project)
        if seen is project or not (real := {one.cause for one in breaches(policy, seen)}):
            continue
        if real - {one.cause for one in breaches(policy, project)}:
            taught = next(one for one in reversed(config.knowledge) if one.place.file not in policy.keepers)
            yield refusal(Attempt(taught.place.key, "explain away what breaks", policy))
