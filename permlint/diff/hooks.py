"""The hooks that start or stop running. Order, grouping, file and how a matcher is spelled do not count."""

import json
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from permlint.checks.hooks.matcher_parts import Alternative, dead_parts, parts_of, rule_pieces
from permlint.diff.change import AccessEdit, Risk, Version
from permlint.diff.pair import Pair
from permlint.diff.risk import facts
from permlint.model import tools
from permlint.model.hook_matcher import is_broken, matches_everything, search
from permlint.model.hooks import EVENTS, FACTS, Handler, groups_in
from permlint.model.permissions import Permissions
from permlint.sources.document import Document

_EVERYTHING = Alternative(".*", exact=False)
_SWITCH = "disableAllHooks"


class _Hook(NamedTuple):
    """A handler with one alternative of its matcher."""

    part: Alternative
    handler: Handler


def hook_edits(pair: Pair) -> Iterator[AccessEdit]:
    was_off, is_off = (side.setting(_SWITCH) is True for side in (pair.before, pair.after))
    if is_off and not was_off:
        effect = "no hook runs, and so no hook guards anything"
        yield AccessEdit("widened", "high", f"set `{_SWITCH}`", effect, *pair.place_of((_SWITCH,)))
        return
    old, new = _hooks(pair, "base", pair.before), _hooks(pair, "head", pair.after)
    lost, gained = _missing(old, new), _missing(new, old)
    if was_off and not is_off and not gained:
        yield AccessEdit(
            "narrowed",
            "low",
            f"removed `{_SWITCH}`",
            "hooks can guard calls again",
            *pair.place_of((_SWITCH,)),
        )
    for action, handler in gained:
        replaced = next((entry for entry in lost if _is_version_of(entry, (action, handler))), None)
        if replaced:
            lost.remove(replaced)
        is_known = action in old
        yield _gained(
            handler, "changed" if replaced or is_known else "turned on" if was_off else "added", is_known
        )
    for action, handler in lost:
        text = f"{'narrowed the matcher of' if action in new else 'removed'} {_name(handler)}"
        if handler.event in facts("guard_events"):
            yield AccessEdit(
                "widened", "high", text, "what it would have stopped now goes ahead", handler.place, "base"
            )
        else:
            yield AccessEdit("narrowed", "low", text, "it no longer runs there", handler.place, "base")


def _gained(handler: Handler, verb: str, is_known: bool) -> AccessEdit:
    if is_known:
        text = f"changed the matcher of {_name(handler)}"
        return AccessEdit("widened", "medium", text, "it runs where it did not before", handler.place, "head")
    effects = {
        "command": "the command runs unasked, outside any sandbox",
        "http": "the session's data is sent there",
    }
    effect = effects.get(handler.text("type"), "it runs unasked")
    if handler.event in FACTS["deciding_events"]:
        effect += ", and it can approve calls"
    risk: Risk = "high" if handler.text("type") in effects else "medium"
    return AccessEdit("widened", risk, f"{verb} {_name(handler)}", effect, handler.place, "head")


def _name(handler: Handler) -> str:
    what = next(filter(None, map(handler.text, ("command", "url", "prompt", "tool"))), "")
    words = " ".join([what.strip(), *(handler.arguments or ())])
    matcher = "" if matches_everything(handler.matcher) else f" for `{handler.matcher}`"
    condition = f" if `{handler.text('if')}`" if handler.text("if") else ""
    return f"the {handler.event} hook `{words}`{matcher}{condition}"


def _hooks(pair: Pair, side: Version, permissions: Permissions) -> dict[Hashable, list[_Hook]]:
    """The hooks that can fire, by what they do."""
    project = pair.projects[side]
    is_locked = permissions.setting(_SWITCH) is True or permissions.setting("allowManagedHooksOnly") is True
    roles = {file.path: role for role, file in (pair.new if side == "head" else pair.old).items()}
    found: dict[Hashable, list[_Hook]] = {}
    for file in (*project.documents, *project.background):
        if not file.dropped and (file.scope == "managed" or not is_locked):
            # The hooks of a skill or an agent run only while it is in use.
            holder = None if file.kind == "settings" else roles.get(file.path)
            for handler in _handlers(file):
                hooks = (_Hook(part, handler) for part in _live_parts(handler))
                found.setdefault((holder, _action(handler)), []).extend(hooks)
    return {action: hooks for action, hooks in found.items() if hooks}


def _handlers(file: Document) -> Iterator[Handler]:
    for group in groups_in(file.get("hooks"), file.place.child("hooks")):
        yield from (handler for handler in group.handlers if file.keeps(handler.place.keys))


def _action(handler: Handler) -> str:
    """A guard that times out lets the call through, so only for a guard does the timeout count."""
    ignored = ("statusMessage",) if handler.event in facts("guard_events") else ("statusMessage", "timeout")
    fields = {
        key: value.strip() if isinstance(value, str) else value
        for key, value in handler.fields.items()
        if key not in ignored and value is not False
    }
    return json.dumps([handler.event, fields], sort_keys=True, default=str)


def _live_parts(handler: Handler) -> list[Alternative]:
    event, matcher = EVENTS[handler.event], handler.matcher
    if event.tests is None or matches_everything(matcher):
        return [_EVERYTHING]
    parts = parts_of(matcher, event)
    if not all(part.exact for part in parts) and is_broken(matcher):
        return []
    dead = {part.text for part in dead_parts(matcher, handler.event) if not part.doubtful}
    if rules := rule_pieces(matcher):
        return [Alternative(name, exact=False) for name, content in rules if content is None]
    live = (part for part in parts if part.text not in dead)
    return [
        part._replace(text=tools.ALIASES.get(part.text, part.text)) if part.exact else part for part in live
    ]


def _missing(
    own: dict[Hashable, list[_Hook]], other: dict[Hashable, list[_Hook]]
) -> list[tuple[Hashable, Handler]]:
    """Each action of `own` that runs somewhere that it does not in `other`, with a handler that shows it."""
    found = []
    for action, hooks in own.items():
        theirs = {hook.part for hook in other.get(action, ())}
        if handler := next((hook.handler for hook in hooks if not _is_among(hook.part, theirs)), None):
            found.append((action, handler))
    return found


def _is_among(part: Alternative, others: set[Alternative]) -> bool:
    if part in others or _EVERYTHING in others:
        return True
    return part.exact and any(search(other.text, (part.text,)) for other in others if not other.exact)


def _is_version_of(old: tuple[Hashable, Handler], new: tuple[Hashable, Handler]) -> bool:
    return old[0] == new[0] or (old[1].event, old[1].matcher) == (new[1].event, new[1].matcher)
