"""Follows one hook from its command through the scripts that it starts."""

import re
from collections.abc import Iterable

from permlint.errors import PermlintError
from permlint.model.hook_input import tools_of
from permlint.model.hooks import Handler
from permlint.model.place import Place
from permlint.sources import limits
from permlint.sources.hook_code.facts import Conduct, Unreadable
from permlint.sources.hook_code.launch import Launcher
from permlint.sources.hook_code.replies import replies_of
from permlint.sources.hook_code.shell import ShellScript
from permlint.sources.hook_code.values import UNKNOWN, Constant, Listing, Spot, Value
from permlint.sources.hook_code.world import World
from permlint.sources.hook_scripts import HOME, PLUGIN, PROJECT, Script, commands_of, locate_script
lazy from permlint.sources.project import Project


def read_hook(project: Project, handler: Handler, variables: Iterable[str]) -> Conduct:
    """`variables` are those that the settings set."""
    holder, place = project.document(handler.place.file), handler.place.child("command")
    environment: dict[str, Value] = dict.fromkeys(variables, UNKNOWN)
    folders = {"CLAUDE_PROJECT_DIR": PROJECT, "PWD": PROJECT, "HOME": HOME}
    if holder.kind != "settings" or holder.plugin:
        folders["CLAUDE_PLUGIN_ROOT"] = PLUGIN
    environment |= {name: Constant(folder) for name, folder in folders.items()}
    world = World(handler.event, tools_of(handler), environment)
    conduct, listings = world.conduct, dict[str, Listing | None]()

    def listing_at(name: str) -> Listing | None:
        if name not in listings:
            path = locate_script(project, holder, Script(name, None, None))
            listings[name] = _listing(project, path, name, place) if path else None
        if listing := listings[name]:
            conduct.scripts[listing.place.file] = None
        return listing

    shell = ShellScript(Launcher(world, listing_at), Listing(handler.command, place), [])
    try:
        if handler.arguments is None:
            status, _ = world.process(shell.run)
        else:
            spot = Spot(place, handler.command)
            words = [Constant(word, spot) for word in commands_of(handler)[0].words]
            status, _ = world.process(lambda: shell.start(words, spot))
    except Unreadable as unreadable:
        conduct.unread.append(unreadable)
    except RecursionError:
        conduct.unread.append(Unreadable("it is nested too deeply"))
    else:
        conduct.statuses += (
            [(one, route) for one, route in world.options(status)] if not conduct.unread else []
        )
    if not conduct.unread:
        conduct.replies = replies_of(conduct, handler.event)
        return conduct
    silent = Conduct()  # half a reading proves nothing
    silent.unread, silent.scripts, silent.is_partial = conduct.unread, conduct.scripts, True
    silent.remote_code = conduct.remote_code
    return silent


def _listing(project: Project, path: str, name: str, hook: Place) -> Listing | None:
    if re.search(r"/(?:node_modules|\.?venv)/", name):
        return None
    shown = name.partition("/")[2]
    try:
        script = project.script(path)
    except PermlintError as error:
        raise Unreadable(str(error).replace(path, f"`{shown}`"), hook) from None
    if script is None:
        return None
    if len(script.data or b"") > limits.MAX_SCRIPT_BYTES:
        raise Unreadable(f"`{shown}` is larger than {limits.MAX_SCRIPT_BYTES >> 10} KB", hook)
    if "\0" in script.text:
        raise Unreadable(f"`{shown}` is not text", hook)
    is_shell = not path.endswith((".py", "js", "ts")) and "python" not in script.text[:80]
    text = script.text.replace("\r\n", " \n") if is_shell else script.text
    return Listing(text, Place(path, offsets=(0, len(text))), name)
