"""The checks that a config brings: one for each policy id, and `policy-drift`."""

from functools import partial

from permlint.checks.api import Check, Finding, Logic
from permlint.checks.policy.checks import policy_drift, policy_override, policy_violation
from permlint.checks.registry import all_checks
from permlint.config.config import Config, Expectation, Policy
from permlint.sources.project import Project
lazy from permlint.knowledge.secrets import mask
lazy from permlint.report.markup import code, prose


def checks_under(config: Config) -> dict[str, Check]:
    checks = dict(all_checks())
    general = checks["policy-violation"]
    for name in dict.fromkeys(policy.id for policy in config.policies):
        policy = next(policy for policy in config.policies if policy.id == name)
        check = general if name == general.id else _described(general, policy)
        run = partial(policy_violation.run, config=config, name=name)
        namesake = checks.get(name) if name != general.id else None
        checks[name] = _joined(namesake, run) if namesake else check._replace(run=run)
    if config.knowledge:
        checks[policy_override.id] = policy_override._replace(run=partial(policy_override.run, config=config))
    if config.lists:
        checks["policy-drift"] = checks["policy-drift"]._replace(run=partial(policy_drift.run, config=config))
    return checks


def _joined(check: Check, run: Logic) -> Check:
    """An entry may have the id of a check that came later."""

    def both(project: Project, /, *_: object, **__: object) -> list[Finding]:
        return [*check.run(project), *run(project)]

    return check._replace(run=both)


def _described(general: Check, policy: Policy) -> Check:
    demands = [f"{each.demand}: {_named(each)}" for each in policy.expectations]
    demands += (f"except: {_named(each)}" for each in policy.exceptions)
    for kind, patterns in policy.only.items():
        demands.append(f"only {kind}: {', '.join(code(mask(text)) for text in patterns) or 'none'}")
    if policy.schema is not None:
        demands.append("settings: the merged settings fit a JSON Schema")
    summary = prose(mask(policy.message)) or "An entry of the policy."
    doc = "\n\n".join([summary, *demands])
    return general._replace(id=policy.id, level=policy.level, doc=doc, bad={}, good={})


def _named(item: Expectation) -> str:
    return ("" if item.kind == "rule" else f"the {item.kind} ") + code(mask(item.text))
