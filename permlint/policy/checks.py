"""The checks that a config brings: one for each policy id, and `policy-drift`."""

from collections.abc import Iterator
from functools import partial

from permlint.checks.api import Check, Finding
from permlint.checks.registry import all_checks
from permlint.policy.config import Config, Policy
from permlint.settings.project import Project
lazy from permlint.knowledge.secrets import mask
lazy from permlint.policy.breach import violations
lazy from permlint.policy.drift import drift
lazy from permlint.report.markup import code, prose


def checks_under(config: Config) -> dict[str, Check]:
    checks = dict(all_checks())
    general = checks["policy-violation"]
    for name in dict.fromkeys(policy.id for policy in config.policies):
        policies = [policy for policy in config.policies if policy.id == name]
        check = general if name == general.id else _described(general, policies[0])
        checks[name] = check._replace(run=partial(_violations, config, policies))
    if config.lists:
        checks["policy-drift"] = checks["policy-drift"]._replace(run=partial(drift, config))
    return checks


def _violations(config: Config, policies: list[Policy], project: Project) -> Iterator[Finding]:
    for policy in policies:
        yield from violations(config, policy, project)


def _described(general: Check, policy: Policy) -> Check:
    demands = [
        f"{each.demand}: {'the operation ' * each.is_operation}{code(mask(each.text))}"
        for each in policy.expectations
    ]
    if policy.schema is not None:
        demands.append("settings: the merged settings fit a JSON Schema")
    summary = prose(mask(policy.message)) or "An entry of the policy."
    doc = "\n\n".join([summary, *demands])
    return general._replace(id=policy.id, level=policy.level, doc=doc, bad={}, good={})
