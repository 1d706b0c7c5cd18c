"""Judges a project by a policy: what breaks it, and which rule or setting is responsible."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from permlint.checks.api import Finding, Fix, Related
from permlint.knowledge.base import Knowledge
from permlint.model.call import ACCESS, Call, Decision, Witness
from permlint.model.decide import decide
from permlint.model.permissions import Permissions
from permlint.model.place import Place
from permlint.model.rule import Rule
from permlint.model.search import Undecided
from permlint.model.subjects import describe
from permlint.policy.config import Config, Expectation, Policy
from permlint.policy.homes import is_plugin, main_settings, place_of_setting, without_settings
from permlint.policy.operations import Operation
from permlint.policy.proofs import Example, breaks, counterexamples
from permlint.policy.vetting import knowledge_of
from permlint.report.wording import OUTCOMES
from permlint.settings.edit import Put
from permlint.settings.project import Project
lazy from permlint.policy.settings_schema import dotted, shortfalls

_SETTINGS = {"mode": ("permissions", "defaultMode"), "sandbox": ("sandbox", "autoAllowBashIfSandboxed")}
_VERBS = {"never-allow": "never allows", "must-deny": "denies", "must-allow": "allows"}


class Breach(NamedTuple):
    policy: str  # its id
    demanded: Place  # the expectation, in the config
    cause: Rule | Place | None  # None where nothing that is written is at fault
    message: str
    help: str
    subject: str  # the pattern, operation or setting that is demanded
    witness: Witness | None = None
    reason: str = ""  # why the witness is decided as it is
    fix: Fix | None = None


def breaches(config: Config, policy: Policy, project: Project) -> Iterator[Breach]:
    """One for each rule or setting at fault, and one for each guard that is missing."""
    found = [
        breach for wanted in policy.expectations for breach in _of_calls(config, policy, wanted, project)
    ]
    blamed = set()
    for breach in found:
        if breach.cause is None or breach.cause not in blamed:
            blamed.add(breach.cause)
            if not is_plugin(project) or breach.cause in project.rules:
                yield breach
    if policy.schema is not None and not is_plugin(project):
        yield from _of_settings(policy, project)


def all_breaches(config: Config, project: Project) -> list[Breach]:
    """Those of every entry that is not turned off."""
    document = main_settings(project)
    path = document.path if document else project.root
    policies = (policy for policy in config.policies if config.level(policy.id, path) != "off")
    return [breach for policy in policies for breach in breaches(config, policy, project)]


def new_breaches(config: Config, project: Project, changed: Project) -> list[Breach]:
    """What a change to a project would break. What cannot be decided counts as broken."""

    def identity(breach: Breach) -> object:
        cause = breach.cause
        return breach.policy, breach.subject, cause.text if isinstance(cause, Rule) else cause

    after = all_breaches(config, changed)
    before = set(map(identity, all_breaches(config, project))) if after else ()
    return [breach for breach in after if identity(breach) not in before]


def violations(config: Config, policy: Policy, project: Project) -> Iterator[Finding]:
    for breach in breaches(config, policy, project):
        at = breach.cause or _lists(project)
        message = f"{breach.message}: {breach.reason}" if breach.reason else breach.message
        message = message if at else f"{without_settings(project)}; {message}"
        yield Finding(
            at or breach.demanded,
            f"{message}. {policy.message}" if policy.message else message,
            breach.help,
            policy.level,
            related=(Related(breach.demanded, "the policy"),) if at else (),
            witness=breach.witness,
            fix=breach.fix,
            subject="" if isinstance(at, Rule) else breach.subject,
        )


def _lists(project: Project) -> Place | None:
    document = main_settings(project)
    return document.place.child("permissions").key if document else None


def _of_calls(config: Config, policy: Policy, wanted: Expectation, project: Project) -> Iterator[Breach]:
    knowledge = knowledge_of(config)
    permissions = project.permissions if wanted.demand == "must-allow" else _with_grants(project)
    examples: list[Example] = []
    is_settled = True
    try:
        examples.extend(counterexamples(permissions, knowledge, wanted))  # keeps those found before a raise
    except Undecided:
        is_settled = False
    subject = f"`{wanted.text}`"
    if wanted.is_operation:
        subject = knowledge.operations[wanted.text].get("summary", subject)
    demand = f"the policy {_VERBS[wanted.demand]} {subject}"
    if wanted.demand == "must-deny":  # one deny rule mends them all
        examples = [max(examples, key=lambda example: ACCESS[example[1].verdict])] if examples else []
    by_cause = {_cause(project, wanted, *example): example for example in reversed(examples)}
    for cause, (call, decision) in reversed(by_cause.items()):
        outcome = "may run without asking" if decision.cause == "classifier" else OUTCOMES[decision.verdict]
        is_dropped = isinstance(cause, Place) and not cause.keys
        reason = "Claude Code drops this whole file" if is_dropped else decision.reason
        message = f"{demand}, yet `{describe(permissions, call)}` {outcome}"
        help = "repair the file" if is_dropped else _remedy(wanted, _guard(knowledge, wanted, call), decision)
        witness = Witness(call, decision.verdict)
        yield Breach(policy.id, wanted.place, cause, message, help, wanted.text, witness, reason)
    if not is_settled:
        message = f"it is undecided whether this holds: {demand}, and the rules are too intricate to compare"
        help = "use fewer wildcards in the rules that overlap it"
        yield Breach(policy.id, wanted.place, None, message, help, wanted.text)


def _with_grants(project: Project) -> Permissions:
    """A skill's or command's `allowed-tools` count while it runs."""
    own = project.permissions
    granted = [rule for rule in project.rules if project.permissions_for(rule) is not project.intended]
    return own.with_rules([*own.rules, *granted]) if granted else own


def _cause(project: Project, wanted: Expectation, call: Call, decision: Decision) -> Rule | Place | None:
    dropped = [document for document in project.settings_files if document.dropped]
    if dropped and not breaks(wanted.demand, decide(project.intended, call)):
        return dropped[0].place
    keys = _SETTINGS.get("mode" if decision.cause == "classifier" else decision.cause)
    return decision.rule or (place_of_setting(project, keys) if keys else None)


def _guard(knowledge: Knowledge, wanted: Expectation, call: Call) -> str:
    text: str | None = wanted.text
    if wanted.is_operation:
        text = Operation(knowledge, wanted.text).guard_for(call.input["command"])
    return f"`{text}`" if text else "a rule that matches this command"


def _remedy(wanted: Expectation, guard: str, decision: Decision) -> str:
    rule = decision.rule
    if wanted.demand == "must-allow" and decision.cause not in ("rule", "no-rule", "classifier"):
        return "narrow the policy's pattern, or change the setting that causes this"
    if wanted.demand == "must-allow":
        return "narrow or remove this rule" if rule and rule.is_guard else f"add {guard} to `allow`"
    if wanted.demand == "never-allow":
        return f"add {guard} to `ask` or `deny`" + (", or narrow this rule" if rule else "")
    if rule and rule.kind == "ask" and any(other.kind == "deny" for other in decision.lost):
        return "remove this rule: an ask that spells a command out is tried before a deny with a wildcard"
    return f"add {guard} to `deny`"


def _of_settings(policy: Policy, project: Project) -> Iterator[Breach]:
    place = policy.place.child("settings").key if policy.place.keys[0] == "policy" else policy.place
    try:
        found = shortfalls(policy.schema, project.permissions.settings)
    except Undecided:
        message = "it is undecided whether the settings fit the policy's schema: checking them does not end"
        yield Breach(policy.id, place, None, message, "simplify the schema's regexes and references", "")
        return
    for keys, problem, value in found:
        at, help, fix = place_of_setting(project, keys), "change the settings to fit", None
        if any(document.dropped for document in project.settings_files):
            help = "repair the file: Claude Code drops all of it"
        elif value is not None:
            help = f"set `{dotted(keys)}` to `{json.dumps(value)}`"
            fix = at and Fix(help, False, (Put(at, value),))
        message = f"the policy demands that {problem}"
        yield Breach(policy.id, place, at, message, help, dotted(keys), fix=fix)
