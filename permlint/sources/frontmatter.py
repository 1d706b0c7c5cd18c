"""The keys that bear on access in the YAML frontmatter of a skill, command or agent."""

import re

lazy from ruamel.yaml.error import YAMLError

from permlint.sources import limits
from permlint.sources.json_text import Fault
from permlint.sources.reading import Reading, as_rule_list
from permlint.sources.spans import Node
from permlint.sources.yaml_nodes import yaml_tree

RULES_KEY = "allowed-tools"
_FRONTMATTER = r"---[ \t]*\r?\n((?s:.*?))^---"
# A key at the margin, and the lines that belong to it. Misspellings are read so that they can be reported.
_KEYS = "(?i:allowed[-_]?tools)|hooks|tools|disallowedTools|permissionMode"
_BLOCK = rf"""(?m)^["']?(?P<key>{_KEYS})["']?[ \t]*:.*\n(?:(?:[\s#\]}}-].*)?\n)*+"""
# One line of unquoted text is a string to Claude Code, even where YAML would stumble over a `: ` in it.
_PLAIN = r":[ \t]++(?P<text>[A-Za-z](?:(?![ \t]#).)*+)(?:[ \t]#.*+)?\s*+"


def read_skill(text: str) -> Reading:
    return Reading(*read_frontmatter(text), [("allow", (RULES_KEY,))], [("hooks",)])


def read_agent(text: str) -> Reading:
    return Reading(*read_frontmatter(text), (), [("hooks",)], [("mcpServers",)])


def read_frontmatter(text: str) -> tuple[Node, Fault | None]:
    """An object with just those keys. `allowed-tools` is always a list with one rule in each item.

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
            member = _read_block(block[0], block.start())
        if isinstance(member, Fault):
            fault = fault or member
            continue
        member = (
            as_rule_list(member, text) if block["key"] in (RULES_KEY, "tools", "disallowedTools") else member
        )
        member.key, member.key_span = block["key"], block.span("key")
        tree.add(member)
    return tree, fault


def _read_block(text: str, offset: int) -> Node | Fault:
    """The value of a block's one key."""
    try:
        # Claude Code forgives tabs as indentation.
        mapping = yaml_tree(re.sub(r"(?m)^\t+", lambda tabs: " " * len(tabs[0]), text), offset)
        if mapping.children:
            return mapping.children[0]
        raise ValueError("there is no blank after the colon")
    except (YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        at = offset + min(mark.index if mark else 0, len(text.rstrip()) - 1)
        advice = "check the indentation, and quote values that hold `: ` or start with `*`, `[` or `{`"
        return Fault("frontmatter that is not valid YAML", advice, (at, at + 1))
