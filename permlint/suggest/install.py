"""Adding the recording hook to a settings file, and taking it out again."""

import re
import sys

from permlint.model.hooks import Handler, groups_in
from permlint.model.place import Place
from permlint.sources.document import Document
from permlint.sources.edit import Append, Put, Remove
from permlint.sources.writer import edited

_EVENT = "PermissionRequest"


def recorder() -> dict[str, object]:
    """The handler names this interpreter, since permlint may not be on Claude Code's PATH.

    With `args` no shell reads the path. The hook runs in the project's folder, and `-E -P` keep Python from
    importing anything there.
    """
    arguments = ["-E", "-P", "-m", "permlint", "log", "record"]
    return {"type": "command", "command": sys.executable, "args": arguments, "timeout": 5}


def with_recorder(document: Document) -> Document:
    """A recorder that is there already is pointed at this installation, and keeps its other fields."""
    present = _recorders(document)
    if not present:
        return edited(document, [Append(document.place.child("hooks", _EVENT), {"hooks": [recorder()]})])
    wanted = {key: recorder()[key] for key in ("command", "args")}
    stale = [(one, key) for one in present for key in wanted if one.fields.get(key) != wanted[key]]
    return edited(document, [Put(one.place.child(key), wanted[key]) for one, key in stale])


def without_recorder(document: Document) -> Document:
    while present := _recorders(document):
        document = edited(document, [Remove(_with_what_it_leaves_empty(document, present[0].place))])
    return document


def _recorders(document: Document) -> list[Handler]:
    return [
        handler
        for group in groups_in(document.get("hooks"), document.place.child("hooks"))
        for handler in group.handlers
        if group.event == _EVENT and _is_recorder(handler)
    ]


def _is_recorder(handler: Handler) -> bool:
    """Under any path, but not as one step of someone's own script."""
    line = handler.line.strip()
    is_alone = handler.arguments is not None or not re.search(r"[;&|\n]", line)
    return is_alone and bool(re.search(r"""\bpermlint(\.exe)?["']? log record$""", line))


def _with_what_it_leaves_empty(document: Document, handler: Place) -> Place:
    keys = handler.keys  # hooks, the event, a group, hooks, a handler
    if len(document.get(*keys[:-1])) == 1:
        keys = keys[:-2]
        while len(keys) > 1 and len(document.get(*keys[:-1])) == 1:
            keys = keys[:-1]
    return Place(document.path, keys)
