"""Reads the JSON files that are not settings: manifests, marketplaces and files of MCP servers."""

from collections.abc import Iterator

from permlint.model.place import Keys
from permlint.model.rule import Kind
from permlint.sources import json_text
from permlint.sources.reading import Reading, Unexamined, as_rule_list, splits_in
from permlint.sources.spans import Node, read_tree

_PATH_KEYS = ("hooks", "mcpServers", "skills", "commands", "agents")
_STARTS_PROGRAMS = "it starts language servers or monitors, whose commands permlint does not read"


def read_json(text: str) -> Reading:
    fault, tree = json_text.parse(text).fault, read_tree(text)
    return Reading(tree if tree.members is not None else Node(0, 0, opener="{"), fault)


def read_template(text: str) -> Reading:
    unexamined = Unexamined("it is a template of settings; lint the file that it produces")
    return Reading(Node(0, 0, opener="{"), unexamined=[unexamined])


def read_programs(text: str) -> Reading:
    return Reading(Node(0, 0, opener="{"), unexamined=[Unexamined(_STARTS_PROGRAMS)])


def read_servers(text: str) -> Reading:
    """In a plugin, the servers may also stand at the top."""
    reading = read_json(text)
    return reading._replace(server_maps=[("mcpServers",) if reading.tree.child("mcpServers") else ()])


def read_manifest(text: str) -> Reading:
    return _with_plugins(read_json(text), [()], text)


def read_marketplace(text: str) -> Reading:
    """Each entry can hold all that a manifest can."""
    reading = read_json(text)
    entries = reading.tree.child("plugins")
    count = len(entries.children or ()) if entries and entries.members is None else 0
    return _with_plugins(reading, [("plugins", number) for number in range(count)], text)


def _with_plugins(reading: Reading, places: list[Keys], text: str) -> Reading:
    rule_lists: list[tuple[Kind, Keys]] = []
    hook_maps: list[Keys] = []
    splits, unexamined, ignored = [*reading.splits], [*reading.unexamined], [*reading.ignored]
    for keys in places:
        manifest = reading.tree.nearest(keys)[0]
        commands, hooks = manifest.child("commands"), manifest.child("hooks")
        for name, command in (commands.members or {}).items() if commands else ():
            if (listed := command.child("allowedTools")) and listed.child(0):
                splits += splits_in(listed, text, "allow")
                listed.children = as_rule_list(listed, text).children
                rule_lists.append(("allow", (*keys, "commands", name, "allowedTools")))
        if hooks and hooks.members is not None:
            hook_maps.append((*keys, "hooks"))
        elif hooks:
            hook_maps += ((*keys, "hooks", number) for number in range(len(hooks.children or ())))
        unexamined += _unexamined(manifest)
        ignored += _bad_paths(manifest)
    servers = [(*keys, "mcpServers") for keys in places]
    return Reading(reading.tree, reading.fault, rule_lists, hook_maps, servers, unexamined, ignored, splits)


def _unexamined(manifest: Node) -> Iterator[Unexamined]:
    for holder in filter(None, (manifest, manifest.child("experimental"))):
        for started in filter(None, map(holder.child, ("lspServers", "monitors"))):
            yield Unexamined(_STARTS_PROGRAMS, (started.start, started.end))
    for path in _paths(manifest, "mcpServers"):
        if not path.scalar.endswith(".json"):
            yield Unexamined("the server comes in a bundle", (path.start, path.end))
    for path in (path for key in _PATH_KEYS for path in _paths(manifest, key)):
        if ".." in path.scalar.split("/"):
            yield Unexamined("the path leads out of the plugin", (path.start, path.end))


def _bad_paths(manifest: Node) -> Iterator[json_text.Fault]:
    for path in _paths(manifest, "hooks"):
        if not path.scalar.startswith("."):
            cause = "these hooks do not load, because the path does not start with `./`"
            yield json_text.Fault(cause, f"write `./{path.scalar}`", (path.start, path.end))


def _paths(manifest: Node, key: str) -> list[Node]:
    """The strings under a key: one, or those of a list."""
    value = manifest.child(key)
    items = [] if value is None or value.members is not None else value.children or [value]
    return [item for item in items if isinstance(item.scalar, str)]
