"""What a reader makes of a file that is not a settings file."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from permlint.model.place import Keys, Scope
from permlint.model.rule import Kind
from permlint.model.rule_list import split_rules
from permlint.sources.json_text import Fault
from permlint.sources.spans import Node, Span

_JOINED = r"[\w*-]+(?:\([^)]*\))?[\s;]+\w"


class Unexamined(NamedTuple):
    """A part of a file that may grant access, and that was not understood."""

    reason: str  # completes "this was not examined: "
    span: Span = (0, 0)


class Split(NamedTuple):
    """A rule that does not reach Claude Code as it was written."""

    message: str
    help: str
    span: Span  # the pieces in here that are no rules get no other finding
    kind: Kind


class Reading(NamedTuple):
    """The key paths lead into `tree`, which need not have the file's own shape."""

    tree: Node  # an object
    fault: Fault | None = None  # why Claude Code takes nothing from the file
    rule_lists: Sequence[tuple[Kind, Keys]] = ()  # lists with one rule in each item
    hook_maps: Sequence[Keys] = ()  # values with the shape of `hooks`
    server_maps: Sequence[Keys] = ()  # values with the shape of `mcpServers`
    unexamined: Sequence[Unexamined] = ()
    ignored: Sequence[Fault] = ()  # parts that Claude Code passes over; each cause is a whole message
    splits: Sequence[Split] = ()
    settings_maps: Sequence[tuple[Scope, Keys]] = ()  # values with the shape of a settings file


def as_rule_list(written: Node, text: str) -> Node:
    """A string of rules, or a list of such strings, as a list with one rule in each item."""
    rules = Node(written.start, written.end, opener="[")
    rules.key, rules.key_span = written.key, written.key_span
    for item in _strings(written):
        for piece in _pieces(item, text):
            rules.add(piece)
    return rules


def splits_in(written: Node, text: str, kind: Kind) -> Iterator[Split]:
    """Where `as_rule_list` does not give the rules that were meant."""
    for item in _strings(written):
        pieces = list(_pieces(item, text))
        opened, depth = pieces[:1], 0  # the pieces since a `(` that is not closed yet
        for before, piece in zip([None, *pieces], pieces, strict=False):
            rule, span = piece.scalar, (piece.start, piece.end)
            opened = opened if depth else [piece]
            was_open, depth = depth, max(0, depth + rule.count("(") - rule.count(")"))
            if was_open and not depth:
                message = (
                    f"the first `)` cuts this rule short at `{opened[0].scalar}`; the rest is other rules"
                )
                yield Split(
                    message, "put a `*` for the inner parentheses", (opened[0].start, piece.end), kind
                )
            elif not was_open and before and rule[0] == "(" and before.scalar.isidentifier():
                message = f"with a space before `(`, this stands for all of `{before.scalar}`"
                yield Split(message, f"write `{before.scalar}{rule}`", (before.start, piece.end), kind)
            elif not was_open and re.match(_JOINED, rule):
                message = (
                    "only a comma or a space separates rules, so these are one rule, which matches nothing"
                )
                yield Split(message, "put commas between them, or write a list", span, kind)
        if depth and re.search(r", ?[A-Z]\w+(?:[(,]|$)", opened[0].scalar):
            message = "a `(` that is never closed makes one rule of these, which matches nothing"
            yield Split(message, "add the missing `)`", (opened[0].start, opened[0].end), kind)


def _strings(written: Node) -> list[Node]:
    items = [written] if written.children is None else written.children if written.members is None else []
    return [item for item in items if isinstance(item.scalar, str)]


def _pieces(item: Node, text: str) -> Iterator[Node]:
    position = item.start
    for _, rule in split_rules(item.scalar):
        start = text.find(rule, position, item.end)
        if start < 0:  # written with escapes, or over several lines
            yield Node(item.start, item.end, rule)
        else:
            position = start + len(rule)
            yield Node(start, position, rule)
