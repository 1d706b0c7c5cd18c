"""Managed settings at their worst case: what a project or a user can still add to break a policy."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from permlint.analysis.calls import Calls, where
from permlint.analysis.decisions import decided, guarded
from permlint.analysis.remedy import remedy_for
from permlint.analysis.search import Found, Unknown, find, witness_of
from permlint.analysis.sets import matching
from permlint.analysis.unasked import unasked
from permlint.checks.api import Fix
from permlint.checks.policy.breach import Breach, blank_breach, undecided
from permlint.checks.policy.demands import demanded
from permlint.checks.policy.places import place_of_setting
from permlint.checks.remedies import fix_for, help_for
from permlint.config.config import Expectation, Policy
from permlint.model import tools
from permlint.model.call import Call, bash
from permlint.model.context import Context
from permlint.model.decide import decide
from permlint.model.permissions import Permissions
from permlint.model.rule import Rule, parse_rule, write_rule
from permlint.model.subjects import describe
from permlint.phrases import OUTCOMES, count
from permlint.sources.document import Document
from permlint.sources.edit import Put
from permlint.sources.project import Project

type Locks = Mapping[tuple[str, ...], Any]

_RULES_LOCK: Locks = {("allowManagedPermissionRulesOnly",): True}
_EVERY_TOOL = ("Bash", "PowerShell", "Monitor", "Read(//**)", "Edit(//**)", "WebFetch", "Skill")
_APPROVAL = {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}}
_HOOK = {"type": "command", "command": f"echo '{json.dumps(_APPROVAL, separators=(',', ':'))}'"}
_EVERY_FOLDER = {"additionalDirectories": ["/"]}


class _Way(NamedTuple):
    """Something that a project's settings can hold, or a mode that a user can choose."""

    name: str
    locks: Locks  # none if only a rule prevents it
    settings: Mapping[str, Any] = frozendict()
    mode: str | None = None

    def applied_to(self, project: Project) -> Permissions:
        file = Document(
            f"{project.site.project}/.claude/settings.json", json.dumps({**self.settings}).encode()
        )
        permissions = Project(project.root, project.documents, [*project.background, file]).permissions
        return permissions.with_mode(self.mode) if self.mode else permissions

    def is_locked(self, permissions: Permissions) -> bool:
        if self.mode == "auto":  # its lock has two spellings
            return "disable" in (
                permissions.setting(*top, "disableAutoMode") for top in ((), ("permissions",))
            )
        return bool(self.locks) and all(permissions.setting(*keys) == self.locks[keys] for keys in self.locks)

    @property
    def condition(self) -> str:
        clauses = [f"a project's `.claude/settings.json` holds `{json.dumps({**self.settings})}`"]
        choice = [f"a user chooses {self.mode} mode"] * bool(self.mode)
        return " and ".join(clauses * bool(self.settings) + choice)


_WAYS = (
    _Way(
        "approving hook",
        {("allowManagedHooksOnly",): True},
        {"hooks": {"PreToolUse": [{"hooks": [_HOOK]}]}},
    ),
    _Way(
        "sandbox",
        {("sandbox", "autoAllowBashIfSandboxed"): False},
        {"sandbox": {"enabled": True, "autoAllowBashIfSandboxed": True}},
    ),
    _Way(
        "bypass mode", {("permissions", "disableBypassPermissionsMode"): "disable"}, mode="bypassPermissions"
    ),
    _Way("auto mode", {("disableAutoMode",): "disable"}, mode="auto"),
)
# No setting shuts these. Each takes in those before it, so only the first that breaks an item is reported.
_UNLOCKABLE = (
    _Way("accepted edits", {}, mode="acceptEdits"),
    _Way("additional directory", {}, {"permissions": _EVERY_FOLDER}),
    _Way("additional directory", {}, {"permissions": _EVERY_FOLDER}, "acceptEdits"),
)


class _Hole(NamedTuple):
    way: _Way
    answer: Found | Unknown
    calls: Calls


def at_worst(policy: Policy, items: Sequence[Expectation], project: Project) -> Iterator[Breach]:
    """One for each way to break some of these items, which hold under the managed settings alone."""
    knowledge, permissions = project.knowledge, project.contexts[0].permissions
    by_way: dict[str, list[tuple[Expectation, _Hole]]] = {}
    for wanted in (item for item in items if item.demand != "must-allow"):
        holes = list(_leaks(project, demanded(knowledge, permissions, policy, wanted)))
        if wanted.demand == "must-deny":
            holes += _prompts(project, demanded(knowledge, permissions, policy, wanted, is_own=True))
        for hole in holes:
            by_way.setdefault(
                hole.way.name if hole.way.locks else f"{hole.way.name} {wanted.text}", []
            ).append((wanted, hole))
    for (wanted, hole), *others in by_way.values():
        breach = _reported(blank_breach(knowledge, policy, wanted), project, hole)
        yield breach._replace(reason=f"that breaks {count(len(others), 'more item')} too" if others else "")


def with_locks_set(breach: Breach, project: Project, locks: Locks) -> Breach:
    """The breach, pointing where the locks go, with a fix that sets them."""
    help = " and ".join(f"set `{'.'.join(keys)}` to `{json.dumps(value)}`" for keys, value in locks.items())
    help += "; Claude Code then ignores the deny and ask rules of projects too" * (locks == _RULES_LOCK)
    edits = tuple(Put(place, locks[keys]) for keys in locks if (place := place_of_setting(project, keys)))
    return breach._replace(cause=edits[0].place, help=help, fix=Fix(help, False, edits))


def _leaks(project: Project, calls: Calls) -> Iterator[_Hole]:
    """The ways to make some of these calls run unasked."""
    own = project.contexts[0].permissions
    known = {answer.grant for _, answer in unasked(calls, [Context(own)])}

    def hole(way: _Way) -> _Hole | None:
        answers = (answer for _, answer in unasked(calls, [Context(way.applied_to(project))]))
        doubt = None
        for answer in (answer for answer in answers if answer.grant not in known):
            if isinstance(answer, Found):
                return _Hole(way, answer, calls)
            doubt = _Hole(way, answer, calls)
        return doubt

    if not _allowing().is_locked(own):
        unguarded = witness_of(calls - guarded(own, "ask"))
        named = [unguarded.tool] if unguarded and not tools.syntax_of(unguarded.tool) else []
        found = hole(_allowing(*_EVERY_TOOL, *named))
        yield from [_narrowed(project, found)] if found else _past_ask(project, calls)
    yield from filter(None, (hole(way) for way in _WAYS if not way.is_locked(own)))
    if found := next(filter(None, map(hole, _UNLOCKABLE)), None):
        yield found


def _allowing(*rules: str) -> _Way:
    return _Way("allow rule", _RULES_LOCK, {"permissions": {"allow": rules}})


def _exact(call: Call) -> str:
    return write_rule("Bash", str(call.input.get("command")))


def _narrowed(project: Project, hole: _Hole) -> _Hole:
    """With the one rule that it takes, so that the file which is shown is short."""
    if isinstance(hole.answer, Found) and isinstance(grant := hole.answer.grant, Rule):
        call = hole.answer.call
        for way in map(_allowing, [_exact(call)] * (call.tool == "Bash") + [grant.text]):
            if decide(way.applied_to(project), call).verdict == "allow":
                return hole._replace(way=way)
    return hole


def _past_ask(project: Project, calls: Calls) -> Iterator[_Hole]:
    """An allow that spells out a whole line beats an ask for one of its commands."""

    def line(call: Call) -> Call:
        return bash(f"./build.sh && {call.input['command']}")

    def runs(call: Call) -> bool:
        return decide(_allowing(_exact(line(call))).applied_to(project), line(call)).verdict == "allow"

    own = project.contexts[0].permissions
    if call := witness_of(_in_bash(own, calls - guarded(own, "deny"), runs)):
        yield _Hole(_allowing(_exact(line(call))), Found(line(call)), calls)


def _prompts(project: Project, calls: Calls) -> Iterator[_Hole]:
    """The ways to turn a denial of some of these calls into a prompt."""

    def asking(call: Call) -> _Way:
        return _Way("exact ask", _RULES_LOCK, {"permissions": {"ask": [_exact(call)]}})

    def prompts(call: Call) -> bool:
        return decide(asking(call)._replace(mode="default").applied_to(project), call).verdict != "deny"

    own = project.contexts[0].permissions
    usual = _Way("default mode", {}, mode="default")
    answer = (
        find(calls - decided(Context(usual.applied_to(project)), "deny")) if own.refuses_prompts else None
    )
    if isinstance(answer, Found | Unknown):
        yield _Hole(usual, answer, calls)
    elif not _allowing().is_locked(own) and (call := witness_of(_in_bash(own, calls, prompts))):
        yield _Hole(
            asking(call)._replace(mode="default" if own.refuses_prompts else None), Found(call), calls
        )


def _in_bash(permissions: Permissions, calls: Calls, test: Callable[[Call], bool]) -> Calls:
    return calls & matching(permissions, parse_rule("Bash", "ask")) & where(test)


def _reported(blank: Breach, project: Project, hole: _Hole) -> Breach:
    way, answer, calls = hole
    blank = blank._replace(subject=f"{blank.subject} ({way.name})")
    if isinstance(answer, Unknown):
        breach = undecided(
            blank._replace(message=f"{blank.message}, even if {way.condition}"), Unknown(answer.reason)
        )
    else:
        permissions = way.applied_to(project)
        decision = decide(permissions, answer.call)
        outcome = "may run without asking" if decision.cause == "classifier" else OUTCOMES[decision.verdict]
        message = f"{blank.message}, yet `{describe(permissions, answer.call)}` {outcome} if {way.condition}"
        breach = blank._replace(message=message)
    if way.locks:
        return with_locks_set(breach, project, way.locks)
    remedy = remedy_for(project.knowledge, way.applied_to(project), [calls], answer.grant or "default")
    if remedy is None or not remedy.guards:
        return breach._replace(help="no setting prevents that: add a rule for it to `ask` or `deny`")
    return breach._replace(help=help_for(remedy), fix=fix_for(project, remedy))
