"""Adding permlint's own hooks to a settings file, and taking them out again."""

import re
import sys
from typing import NamedTuple

from permlint.commands.options import new_parser
from permlint.model.hooks import Handler, groups_in
from permlint.model.place import Place
from permlint.report.terminal import printable, say
from permlint.sources.document import Document
from permlint.sources.edit import Append, Put, Remove
from permlint.sources.locate import shown_path
from permlint.sources.target import TARGETS, load_target, require_loaded
from permlint.sources.writer import edited, write


class OwnHook(NamedTuple):
    """The hook that runs `permlint COMMAND ACTION`."""

    command: str
    action: str
    events: tuple[str, ...]
    timeout: int  # seconds
    outcome: str  # a sentence on what happens once it is installed


def change_hook(hook: OwnHook, argv: list[str], description: str | None, epilog: str) -> int:
    """The `install` and `uninstall` actions of a command."""
    parser = new_parser(hook.command, description, epilog)
    parser.add_argument("action", choices=("install", "uninstall", hook.action), metavar="ACTION")
    parser.add_argument(
        "target", nargs="?", default="user", metavar="TARGET", help=f"{TARGETS} (default: user)"
    )
    arguments = parser.parse_args(argv)
    target = load_target(arguments.target)
    installs = arguments.action == "install"
    if installs or target.fault:
        require_loaded(target)
    text = (_with_hook if installs else _without_hook)(target, hook).text
    name = printable(shown_path(target.path))
    if text == target.text:
        print(f"The hook is {'already' if installs else 'not'} in {name}.")
        return 0
    write(target, text)
    if not installs:
        print(f"Removed the hook from {name}.")
        return 0
    say(f"Added the hook to {name}. {hook.outcome}")
    if target.scope == "project":
        say("It names this machine's Python, so it will not work for others who share the file.")
    return 0


def _with_hook(document: Document, hook: OwnHook) -> Document:
    """A handler that is there already is pointed at this installation, and keeps its other fields.

    It names this interpreter, since permlint may not be on Claude Code's PATH. With `args` no shell reads
    the path. The hook runs in the project's folder, and `-E -P` keep Python from importing anything there.
    """
    start = {"command": sys.executable, "args": ["-E", "-P", "-m", "permlint", hook.command, hook.action]}
    present = _handlers(document, hook)
    stale = [(one, key) for one in present for key in start if one.fields.get(key) != start[key]]
    document = edited(document, [Put(one.place.child(key), start[key]) for one, key in stale])
    group = {"hooks": [{"type": "command", **start, "timeout": hook.timeout}]}
    for event in hook.events:
        if all(one.event != event for one in present):
            document = edited(document, [Append(document.place.child("hooks", event), group)])
    return document


def _without_hook(document: Document, hook: OwnHook) -> Document:
    while present := _handlers(document, hook):
        document = edited(document, [Remove(_with_what_it_leaves_empty(document, present[0].place))])
    return document


def _handlers(document: Document, hook: OwnHook) -> list[Handler]:
    return [
        handler
        for group in groups_in(document.get("hooks"), document.place.child("hooks"))
        for handler in group.handlers
        if group.event in hook.events and _runs(handler, hook)
    ]


def _runs(handler: Handler, hook: OwnHook) -> bool:
    """Under any path, but not as one step of someone's own script."""
    line = handler.line.strip()
    is_alone = handler.arguments is not None or not re.search(r"[;&|\n]", line)
    return is_alone and bool(re.search(rf"""\bpermlint(\.exe)?["']? {hook.command} {hook.action}$""", line))


def _with_what_it_leaves_empty(document: Document, handler: Place) -> Place:
    keys = handler.keys  # hooks, the event, a group, hooks, a handler
    if len(document.get(*keys[:-1])) == 1:
        keys = keys[:-2]
        while len(keys) > 1 and len(document.get(*keys[:-1])) == 1:
            keys = keys[:-1]
    return Place(document.path, keys)
