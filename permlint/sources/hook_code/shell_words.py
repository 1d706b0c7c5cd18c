"""The value of a shell word."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase

from tree_sitter import Node

from permlint.sources.hook_code.values import (
    EMPTY,
    HOLE,
    Constant,
    Encoded,
    Listing,
    Series,
    Spot,
    Taken,
    Value,
    joined,
    text_of,
)
from permlint.sources.hook_code.world import World

_EXPANSIONS = ("simple_expansion", "expansion", "command_substitution", "arithmetic_expansion")


class ShellWords:
    def __init__(self, world: World, listing: Listing, arguments: Sequence[Value] | None) -> None:
        """`arguments` is None where they cannot be known."""
        self.world, self.listing, self.arguments = world, listing, arguments
        self.script = listing.name
        self.depth = 0  # of function calls

    def substitute(self, node: Node) -> Value:
        """What the commands in a node print."""
        raise NotImplementedError

    def spot(self, node: Node) -> Spot:
        return self.listing.spot(node.start_byte, node.end_byte)

    def text(self, node: Node | None) -> str:
        return self.spot(node).text if node else ""

    def words(self, nodes: Iterable[Node]) -> list[Value]:
        found: list[Value] = []
        for node in nodes:
            value = self.word(node)
            if isinstance(value, Series):
                found += value.items
            elif node.type in _EXPANSIONS and isinstance(value, Constant):
                found += (Constant(part, value.spot) for part in str(value.value).split())
            else:
                found.append(value)
        return found

    def word(self, node: Node) -> Value:
        self.world.spend()
        spot = self.spot(node)
        match node.type:
            case "raw_string":
                return Constant(spot.text[1:-1], spot)
            case "ansi_c_string":
                return Constant(spot.text[2:-1].replace("\\n", "\n"), spot)
            case "string":
                return self.interpolated(node, 1, r'\\([$`"\\])|\\\n')
            case "concatenation" | "command_name":
                return joined(map(self.word, node.children), spot)
            case "simple_expansion" | "expansion":
                return self._expansion(node, spot)
            case "command_substitution" | "process_substitution":
                return self.substitute(node)
            case "array":
                return Series(self.words(item for item in node.named_children if item.type != "comment"))
            case "variable_name":
                return self.named(spot.text, spot)
            case "word" | "number":
                return Constant(re.sub(r"\\(.)", r"\1", re.sub("^~(?=/)", "@home", spot.text)), spot)
        if node.named_children:
            return Value(*map(self.word, node.named_children), *self._counted(node))
        return Constant(spot.text, spot)

    def _counted(self, node: Node) -> list[Value]:
        """Arithmetic that raises a counter leaves it above zero."""
        raised = re.search(r"(\w+) ?(?:\+\+|\+= ?1|= ?\$?\w+ ?\+ ?1)|\+\+(\w+)", self.text(node))
        if raised:
            self.world.state.variables[raised[1] or raised[2]] = Constant(1)
        return []

    def interpolated(self, node: Node, margin: int, escape: str) -> Value:
        """A text with expansions in it, without the `margin` characters that quote it."""
        spot = self.spot(node)

        def pieces() -> Iterator[Value]:
            at = node.start_byte + margin
            for child in (*(one for one in node.children if one.type in _EXPANSIONS), None):
                end = child.start_byte if child else node.end_byte - margin
                text = self.listing.spot(at, end).text + re.match(r"\s*", self.text(child))[0]  # type: ignore[index]
                yield Constant(re.sub(escape, r"\1", text), spot)
                if child:
                    yield self.word(child)
                    at = child.end_byte

        return joined(pieces(), spot)

    def named(self, name: str, spot: Spot) -> Value:
        if name in ("0", "BASH_SOURCE"):
            return Constant(self.script if name == "0" else self.listing.name)
        if not re.fullmatch(r"\d{1,3}|[@*#]", name):
            return self.world.variable(name, spot)
        if self.arguments is None:
            return Value()
        if name == "#":
            return Constant(len(self.arguments))
        if not name.isdecimal():
            return Series(self.arguments) if name == "@" else spaced(self.arguments, spot)
        if int(name) <= len(self.arguments):
            return self.arguments[int(name) - 1]
        return EMPTY if self.depth else self.world.take("argument", f"${name}", spot)

    def _expansion(self, node: Node, spot: Spot) -> Value:
        parts = re.match(r"\s*\$\{?([#!](?=[\w@]))?(\w+|\S)(\[[^]]*])?(:?[-=+?]|[^}]?)", spot.text)
        if not parts:
            return Value()
        prefix, name, index, operator = parts.groups()
        value = self.named(name, spot)
        if prefix == "#":
            return self.world.each(value, _length)
        if name == "PIPESTATUS" and isinstance(value, Series) and re.fullmatch(r"\[\d]", index or "[0]"):
            return value.items[min(int((index or "[0]")[1]), len(value.items) - 1)]
        if index and index not in ("[@]", "[*]") and name != "BASH_SOURCE":
            return Value(value)
        if not operator and not prefix:
            return value
        rest = joined(map(self.word, node.named_children[1:]), spot)
        if operator[-1:] in ("-", "="):
            value = self.world.fallback(value, rest)
            if operator[-1] == "=":
                self.world.state.variables[name] = value
            return value
        if operator[-1:] == "+":
            self.world.conduct.optional |= value.intakes
        if spot.text.endswith("%/*}") and HOLE not in text_of(value):
            return Constant(text_of(value).rpartition("/")[0])
        return value if operator[-1:] == "?" else Value(value)

    def fitting(self, subject: Value, pattern: Value) -> Value:
        """Whether a text fits a glob."""
        text = text_of(pattern)
        if not re.search(r"[*?[]", text):
            return self.world.equal(subject, pattern)
        is_plain = not re.search(r"[\0(]", text)
        return self.world.match(subject, pattern, (lambda one: fnmatchcase(one, text)) if is_plain else None)


def spaced(values: Sequence[Value], spot: Spot) -> Value:
    return joined([piece for value in values for piece in (Constant(" "), value)][1:], spot)


def _length(value: Value) -> Value:
    if isinstance(value, Series):
        return Constant(len(value.items))
    if isinstance(value, Constant):
        return Constant(len(str(value.value)))
    return value if isinstance(value, Taken | Encoded) else Value(value)
