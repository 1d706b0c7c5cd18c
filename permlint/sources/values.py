"""JSON values of any shape, read and changed by key path."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from permlint.model.place import Keys


def at(value: Any, keys: Keys) -> Any:
    """The value at a key path; None if there is none."""
    for key in keys:
        if isinstance(value, dict):
            value = value.get(key)
        elif isinstance(value, list) and isinstance(key, int) and 0 <= key < len(value):
            value = value[key]
        else:
            return None
    return value


def members(value: Any) -> Iterable[tuple[str | int, Any]]:
    """The members of an object or the items of a list, with their keys; nothing for a scalar."""
    if isinstance(value, dict):
        return value.items()
    return enumerate(value) if isinstance(value, list) else ()


def without(value: Any, paths: Iterable[Keys]) -> Any:
    """The value less whatever the paths name. Parts that do not change are shared."""
    below: dict[str | int, list[Keys]] = defaultdict(list)
    for path in paths:
        below[path[0]].append(path[1:])
    if not below or not isinstance(value, (dict, list)):
        return value
    kept = {
        key: without(member, below.get(key, ()))
        for key, member in members(value)
        if () not in below.get(key, ())
    }
    return kept if isinstance(value, dict) else list(kept.values())


def replacing(whole: Any, keys: Keys, value: Any) -> Any:
    """A copy with `value` at a key path, and with the objects that lead to it."""
    if not keys:
        return value
    key, inner = keys[0], replacing(at(whole, keys[:1]), keys[1:], value)
    if isinstance(key, int):
        return [*whole[:key], inner, *whole[key + 1 :]]
    return {**(whole if isinstance(whole, dict) else {}), key: inner}
