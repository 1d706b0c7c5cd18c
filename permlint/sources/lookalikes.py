"""Tells Claude Code's settings outside a `.claude` folder from other programs' files of the same name."""

import os
import re
from typing import Any

from permlint import data
from permlint.folders import is_repository, repository_of
from permlint.model import tools
from permlint.model.permissions import MODES
from permlint.model.place import Scope
from permlint.model.rule import KINDS, parse_rule
from permlint.sources import schema, values
from permlint.sources.disk import peek
from permlint.sources.document import Document

_KEYWORDS = r'(?i)claude|anthropic|"(?:permissions|hooks|sandbox|statusLine|enabledPlugins)"'
_USER_PATH = r"(?:~|\$HOME|\$\{HOME})[\\\"]*/\.claude\b"


def is_claude_settings(path: str) -> bool:
    folder = os.path.basename(os.path.dirname(path))
    if is_another_tools(os.path.dirname(path)):
        return False
    if re.fullmatch(_facts()["certain_folders"], folder):
        return True
    content = peek(path)
    if not re.search(_KEYWORDS, Document(path, content, kind="unread").text + folder):
        return False
    document = Document(path, content)
    return _has_claude_keys(document.value) or (
        is_dotfiles_folder(folder) and document.value.keys() <= schema.root()["properties"].keys()
    )


def has_other_keys(path: str) -> bool:
    """Whether a file holds something, and not just misspelt or misplaced settings of Claude Code."""
    document = Document(path, peek(path))
    if not document.value or re.search(r'"(?:Bash|Read|Edit|Write|WebFetch)[("]', document.text):
        return False
    return any(setting.schema is None for setting in document.settings) or bool(document.problems)


def is_another_tools(folder: str) -> bool:
    return bool(re.fullmatch(_facts()["other_tools"], os.path.basename(folder))) and not is_repository(folder)


def is_dotfiles_folder(name: str) -> bool:
    return bool(re.fullmatch(_facts()["user_folders"], name))


def likely_scope(path: str, top: str) -> Scope:
    """A copy of `~/.claude` is named after it, is a repository of its own or refers to it."""
    folder, document = os.path.dirname(path), Document(path, peek(path))
    is_whole = is_repository(folder) or (folder == top and not repository_of(folder))
    if is_whole or is_dotfiles_folder(os.path.basename(folder)) or refers_to_home(document.text):
        return "user"
    scopes = (setting.schema.get("x-scopes") for setting in document.settings if setting.schema)
    return "managed" if ["managed"] in scopes else "project"


def refers_to_home(text: str) -> bool:
    return bool(re.search(_USER_PATH, text))


def _has_claude_keys(settings: dict[str, Any]) -> bool:
    def under(*keys: str) -> list[Any]:
        value = values.at(settings, keys)
        return list(value) if isinstance(value, dict | list) else []

    written = (text for kind in KINDS for text in under("permissions", kind) if isinstance(text, str))
    named = (parse_rule(text, "deny").tool for text in written)
    events = schema.root()["properties"]["hooks"]["properties"]
    return (
        "claude-code" in str(settings.get("$schema"))
        or any(name in tools.NAMES or tools.is_mcp(name) for name in named)
        or values.at(settings, ("permissions", "defaultMode")) in MODES
        or any(values.at(settings, ("hooks", event, 0, "hooks")) for event in events)
        or any(str(name).startswith(("ANTHROPIC_", "CLAUDE_CODE_")) for name in under("env"))
        or any(values.at(settings, tuple(key.split("."))) is not None for key in _facts()["own_keys"])
    )


def _facts() -> Any:
    return data.load("rules/keys.yaml")["elsewhere"]
