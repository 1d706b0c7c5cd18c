"""The edits to what skills, commands and subagents may do.

These count only in their own context, so no call can be replayed against the settings, and none is a witness.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence

from permlint.analysis.calls import Calls
from permlint.analysis.decisions import available, decided
from permlint.analysis.search import Found, Unknown, find
from permlint.analysis.sets import matching
from permlint.diff.change import AccessEdit, Version
from permlint.diff.headers import header_value
from permlint.diff.pair import Pair
from permlint.diff.risk import facts, rate
from permlint.diff.rules import rule_edits
from permlint.diff.settings import mode_edits
from permlint.knowledge.base import Knowledge
from permlint.model.context import Context
from permlint.model.permissions import Permissions
from permlint.model.rule import Rule, parse_rule
from permlint.model.subjects import describe
from permlint.sources.kinds import MARKDOWN_KINDS
from permlint.sources.project import Project

_MOST_TRIED = 8
_EVERY_TOOL = parse_rule("*", "ask")


def context_edits(pair: Pair, knowledge: Knowledge) -> Iterator[AccessEdit]:
    """Any other context is a run, which `runs.py` compares."""
    old, new = _contexts(pair, "base"), _contexts(pair, "head")
    was, now = (
        {
            (one.place.file.removeprefix(project.root), one.name): one
            for one in side
            if one.place and one.kind in MARKDOWN_KINDS
        }
        for side, project in zip((old, new), pair.projects.values(), strict=True)
    )
    files = {file.path.removeprefix(pair.projects["head"].root): file for file in pair.new.values()}
    for key, one in was.items():  # a skill that stays, and no longer has any rule, has lost its guards
        if (file := files.get(key[0])) and file.kind in ("skill", "command"):
            now.setdefault(key, one._replace(permissions=pair.after, place=file.place, own_rules=()))
    yield from matched(
        was, now, _content, lambda a, b: list(_compared(pair, a or old[0], b or new[0], knowledge))
    )
    yield from main_agent_edits(pair, pair, knowledge)


def _contexts(pair: Pair, side: Version) -> list[Context]:
    return [_with_memory(pair.projects[side], one) for one in pair.contexts(side)]


def _with_memory(project: Project, context: Context) -> Context:
    """A subagent that keeps a memory gets the tools for it."""
    if context.kind != "agent" or context.tools is None or context.place is None:
        return context
    scope, memory = header_value(project.document(context.place.file), "memory"), facts("agent_memory")
    if scope is None or scope.scalar not in memory["scopes"]:
        return context
    return context._replace(tools=(*context.tools, *(parse_rule(name, "ask") for name in memory["tools"])))


def main_agent_edits(whole: Pair, own: Pair, knowledge: Knowledge) -> Iterator[AccessEdit]:
    """A conversation that runs as a subagent has only its tools. `own` is the project, or a run of it."""
    names = own.before.setting("agent"), own.after.setting("agent")
    if not any(names):
        return
    old, new = _subagent(whole, "base", names[0]), _subagent(whole, "head", names[1])
    if old and new and names[0] == names[1]:
        return  # its own edits are told already
    place, side = own.place_of(("agent",))
    was, now = ((one or Context(own.after))._replace(place=place) for one in (old, new))
    if names[0] and not old and names[0] != names[1]:
        effect = f"the subagent `{names[0]}` is not in the project, and may have had fewer tools"
        yield AccessEdit("undecided", "medium", "changed the agent that runs", effect, place, side)
    for edit in tool_edits(was, now, knowledge):
        yield edit._replace(text="changed the agent that runs", place=place, side=side)


def _subagent(pair: Pair, side: Version, name: str | None) -> Context | None:
    for one in _contexts(pair, side) if name else ():
        file = pair.projects[side].document(one.place.file) if one.place else None
        if file and file.kind == "agent" and (file.get("name") or one.name) == name:
            return one
    return None


def matched[Key: Hashable, Item](
    old: Mapping[Key, Item],
    new: Mapping[Key, Item],
    content: Callable[[Item], Hashable],
    compared: Callable[[Item | None, Item | None], list[AccessEdit]],
) -> Iterator[AccessEdit]:
    """Each new item is compared with its copy, its namesake, one that is gone and gave it all, or None."""
    left = {key: item for key, item in old.items() if key not in new or content(new[key]) != content(item)}
    changed = {key: item for key, item in new.items() if key in left or key not in old}
    copies: dict[Hashable, list[Key]] = {}
    for key, item in left.items():
        copies.setdefault(content(item), []).append(key)
    for key, item in list(changed.items()):
        if keys := copies.get(content(item)):
            del left[keys.pop()], changed[key]
    twins = {key: left.pop(key) for key in changed if key in left}
    for key, item in changed.items():
        edits = compared(twins.get(key), item)
        for other in list(left)[:_MOST_TRIED] if key not in twins and _doubts(edits) else ():
            if _doubts(tried := compared(left[other], item)) < _doubts(edits):
                edits = tried
                del left[other]
                break
        yield from edits
    for item in left.values():
        yield from (edit for edit in compared(item, None) if edit.direction == "narrowed")


def _doubts(edits: list[AccessEdit]) -> int:
    return sum(edit.direction != "narrowed" for edit in edits)


def _content(context: Context) -> Hashable:
    lists = (_rules_of(context), context.tools, context.withheld)
    mode = context.permissions.mode if context.mode_place else None
    return (
        context.kind == "agent",
        mode,
        *(rules if rules is None else frozenset(rule[:2] for rule in rules) for rules in lists),
    )


def _rules_of(context: Context) -> Sequence[Rule]:
    """Those of its own file. It has no `own_rules` if its hooks or its mode set it apart as well."""
    if context.own_rules is not None or context.place is None:
        return context.own_rules or ()
    return [rule for rule in context.permissions.rules if rule.place.file == context.place.file]


def _compared(pair: Pair, old: Context, new: Context, knowledge: Knowledge) -> Iterator[AccessEdit]:
    if _content(old) == _content(new):
        return
    named = new if new.place else old
    yield from _own_rules(pair, _rules_of(old), _rules_of(new), named, knowledge)
    if place := new.mode_place or old.mode_place:
        side: Version = "head" if new.mode_place else "base"
        edits = mode_edits(old.permissions, new.permissions, place, side)
        yield from (edit._replace(text=f"{edit.text} in {named.label}") for edit in edits)
    if old.place and new.place:  # one that is new, or gone, has no tool that the main conversation lacks
        yield from tool_edits(old, new, knowledge)


def tool_edits(old: Context, new: Context, knowledge: Knowledge) -> Iterator[AccessEdit]:
    if (old.tools, old.withheld) != (None, ()):
        yield from _tools(new, old, "head", knowledge)
    if (new.tools, new.withheld) != (None, ()):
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
            yield in_words(pair.after, named, edit._replace(text=text))


def _tools(own: Context, other: Context, side: Version, knowledge: Knowledge) -> Iterator[AccessEdit]:
    """A tool that only one version of a subagent or a run has."""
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


def in_words(side: Permissions, context: Context, edit: AccessEdit) -> AccessEdit:
    if edit.shift is None:
        return edit
    call, before, after = edit.shift
    subject = "it" if context.place and context.place.keys else f"this {context.noun}"
    shift = f"while {subject} runs, `{describe(side, call)}` goes from {before} to {after}"
    return edit._replace(effect="; ".join(filter(None, (shift, edit.effect))), shift=None)
