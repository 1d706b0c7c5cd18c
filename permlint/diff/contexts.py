"""The edits to what skills, commands and subagents may do.

These count only in their own context, so no call can be replayed against the settings, and none is a witness.
"""

from collections.abc import Iterator, Sequence

from permlint.analysis.calls import Calls
from permlint.analysis.decisions import available, decided
from permlint.analysis.search import Found, Unknown, find
from permlint.analysis.sets import matching
from permlint.diff.change import AccessEdit, Version
from permlint.diff.pair import Pair
from permlint.diff.risk import rate
from permlint.diff.rules import rule_edits
from permlint.diff.settings import mode_edits
from permlint.knowledge.base import Knowledge
from permlint.model.context import Context
from permlint.model.permissions import Permissions
from permlint.model.rule import Rule, parse_rule
from permlint.model.subjects import describe

_EVERY_TOOL = parse_rule("*", "ask")


def context_edits(pair: Pair, knowledge: Knowledge) -> Iterator[AccessEdit]:
    """A context is compared with its namesake, its copy, or else the other side's main conversation."""
    old, new = pair.contexts("base"), pair.contexts("head")
    left = {(context.kind, context.name): context for context in old if context.place}
    unmatched = []
    for context in (context for context in new if context.place):
        if twin := left.pop((context.kind, context.name), None):
            yield from _compared(pair, twin, context, knowledge)
        else:
            unmatched.append(context)
    copies = {_content(context): key for key, context in left.items()}
    for context in unmatched:
        key = copies.pop(_content(context), None)
        yield from _compared(pair, left.pop(key) if key else old[0], context, knowledge)
    for context in left.values():
        yield from (
            edit for edit in _compared(pair, context, new[0], knowledge) if edit.direction == "narrowed"
        )


def _content(context: Context) -> object:
    lists = (context.own_rules, context.tools, context.withheld)
    mode = context.permissions.mode if context.mode_place else None
    return (
        context.kind,
        mode,
        *(rules if rules is None else frozenset(rule[:2] for rule in rules) for rules in lists),
    )


def _compared(pair: Pair, old: Context, new: Context, knowledge: Knowledge) -> Iterator[AccessEdit]:
    if _content(old) == _content(new):
        return
    named = new if new.place else old
    yield from _own_rules(pair, old.own_rules or (), new.own_rules or (), named, knowledge)
    if place := new.mode_place or old.mode_place:
        side: Version = "head" if new.mode_place else "base"
        edits = mode_edits(old.permissions, new.permissions, place, side)
        yield from (edit._replace(text=f"{edit.text} in {named.label}") for edit in edits)
    if old.place and new.place:  # one that is new, or gone, has no tool that the main conversation lacks
        yield from _tools(new, old, "head", knowledge)
        yield from _tools(old, new, "base", knowledge)


def _own_rules(
    pair: Pair, old: Sequence[Rule], new: Sequence[Rule], named: Context, knowledge: Knowledge
) -> Iterator[AccessEdit]:
    """A grant that the main conversation has, or had, is nothing new."""
    if old or new:
        had = pair.after.with_grants([*pair.lost_allows, *old])
        has = pair.after.with_grants([*pair.lost_allows, *new])
        for edit in rule_edits(had, has, knowledge):
            text = edit.text.replace("the allow rule ", "", 1) + f" in {named.label}"
            yield _in_words(pair.after, named, edit._replace(text=text))


def _tools(own: Context, other: Context, side: Version, knowledge: Knowledge) -> Iterator[AccessEdit]:
    """A tool that only one version of a subagent has."""
    permissions = own.permissions
    calls = matching(permissions, _EVERY_TOOL)
    only_here = available(own, calls) & _lacking(other, calls)
    answer = find(only_here & decided(own, "allow"))
    answer = answer if isinstance(answer, Found) else find(only_here - decided(own, "deny"))
    assert own.place
    verb = "gave" if side == "head" else "took"
    text = f"{verb} {'more tools to' if side == 'head' else 'tools from'} {own.label}"
    place = own.place.child("tools" if own.tools is not None else "disallowedTools").key
    if isinstance(answer, Found):
        risk = rate(knowledge, permissions, _EVERY_TOOL, answer.call).risk
        effect = f"it can {'now' if side == 'head' else 'no longer'} use {answer.call.tool}"
        yield AccessEdit("widened" if side == "head" else "narrowed", risk, text, effect, place, side)
    elif isinstance(answer, Unknown) and side == "head":
        yield AccessEdit("undecided", "medium", text, answer.reason, place, side)


def _lacking(context: Context, calls: Calls) -> Calls:
    return ~available(context, calls)


def _in_words(side: Permissions, context: Context, edit: AccessEdit) -> AccessEdit:
    if edit.shift is None:
        return edit
    call, before, after = edit.shift
    shift = f"while this {context.noun} runs, `{describe(side, call)}` goes from {before} to {after}"
    return edit._replace(effect="; ".join(filter(None, (shift, edit.effect))), shift=None)
