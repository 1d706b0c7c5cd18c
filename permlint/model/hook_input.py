"""What a hook is given: the fields of its input, and the variables that it does not get."""

import re
from functools import lru_cache
from typing import Any

from permlint import data
from permlint.model import tools
from permlint.model.hook_approval import OTHER_TOOLS
from permlint.model.hook_matcher import listed_names, matches_everything, search
from permlint.model.hooks import EVENTS, FACTS, Handler
from permlint.model.language import Glob

PROTOCOL: dict[str, Any] = data.load("rules/hook-protocol.yaml")
_EVERY_TOOL = tools.NAMES | {OTHER_TOOLS}


def folded(key: str) -> str:
    return re.sub(r"[^a-z]", "", key.lower())


def tools_of(handler: Handler) -> frozenset[str]:
    """The tools that a handler runs for."""
    matcher = handler.matcher
    if not EVENTS[handler.event].has_tool:
        return _EVERY_TOOL
    if matches_everything(matcher):
        found = _EVERY_TOOL
    else:
        names = listed_names(matcher)
        if names is None:
            names = list(search(matcher, (*sorted(tools.NAMES), *tools.ALIASES, "mcp__a__b")) or ())
            names += [OTHER_TOOLS] * ("mcp" in matcher or "__" in matcher)
        current = {tools.ALIASES.get(name, name) for name in names}
        found = tools.NAMES & current | ({OTHER_TOOLS} if any(map(tools.is_mcp, current)) else set())
    named = handler.text("if").partition("(")[0]
    return (found & {named} if named in tools.NAMES else found) or _EVERY_TOOL


def tools_with(path: str, among: frozenset[str]) -> frozenset[str]:
    """The tools whose calls may have a field."""
    holder, _, name = path.rpartition(".")
    if holder != ".tool_input":
        return among
    return frozenset(tool for tool in among if name in PROTOCOL["tool_input"].get(tool, [name])) or among


def instead_of_variable(name: str, event: str) -> str | None:
    """For a variable that Claude Code does not set: the field that has its value, or else its own name."""
    if name == "CLAUDE_PLUGIN_ROOT" or (
        name == "CLAUDE_ENV_FILE" and event not in FACTS["events_with_env_file"]
    ):
        return name
    return _field_for(name.upper())


@lru_cache(maxsize=1 << 10)
def _field_for(name: str) -> str | None:
    for field, patterns in FACTS["unset_variables"].items():
        spellings = (name, name.removeprefix("CLAUDE_"))
        if any(Glob(pattern.split("*")).matches(spelling) for pattern in patterns for spelling in spellings):
            return str(field)
    return None
