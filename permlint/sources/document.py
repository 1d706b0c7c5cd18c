"""One file: what it says, where it says it, and how much of it Claude Code keeps."""

import json
import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from permlint.errors import PermlintError
from permlint.model import tools
from permlint.model.place import Keys, Place, Scope
from permlint.model.rule import KINDS, Kind, Rule, parse_rule
from permlint.sources import json_text, limits, schema, values
from permlint.sources.json_text import Fault
from permlint.sources.kinds import MARKDOWN_KINDS, READERS, FileKind
from permlint.sources.spans import Node, Span, read_tree
from permlint.sources.validate import Problem, find_problems
lazy from permlint.model.hooks import Group, groups_in
lazy from permlint.model.servers import McpServer, servers_in
lazy from permlint.sources.reading import Split, Unexamined

_SETTINGS_RULES = tuple((kind, ("permissions", kind)) for kind in reversed(KINDS))


class Document:
    """Made from bytes, so it need not be on disk. `data` is None for a file that does not exist yet."""

    def __init__(
        self,
        path: str,
        data: bytes | None,
        scope: Scope = "project",
        kind: FileKind = "settings",
        plugin: str | None = None,
        keys: Keys = (),
    ) -> None:
        """With `keys`, it is the settings at that place in another document."""
        self.plugin = plugin  # the folder of the plugin that it belongs to
        self.path, self.data, self.scope, self.kind = path, data, scope, kind
        self.place = Place(path, keys)
        self.is_markdown = kind in MARKDOWN_KINDS
        self.encoding = json.detect_encoding(data or b"")
        self._errors = "surrogateescape" if self.encoding.startswith("utf-8") else "ignore"
        self.text = (data or b"")[: limits.MAX_BYTES].decode(self.encoding, self._errors)
        self.value: dict[str, Any] = {}  # as written; a best effort if there is a fault
        self.fault: Fault | None = None  # why it does not parse
        self.refusal: str | None = None  # the limit that it is past; such a file was not examined
        self.repeats_keys = False
        self.problems: list[Problem] = []  # the values that Claude Code rejects
        self.unexamined: Sequence[Unexamined] = ()
        self.ignored: Sequence[Fault] = ()
        self.splits: Sequence[Split] = ()  # in the order of the text
        self.embedded: dict[Keys, Document] = {}
        self._rule_keys: Sequence[tuple[Kind, Keys]] = _SETTINGS_RULES if kind == "settings" else ()
        self._hook_keys: Sequence[Keys] = [("hooks",)]
        self._server_keys: Sequence[Keys] = ()
        try:
            self._read()
        except limits.OverLimit as limit:
            self.value, self.fault, self.refusal, self.embedded = {}, None, str(limit), {}
            self.tree = Node(0, 0, opener="{")

    def _read(self) -> None:
        if len(self.data or b"") > limits.MAX_BYTES and not (self.is_markdown or self.kind == "unread"):
            raise limits.OverLimit(limits.TOO_LARGE)
        if reader := READERS.get(self.kind):
            reading = reader(self.text)
            self.tree, self.fault, self.unexamined = reading.tree, reading.fault, reading.unexamined
            self._rule_keys, self._hook_keys = reading.rule_lists, reading.hook_maps
            self._server_keys, self.ignored, self.splits = (
                reading.server_maps,
                reading.ignored,
                reading.splits,
            )
            self.splits = sorted(self.splits, key=lambda split: split.span)
            self.value, self.repeats_keys = self.tree.value(), True
            for scope, keys in reading.settings_maps:
                self._embed(scope, keys)
            if self.kind == "agent" and self.plugin:
                self._hook_keys = self._server_keys = ()
            elif self.kind == "mcp" and not self.plugin:
                self._server_keys = [("mcpServers",)]
        elif self.kind not in ("unread", "hook-script"):
            self.value, fault, self.repeats_keys = json_text.parse(self.text)
            self.fault = json_text.encoding_fault(self.data or b"", self.encoding) or fault
            if fault and isinstance(recovered := self.tree.value(), dict):
                self.value = recovered
        if sum(len(entries) for _, _, entries in self._rule_lists()) > limits.MAX_RULES:
            raise limits.OverLimit(limits.TOO_MANY_RULES)
        if "(!" in self.text and sum(rule.is_exemption for rule in self.rules) > limits.MAX_EXEMPTIONS:
            del self.rules
            raise limits.OverLimit(limits.TOO_MANY_EXEMPTIONS)
        self.problems = find_problems(self._described, survives=self.scope == "managed")

    def _embed(self, scope: Scope, keys: Keys) -> None:
        inner = Document(self.path, json.dumps(self.get(*keys)).encode(), scope, keys=keys)
        if inner.refusal:
            raise limits.OverLimit(inner.refusal)
        self.embedded[keys] = inner

    def or_refuse(self) -> Document:
        """For commands whose answer would be wrong without this file."""
        if self.refusal:
            raise PermlintError(f"cannot examine {self.path}: {self.refusal}")
        return self

    def encode(self, text: str) -> bytes:
        """A text in this file's encoding, with its byte order mark and stray bytes."""
        return text.encode(self.encoding, self._errors)

    def with_text(self, text: str) -> Document:
        return Document(self.path, self.encode(text), self.scope, self.kind, self.plugin)

    def get(self, *keys: str | int) -> Any:
        return values.at(self.value, keys)

    def spelling(self, keys: Keys) -> Keys:
        """A key path as this file writes it, which may start with an alias."""
        for alias, name in schema.aliases().items():
            if keys[:1] == (name,) and self.get(name) is None and self.get(alias) is not None:
                return (alias, *keys[1:])
        return keys

    @cached_property
    def tree(self) -> Node:
        return read_tree(self.text)

    def offsets(self, place: Place) -> Span:
        """Where a place is in `text`. A missing key falls back to the nearest key that is there."""
        if place.offsets:
            return place.offsets
        if not place.keys:
            return 0, len(self.text[:200].partition("\n")[0].rstrip())
        node, missing = self.tree.nearest(place.keys)
        return node.key_span if node.key_span and (place.on_key or missing) else (node.start, node.end)

    @cached_property
    def rules(self) -> list[Rule]:
        """Every string in a rule list, well-formed or not."""
        written = [
            parse_rule(text, kind, self.scope, self.place.child(*keys, index))
            for kind, keys, entries in self._rule_lists()
            for index, text in enumerate(entries)
            if isinstance(text, str)
        ]
        written += (rule for inner in self.embedded.values() for rule in inner.rules)
        return [rule for rule in written if not self._is_debris(rule)] if self.splits else written

    def _is_debris(self, rule: Rule) -> bool:
        """Whether this is a piece of a split rule, and matches nothing."""
        if not rule.fault and (rule.tool in tools.NAMES or re.fullmatch(r"mcp__[\w*-]+|\*", rule.tool)):
            return False
        start, end = self.offsets(rule.place)
        before = bisect_right(self.splits, start, key=lambda split: split.span[0])
        return before > 0 and end <= self.splits[before - 1].span[1]

    def _rule_lists(self) -> list[tuple[Kind, Keys, list[Any]]]:
        lists = ((kind, keys, self.get(*keys)) for kind, keys in self._rule_keys)
        return [(kind, keys, found) for kind, keys, found in lists if isinstance(found, list)]

    @cached_property
    def hook_groups(self) -> list[Group]:
        """Those written where Claude Code looks for hooks, valid or not."""
        written = ((value, keys) for keys in self._hook_keys if (value := self.get(*keys)))
        own = [group for value, keys in written for group in groups_in(value, self.place.child(*keys))]
        return own + [group for inner in self.embedded.values() for group in inner.hook_groups]

    @cached_property
    def servers(self) -> list[McpServer]:
        """Likewise the MCP servers."""
        written = ((value, keys) for keys in self._server_keys if (value := self.get(*keys)))
        return [server for value, keys in written for server in servers_in(value, self.place.child(*keys))]

    @property
    def _described(self) -> dict[str, Any]:
        """The part that the settings schema describes."""
        if self.kind == "settings":
            return self.value
        return (
            {"hooks": self.value["hooks"]} if "hooks" in self.value and ("hooks",) in self._hook_keys else {}
        )

    @cached_property
    def settings(self) -> list[schema.Setting]:
        """Every key that the schema describes, parents first, and the unknown keys beside them."""
        return list(schema.walk(self._described))

    @cached_property
    def out_of_scope(self) -> list[schema.Setting]:
        """The settings that do not count in a file of this scope."""
        return [setting for setting in self.settings if not setting.counts_in(self.scope)]

    @cached_property
    def skipped(self) -> frozenset[Keys]:
        """The key paths that are lost with the rejected values."""
        return frozenset(problem.lost for problem in self.problems)

    @cached_property
    def stand_ins(self) -> dict[Keys, Any]:
        """In a managed file, a lock with a bad value is taken as locked; a quoted boolean is unquoted."""
        found = {}
        for problem in self.problems if self.scope == "managed" else ():
            if (strict := problem.schema.get("x-fails-closed")) is not None:
                written = self.get(*problem.keys)
                quoted = isinstance(strict, bool) and written in ("true", "false")
                found[problem.keys] = written == "true" if quoted else strict
        return found

    @cached_property
    def dropped(self) -> bool:
        """Whether nothing in the file takes effect."""
        return bool(self.fault or self.refusal) or any(problem.drops_file for problem in self.problems)

    def keeps(self, keys: Keys) -> bool:
        """Whether the value at a key path is outside everything that is `skipped`."""
        for start, inner in self.embedded.items():
            if keys[: len(start)] == start:
                return not inner.dropped and inner.keeps(keys[len(start) :])
        return not any(keys[:depth] in self.skipped for depth in range(1, len(keys) + 1))
