"""Hook groups and handlers, read from a `hooks` value of any shape, and which of them fire for a call."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from permlint import data
from permlint.model.call import Call
from permlint.model.hook_matcher import selects_tool
from permlint.model.permissions import Permissions
from permlint.model.place import Place
lazy from permlint.model.hook_condition import holds


class Event(NamedTuple):
    tests: str | None = None  # what the matcher is compared with
    values: Sequence[str] = ()
    open: bool = False
    narrow: bool = False
    blocks: bool = False

    @property
    def has_tool(self) -> bool:
        return self.tests == "tool name"


FACTS: dict[str, Any] = data.load("rules/hooks.yaml")
EVENTS = {name: Event(**facts) for name, facts in FACTS["events"].items()}


class Handler(NamedTuple):
    event: str
    matcher: str
    fields: Mapping[str, Any]  # as written
    place: Place

    def text(self, key: str) -> str:
        """A field's value, or "" unless it is a string."""
        value = self.fields.get(key)
        return value if isinstance(value, str) else ""

    @property
    def command(self) -> str:
        return self.text("command")

    @property
    def arguments(self) -> list[str] | None:
        """The arguments of the exec form, which runs without a shell; None for the shell form."""
        listed = self.fields.get("args")
        return [word for word in listed if isinstance(word, str)] if isinstance(listed, list) else None

    @property
    def is_async(self) -> bool:
        return self.fields.get("async") is True or self.fields.get("asyncRewake") is True

    @property
    def line(self) -> str:
        """The command with any arguments, to search in."""
        return " ".join((self.command, *(self.arguments or ())))


class Group(NamedTuple):
    event: str
    matcher: str  # "" where there is none
    handlers: tuple[Handler, ...]
    place: Place


def groups_in(hooks: Any, place: Place) -> Iterator[Group]:
    """The groups of known events. What has the wrong shape is passed over."""
    for event, entries in hooks.items() if isinstance(hooks, Mapping) else ():
        for number, entry in _objects(entries if event in EVENTS else None):
            matcher, at = entry.get("matcher", ""), place.child(event, number)
            if isinstance(matcher, str):
                listed = _objects(entry.get("hooks"))
                handlers = (Handler(event, matcher, fields, at.child("hooks", n)) for n, fields in listed)
                yield Group(event, matcher, tuple(handlers), at)


def _objects(value: Any) -> list[tuple[int, Mapping[str, Any]]]:
    items = enumerate(value) if isinstance(value, list) else ()
    return [(number, item) for number, item in items if isinstance(item, Mapping)]


def firing(permissions: Permissions, call: Call, event: str = "PreToolUse") -> list[Handler]:
    """The handlers that run for a call. Their places are in the merged settings, not in a file."""
    if permissions.setting("disableAllHooks") is True or call.tool == "EndConversation":
        return []
    found: dict[tuple[str, ...], Handler] = {}
    for group in groups_in(permissions.setting("hooks"), Place("", ("hooks",))):
        if group.event == event and selects_tool(group.matcher, call.tool) is not False:
            for handler in group.handlers:
                if _passes(handler.text("if"), permissions, call):
                    found.setdefault(_identity(handler), handler)
    return list(found.values())


def _passes(condition: str, permissions: Permissions, call: Call) -> bool:
    if not condition:
        return True
    return holds(condition, permissions, call)


def _identity(handler: Handler) -> tuple[str, ...]:
    """Handlers that agree in these run once."""
    keys = ("type", "command", "args", "shell", "url", "server", "tool", "input", "prompt", "if")
    return tuple(repr(handler.fields.get(key)) for key in keys)
