"""The content of a Bash or PowerShell rule."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from permlint.model.language import Glob
from permlint.model.rule import Rule


class CommandPattern(NamedTuple):
    form: Literal["exact", "prefix", "wildcard"]
    literal: str | None  # the command that it equals in the exact pass, which comes before any wildcard
    language: Glob


@lru_cache(maxsize=1 << 15)
def command_pattern(content: str) -> CommandPattern:
    if content.endswith(":*") and len(content) > 2 and "\n" not in content:
        literal = content[:-2]
        return CommandPattern("prefix", literal, _with_any_arguments(single_spaced(literal)))
    pieces = _pieces(single_spaced(content.strip()))
    if len(pieces) == 1:
        return CommandPattern("exact", content, Glob((content,)))
    if len(pieces) == 2 and pieces[0].endswith(" ") and not pieces[1]:
        return CommandPattern("wildcard", None, _with_any_arguments(pieces[0][:-1]))
    return CommandPattern("wildcard", None, Glob(pieces))


def literal_of(rule: Rule) -> str:
    """The command that a Bash rule equals in the exact pass; empty if it takes no part in it."""
    return (command_pattern(rule.content).literal or "") if rule.tool == "Bash" and rule.content else ""


def single_spaced(text: str) -> str:
    return re.sub(r"[ \t]+", " ", text) if "  " in text or "\t" in text else text


def _with_any_arguments(command: str) -> Glob:
    return Glob((command,), (command + " ", ""))


def _pieces(pattern: str) -> list[str]:
    """The literal text around each wildcard. `\\*` is a star and `\\\\` a backslash."""
    if "\\" not in pattern:
        return pattern.split("*")
    pieces = [""]
    for token in re.findall(r"\\[*\\]|[^*\\]+|.", pattern):
        if token == "*":
            pieces.append("")
        else:
            pieces[-1] += token[1] if token in ("\\*", "\\\\") else token
    return pieces
