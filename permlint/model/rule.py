"""The syntax of a permission rule: `Tool` or `Tool(content)`."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from permlint.model import tools
from permlint.model.place import Place, Scope

Kind = Literal["allow", "ask", "deny"]
KINDS: tuple[Kind, ...] = ("deny", "ask", "allow")
GUARDS: tuple[Kind, ...] = ("deny", "ask")

Fault = Literal[
    "empty",
    "brackets",
    "empty-brackets",
    "lower-case",
    "name-wildcard",
    "mcp-brackets",
    "empty-prefix",
    "prefix-on-path",
    "search-wildcard",
    "not-a-domain",
]

_ESCAPE = re.compile(r"\\([()\\])")


class Rule(NamedTuple):
    text: str
    kind: Kind
    tool: str  # the current name, where the rule uses an alias
    content: str | None  # unescaped; None for a bare tool name
    fault: Fault | None  # why Claude Code skips the rule, if it does
    scope: Scope
    place: Place

    @property
    def is_guard(self) -> bool:
        return self.kind != "allow"

    @property
    def is_whole_tool(self) -> bool:
        return self.content is None or self.content == "*"

    @property
    def is_exemption(self) -> bool:
        """Whether this is a `!path` rule, which takes paths out of the rules before it."""
        return self.tool in ("Read", "Edit") and self.content is not None and self.content.startswith("!")

    @property
    def parameter(self) -> tuple[str, str] | None:
        """The name and value pattern, if the content can be read as `name:value`."""
        return _parameter(self.content) if self.content else None

    def rewritten(self, text: str) -> Rule:
        """Another rule in the same place."""
        return parse_rule(text, self.kind, self.scope, self.place)


def parse_rule(text: str, kind: Kind, scope: Scope = "project", place: Place | None = None) -> Rule:
    tool, content, fault = _parse(text, kind == "allow")
    return Rule(text, kind, tool, content, fault, scope, place or Place(""))


def write_rule(tool: str, content: str) -> str:
    """The text of the rule that has this content. Inner brackets need no escape; backslashes may."""
    return tool + "(" + re.sub(r"\\(?=[()\\]|$)", r"\\\\", content) + ")"


@lru_cache(maxsize=1 << 15)
def _parse(text: str, allows: bool) -> tuple[str, str | None, Fault | None]:
    if not text.strip():
        return text, None, "empty"
    masked = _ESCAPE.sub("..", text) if "\\" in text else text
    opening = masked.find("(")
    tool = text if opening < 0 else text[:opening]
    if ")" in masked[: len(tool)] or (opening >= 0 and not masked.endswith(")")):
        return tool, None, "brackets"
    content = None if opening < 0 else text[opening + 1 : -1]
    if content and "\\" in content:
        content = _ESCAPE.sub(r"\1", content)
    return tools.ALIASES.get(tool, tool), content, _fault(tool, content, allows)


def _fault(tool: str, content: str | None, allows: bool) -> Fault | None:
    if content == "":
        return "empty-brackets"
    if tools.is_mcp(tool):
        _, server, name = [*tool.split("__", 2), ""][:3]
        if content is not None and (allows or not name or not _parameter(content)):
            return "mcp-brackets"
        return "name-wildcard" if allows and "*" in tool and ("*" in server or not server) else None
    if allows and "*" in tool:
        return "name-wildcard"
    if tool[:1].islower() and "_" not in tool:
        return "lower-case"
    return None if content in (None, "*") else _content_fault(tool, content or "")


def _content_fault(tool: str, content: str) -> Fault | None:
    if tool == "Bash":
        return "empty-prefix" if content == ":*" else None
    if tool == "WebFetch":
        return "not-a-domain" if "://" in content or not content.startswith("domain:") else None
    if tool == "WebSearch":
        return "search-wildcard" if "*" in content or "?" in content else None
    return "prefix-on-path" if ":*" in content and tool in tools.FACTS["no_prefix_syntax"] else None


def _parameter(content: str) -> tuple[str, str] | None:
    name, colon, value = content.partition(":")
    return (name.strip(), value.strip()) if colon and name.strip() and value.strip() else None
