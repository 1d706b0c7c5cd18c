"""The entries that a list or map in the settings has gained and lost."""

import json
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from permlint.analysis.relations import covering
from permlint.diff.change import OPPOSITE, AccessEdit, Version, opened_or_closed
from permlint.diff.pair import Pair
from permlint.diff.risk import Rating, sensitive_files
from permlint.model.permissions import Permissions
from permlint.model.place import Keys, Place
from permlint.model.rule import parse_rule, write_rule

_AS_RULE = {"command": ("Bash", ""), "host": ("WebFetch", "domain:")}


def list_edits(pair: Pair, name: str, listed: Mapping[str, Any]) -> Iterator[AccessEdit]:
    keys: Keys = tuple(name.split("."))
    sides: dict[Version, Permissions] = {"head": pair.after, "base": pair.before}
    is_set = {side: bool(pair.holders(side, keys)) for side in sides}
    if listed.get("closed") and is_set["base"] != is_set["head"]:
        yield _opening(pair, name, keys, listed, opens=is_set["base"])
        return
    if listed.get("vetoes"):
        yield from _lost_vetoes(pair, name, listed)
    entries = {side: _entries(pair, side, sides[side], keys) for side in sides}
    for side, opposite in OPPOSITE.items():
        own, other = entries[side], entries[opposite]
        if own.keys() <= other.keys() or ("moot" in listed and sides[opposite].setting(listed["moot"])):
            continue
        is_contained = _container(sides[opposite], name, listed.get("entries"), list(other))
        for entry, place in own.items():
            if entry not in other and not is_contained(entry):
                widens = listed.get("grants", False) == (side == "head")
                risk, effect = _rating(sides[side], entry, listed)
                text = (
                    f"added `{entry}` to `{name}`" if side == "head" else f"removed `{entry}` from `{name}`"
                )
                yield opened_or_closed(widens, risk, text, effect, place, side)


def _lost_vetoes(pair: Pair, name: str, listed: Mapping[str, Any]) -> Iterator[AccessEdit]:
    keys = name.split(".")
    old, new = (side.setting(*keys) or {} for side in (pair.before, pair.after))
    for entry in (entry for entry, value in old.items() if value is False and entry not in new):
        text = f"removed `{entry}: false` from `{name}`"
        effect = f"if a user's own settings turn it on, {listed['effect']}"
        yield AccessEdit("undecided", listed["risk"], text, effect, *pair.place_of((*keys, entry)))


def _opening(pair: Pair, name: str, keys: Keys, listed: Mapping[str, Any], opens: bool) -> AccessEdit:
    if opens:
        effect = "without the list, everything is allowed"
        return AccessEdit("widened", listed["risk"], f"removed `{name}`", effect, *pair.place_of(keys))
    return AccessEdit(
        "narrowed", listed["risk"], f"set `{name}`", "only what it lists is allowed", *pair.place_of(keys)
    )


def _entries(pair: Pair, side: Version, permissions: Permissions, keys: Keys) -> dict[str, Place]:
    """The entries in force as text, each with the place where it is written."""
    found: dict[str, Place] = {}
    in_force = set(_members(permissions.setting(*map(str, keys))).values())
    for file in pair.holders(side, keys):
        written = file.spelling(keys)
        for key, entry in _members(file.get(*written)).items():
            if entry in in_force:
                found.setdefault(entry, file.place.child(*written, key))
    return found


def _members(value: Any) -> dict[str | int, str]:
    if isinstance(value, dict):
        return {
            key: key if member is True else f"{key}: {_text(member)}"
            for key, member in value.items()
            if member
        }
    return dict(enumerate(map(_text, value))) if isinstance(value, list) else {}


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, sort_keys=True, ensure_ascii=False)


def _container(side: Permissions, name: str, syntax: str | None, entries: list[str]) -> Callable[[str], bool]:
    """A test of whether an entry adds nothing to these."""
    if syntax == "folder":
        folders = set(side.directories if name.startswith("permissions.") else map(side.absolute, entries))
        return lambda entry: not folders.isdisjoint(_folder_and_parents(side.absolute(entry)))
    if syntax is None:
        return lambda _: False
    tool, lead = _AS_RULE[syntax]
    patterns = side.with_rules(parse_rule(write_rule(tool, lead + entry), "allow") for entry in entries)
    return lambda entry: bool(
        covering(patterns, parse_rule(write_rule(tool, lead + entry), "allow"), ["allow"])
    )


def _folder_and_parents(path: str) -> list[str]:
    return [path, *(path[:at] or "/" for at, letter in enumerate(path) if letter == "/")]


def _rating(side: Permissions, entry: str, listed: Mapping[str, Any]) -> Rating:
    if listed.get("entries") == "folder":
        folder = side.absolute(entry)
        for path, what in sensitive_files(side).items():
            if folder in _folder_and_parents(path):
                return Rating("high", f"{listed['effect']}, and it holds {what}")
    return Rating("high" if entry == "*" else listed["risk"], listed["effect"])
