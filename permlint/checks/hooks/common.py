"""What the checks on hooks have in common."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from permlint.checks.api import Example, settings
from permlint.levels import Level
from permlint.model.hooks import FACTS, Group, Handler
from permlint.sources.hook_scripts import only_refuses
from permlint.sources.project import Project

# The events on which a hook's answer can allow a call.
DECIDING: list[str] = FACTS["deciding_events"]
GUARD = "jq -r .tool_input.command | grep -q dropdb && { echo refused >&2; exit 2; }; exit 0"


@lru_cache(maxsize=1)
def groups_of(project: Project) -> list[Group]:
    """The hook groups of every document: settings, frontmatter and a plugin's hooks alike."""
    return [group for document in project.documents for group in document.hook_groups]


def handlers_of(project: Project) -> list[Handler]:
    return [handler for group in groups_of(project) for handler in group.handlers]


def command_handlers(project: Project) -> list[Handler]:
    return [
        handler for handler in handlers_of(project) if handler.command and handler.text("type") == "command"
    ]


def inert_level(event: str) -> Level:
    """A hook that never runs is a missing guard on PreToolUse, and a missing convenience elsewhere."""
    return "error" if event == "PreToolUse" else "warning"


def safe_to_wake(handlers: Iterable[Handler]) -> bool:
    """Whether making these handlers run is sure to allow no call, and to start no program that was idle."""
    return all(map(only_refuses, handlers))


def hook(command: str, event: str = "PreToolUse", matcher: str | None = "Bash", **fields: Any) -> Example:
    """An example with one command hook."""
    group = {} if matcher is None else {"matcher": matcher}
    return settings(hooks={event: [{**group, "hooks": [{"type": "command", **fields, "command": command}]}]})
