"""Builds the part of a document that describes one run, from the flags that Claude Code gets.

The keys are:

    flags          its rules, folders and plugins, in the shape of a settings file
    settings       the value of `--settings`
    userSettings   what the action writes into the user's settings
    mcpServers     a list of maps
    mode, tools, sources, headless
    restraints     the flags that hold it back, by name
    files          the other files that it takes settings or servers from
    skill          the skill or command that its prompt calls
    implied        the rules that the action adds by itself
    ignored        the inputs that have no effect, each with `level`, `message` and `help`
    starters       `who` among strangers can start it, and the `event`
    users          the accounts without write access that can
    foreignCode    set if a stranger's code is checked out for it
"""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, cast

from permlint import data
from permlint.levels import Level
from permlint.model.place import Keys, Scope
from permlint.model.rule import Kind
from permlint.model.rule_list import split_rules
from permlint.sources import json_text, limits
from permlint.sources.reading import Reading, Split, Unexamined, splits_in
from permlint.sources.runs.placed import UNKNOWN, UNKNOWN_WORDS, Placed
from permlint.sources.spans import Node, Span, read_tree

FACTS: dict[str, Any] = data.load("rules/runs.yaml")
RULE_FLAGS: Mapping[str, Kind] = frozendict(allowedTools="allow", disallowedTools="deny")
# Path rules in flags start from the project, and those in settings that are no file do not.
_LAYERS: Mapping[str, Scope] = frozendict(userSettings="user", flags="project", settings="user")
_READ_ANYWAY = (".claude/settings.json", ".claude/settings.local.json", ".mcp.json")
_MOST_UNQUOTED = 8  # the action's splits come first, and there are few
_OPTIONAL_VALUE = ("-r", "--resume", "-d", "--debug", "-w", "--worktree")


class Run:
    def __init__(self, name: str, span: Span) -> None:
        self.name, self.node = name, Node(*span, opener="{")
        self.node.key_span = span
        self.unexamined: list[Unexamined] = []
        self.splits: list[Split] = []

    def put(self, keys: Sequence[str], value: Node) -> None:
        value.key = keys[-1]
        holder = self._holder(keys[:-1], "{", value)
        if earlier := holder.child(value.key):
            cast("list[Node]", holder.children).remove(earlier)
        holder.add(value)

    def append(self, keys: Sequence[str], item: Node) -> None:
        self._holder(keys, "[", item).add(item)

    def _holder(self, keys: Sequence[str], opener: str, first: Node | None = None) -> Node:
        node, first = self.node, first or self.node
        for depth, key in enumerate(keys, 1):
            if (child := node.child(key)) is None:
                child = Node(first.start, first.end, opener=opener if depth == len(keys) else "{")
                child.key = key
                node.add(child)
            node = child
        return node

    def ignore(self, span: Span, level: Level, message: str, help: str) -> None:
        self.append(["ignored"], node_of({"level": level, "message": message, "help": help}, span))

    def leave_out(self, what: str, written: Placed) -> None:
        self.unexamined.append(Unexamined(f"{what} known only at run time", written.span))

    def take_arguments(self, words: Sequence[Placed]) -> None:
        """The words after `claude`."""
        skips, has_prompt = None, False
        for flag, name, values in _options(words):
            if flag.text.startswith(UNKNOWN_WORDS) or (has_prompt and flag.text.startswith(UNKNOWN)):
                self.leave_out("some of its arguments are", flag)
            elif not flag.text.startswith("-"):
                has_prompt = True
            elif UNKNOWN in name or UNKNOWN_WORDS in name:
                self.leave_out("one of its flags is", flag)
            elif name == "dangerously-skip-permissions":
                skips = flag
            elif name in ("p", "print"):
                self.put(["headless"], Node(*flag.span, True))
            elif name in FACTS["hookless_flags"]:
                self.put(["flags", "disableAllHooks"], Node(*flag.span, True))
            elif name in FACTS["restraining_flags"]:
                self.put(["restraints", name], Node(*flag.span, True))
            elif name in FACTS["unread_flags"]:
                self.unexamined.append(Unexamined(FACTS["unread_flags"][name], flag.span))
            else:
                for value in values:
                    self.take_option(name, value)
        if skips:
            self.put(["mode"], Node(*skips.span, "bypassPermissions"))

    def take_option(self, name: str, value: Placed) -> None:
        if name in RULE_FLAGS:
            for rule in self._pieces(name, value):
                self.append(["flags", "permissions", RULE_FLAGS[name]], rule.node())
        elif name == "settings":
            self.take_settings("settings", value)
        elif name == "mcp-config":
            if (tree := self._json(value, "MCP servers")) and (servers := tree.child("mcpServers")):
                self.append(["mcpServers"], servers)
        elif name not in ("tools", "permission-mode", "setting-sources", "add-dir", "agent"):
            return
        elif not value.is_known:
            self.leave_out(f"the value of `--{name}` is", value)
        elif name == "tools" and value.text != "default":
            self._holder(["tools"], "[", value.node())
            for tool in self._pieces(name, value):
                self.append(["tools"], tool.node())
        elif name == "add-dir":
            self.append(["flags", "permissions", "additionalDirectories"], value.node())
        elif name == "agent":
            self.put(["flags", "agent"], value.node())
        elif name != "tools":
            self.put(["mode" if name == "permission-mode" else "sources"], value.node())

    def take_settings(self, key: str, value: Placed) -> None:
        if tree := self._json(value, "settings"):
            self.put([key], tree)

    def _pieces(self, flag: str, value: Placed) -> Iterator[Placed]:
        for split in splits_in(
            Node(0, len(value.text), value.text), value.text, RULE_FLAGS.get(flag, "allow")
        ):
            start, end = span = value[slice(*split.span)].span
            if value.is_known and not any(
                start <= other.span[0] < end for other in self.splits[:_MOST_UNQUOTED]
            ):
                self.splits.append(split._replace(span=span))
        for start, text in split_rules(value.text):
            if (piece := value[start : start + len(text)]).is_known:
                yield piece
            else:
                self.leave_out(f"a rule of `--{flag}` is", piece)

    def _json(self, value: Placed, what: str) -> Node | None:
        """An object that is written in place. What is known only at run time is left out of it."""
        if not value.text.lstrip().startswith("{"):
            if not value.is_known:
                self.leave_out(f"its {what} are", value)
            elif value.text.strip() and os.path.normpath(value.text.strip()) not in map(
                os.path.normpath, _READ_ANYWAY
            ):
                self.unexamined.append(Unexamined(f"its {what} are in another file", value.span))
                self.append(["files"], Node(*value.span, value.text.strip()))
            return None
        if fault := json_text.parse(value.text).fault:
            if value.is_known:
                message = f"the {what} are not valid JSON: they have {fault.cause}"
                at = value[min(fault.span[0], len(value.text) - 1) : fault.span[1] + 1]
                self.ignore(at.span, "error", message, fault.advice)
            else:
                self.leave_out(f"some of its {what} are", value)
            return None
        return self._moved(read_tree(value.text), value, what)

    def _moved(self, node: Node, value: Placed, what: str, is_data: bool = False) -> Node | None:
        """With the spans of the file. The value of a variable or a header may be unknown."""
        written = value[node.start : node.end]
        if node.key_span and not value[slice(*node.key_span)].is_known:
            self.leave_out(f"some of its {what} are", written)
            return None
        if node.children is None and not written.is_known:
            if not is_data:
                self.leave_out(f"some of its {what} are", written)
                return None
            node.scalar = re.sub(f"[{UNKNOWN}{UNKNOWN_WORDS}]", "${VALUE}", node.scalar)
        opener = "" if node.children is None else "[" if node.members is None else "{"
        moved = Node(*written.span, node.scalar, opener)
        moved.key, moved.key_span = node.key, node.key_span and value[slice(*node.key_span)].span
        for child in node.children or ():
            if kept := self._moved(child, value, what, node.key in ("env", "headers")):
                moved.add(kept)
        return moved


def _options(words: Sequence[Placed]) -> Iterator[tuple[Placed, str, Sequence[Placed]]]:
    """Each flag or lone word, with the flag's usual name and its values."""
    at = 0
    while at < len(words) and words[at].text != "--":
        word, start = words[at], at + 1
        written, equals, _ = word.text.partition("=")
        name = FACTS["flag_aliases"].get(bare := written.lstrip("-"), bare)
        at = start
        if not word.text.startswith("-"):
            yield word, "", ()
        elif equals:
            yield word, name, [word[len(written) + 1 :]]
        else:
            at += name in FACTS["valued_flags"] or name in FACTS["list_flags"]
            while at < len(words) and not words[at].text.startswith("-"):
                if name not in FACTS["list_flags"] and not (written in _OPTIONAL_VALUE and at == start):
                    break
                at += 1
            yield word, name, words[start:at]


def node_of(value: Any, span: Span) -> Node:
    """A JSON value, all of whose parts are in one place."""
    if not isinstance(value, dict | list):
        return Node(*span, value)
    node = Node(*span, opener="{" if isinstance(value, dict) else "[")
    for key, member in value.items() if isinstance(value, dict) else (("", item) for item in value):
        child = node_of(member, span)
        child.key = key
        node.add(child)
    return node


def reading_of(runs: Iterable[Run], unexamined: Iterable[Unexamined] = ()) -> Reading:
    tree, named, gaps = Node(0, 0, opener="{"), Node(0, 0, opener="{"), list(unexamined)
    named.key = "runs"
    tree.add(named)
    settings: list[tuple[Scope, Keys]] = []
    servers: list[Keys] = []
    splits: list[Split] = []
    counts: dict[str, int] = {}
    for run in runs:
        if len(named.members or ()) == limits.MAX_RUNS:
            raise limits.OverLimit(limits.TOO_MANY_RUNS)
        counts[run.name] = number = counts.get(run.name, 0) + 1
        run.node.key = key = run.name if number == 1 else f"{run.name} #{number}".lstrip()
        named.add(run.node)
        gaps += run.unexamined
        splits += run.splits
        settings += (
            (scope, ("runs", key, layer)) for layer, scope in _LAYERS.items() if run.node.child(layer)
        )
        servers.append(("runs", key, "mcpServers"))
    return Reading(
        tree,
        server_maps=servers,
        unexamined=list(dict.fromkeys(gaps)),
        splits=list(dict.fromkeys(splits)),
        settings_maps=settings,
    )
