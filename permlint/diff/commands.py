"""Other code behind a command setting or an MCP server that is itself unchanged."""

from collections.abc import Iterator, Mapping
from typing import Any

from permlint.diff.change import AccessEdit
from permlint.diff.pair import Pair
from permlint.diff.settings import kept_commands
from permlint.errors import PermlintError
from permlint.model.place import Place
lazy from permlint.diff.scripts import launch_of
lazy from permlint.diff.servers import kept_servers
lazy from permlint.model.hooks import Handler


def command_edits(pair: Pair) -> Iterator[AccessEdit]:
    for name, command in kept_commands(pair):
        keys = tuple(name.split("."))
        if holders := pair.holders("base", keys):
            was, now = (file.place.child(*keys) for file in (holders[0], pair.holders("head", keys)[0]))
            yield from _recoded(pair, f"`{name}`", {"command": command}, was, now)
    for old, new in kept_servers(pair) if pair.projects["head"].servers else ():
        name, places = f"the MCP server `{new.name}`", (old.place.key, new.place.key)
        if new.words:
            yield from _recoded(pair, name, {"command": new.words[0], "args": new.words[1:]}, *places)
        if helper := new.text("headersHelper"):
            yield from _recoded(pair, f"`headersHelper` of {name}", {"command": helper}, *places)


def _recoded(
    pair: Pair, starter: str, fields: Mapping[str, Any], old_place: Place, place: Place
) -> Iterator[AccessEdit]:
    """`fields` describe the command as those of a hook would."""
    handler = Handler("", "", {"type": "command", **fields}, place)
    try:
        old = launch_of(pair.projects["base"], pair.other_files["base"], handler._replace(place=old_place))
        new = launch_of(pair.projects["head"], pair.other_files["head"], handler)
    except PermlintError as error:
        text = f"cannot examine the script of {starter}"
        yield AccessEdit("undecided", "medium", text, str(error), place, "head")
        return
    for was, now in zip(old.scripts, new.scripts, strict=False):
        if was.starts and not now.starts:
            text = f"{'took the executable bit from' if now.files else 'deleted'} `{now.name}`, of {starter}"
            yield AccessEdit("narrowed", "low", text, "it no longer starts", place, "head")
        elif was.meaning != now.meaning:
            text = f"changed `{now.changed_since(was)}`, which {starter} runs"
            yield AccessEdit("widened", "high", text, "other code now runs unasked", place, "head")
