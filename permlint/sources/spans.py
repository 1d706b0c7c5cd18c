"""Where each key and value of a JSON text is written.

The `json` module decides whether a text is valid. This reader is exact on valid JSON and forgiving on
the rest, so it also recovers what a broken file was meant to say.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from permlint.model.place import Keys
from permlint.sources import limits

Span = tuple[int, int]

_TOKEN = r"""(?x)
    (?P<comment> //[^\r\n]*+ | \#[^\r\n]*+ | /\*(?s:.*?)(?:\*/|\Z) )
  | (?P<open> [\[{] )
  | (?P<close> [\]}] )
  | (?P<scalar> "(?:[^"\\\n]++|\\.)*+"? | '[^'\n]*+'? | \u201c[^\u201d\n]*+\u201d? | [^\s,:\[\]{}"]++ )
    (?P<colon> \s*+: )?
"""


class Node:
    """A written value. The children of an object are all of its members, repeated keys included."""

    __slots__ = ("children", "end", "key", "key_span", "members", "scalar", "start")

    def __init__(self, start: int, end: int, scalar: Any = None, opener: str = "") -> None:
        self.start, self.end, self.scalar = start, end, scalar
        self.key = ""
        self.key_span: Span | None = None
        self.children: list[Node] | None = [] if opener else None
        self.members: dict[str, Node] | None = {} if opener == "{" else None  # of a repeated key, the last

    def add(self, child: Node) -> None:
        if self.children is not None:
            self.children.append(child)
        if self.members is not None:
            self.members[child.key] = child

    def child(self, key: str | int) -> Node | None:
        if self.members is not None:
            return self.members.get(key) if isinstance(key, str) else None
        items = self.children or []
        return items[key] if isinstance(key, int) and 0 <= key < len(items) else None

    def nearest(self, keys: Keys) -> tuple[Node, Keys]:
        """The last node on a key path that exists, and the keys that are left."""
        node = self
        for depth, key in enumerate(keys):
            child = node.child(key)
            if child is None:
                return node, keys[depth:]
            node = child
        return node, ()

    def value(self) -> Any:
        if self.members is not None:
            return {key: member.value() for key, member in self.members.items()}
        return self.scalar if self.children is None else [item.value() for item in self.children]

    def shadowed(self, keys: Keys = ()) -> Iterator[tuple[Keys, Node, Node]]:
        """Each member that a later one of the same key replaces, as (key path, loser, winner)."""
        for index, child in enumerate(self.children or ()):
            path = (*keys, index if self.members is None else child.key)
            if self.members is not None and self.members[child.key] is not child:
                yield path, child, self.members[child.key]
            elif child.children:
                yield from child.shadowed(path)


def tokens(text: str) -> Iterator[re.Match[str]]:
    """Comments, brackets and scalars; a scalar that is a key has a `colon`. Commas are skipped."""
    for count, token in enumerate(re.finditer(_TOKEN, text)):
        if count > 3 * limits.MAX_VALUES + 2:  # a member takes up to three: a key and two brackets
            raise limits.OverLimit(limits.TOO_MANY_VALUES)
        yield token


def read_tree(text: str) -> Node:
    """The first object or list in a text; an empty object if there is none."""
    top = Node(0, len(text), opener="[")
    stack = [top]
    key: re.Match[str] | None = None
    for token in tokens(text):
        if token.lastgroup == "colon":
            key = token
            while len(stack) > 2 and stack[-1].members is None:  # a list that was never closed
                stack.pop()
        elif token.lastgroup == "close" and len(stack) > 1:
            stack.pop().end = token.end()
        elif token.lastgroup == "scalar" and len(stack) > 1:
            _attach(stack[-1], key, Node(*token.span(), _scalar(token[0])))
            key = None
        elif token.lastgroup == "open":
            node = Node(token.start(), len(text), opener=token[0])
            _attach(stack[-1], key, node)
            key = None
            stack.append(node)
            if len(stack) > limits.MAX_DEPTH + 1:
                raise limits.OverLimit(limits.TOO_DEEP)
    return top.child(0) or Node(0, 0, opener="{")


def _attach(parent: Node, key: re.Match[str] | None, node: Node) -> None:
    if parent.members is not None:
        if key is None:
            return
        node.key, node.key_span = str(_scalar(key["scalar"])), key.span("scalar")
    parent.add(node)


def _scalar(written: str) -> Any:
    if written[0] == '"' and "\\" not in written:
        return written[1:].removesuffix('"')
    try:
        return json.loads(written, strict=False)
    except ValueError:
        return written.strip("\"'\u201c\u201d")
