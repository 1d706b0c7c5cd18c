"""What the checks on files have in common: naming a key, and saying what is lost with a value."""

import json
from collections.abc import Iterator
from typing import Any

from permlint.model.place import Keys, Place
from permlint.phrases import count, listed
from permlint.sources import values
from permlint.sources.edit import Append, Edit, Put

MOST_PER_FILE = 200  # findings of one check; more would only cost time, and show once these are mended


def key_name(keys: Keys) -> str:
    """Such as `hooks.Stop[0].matcher`, in backticks."""
    name = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys)
    return f"`{name.removeprefix('.')}`"


def written(value: Any) -> str:
    return f"`{json.dumps(value, ensure_ascii=False)}`"


def contents(settings: Any, kinds: tuple[str, ...] = ("deny", "ask")) -> str:
    """Such as `3 deny rules and 1 hook`; empty if the settings hold none of these."""
    counts = {f"{kind} rule": _count_rules(values.at(settings, ("permissions", kind))) for kind in kinds}
    counts["hook"] = _count_hooks(values.at(settings, ("hooks",)))
    phrases = [count(number, noun) for noun, number in counts.items() if number]
    return listed(phrases) if phrases else ""


def whole_file_lost(settings: Any) -> str:
    lost = contents(settings)
    return "Claude Code ignores the whole file" + (f", with its {lost}" if lost else "")


def absorb(place: Place, present: Any, extra: Any) -> Iterator[Edit]:
    """Edits that add to the value at a place whatever it lacks of `extra`."""
    if isinstance(present, dict) and isinstance(extra, dict):
        for key, member in extra.items():
            if key in present:
                yield from absorb(place.child(key), present[key], member)
            else:
                yield Put(place.child(key), member)
    elif isinstance(present, list) and isinstance(extra, list):
        known = set(map(repr, present))
        yield from (Append(place, item) for item in extra if repr(item) not in known)


def disagree(present: Any, extra: Any) -> bool:
    """Whether the two set something to different values, so that one cannot absorb the other."""
    if isinstance(present, dict) and isinstance(extra, dict):
        return any(disagree(present.get(key), member) for key, member in extra.items())
    return present is not None and present != extra and not (type(present) is type(extra) is list)


def holds_exemption(value: Any) -> bool:
    """Whether a value may hold a rule such as `Read(!x)`, which grants more once it is in a deny list."""
    return "(!" in repr(value)


def _count_rules(entries: Any) -> int:
    return sum(isinstance(entry, str) for entry in (entries if isinstance(entries, list) else [entries]))


def _count_hooks(value: Any) -> int:
    if isinstance(value, dict) and "hooks" not in value and ("type" in value or "command" in value):
        return 1
    return sum(_count_hooks(member) for _, member in values.members(value))
