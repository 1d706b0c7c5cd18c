"""Guard hooks written where Claude Code cannot load them.

Rather than run without a hook that may be a guard, it drops the whole file. JSON Schema cannot say
"anywhere else", so this one condition is code.
"""

from collections.abc import Iterator
from typing import Any

from permlint.model.place import Keys
from permlint.sources import schema
from permlint.sources.values import members

_DEPTH = 4  # Claude Code looks no further down


def stray_guards(settings: dict[str, Any]) -> Iterator[Keys]:
    for key, value in settings.items():
        if key == "hooks":
            yield from _within_hooks(value)
        elif not _has_free_keys(key):
            yield from _search({key: value}, (), _DEPTH, groups=True)


def _has_free_keys(key: str) -> bool:
    """Whether the names under a top-level key are the user's own, as in `env`."""
    described = schema.child(schema.root(), key)
    return key == "mcpServers" if described is None else "properties" not in described


def _events() -> dict[str, schema.Schema]:
    events: dict[str, schema.Schema] = schema.root()["properties"]["hooks"]["properties"]
    return events


def _within_hooks(hooks: Any) -> Iterator[Keys]:
    if _is_group(hooks) or (isinstance(hooks, list) and any(isinstance(item, dict) for item in hooks)):
        yield ("hooks",)
    elif isinstance(hooks, dict):
        for key, value in hooks.items():
            named_like_an_event = key in _events() or isinstance(value, list)
            yield from _search(value, ("hooks", key), _DEPTH - 1, groups=not named_like_an_event)


def _search(value: Any, keys: Keys, depth: int, groups: bool) -> Iterator[Keys]:
    """Guard events, and with `groups` also hook groups that are under no event at all."""
    if groups and _is_group(value):
        yield keys
        return
    for key, member in members(value):
        event = _events().get(key) if isinstance(key, str) else None
        if event and event.get("x-invalid") == "drops-file" and member not in (None, []):
            yield (*keys, key)
        elif depth and isinstance(member, (dict, list)):
            yield from _search(member, (*keys, key), depth - 1, groups and not event)


def _is_group(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get("hooks"), list) and bool(value["hooks"])
