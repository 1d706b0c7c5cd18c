"""The syntax of a permission rule: `Tool` or `Tool(content)`."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from permlint.model.place import Place, Scope

Kind = Literal["allow", "ask", "deny"]
KINDS: tuple[Kind, ...] = ("deny", "ask", "allow")


class Rule(NamedTuple):
    text: str
    kind: Kind
    tool: str
    content: str | None  # unescaped; None for a bare tool name
    fault: str | None  # why Claude Code skips the rule, if it does
    scope: Scope
    place: Place

    @property
    def is_guard(self) -> bool:
        return self.kind != "allow"


def parse_rule(text: str, kind: Kind, scope: Scope = "project", place: Place | None = None) -> Rule:
    return Rule(text, kind, *_parse(text, kind), scope, place or Place(""))


def write_rule(tool: str, content: str) -> str:
    return f"{tool}({content})"


@lru_cache(maxsize=1 << 15)
def _parse(text: str, kind: Kind) -> tuple[str, str | None, str | None]:
    tool, bracket, rest = text.partition("(")
    if not bracket:
        return tool, None, None
    if not rest.endswith(")") or rest == ")":
        return tool, None, "unclosed"
    return tool, re.sub(r"\\([()\\])", r"\1", rest[:-1]), None
