"""What a reader makes of a file that is not a settings file."""

from collections.abc import Sequence
from typing import NamedTuple

from permlint.model.place import Keys
from permlint.model.rule import Kind
from permlint.model.rule_list import split_rules
from permlint.sources.json_text import Fault
from permlint.sources.spans import Node, Span


class Unexamined(NamedTuple):
    """A part of a file that may grant access, and that was not understood."""

    reason: str  # completes "this was not examined: "
    span: Span = (0, 0)


class Reading(NamedTuple):
    """The key paths lead into `tree`, which need not have the file's own shape."""

    tree: Node  # an object
    fault: Fault | None = None  # why Claude Code takes nothing from the file
    rule_lists: Sequence[tuple[Kind, Keys]] = ()  # lists with one rule in each item
    hook_maps: Sequence[Keys] = ()  # values with the shape of `hooks`
    server_maps: Sequence[Keys] = ()  # values with the shape of `mcpServers`
    unexamined: Sequence[Unexamined] = ()


def as_rule_list(written: Node, text: str) -> Node:
    """A string of rules, or a list of such strings, as a list with one rule in each item."""
    rules = Node(written.start, written.end, opener="[")
    rules.key, rules.key_span = written.key, written.key_span
    for item in [written] if written.children is None else written.children * (written.members is None):
        position = item.start
        for _, rule in split_rules(item.scalar) if isinstance(item.scalar, str) else ():
            start = text.find(rule, position, item.end)
            if start < 0:  # written with escapes, or folded over lines
                rules.add(Node(item.start, item.end, rule))
            else:
                position = start + len(rule)
                rules.add(Node(start, position, rule))
    return rules
