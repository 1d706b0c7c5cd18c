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


def without(value: Any, paths: Iterable[Keys]) -> Any:
    """The value less whatever the paths name. Parts that do not change are shared."""
    below: dict[str | int, list[Keys]] = defaultdict(list)
    for path in paths:
        below[path[0]].append(path[1:])
    if not below or not isinstance(value, (dict, list)):
        return value
    members = value.items() if isinstance(value, dict) else enumerate(value)
    kept = {
        key: without(member, below.get(key, ())) for key, member in members if () not in below.get(key, ())
    }
    return kept if isinstance(value, dict) else list(kept.values())
