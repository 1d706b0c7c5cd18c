"""The edits to settings other than rules and hooks, as `rules/changes.yaml` describes them."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from permlint import data
from permlint.diff.change import AccessEdit, Risk, Version, opened_or_closed
from permlint.diff.entries import list_edits
from permlint.diff.pair import Pair
from permlint.diff.risk import facts
from permlint.knowledge.variables import effect_of
from permlint.model.permissions import Permissions
from permlint.model.place import Keys, Place
from permlint.model.shell.matching import is_suspended


def setting_edits(pair: Pair) -> Iterator[AccessEdit]:
    yield from mode_edits(pair.before, pair.after, *pair.place_of(("permissions", "defaultMode")))
    yield from _variables(pair)
    for name, switch in facts("switches").items():
        yield from _switch(pair, name, switch)
    for name, listed in facts("lists").items():
        if _counts(pair, name):
            yield from list_edits(pair, name, listed)
    for name, fact in _value_facts().items():
        keys = tuple(name.split("."))
        old, new = pair.before.setting(*keys), pair.after.setting(*keys)
        if (old or None) != (new or None) and _counts(pair, name):
            yield _edit(pair, keys, bool(new), fact["risk"], _assignment(name, old, new), fact["effect"])


def _value_facts() -> dict[str, Any]:
    names = data.load("rules/risks.yaml")["credential_commands"]
    return {**dict.fromkeys(names, facts("credential_command")), **facts("values")}


def kept_commands(pair: Pair) -> Iterator[tuple[str, str]]:
    """The settings that start the same command on both sides, each with that command."""
    for name, fact in _value_facts().items():
        keys = tuple(name.split("."))
        if fact.get("is_command") and pair.holders("head", keys) and _counts(pair, name):
            command = pair.after.setting(*keys)
            if isinstance(command, str) and command == pair.before.setting(*keys):
                yield name, command


def _counts(pair: Pair, name: str) -> bool:
    """The sandbox's own settings say nothing on a side where it is off."""
    return not name.startswith("sandbox.") or (_is_sandboxed(pair.before) and _is_sandboxed(pair.after))


def _is_sandboxed(side: Permissions) -> bool:
    return side.setting("sandbox", "enabled") is True


def mode_edits(before: Permissions, after: Permissions, place: Place, side: Version) -> Iterator[AccessEdit]:
    old, new = (facts("modes")[_mode_name(permissions)] for permissions in (before, after))
    steps = (
        new["freedom"] - old["freedom"],
        *(old.get(hold, 0) - new.get(hold, 0) for hold in ("refuses", "plans")),
    )
    text = f"changed the mode from `{before.mode}` to `{after.mode}`"
    if before.mode == after.mode:
        return  # only whether it classifies has changed, which that setting tells
    if max(steps) > 0:
        yield AccessEdit("widened", new["risk"], text, new["effect"], place, side)
    elif min(steps) < 0:
        yield AccessEdit("narrowed", old["risk"], text, new["effect"], place, side)
        for rule in after.rules:
            if (rule.kind, rule.tool) == ("allow", "Bash") and is_suspended(before, rule) > is_suspended(
                after, rule
            ):
                effect = f"`{rule.text}`, which that mode set aside, counts again"
                yield AccessEdit("widened", "high", text, effect, place, side)
                break


def _mode_name(permissions: Permissions) -> str:
    is_classified = permissions.mode == "plan" and permissions.with_mode("plan").classifies
    return "classified plan" if is_classified else permissions.mode


def _switch(pair: Pair, name: str, switch: Mapping[str, Any]) -> Iterator[AccessEdit]:
    paths = [tuple(each.split(".")) for each in (name, switch.get("also")) if each]
    old, new = (
        next((value for keys in paths if (value := side.setting(*keys)) is not None), None)
        for side in (pair.before, pair.after)
    )
    was_loose, is_loose = _is_loose(old, switch), _is_loose(new, switch)
    text = _assignment(name, old, new)
    if (
        name == "sandbox.autoAllowBashIfSandboxed"
    ):  # it takes prompts away, so it counts as the sandbox comes on
        was_loose, is_loose = was_loose and _is_sandboxed(pair.before), is_loose and _is_sandboxed(pair.after)
        if not _is_sandboxed(pair.after):
            return
        text = text if old != new else f"turned on the sandbox, with `{name}`"
    elif name != "sandbox.enabled" and not _counts(pair, name):
        return
    if was_loose != is_loose:
        keys = next(
            keys
            for keys in paths
            if pair.before.setting(*keys) != pair.after.setting(*keys) or keys == paths[-1]
        )
        yield _edit(pair, keys, is_loose, switch["risk"], text, switch["effect"])


def _is_loose(value: Any, switch: Mapping[str, Any]) -> bool:
    value = switch.get("default") if value is None else value
    return bool((bool(value) if isinstance(switch["loose"], bool) else value) == switch["loose"])


def _variables(pair: Pair) -> Iterator[AccessEdit]:
    """A value is never shown: it may be a secret."""
    old, new = (side.setting("env") or {} for side in (pair.before, pair.after))
    for name in {**old, **new}:
        was, now = str(old.get(name, "")), str(new.get(name, ""))
        risky = effect_of(name, now) if was != now else None
        if effect := risky or (was != now and effect_of(name, was)):
            verb = "changed" if was and now else "set" if now else "removed"
            yield _edit(pair, ("env", name), bool(risky), "high", f"{verb} `{name}` in `env`", f"it {effect}")
        if (guard := facts("guard_variables").get(name)) and is_on(was) != is_on(now):
            text = f"turned {'off' if is_on(was) else 'on'} `{name}` in `env`"
            yield _edit(pair, ("env", name), is_on(was), guard["risk"], text, guard["effect"])


def is_on(value: str) -> bool:
    return value.strip().lower() in facts("on_values")


def _assignment(name: str, old: Any, new: Any) -> str:
    if new is None:
        return f"removed `{name}`"
    shown = new if isinstance(new, str) else json.dumps(new)
    return f"{'set' if old is None else 'changed'} `{name}` to `{shown}`"


def _edit(pair: Pair, keys: Keys, widens: bool, risk: Risk, text: str, effect: str) -> AccessEdit:
    return opened_or_closed(widens, risk, text, effect, *pair.place_of(keys))
