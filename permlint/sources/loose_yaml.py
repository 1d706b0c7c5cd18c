"""Parses frontmatter as Claude Code does: as YAML, or failing that, with its loose values taken as text.

What must not reach the YAML parser is overwritten with as many other characters, so every span holds.
"""

import re
from collections.abc import Mapping

lazy from ruamel.yaml.error import YAMLError

from permlint.sources import limits
from permlint.sources.json_text import Fault
from permlint.sources.spans import Node
from permlint.sources.yaml_nodes import yaml_tree

_LINE = r"(?m)^(?P<key>[A-Za-z_-]+):[ \t]+(?P<value>\S(?:.*\S)?)[ \t\r]*$"
_PLAIN = r"(?!(?i:null|true|false)\Z)[A-Za-z](?:[^:#\s]|:(?=\S)|(?<=\S)#| )*+"
_LOOSE = r"[{}\[\]*&#!|>%@`]|: "
_SEPARATING_TABS = r"(?m)(?<=[:,-])[ \t]++|(?<![ \t])[ \t]++(?=\r?$|#)"
# Claude Code takes these as text, and ruamel does not. Each goes through it as a private-use character.
_ODD = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|(?<=[^\t\n])\t"
_BACK = {0xE000 + code: code for code in range(0xA0)}
_ADVICE = "put a value in quotes if it holds `: ` or starts with a sign, and indent its further lines"


def parse_header(header: str, offset: int) -> Node | Fault:
    """`offset` is where the header starts in its file."""
    if len(header) > limits.MAX_FRONTMATTER:
        raise limits.OverLimit(limits.TOO_MUCH_FRONTMATTER)
    if plain := _plain_lines(header, offset):
        return plain
    header = re.sub(
        _SEPARATING_TABS, _blanks, re.sub("[\ud800-\udfff\u2028\u2029\ufffe\uffff]", "\ufffd", header)
    )
    header = re.sub(_ODD, lambda odd: chr(0xE000 + ord(odd[0])), header)
    first = _parse(header, offset, {})
    if isinstance(first, Node):
        return first
    loose: dict[int, str] = {}

    def cover(line: re.Match[str]) -> str:
        if not _is_loose(line["value"]):
            return line[0]
        loose[offset + line.start("value")] = line["value"]
        return (
            header[line.start() : line.start("value")]
            + _cover(line["value"])
            + header[line.end("value") : line.end()]
        )

    return _parse(re.sub(r"(?m)^\t+", _blanks, re.sub(_LINE, cover, header)), offset, loose)


def _plain_lines(header: str, offset: int) -> Node | None:
    """Most headers have only lines of `key: text`, and need no YAML parser, which is slow to load."""
    tree = Node(offset, offset + len(header), opener="{")
    lines = list(re.finditer(_LINE, header))
    if len(lines) != header.count("\n") or not header.endswith("\n"):
        return None
    for line in lines:
        value = line["value"]
        if not (re.fullmatch(_PLAIN, value) or re.fullmatch(r'"[^"\\]*"|true|false', value)):
            return None
        scalar = {"true": True, "false": False}.get(value, value[1:-1] if value[0] == '"' else value)
        member = Node(offset + line.start("value"), offset + line.end("value"), scalar)
        member.key, member.key_span = line["key"], (offset + line.start(), offset + line.end("key"))
        tree.add(member)
    return tree


def _is_loose(value: str) -> bool:
    if value[0] in "\"'" and value[-1] == value[0]:
        return False
    is_list = value[0] + value[-1] == "[]" and isinstance(_parse(value, 0, {}), Node)
    return not is_list and bool(re.search(_LOOSE, value))


def _blanks(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _parse(text: str, offset: int, loose: Mapping[int, str]) -> Node | Fault:
    """`loose` has the values that were covered, by offset."""
    try:
        tree = yaml_tree(text, offset)
    except (YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        if getattr(error, "context", "") == "while scanning a simple key":
            mark = getattr(error, "context_mark", None)
        at = offset + min(mark.index if mark else 0, len(text.rstrip()) - 1)
        return Fault("it is not valid YAML", _ADVICE, (at, at + 1))
    for member in tree.children or () if not text.lstrip().startswith(("{", "[")) else ():
        written = text[member.start - offset : member.end - offset]
        if member.start in loose and written != _cover(loose[member.start]):
            return Fault("it is not valid YAML", _ADVICE, (member.start, member.start + 1))
        # ruamel lets a bracket or a quote run on at the margin.
        if written[:1] in ("[", "{", '"', "'") and (margin := re.search(r"\n([^\s\]}#])", written)):
            at = member.start + margin.start(1)
            return Fault("a value goes on in a line that is not indented", "indent this line", (at, at + 1))
        member.scalar = loose.get(member.start, member.scalar)
    _restore(tree)
    return tree


def _cover(value: str) -> str:
    return "x" * len(value)


def _restore(node: Node) -> None:
    if isinstance(node.scalar, str):
        node.scalar = node.scalar.translate(_BACK)
    for child in node.children or ():
        _restore(child)
