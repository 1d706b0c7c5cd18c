"""What a rule that only one side has does to access, with a call that `decide` confirms on both sides."""

from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from permlint.analysis.calls import Calls, listed
from permlint.analysis.decisions import allowed, granted_by, guarded
from permlint.analysis.search import Found, Unknown, find, witness_of
from permlint.analysis.sets import matching, performing
from permlint.analysis.touching import redirecting
from permlint.checks.rules.unmatchable import flaw_in
from permlint.diff.lifting import lifted_by
from permlint.diff.risk import Rating, lowered, rate, rate_effect, telling_calls
from permlint.knowledge.base import Knowledge
from permlint.model.call import ACCESS, Call, Verdict, bash
from permlint.model.command_pattern import command_pattern
from permlint.model.decide import decide
from permlint.model.permissions import Permissions
from permlint.model.rule import Rule, parse_rule
from permlint.model.shell.sandbox import auto_allow_is_on

_UNSANDBOXED = parse_rule("Bash(dangerouslyDisableSandbox:true)", "ask")
_UNGUARDED = "without the rule, a later allow or one `don't ask again` lets it run"


class Shift(NamedTuple):
    call: Call
    own: Verdict  # on the side that has the rule
    other: Verdict
    grants: bool  # whether that side is the wider one
    rating: Rating


class Shifts:
    """For the rules of `own` that `other` lacks."""

    def __init__(self, own: Permissions, other: Permissions, knowledge: Knowledge) -> None:
        self.own, self.other, self.knowledge = own, other, knowledge

    def of(self, rule: Rule) -> Iterator[Shift | Unknown]:
        """At most one in each direction. To yield none proves that the rule makes no difference."""
        if _is_surely_inert(rule):
            return
        change = self._stopped(rule) if rule.is_guard else self._granted(rule)
        own = matching(self.own, rule)
        if rule.tool in ("Read", "Edit") and not rule.is_whole_tool and rule.kind != "ask":
            own |= redirecting(
                self.own, rule
            )  # a bare `Edit` hides a path rule from the tool, and not from `>`
        if rule.text == "Monitor":
            own |= matching(self.own, parse_rule("Bash", "ask"))
        answer = find(own & change)
        if isinstance(answer, Found):
            shift = self._most_telling(rule, own, change) or self._shift(rule, answer.call)
            if shift.grants or ACCESS[shift.own] <= ACCESS[shift.other]:  # else a new mode denies it anyway
                yield shift
        elif call := witness_of(self._beyond_patterns(rule) & change):
            yield self._shift(rule, call)
        elif isinstance(answer, Unknown):
            yield answer
        for command, reason in lifted_by(self.other, rule):
            if [decide(side, bash(command)).verdict for side in (self.own, self.other)] == ["prompt", "deny"]:
                shift = self._shift(rule, bash(command))
                yield shift._replace(grants=True, rating=shift.rating._replace(effect=reason))
                break

    def _granted(self, rule: Rule) -> Calls:
        return granted_by(self.own, rule, surely=True) - allowed(self._other_rules) - allowed(self.other)

    def _ran(self, call: Call) -> bool:
        return decide(self.other, call).verdict == "allow"

    def _stopped(self, rule: Rule) -> Calls:
        kind: Literal["deny", "ask"] = "deny" if rule.kind == "deny" else "ask"
        return guarded(self.own, kind) - guarded(self._other_rules, kind)

    @cached_property
    def _other_rules(self) -> Permissions:
        """The other side's rules under this side's mode, folders and sandbox."""
        return (
            self.other if self.own.settings is self.other.settings else self.own.with_rules(self.other.rules)
        )

    def _beyond_patterns(self, rule: Rule) -> Calls:
        """Where an allow counts although its commands ran unasked as they stand."""
        commands = self.own.reach(rule).get("Bash") if not rule.is_guard else None
        if commands is None:
            return listed([])
        calls = listed([bash("echo $(./script.sh)")] if rule.is_whole_tool else [])
        example = commands.instances("example")[-1]
        if not self._ran(bash(example)):  # behind `xargs`, files are not checked
            calls |= listed([bash(f"xargs {example}")])
        if auto_allow_is_on(self.own):
            calls |= matching(self.own, _UNSANDBOXED) & matching(self.own, rule)
        return calls

    def _most_telling(self, rule: Rule, own: Calls, change: Calls) -> Shift | None:
        """A call that does the worst, and for a guard one that runs unasked without it."""
        changes = [allowed(self.other) & change, change] if rule.is_guard else [change]
        risks = self.knowledge.risks(rule.content or "*") if rule.tool == "Bash" else {}
        for wanted in changes:
            for effect, entries in risks.items():
                if call := witness_of(performing(self.knowledge, entries, invents=False) & own & wanted):
                    return self._shift(rule, call, rate_effect(effect))
            if call := witness_of(listed(telling_calls(self.knowledge, self.own, rule)) & own & wanted):
                return self._shift(rule, call)
            if wanted is not change and (call := witness_of(self._as_guards_read(rule, own) & wanted)):
                return self._shift(rule, call)
        return None

    def _as_guards_read(self, rule: Rule, own: Calls) -> Calls:
        entries = self.knowledge.entries_for(rule.content) if rule.tool == "Bash" and rule.content else ()
        return own | performing(self.knowledge, entries, invents=False) if entries else own

    def _shift(self, rule: Rule, call: Call, rating: Rating | None = None) -> Shift:
        own, other = (decide(side, call).verdict for side in (self.own, self.other))
        rating = rating or rate(self.knowledge, self.own, rule, call)
        if "allow" not in (own, other):
            rating = rating._replace(risk=lowered(rating.risk))
        if own == other:
            rating = rating._replace(effect="; ".join(filter(None, (_UNGUARDED, rating.effect))))
        return Shift(call, own, other, not rule.is_guard, rating)


def _is_surely_inert(rule: Rule) -> bool:
    """Whether it matches only text that nobody types. A Bash allow with a wildcard never counts as such."""
    flaw = flaw_in(rule.tool, rule.content, rule.is_guard) if rule.content else None
    if flaw is None or rule.is_guard:
        return flaw is not None
    return flaw.sure and not (rule.tool == "Bash" and command_pattern(rule.content).form == "wildcard")
