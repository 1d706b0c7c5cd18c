"""The `allowed-tools` and `hooks` in the YAML frontmatter of a skill, command or agent."""

import re
from collections.abc import Iterator
from typing import Any

from permlint.settings import limits
from permlint.settings.json_text import Fault
from permlint.settings.spans import Node, Span

RULES_KEY = "allowed-tools"
_FRONTMATTER = r"---[ \t]*\r?\n((?s:.*?))^---"
# A key at the margin, and the lines that belong to it. Misspellings are read so that they can be reported.
_BLOCK = r"""(?m)^["']?(?P<key>(?i:allowed[-_]?tools)|hooks)["']?[ \t]*:.*\n(?:(?:[\s#\]}-].*)?\n)*+"""
# One line of unquoted text is a string to Claude Code, even where YAML would stumble over a `: ` in it.
_PLAIN = r":[ \t]++(?P<text>[A-Za-z](?:(?![ \t]#).)*+)(?:[ \t]#.*+)?\s*+"


def read_frontmatter(text: str) -> tuple[Node, Fault | None]:
    """An object with just those two keys. `allowed-tools` is always a list with one rule in each item.

    Each key is parsed alone, because Claude Code forgives loose YAML in others, such as `argument-hint`.
    """
    tree, fault = Node(0, 0, opener="{"), None
    header = re.match(_FRONTMATTER, text, re.MULTILINE)
    blocks = list(re.compile(_BLOCK).finditer(text, *header.span(1))) if header else []
    if sum(len(block[0]) for block in blocks) > limits.MAX_FRONTMATTER:
        raise limits.OverLimit(limits.TOO_MUCH_FRONTMATTER)
    for block in blocks:
        if plain := re.compile(_PLAIN).fullmatch(text, block.end("key"), block.end()):
            member: Node | Fault = Node(*plain.span("text"), plain["text"].rstrip())
        else:
            member = _Block(block[0], block.start()).read()
        if isinstance(member, Fault):
            fault = fault or member
            continue
        member = _as_rules(member, text) if block["key"] == RULES_KEY else member
        member.key, member.key_span = block["key"], block.span("key")
        tree.add(member)
    return tree, fault


class _Block:
    """Turns YAML into nodes without constructing any object that the YAML names."""

    def __init__(self, text: str, offset: int) -> None:
        # Claude Code forgives tabs as indentation.
        self.text = re.sub(r"(?m)^\t+", lambda tabs: " " * len(tabs[0]), text)
        self.offset, self.count = offset, 0

    def read(self) -> Node | Fault:
        """The value of the block's one key."""
        from ruamel.yaml import YAML
        from ruamel.yaml.error import YAMLError

        try:
            mapping = self._convert(YAML(typ="safe", pure=True).compose(self.text), 0)
            if mapping.children:
                return mapping.children[0]
            raise ValueError("there is no blank after the colon")
        except RecursionError:
            raise limits.OverLimit(limits.TOO_DEEP) from None
        except (YAMLError, ValueError) as error:
            mark = getattr(error, "problem_mark", None)
            at = self.offset + min(mark.index if mark else 0, len(self.text.rstrip()) - 1)
            advice = "check the indentation, and quote values that hold `: ` or start with `*`, `[` or `{`"
            return Fault("frontmatter that is not valid YAML", advice, (at, at + 1))

    def _convert(self, source: Any, depth: int) -> Node:
        self.count += 1  # an alias counts each time that it is used
        if self.count > limits.MAX_VALUES:
            raise limits.OverLimit(limits.TOO_MANY_VALUES)
        if depth > limits.MAX_DEPTH:
            raise limits.OverLimit(limits.TOO_DEEP)
        if source.id == "scalar":
            return Node(*self._span(source), _scalar(str(source.tag), source.value))
        node = Node(*self._span(source), opener="{" if source.id == "mapping" else "[")
        for entry in source.value:
            key, value = entry if source.id == "mapping" else (None, entry)
            child = self._convert(value, depth + 1)
            if key is not None:
                child.key, child.key_span = key.value if key.id == "scalar" else "", self._span(key)
            node.add(child)
        return node

    def _span(self, source: Any) -> Span:
        start, end = source.start_mark.index, source.end_mark.index
        while end > start and self.text[end - 1].isspace():
            end -= 1
        return self.offset + start, self.offset + end


def _scalar(tag: str, written: str) -> Any:
    kind = tag.rpartition(":")[2]
    if kind in ("int", "float") and re.fullmatch(r"-?[0-9]{1,18}(\.[0-9]*)?", written):
        return int(written) if written.lstrip("-").isdigit() else float(written)
    return {"null": None, "bool": written.lower() == "true"}.get(kind, written)


def _as_rules(member: Node, text: str) -> Node:
    rules = Node(member.start, member.end, opener="[")
    for item in [member] if member.children is None else member.children:
        position = item.start
        for rule in _split(item.scalar) if isinstance(item.scalar, str) else ():
            start = text.find(rule, position, item.end)
            if start < 0:  # written with escapes, or folded over lines
                rules.add(Node(item.start, item.end, rule))
            else:
                position = start + len(rule)
                rules.add(Node(start, position, rule))
    return rules


def _split(written: str) -> Iterator[str]:
    """The pieces between blanks and commas that stand outside parentheses."""
    start = depth = 0
    for index, character in enumerate(written):
        depth = max(0, depth + (character == "(") - (character == ")"))
        if not depth and (character == "," or character.isspace()):
            if index > start:
                yield written[start:index]
            start = index + 1
    if start < len(written):
        yield written[start:]
