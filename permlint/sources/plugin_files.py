"""Reads a plugin's manifest, and a file of MCP servers."""

from collections.abc import Iterator

from permlint.model.place import Keys
from permlint.model.rule import Kind
from permlint.sources import json_text
from permlint.sources.reading import Reading, Unexamined, as_rule_list
from permlint.sources.spans import Node, read_tree
from permlint.sources.values import members


def read_servers(text: str) -> Reading:
    """The servers stand under `mcpServers`, or else at the top."""
    tree, fault = _read_json(text)
    return Reading(tree, fault, server_maps=[("mcpServers",) if tree.child("mcpServers") else ()])


def read_manifest(text: str) -> Reading:
    tree, fault = _read_json(text)
    rule_lists: list[tuple[Kind, Keys]] = []
    commands = tree.child("commands")
    for name, command in (commands.members or {}).items() if commands else ():
        if listed := command.child("allowedTools"):
            listed.children = as_rule_list(listed, text).children if listed.child(0) else listed.children
            rule_lists.append(("allow", ("commands", name, "allowedTools")))
    hooks = tree.value().get("hooks")
    inline: list[Keys] = (
        [("hooks", at) for at, _ in members(hooks)] if isinstance(hooks, list) else [("hooks",)]
    )
    return Reading(tree, fault, rule_lists, inline, [("mcpServers",)], list(_unexamined(tree)))


def _unexamined(manifest: Node) -> Iterator[Unexamined]:
    for path in _paths(manifest, "mcpServers"):
        if not path.scalar.endswith(".json"):
            yield Unexamined("the server comes in a bundle", (path.start, path.end))


def _paths(manifest: Node, key: str) -> list[Node]:
    """The strings under a key: one, or those of a list."""
    value = manifest.child(key)
    items = [] if value is None or value.members is not None else value.children or [value]
    return [item for item in items if isinstance(item.scalar, str)]


def _read_json(text: str) -> tuple[Node, json_text.Fault | None]:
    fault, tree = json_text.parse(text).fault, read_tree(text)
    return tree if tree.members is not None else Node(0, 0, opener="{"), fault
