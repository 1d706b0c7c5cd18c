"""A handler's `if`. It is written like a permission rule, but matched in its own way."""

import re
from collections.abc import Iterator
from itertools import islice

from permlint import data
from permlint.model import tools
from permlint.model.call import Call
from permlint.model.command_pattern import command_pattern, single_spaced
from permlint.model.language import Glob
from permlint.model.path_pattern import path_language, path_pattern
from permlint.model.permissions import Permissions
from permlint.model.rule import parse_rule
from permlint.model.shell.line import Command
from permlint.model.shell.spelling import wrapped_by
from permlint.model.shell.syntax import parse
from permlint.model.subjects import subject_of

_MOST_WRAPPERS = 16


def holds(condition: str, permissions: Permissions, call: Call) -> bool:
    """The tool must be named exactly: no wildcard, no MCP server, and `Edit` is not Write."""
    rule = parse_rule(condition, "deny")
    if rule.fault == "brackets" or rule.tool != tools.ALIASES.get(call.tool, call.tool):
        return False
    if not rule.content or rule.content == "*":
        return True
    if rule.tool in ("Grep", "Glob"):
        return Glob(rule.content.split("*")).matches(str(call.input.get("pattern", "")))
    if tools.syntax_of(rule.tool) == "path":
        return _holds_for_path(rule.content, permissions, subject_of(permissions, call)[1])
    if tools.syntax_of(rule.tool) == "command" or rule.tool == "Monitor":
        command = str(call.input.get("command", ""))
        return _holds_for_line(tools.fold(rule.tool, rule.content), tools.fold(rule.tool, command))
    return False


def _holds_for_path(content: str, permissions: Permissions, path: str) -> bool:
    site = permissions.site
    if path_pattern(content).anchor == "relative" and not path.startswith(site.project + "/"):
        return Glob(content.split("*")).matches(path)
    return path_language(content, True, "project", site).matches(path.lower())


def _holds_for_line(content: str, text: str) -> bool:
    """Where a command cannot be known before it runs, the hook runs to be safe."""
    commands = [command for command in parse(text, "/home").commands if command.words]
    if any("$" in command.words[0] for command in commands) or re.search(r"<<-? ?\w", text):
        return True
    is_unknown = any(re.search(r"\$[\w{(]|`", word) for command in commands for word in _expanded(command))
    if is_unknown and not re.fullmatch(r"[^\s*]+[ :]?\*", content.strip()):
        return True
    matches = command_pattern(content).language.matches
    return any(
        matches(spelling)
        for command in commands
        for spelling in islice(_spellings(command.words), _MOST_WRAPPERS)
    )


def _expanded(command: Command) -> list[str]:
    return [word for word, typed in zip(command.words, command.typed, strict=True) if typed[0] != "'"]


def _spellings(words: tuple[str, ...]) -> Iterator[str]:
    """A command, and what each of its wrappers starts. Unlike a deny, `rm` is not `/bin/rm`."""
    wrappers = data.load("rules/shell.yaml")["wrappers"]
    while words:
        yield single_spaced(" ".join(words))
        words = wrapped_by(wrappers[words[0]], words) if words[0] in wrappers else ()
