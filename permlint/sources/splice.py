"""Applies edits to JSON text, and leaves every other character as it is."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from permlint.model.place import Keys, Place
from permlint.sources.edit import Append, Edit, Put, Remove, Rename
from permlint.sources.spans import Node

_Splice = tuple[int, int, str]  # put the text in place of start:end


def rewrite(text: str, tree: Node, edits: Sequence[Edit]) -> str:
    """Raises `ValueError` for edits that contradict each other or do not fit the text."""
    plan = _Plan(text, tree)
    for edit in edits:
        plan.add(edit)
    pieces: list[str] = []
    position = 0
    for start, end, new in sorted(plan.splices(), key=lambda splice: splice[:2]):
        if start < position:
            raise ValueError("two edits overlap")
        pieces += (text[position:start], new)
        position = end
    return "".join(pieces) + text[position:]


class _Plan:
    """Collects the edits by node, so that each list or object is rewritten once."""

    def __init__(self, text: str, tree: Node) -> None:
        self.text, self.tree = text, tree
        self.newline = "\r\n" if "\r\n" in text else "\n"
        indented = re.search(r'\n([ \t]+)"', text)
        self.step = indented[1] if indented else "  "
        self.cuts: set[tuple[int, int]] = set()
        self.removed: set[int] = set()  # by where the value starts
        self.renamed: dict[Node, str] = {}
        self.replaced: dict[Node, Any] = {}
        self.added: dict[Node, Any] = {}  # a list of new items, or an object of new members

    def add(self, edit: Edit) -> None:
        node, missing = self.tree.nearest(edit.place.keys)
        if isinstance(edit, Remove):
            self._remove(edit.place, None if missing else node)
        elif isinstance(edit, Rename):
            if missing or node.key_span is None or self.renamed.setdefault(node, edit.key) != edit.key:
                raise ValueError(f"{_name(edit.place.keys)} cannot be renamed")
        elif missing:
            self._create(node, missing, edit)
        elif isinstance(edit, Put):
            if self.replaced.setdefault(node, edit.value) != edit.value:
                raise ValueError(f"two edits set {_name(edit.place.keys)}")
        elif node.children is None or node.members is not None:
            raise ValueError(f"{_name(edit.place.keys)} is not a list")
        else:
            self.added.setdefault(node, []).append(edit.value)

    def _remove(self, place: Place, node: Node | None) -> None:
        if place.offsets and place.keys:  # one of several members with the same key
            self.removed.add(place.offsets[0])
        elif place.offsets:
            self.cuts.add(place.offsets)
        elif node is not None:
            self.removed.add(node.start)

    def _create(self, node: Node, keys: Keys, edit: Put | Append) -> None:
        parent = self.added.setdefault(node, {}) if node.members is not None else None
        for key in keys[:-1]:
            parent = parent.setdefault(key, {}) if isinstance(parent, dict) else None
        if not isinstance(parent, dict) or not all(isinstance(key, str) for key in keys):
            raise ValueError(f"there is no object to hold {_name(edit.place.keys)}")
        value = json.loads(json.dumps(edit.value))  # a copy, which later edits may add to
        if isinstance(edit, Put):
            if parent.setdefault(keys[-1], value) != value:
                raise ValueError(f"two edits set {_name(edit.place.keys)}")
        elif isinstance(items := parent.setdefault(keys[-1], []), list):
            items.append(value)
        else:
            raise ValueError(f"{_name(edit.place.keys)} is not a list")

    def splices(self) -> Iterator[_Splice]:
        yield from ((start, end, "") for start, end in self.cuts)
        yield from self._visit(self.tree, "")

    def _visit(self, node: Node, margin: str | None) -> Iterator[_Splice]:
        """`margin` is the indentation of the node's line; None inside something written on one line."""
        if node.key_span and node in self.renamed:
            yield (*node.key_span, self._render(self.renamed[node], None))
        if node in self.replaced:
            yield node.start, node.end, self._render(self.replaced[node], margin)
            return
        if node.children is None:
            return
        inner = self._inner_margin(node, margin)
        kept = [child for child in node.children if not self._goes(node, child)]
        for child in kept:
            yield from self._visit(child, inner)
        if len(kept) < len(node.children) or node in self.added:
            yield from self._reshape(node, kept, margin, inner)

    def _goes(self, parent: Node, child: Node) -> bool:
        """A repeated key goes with its winner, or it would take its place."""
        winner = parent.members[child.key] if parent.members else child
        return child.start in self.removed or winner.start in self.removed

    def _inner_margin(self, node: Node, margin: str | None) -> str | None:
        if not node.children:
            return None if margin is None else margin + self.step
        _, line_break, indentation = self.text[node.start + 1 : _begin(node.children[0])].rpartition("\n")
        return indentation if line_break else None

    def _reshape(
        self, node: Node, kept: list[Node], margin: str | None, inner: str | None
    ) -> Iterator[_Splice]:
        children, added = node.children or [], self.added.get(node, [])
        if isinstance(added, dict):
            new = [f"{self._render(key, None)}: {self._render(value, inner)}" for key, value in added.items()]
        else:
            new = [self._render(value, inner) for value in added]
        comma = ", " if inner is None else f",{self.newline}{inner}"
        if not kept and not new:
            yield node.start + 1, node.end - 1, ""
        elif not children:
            before, after = ("", "") if inner is None else (self.newline + inner, f"{self.newline}{margin}")
            yield node.start + 1, node.end - 1, before + comma.join(new) + after
        elif not kept:
            yield _begin(children[0]), children[-1].end, comma.join(new)
        else:
            yield from self._gaps(children[: children.index(kept[-1]) + 1], set(kept))
            yield kept[-1].end, children[-1].end, "".join(comma + item for item in new)

    def _gaps(self, children: list[Node], kept: set[Node]) -> Iterator[_Splice]:
        """Cuts for the children that go. Of the blanks around a run of them, the widest stays."""
        first = None
        for index, child in enumerate(children):
            if child not in kept:
                first = index if first is None else first
            elif first is not None:
                start, end = _begin(children[first]), _begin(child)
                after = children[index - 1].end
                if first and self.text.count("\n", after, end) > self.text.count(
                    "\n", children[first - 1].end, start
                ):
                    start, end = children[first - 1].end, after
                yield start, end, ""
                first = None

    def _render(self, value: Any, margin: str | None) -> str:
        written = json.dumps(
            value, ensure_ascii=False, allow_nan=False, indent=None if margin is None else self.step
        )
        written = re.sub("[\ud800-\udfff]", lambda lone: f"\\u{ord(lone[0]):04x}", written)
        return written.replace("\n", f"{self.newline}{margin}")


def _begin(node: Node) -> int:
    return node.key_span[0] if node.key_span else node.start


def _name(keys: Keys) -> str:
    return "`" + ".".join(map(str, keys)) + "`"
