"""What a rule that only one side has does to access, with a call that `decide` confirms on both sides."""

from collections.abc import Iterable
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from permlint.checks.unmatchable import flaw_in
from permlint.diff.change import RISKS
from permlint.diff.lifting import Denies
from permlint.diff.probes import PREFIX, Probes
from permlint.diff.risk import Rating, lowered, rate
from permlint.knowledge.base import Knowledge
from permlint.model.call import ACCESS, Call, Verdict, bash
from permlint.model.command_pattern import command_pattern
from permlint.model.decide import decide
from permlint.model.permissions import Permissions
from permlint.model.rule import Rule
from permlint.model.search import Undecided

_MOST_TRIES = 30  # for a better witness, once there is one


class Effect(NamedTuple):
    call: Call
    own: Verdict  # on the side that has the rule
    other: Verdict
    rating: Rating

    @property
    def grants(self) -> bool:
        return ACCESS[self.own] > ACCESS[self.other]


class _Joined(Permissions):
    """A side with a few more rules. It borrows that side's index, which is slow to build."""

    def __init__(self, side: Permissions, more: list[Rule]) -> None:
        super().__init__([], side.site, side.settings)
        self.rules = side.rules + more
        self._parts = (side, side.with_rules(more))

    def matching(self, tool: str, subject: str) -> list[Rule]:
        return [rule for part in self._parts for rule in part.matching(tool, subject)]


class Effects:
    """For the rules of `own` that `other` lacks."""

    def __init__(self, own: Permissions, other: Permissions, knowledge: Knowledge) -> None:
        self.own, self.other, self.knowledge = own, other, knowledge
        self._probes, self._denies = Probes(own, other, knowledge), Denies(other)

    def of(self, rule: Rule) -> list[Effect]:
        """At most one in each direction. It raises Undecided if there may be one that was not found."""
        found = [effect for effect in (self._usual(rule), self._lifted_deny(rule)) if effect]
        if _is_surely_inert(rule):
            # Such a pattern matches only text that nobody types, unless that text is known to do harm.
            return [
                effect for effect in found if effect.rating.effect and effect.call.tool == rule.tool == "Bash"
            ]
        return found

    def _usual(self, rule: Rule) -> Effect | None:
        """What an allow grants or a guard stops."""
        try:
            first = self._first(rule, self._probes.matched(rule))
        except Undecided:
            if special := self._first_special(rule, self._probes.special(rule)):
                return special
            raise
        if first is None:
            return self._first_special(rule, self._probes.special(rule))
        if not rule.is_guard or first.other == "allow":
            return first
        # A call that runs unasked without the guard says more than one that prompts.
        plain = islice(self._probes.matched(rule, ("allow", None), False), _MOST_TRIES)
        calls = chain(plain, self._probes.special(rule, False))
        unasked = self._first(rule, (call for call in calls if decide(self.other, call).verdict == "allow"))
        is_worse = unasked and RISKS.index(unasked.rating.risk) <= RISKS.index(first.rating.risk)
        return unasked if is_worse else first

    def _first(self, rule: Rule, calls: Iterable[Call]) -> Effect | None:
        return next(filter(None, (self._confirmed(rule, call) for call in calls)), None)

    def _first_special(self, rule: Rule, calls: Iterable[Call]) -> Effect | None:
        """These calls may differ for another edit's sake, so the rule is tried on the side that lacks it."""
        effects = filter(None, (self._confirmed(rule, call) for call in calls))
        return next((effect for effect in effects if self._would_change(rule, effect)), None)

    def _would_change(self, rule: Rule, effect: Effect) -> bool:
        return decide(_Joined(self.other, [rule]), effect.call).verdict != effect.other

    def _confirmed(self, rule: Rule, call: Call) -> Effect | None:
        own = decide(self.own, call)
        if not (own.cause == "rule" and own.verdict != "allow" if rule.is_guard else own.verdict == "allow"):
            return None
        effect = self._difference(rule, call, own.verdict)
        return effect if effect and effect.grants != rule.is_guard else None

    def _lifted_deny(self, rule: Rule) -> Effect | None:
        for command, reason in self._denies.lifted_by(rule) if rule.kind == "ask" else ():
            call = bash(command)
            if decide(self.other, call).verdict == "deny" and decide(self.own, call).verdict == "prompt":
                effect = self._difference(rule, call, "prompt")
                if effect and self._would_change(rule, effect):
                    return effect._replace(rating=effect.rating._replace(effect=reason))
        return None

    def _difference(self, rule: Rule, call: Call, own: Verdict) -> Effect | None:
        other = decide(self.other, call).verdict
        if other == own or (self._rules_alone and decide(self._rules_alone, call).verdict == other):
            return None
        rating = rate(self.knowledge, self.own, rule, call)
        if not rating.effect and _is_prefixed(rule, call):
            rating = rating._replace(effect="without the variable, the command needs no rule")
        if "allow" not in (own, other):
            rating = rating._replace(risk=lowered(rating.risk))
        return Effect(call, own, other, rating)

    @cached_property
    def _rules_alone(self) -> Permissions | None:
        """This side's rules under the other's mode, folders and sandbox, if those differ."""

        def bearing(side: Permissions) -> object:
            section = side.setting("permissions") or {}
            return side.setting("sandbox"), {
                key: section[key] for key in section.keys() - {"allow", "ask", "deny"}
            }

        return None if bearing(self.own) == bearing(self.other) else self.other.with_rules(self.own.rules)


def _is_surely_inert(rule: Rule) -> bool:
    """An allow gets no benefit of the doubt: a wildcard before its flaw can stand for any command."""
    flaw = flaw_in(rule.tool, rule.content, rule.is_guard) if rule.content else None
    if flaw is None or rule.is_guard:
        return flaw is not None
    return flaw.sure and not (rule.tool == "Bash" and command_pattern(rule.content).form == "wildcard")


def _is_prefixed(rule: Rule, call: Call) -> bool:
    return str(call.input.get("command")).startswith(PREFIX) and not (rule.content or "").startswith(PREFIX)
