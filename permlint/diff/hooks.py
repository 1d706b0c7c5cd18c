"""The hooks that start or stop running. Order, grouping, file and how a matcher is spelled do not count."""

import json
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from permlint.checks.hooks.matcher_parts import Alternative, dead_parts, parts_of, rule_pieces
from permlint.diff.change import AccessEdit, Risk, Version
from permlint.diff.pair import Pair
from permlint.diff.risk import facts
from permlint.diff.scripts import Launch, launch_of
from permlint.errors import PermlintError
from permlint.model import tools
from permlint.model.hook_matcher import is_broken, matches_everything, search
from permlint.model.hooks import EVENTS, FACTS, Handler
from permlint.model.permissions import Permissions
from permlint.sources.document import Document

_EVERYTHING = Alternative(".*", exact=False)
_SWITCH = "disableAllHooks"


class _Hook(NamedTuple):
    """A handler with one alternative of its matcher."""

    part: Alternative
    handler: Handler
    launch: Launch


class _Action(NamedTuple):
    """What a hook does. Hooks that agree in this are the same but for where they fire."""

    holder: Hashable  # the hooks of a skill or an agent run only while it is in use
    fields: str
    code: tuple[Hashable, ...]


type _Hooks = dict[_Action, list[_Hook]]


def hook_edits(pair: Pair) -> Iterator[AccessEdit]:
    was_off, is_off = (side.setting(_SWITCH) is True for side in (pair.before, pair.after))
    if is_off and not was_off:
        effect = "no hook runs, and so no hook guards anything"
        yield AccessEdit("widened", "high", f"set `{_SWITCH}`", effect, *pair.place_of((_SWITCH,)))
        return
    unread: list[AccessEdit] = []
    old, new = _hooks(pair, "base", pair.before, unread), _hooks(pair, "head", pair.after, unread)
    new = _under_old_names(old, new, pair)
    yield from unread
    yield from _shortened(old, new)
    lost, gained = _missing(old, new), _missing(new, old)
    if was_off and not is_off and not gained:
        yield AccessEdit(
            "narrowed",
            "low",
            f"removed `{_SWITCH}`",
            "hooks can guard calls again",
            *pair.place_of((_SWITCH,)),
        )
    for action, hook in gained:
        handler = hook.handler
        same = next((entry for entry in lost if _differs_in_code(entry[0], action)), None)
        if same:
            lost.remove(same)
            yield from _recoded(same[1], hook)
            continue
        replaced = next((entry for entry in lost if _is_version_of(entry, (action, hook))), None)
        if replaced:
            lost.remove(replaced)
        is_known = action in old
        yield _gained(
            handler, "changed" if replaced or is_known else "turned on" if was_off else "added", is_known
        )
    for action, (_, handler, _) in lost:
        text = f"{'narrowed the matcher of' if action in new else 'removed'} {_name(handler)}"
        yield _lost(handler, text, "base")


def _recoded(old: _Hook, new: _Hook) -> Iterator[AccessEdit]:
    """The same hook, with other code behind it."""
    handler, guards = new.handler, new.handler.event in facts("guard_events")
    for was, now in zip(old.launch.scripts, new.launch.scripts, strict=False):
        if was.starts and not now.starts:
            deed = "took the executable bit from" if now.files else "deleted"
            yield _lost(handler, f"{deed} `{now.name}`, of {_name(handler)}", "head")
        elif was.meaning != now.meaning:
            name = now.changed_since(was)
            effect = "other code now runs unasked" + (", and may pass what it stopped" if guards else "")
            text = f"changed `{name}`, which {_name(handler)} runs"
            yield AccessEdit("widened", "high", text, effect, handler.place, "head")


def _lost(handler: Handler, text: str, side: Version) -> AccessEdit:
    if handler.event in facts("guard_events"):
        effect = "what it would have stopped now goes ahead"
        return AccessEdit("widened", "high", text, effect, handler.place, side)
    return AccessEdit("narrowed", "low", text, "it no longer runs there", handler.place, side)


def _shortened(old: _Hooks, new: _Hooks) -> Iterator[AccessEdit]:
    """A guard that times out lets the call through."""
    for action, hooks in new.items():
        handler = max((hook.handler for hook in hooks), key=_timeout)
        if action in old and handler.event in facts("guard_events") and handler.text("onFailure") != "block":
            was, now = max(_timeout(hook.handler) for hook in old[action]), _timeout(handler)
            if now < was:
                text = f"cut the timeout of {_name(handler)} from {was} to {now} seconds"
                effect = "a call goes ahead if the hook takes longer"
                yield AccessEdit("widened", "medium", text, effect, handler.place.child("timeout"), "head")


def _timeout(handler: Handler) -> float:
    written, usual = handler.fields.get("timeout"), facts("hook_timeouts")
    if isinstance(written, int | float):
        return written
    return int(min(usual.get(key, usual["command"]) for key in (handler.text("type"), handler.event)))


def _under_old_names(old: _Hooks, new: _Hooks, pair: Pair) -> _Hooks:
    """A skill or agent that is renamed keeps its hooks."""
    gone = {action[1:]: action for action in old if action.holder and action.holder not in pair.new}
    return {
        gone.pop(action[1:], action) if action.holder and action.holder not in pair.old else action: hooks
        for action, hooks in new.items()
    }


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


def _hooks(pair: Pair, side: Version, permissions: Permissions, unread: list[AccessEdit]) -> _Hooks:
    """The hooks that can fire, by what they do. `unread` gains those whose scripts cannot be compared."""
    project = pair.projects[side]
    is_locked = permissions.setting(_SWITCH) is True or permissions.setting("allowManagedHooksOnly") is True
    roles = {file.path: role for role, file in (pair.new if side == "head" else pair.old).items()}
    found: _Hooks = {}
    for file in (*project.documents, *project.background):
        if not file.dropped and (file.scope == "managed" or not is_locked):
            holder = None if file.kind == "settings" else roles.get(file.path)
            for handler in _handlers(file):
                try:
                    launch = launch_of(project, pair.other_files[side], handler)
                except PermlintError as error:
                    launch, text = (
                        Launch(handler.command, []),
                        f"cannot examine the script of {_name(handler)}",
                    )
                    unread.append(AccessEdit("undecided", "medium", text, str(error), handler.place, side))
                code = tuple(script.meaning for script in launch.scripts)
                hooks = (_Hook(part, handler, launch) for part in _live_parts(handler))
                found.setdefault(_Action(holder, _fields(handler, launch), code), []).extend(hooks)
    return {action: hooks for action, hooks in found.items() if hooks}


def _handlers(file: Document) -> Iterator[Handler]:
    for group in file.hook_groups:
        yield from (handler for handler in group.handlers if file.keeps(handler.place.keys))


def _fields(handler: Handler, launch: Launch) -> str:
    fields = {
        key: value.strip() if isinstance(value, str) else value
        for key, value in {**handler.fields, "command": launch.command}.items()
        if key not in ("statusMessage", "timeout") and value is not False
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


def _missing(own: _Hooks, other: _Hooks) -> list[tuple[_Action, _Hook]]:
    """Each action of `own` that runs somewhere that it does not in `other`, with a hook that shows it."""
    found = []
    for action, hooks in own.items():
        everywhere = other.get(action._replace(holder=None), ())
        theirs = {hook.part for hook in (*other.get(action, ()), *everywhere)}
        if hook := next((hook for hook in hooks if not _is_among(hook.part, theirs)), None):
            found.append((action, hook))
    return found


def _is_among(part: Alternative, others: set[Alternative]) -> bool:
    if part in others or _EVERYTHING in others:
        return True
    return part.exact and any(search(other.text, (part.text,)) for other in others if not other.exact)


def _differs_in_code(old: _Action, new: _Action) -> bool:
    return old[:2] == new[:2] and len(old.code) == len(new.code) and old.code != new.code


def _is_version_of(old: tuple[_Action, _Hook], new: tuple[_Action, _Hook]) -> bool:
    return old[0] == new[0] or old[1].handler[:2] == new[1].handler[:2]
