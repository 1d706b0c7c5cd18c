"""How a project stands with its policy, and the exceptions that it has."""

from collections.abc import Iterator

from permlint.access.audit import Exemption, PolicyResult, Status
from permlint.checks.engine import run_checks
from permlint.config.config import Config
from permlint.config.locks import refused_ignores
from permlint.lint.exceptions import ignores_for
from permlint.lint.setup import Setup
from permlint.lint.suppression import sift
from permlint.sources.locate import Locator
from permlint.sources.project import Project


def policy_results(
    project: Project, config: Config, setup: Setup, locator: Locator
) -> Iterator[PolicyResult]:
    """As a lint has them."""
    names = list(dict.fromkeys(policy.id for policy in config.policies))
    raised = run_checks(project, setup.checks(), names) if names else []
    sifted = sift(raised, project, setup, locator, lambda _: False)
    by_status = {
        "broken": sifted.kept,
        "excepted": sifted.suppressed,
        "baselined": sifted.baselined,
        "off": raised,
    }
    for name in names:
        status: Status
        for status in ("broken", "excepted", "baselined", "off"):
            own = (
                one
                for one in by_status[status]
                if one.check == name and not _is_remark(one.finding.level, config, name)
            )
            if messages := [locator.mask(one.finding.message) for one in own]:
                yield PolicyResult(name, status, messages)
                break
        else:
            yield PolicyResult(name, "holds")


def _is_remark(level: str | None, config: Config, name: str) -> bool:
    """A note under an entry of a higher level is no violation."""
    return level == "note" != config.usual_level(name)


def exemptions(project: Project, config: Config, locator: Locator) -> Iterator[Exemption]:
    refused = refused_ignores(config)
    for entry in ignores_for(config, project.root):
        if not entry.has_expired and entry.place not in refused:
            at = locator.location(entry.place)
            name, rule, owner = (
                text and locator.mask(text) for text in (entry.project, entry.rule, entry.owner)
            )
            reason = locator.mask(" ".join(entry.reason.split()))
            yield Exemption(entry.check, reason, name, rule, owner, entry.expires, at.path, at.line)
