"""What is known of Claude Code's tools, from `rules/tools.yaml`."""

from typing import Any, NamedTuple

from permlint import data

FACTS: dict[str, Any] = data.load("rules/tools.yaml")
RELEASE: str = FACTS["release"]
ALIASES: dict[str, str] = FACTS["aliases"]
RETIRED: dict[str, str | None] = FACTS["retired"]


class Tool(NamedTuple):
    syntax: str  # command, path, domain, agent or skill
    field: str
    ignores_case: bool = False
    writes: bool = False


PATTERNED = {name: Tool(**facts) for name, facts in FACTS["patterned"].items()}
NAMES = frozenset([*PATTERNED, *FACTS["prompting"], *FACTS["free"]])

# Stands for every tool outside PATTERNED, MCP tools included. The subject of such a call is the tool's name.
BY_NAME = "*"


def is_mcp(name: str) -> bool:
    return name.startswith("mcp__")


def syntax_of(name: str) -> str | None:
    return PATTERNED[name].syntax if name in PATTERNED else None


def fold(tool: str, subject: str) -> str:
    """A call's subject in the form that patterns are matched against."""
    return subject.lower() if tool in PATTERNED and PATTERNED[tool].ignores_case else subject


def governing(name: str) -> str:
    """The tool whose patterns apply to this one's input."""
    return str(FACTS["governed_by"].get(name, name))


def sample_input(name: str) -> dict[str, Any]:
    """What a made-up call needs beside its subject."""
    return dict(FACTS["sample_inputs"].get(name, {}))
