"""The keys that bear on access in the frontmatter of a skill, command or agent."""

import re
from collections.abc import Iterator

from permlint.model.permissions import MODES
from permlint.model.place import Keys
from permlint.model.rule import Kind
from permlint.phrases import quoted
from permlint.sources.json_text import Fault
from permlint.sources.loose_yaml import parse_header
from permlint.sources.reading import Reading, Split, as_rule_list, splits_in
from permlint.sources.spans import Node

SKILL_KEYS = ("allowed-tools", "disallowed-tools", "hooks")
AGENT_KEYS = ("tools", "disallowedTools", "permissionMode", "mcpServers", "hooks")

_LISTS: dict[str, Kind] = {
    "allowed-tools": "allow",
    "disallowed-tools": "deny",
    "tools": "allow",
    "disallowedTools": "deny",
}
# Misspellings are read too, so that they can be reported.
_KEY = r"(?i:(?:(?:dis)?allowed[-_ ]?)?tools|hooks|permission[-_]?mode|mcp[-_]?servers)"
_WRITTEN_KEY = rf"""(?m)(?:^[ \t]*+|[{{,] ?)["']?({_KEY})["']?[ \t]*:"""
# What stands before a header that does not start the file, and that header.
_LATE_HEADER = r"(?s)(?:\s|<!--.*?-->|#[^\n]*+\n)++(---)[ \t\r]*\n(.*?)\n---"
_SEARCHED = 8 * 1024  # characters, for a header that is out of place


def read_skill(text: str) -> Reading:
    lists: list[tuple[Kind, Keys]] = [(_LISTS[key], (key,)) for key in SKILL_KEYS if key in _LISTS]
    return _read(text, SKILL_KEYS)._replace(rule_lists=lists)


def read_agent(text: str) -> Reading:
    reading = _read(text, AGENT_KEYS)
    mode, ignored = reading.tree.child("permissionMode"), [*reading.ignored]
    if mode and mode.scalar not in (*MODES, "manual", None):
        advice = f"write one of {quoted(MODES[:-1])}"
        ignored.append(Fault("this is no mode, so it is ignored", advice, (mode.start, mode.end)))
    return reading._replace(server_maps=[("mcpServers",)], ignored=ignored)


def _read(text: str, own_keys: tuple[str, ...]) -> Reading:
    """The header ends at the next `---`, wherever that is."""
    tree = Node(0, 0, opener="{")
    opening = re.match(r"---\s*\n", text)
    end = text.find("---", opening.end()) if opening else -1
    if not opening or end < 0:
        return Reading(tree, _why_absent(text, is_open=bool(opening)))
    header, cut = text[opening.end() : end], list(_cut_short(text, end))
    if not re.search(rf"""{_KEY}|"[^"\n]*\\[xuU\n\r]""", header):  # an escape can spell any key
        return Reading(tree, ignored=cut)
    parsed = parse_header(header, opening.end())
    if isinstance(parsed, Fault):
        return Reading(tree, parsed if re.search(_WRITTEN_KEY, header) else None, ignored=cut)
    splits: list[Split] = []
    for member in parsed.children or () if parsed.members is not None else ():
        if member.key in _LISTS and member.key in own_keys:
            cut += _unread_values(member)
            splits += splits_in(member, text, _LISTS[member.key])
            tree.add(_as_list(member, text))
        elif re.fullmatch(_KEY, member.key) or (member.key == "name" and own_keys is AGENT_KEYS):
            tree.add(member)
    return Reading(tree, hook_maps=[("hooks",)], ignored=cut, splits=splits)


def _as_list(member: Node, text: str) -> Node:
    """A `*` stands for the whole list, though it grants nothing."""
    rules = as_rule_list(member, text)
    rules.children = [rule for rule in rules.children or () if rule.scalar == "*"] or rules.children
    return rules


def _why_absent(text: str, is_open: bool) -> Fault | None:
    """None if the file was not meant to have a header that bears on access."""
    if is_open and re.search(_WRITTEN_KEY, text[:_SEARCHED].partition("\n\n")[0]):
        return Fault("it is never closed", "end it with a line of `---`", (0, 3))
    late = re.match(_LATE_HEADER, text[:_SEARCHED])
    if late and re.search(_WRITTEN_KEY, late[2]):
        return Fault("it does not start on the first line", "remove what stands above `---`", late.span(1))
    return None


def _cut_short(text: str, end: int) -> Iterator[Fault]:
    if not text[text.rfind("\n", 0, end) : end].isspace():
        rest, closer, _ = text[end : end + _SEARCHED].partition("\n---")
        if closer and (key := re.search(_WRITTEN_KEY, rest)):
            cause = f"`{key[1]}` is ignored, because this `---` ends the frontmatter"
            yield Fault(cause, "take the `---` out of the value", (end, end + 3))


def _unread_values(member: Node) -> Iterator[Fault]:
    """An item with `: ` in it is a mapping to YAML."""
    for item in [member] if member.members is not None else member.children or ():
        if item.children is not None:
            cause = f"`{member.key}` takes only text, so this is ignored"
            yield Fault(cause, "write a list of rules, each in quotes", (item.start, item.end))
