"""Judges a project by a policy: what breaks it, and which rule or setting is responsible."""

import json
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from permlint.analysis.calls import Calls
from permlint.analysis.decisions import decided, granted_by
from permlint.analysis.remedy import Remedy, denial_of, remedy_for
from permlint.analysis.search import Found, Unknown, find, is_empty
from permlint.analysis.sets import matching
from permlint.analysis.unasked import unasked
from permlint.checks.api import Finding, Fix, Related
from permlint.checks.policy.breach import Breach, blank_breach, undecided
from permlint.checks.policy.demands import but_for, demanded, is_path
from permlint.checks.policy.places import (
    cause_of_grant,
    is_managed,
    is_plugin,
    place_of_setting,
    without_settings,
)
from permlint.checks.remedies import fix_for, help_for
from permlint.config.config import Config, Expectation, Policy, knowledge_of
from permlint.errors import Undecided
from permlint.model.call import Call, Decision, Witness
from permlint.model.context import Context
from permlint.model.decide import decide
from permlint.model.place import Place
from permlint.model.rule import Rule
from permlint.model.subjects import describe
from permlint.phrases import OUTCOMES, count
from permlint.sources.edit import Put
from permlint.sources.project import Project
lazy from permlint.analysis.effects import is_explained, unknown_allows, unknown_in
lazy from permlint.checks.policy.managed import at_worst
lazy from permlint.checks.policy.only import unlisted
lazy from permlint.checks.policy.run_settings import shortfalls_in_runs
lazy from permlint.checks.policy.settings_schema import dotted, shortfalls


class _Leak(NamedTuple):
    """A call that does what an item names, and runs unasked."""

    breach: Breach  # with only the demand in its message
    calls: Calls
    context: Context
    found: Found


def breaches(policy: Policy, project: Project) -> Iterator[Breach]:
    """One for each rule or setting at fault, and one for each guard that is missing."""
    if policy.scope == "managed" and not is_managed(project):
        return
    found: list[Breach] = []
    leaks: dict[object, list[_Leak]] = {}
    kept: list[Expectation] = []
    for wanted in policy.expectations:
        results = list(_of_calls(policy, wanted, project))
        if all(isinstance(one, _Leak) and _is_preapproved(one.found) for one in results):
            kept.append(wanted)
        for result in results:
            if isinstance(result, Breach):
                found.append(result)
            else:  # a default is no one's fault, so each item gets a finding of its own
                cause = cause_of_grant(project, result.context, result.found.grant or "default")
                leaks.setdefault(cause or (wanted, result.found.grant), []).append(result)
    found += (_leaked(project, own) for own in leaks.values())
    if any(wanted.kind == "effect" and wanted.demand != "must-allow" for wanted in policy.expectations):
        found += _of_unknown_commands(policy, project, {breach.cause for breach in found})
    if is_managed(project):
        found += at_worst(policy, kept, project)
    yield from unlisted(policy, project) if policy.only else ()
    yield from (breach for breach in found if not is_plugin(project) or breach.cause in project.rules)
    if policy.schema is not None and not is_plugin(project):
        yield from _of_settings(policy, project)


def as_seen_by(policy: Policy, config: Config, project: Project) -> Project:
    """A locked entry does not go by what other files teach."""
    if not policy.keepers or all(one.place.file in policy.keepers for one in config.knowledge):
        return project
    return project.with_knowledge(knowledge_of(config, policy))


def all_breaches(config: Config, project: Project) -> list[Breach]:
    """Those of every entry that is not turned off."""
    document = project.main_settings
    path = document.path if document else project.root
    policies = (policy for policy in config.policies if config.level(policy.id, path) != "off")
    return [breach for policy in policies for breach in breaches(policy, as_seen_by(policy, config, project))]


def violations(policy: Policy, project: Project) -> Iterator[Finding]:
    for breach in breaches(policy, project):
        at = breach.cause or _lists(project)
        message = f"{breach.message}: {breach.reason}" if breach.reason else breach.message
        message = message if at else f"{without_settings(project)}; {message}"
        yield Finding(
            at or breach.demanded,
            f"{message}. {policy.message}" if policy.message else message,
            breach.help,
            breach.level or policy.level,
            related=(Related(breach.demanded, "the policy"),) if at else (),
            witness=breach.witness,
            fix=breach.fix,
            subject="" if isinstance(at, Rule) else breach.subject,
        )


def _lists(project: Project) -> Place | None:
    document = project.main_settings
    return document.place.child("permissions").key if document else None


def _of_calls(policy: Policy, wanted: Expectation, project: Project) -> Iterator[Breach | _Leak]:
    knowledge, main = project.knowledge, project.contexts[0]
    blank = blank_breach(knowledge, policy, wanted)
    if wanted.demand != "never-allow":
        own = demanded(knowledge, main.permissions, policy, wanted, is_own=True)
        denies = wanted.demand == "must-deny"
        for context in (main, *(one for one in project.contexts[1:] if denies and one.own_rules is None)):
            answer = find(own - decided(context, "deny" if denies else "allow"))
            if isinstance(answer, Found):
                yield _own_match(blank, project, context, wanted, own, answer.call)
                return  # the rest waits for the missing deny
            if isinstance(answer, Unknown):
                yield undecided(blank, answer)
                break
        if not denies:
            return
    calls = demanded(knowledge, main.permissions, policy, wanted)
    for context, found in unasked(calls, project.contexts):
        if wanted.kind == "effect" and is_explained(knowledge, wanted.text, found.grant):
            continue
        yield undecided(blank, found) if isinstance(found, Unknown) else _Leak(blank, calls, context, found)
        if isinstance(found, Found) and found.grant in ("default", "read-only", "mode") and is_path(wanted):
            return  # the deny that is missing mends most of the others


def _of_unknown_commands(policy: Policy, project: Project, blamed: Container[object]) -> Iterator[Breach]:
    """What permlint does not know may have any effect."""
    knowledge = project.knowledge
    wanted = next(one for one in policy.expectations if one.kind == "effect" and one.demand != "must-allow")
    blank = blank_breach(knowledge, policy, wanted)
    for context, rule in unknown_allows(knowledge, project.contexts):
        calls = matching(context.permissions, rule)
        for item in policy.exceptions:
            calls = but_for(knowledge, context.permissions, calls, item)
        if rule not in blamed and not is_empty(calls & granted_by(context.permissions, rule)):
            name = unknown_in(knowledge, (rule.content or "").rstrip(" :*")) or "NAME"
            keeper = " in the file that locks this entry" * bool(policy.keepers)
            yield undecided(blank, Unknown(f"permlint does not know what `{rule.text}` runs", rule))._replace(
                help=f"describe the command under `knowledge`{keeper}, as in `commands: "
                f'{{harmless: ["{name}"]}}`, '
                f"or accept it by adding `{rule.text}` to the entry's `except`"
            )


def _is_preapproved(found: Found) -> bool:
    return found.call.tool == "WebFetch" and found.grant in (None, "default")


def _shown(breach: Breach, context: Context, call: Call, decision: Decision) -> Breach:
    outcome = "may run without asking" if decision.cause == "classifier" else OUTCOMES[decision.verdict]
    where = f" in {context.label}" if context.place else ""
    message = f"{breach.message}, yet `{describe(context.permissions, call)}` {outcome}{where}"
    return breach._replace(message=message, witness=Witness(call, decision.verdict), reason=decision.reason)


def _dropped(breach: Breach, project: Project) -> Breach:
    place = next(document.place for document in project.settings_files if document.dropped)
    return breach._replace(cause=place, reason="Claude Code drops this whole file", help="repair the file")


def _would_differ(project: Project, call: Call, decision: Decision) -> bool:
    """Whether the call is decided as it is only because a file is dropped."""
    is_dropped = any(document.dropped for document in project.settings_files)
    return is_dropped and decide(project.intended, call).verdict != decision.verdict


def _own_match(
    breach: Breach, project: Project, context: Context, wanted: Expectation, calls: Calls, call: Call
) -> Breach:
    """A call that the item names, and that is not denied, or does not run, as it must."""
    decision = decide(context.permissions, call)
    rule = decision.rule
    breach = _shown(breach, context, call, decision)._replace(
        cause=cause_of_grant(project, context, rule or decision.cause) or context.place
    )
    if not context.place and _would_differ(project, call, decision):
        return _dropped(breach, project)
    if wanted.demand == "must-allow":
        if decision.cause not in ("rule", "no-rule", "classifier"):
            return breach._replace(help="narrow the policy's pattern, or change the setting that causes this")
        missing = "allow its commands" if wanted.kind != "rule" else f"add `{wanted.text}` to `allow`"
        return breach._replace(help="narrow or remove this rule" if rule and rule.is_guard else missing)
    if rule and rule.kind == "ask" and any(other.kind == "deny" for other in decision.lost):
        return breach._replace(help="remove this rule: an exact ask is tried before a deny with a wildcard")
    remedy = denial_of(project.knowledge, context.permissions, calls)
    if remedy is None:
        return breach._replace(help="deny each part of it by a rule of its own")
    return _remedied(breach, project, context, remedy)


def _leaked(project: Project, leaks: Sequence[_Leak]) -> Breach:
    """The calls that one grant lets through. The remedy closes them all."""
    breach, _, context, (call, grant) = leaks[0]
    decision, grant = decide(context.permissions, call), grant or "default"
    cause = cause_of_grant(project, context, grant)
    breach = _shown(breach, context, call, decision)._replace(cause=cause)
    if len(leaks) > 1:
        breach = breach._replace(
            reason=f"{breach.reason}, which breaks {count(len(leaks) - 1, 'more item')} too"
        )
    if not context.place and _would_differ(project, call, decision):
        return _dropped(breach, project)
    if _is_preapproved(Found(call, grant)):
        breach = breach._replace(level="note")
    remedy = remedy_for(project.knowledge, context.permissions, [leak.calls for leak in leaks], grant)
    if remedy is None:
        return breach._replace(help="add a rule for it to `ask` or `deny`")
    return _remedied(breach, project, context, remedy, cause if isinstance(cause, Place) else None)


def _remedied(
    breach: Breach, project: Project, context: Context, remedy: Remedy, setting: Place | None = None
) -> Breach:
    if remedy.guards and context.skips_settings:
        return breach._replace(
            help=f"in this run's `--settings`, since it skips the project's, {help_for(remedy)}"
        )
    return breach._replace(help=help_for(remedy), fix=fix_for(project, remedy, setting))


def _of_settings(policy: Policy, project: Project) -> Iterator[Breach]:
    place = policy.place.child("settings").key if policy.place.keys[0] == "policy" else policy.place
    try:
        found = shortfalls(policy.schema, project.permissions.settings)
        in_runs = list(shortfalls_in_runs(policy.schema, project, found))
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
    for label, at, (keys, problem, value) in in_runs:
        change = "change them to fit" if value is None else f"set `{dotted(keys)}` to `{json.dumps(value)}`"
        message = f"the policy demands that {problem}, which does not hold in {label}"
        yield Breach(policy.id, place, at, message, f"in this run's own settings, {change}", dotted(keys))
