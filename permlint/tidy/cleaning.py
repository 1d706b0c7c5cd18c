"""The steps that follow from what the checks find: each gives the swaps that it would make to a draft."""

from collections.abc import Iterator

from permlint.checks.api import Finding
from permlint.checks.rules.inert import INERT, stands_for
from permlint.checks.vetting import weakens_a_deny
from permlint.model.rule import Rule
from permlint.tidy.draft import Draft, Swap, beside


def secrets(draft: Draft) -> Iterator[Swap]:
    for rule, finding in draft.faulted("secret-in-settings").items():
        if not rule.is_guard:
            yield Swap((rule,), why=finding.message)


def debris(draft: Draft) -> Iterator[Swap]:
    yield from (Swap((rule,)) for rule in draft.faulted("leftover-rule", notes=True))


def inert_rules(draft: Draft) -> Iterator[Swap]:
    for rule, finding in draft.faulted("malformed-rule", *INERT, "ask-overrides-deny").items():
        swap = (_repaired_guard if rule.is_guard else _repaired_allow)(draft, rule, finding)
        if swap:
            yield swap._replace(why=finding.message.removeprefix(f"`{rule.text}` ") if swap.new else "")


def _repaired_allow(draft: Draft, rule: Rule, finding: Finding) -> Swap:
    """It allows nothing today, so what it meant is a new grant, and is vetted as one."""
    meant = draft.swap_of(rule, finding.fix).new if finding.fix else ()
    offers = filter(None, (draft.offer(one.text, rule.scope) for one in meant))
    return Swap((rule,), beside(rule, (one for offer in offers for one in offer.rules)))


def _repaired_guard(draft: Draft, rule: Rule, finding: Finding) -> Swap | None:
    """One whose meaning is not known stays, for a person to mend."""
    if finding.fix is None:
        return None
    swap = draft.swap_of(rule, finding.fix)
    loosens = any(one.is_exemption or weakens_a_deny(draft.project.intended, one) for one in swap.new)
    return swap if (swap.new or finding.fix.safe) and not loosens else None


def glued_wildcards(draft: Draft) -> Iterator[Swap]:
    for rule, finding in draft.faulted("missing-word-boundary").items():
        if finding.fix:
            yield draft.swap_of(rule, finding.fix)._replace(witness=finding.witness and finding.witness.call)


def needless_rules(draft: Draft) -> Iterator[Swap]:
    """A guard goes only if its very twin stays, or if it is an ask that a deny overrules."""
    project = draft.project
    for rule, finding in draft.faulted("dead-allow", "dead-ask").items():
        takers = [draft.rules.get(related.place) for related in finding.related]
        if all(taker and stands_for(project, taker, rule) for taker in takers):
            yield Swap((rule,), why=finding.message.partition("never applies: ")[2])
    for rule, finding in draft.faulted("redundant-rule", notes=True).items():
        cover = draft.rules.get(finding.related[0].place)
        covered = draft.swap_of(rule, finding.fix).old if finding.fix else ()
        if finding.fix and finding.fix.relies_on and not draft.may_go(finding.fix.relies_on):
            continue  # that rule was not tidied, so these may be needed once it is
        if rule.is_guard:
            covered = tuple(one for one in covered if cover and one.text == cover.text)
        if covered:
            yield Swap(covered, why=f"`{cover.text}` stays" if cover else "another file covers it")
