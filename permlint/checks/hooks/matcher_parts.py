"""A matcher, taken apart into its alternatives: which of them can never match, and why."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from permlint.model import tools
from permlint.model.hook_matcher import alternatives, listed_names, search, tokens
from permlint.model.hooks import EVENTS, Event
from permlint.phrases import nearest

_LIVE_TOOLS = tuple(sorted({*tools.NAMES, *tools.ALIASES}))
_ALL_TOOLS = (*_LIVE_TOOLS, *tools.RETIRED)


class Alternative(NamedTuple):
    text: str
    exact: bool  # compared for equality, not searched for


class Dead(NamedTuple):
    text: str
    cause: str
    meant: str | None = None
    sure: bool = False  # whether `meant` is beyond doubt
    doubtful: bool = False  # it may match something that is newer than permlint


def parts_of(matcher: str, event: Event) -> list[Alternative]:
    names = listed_names(matcher, event.narrow)
    if names is not None:
        return [Alternative(name, True) for name in names]
    anchored = re.fullmatch(r"\^\((?:\?:)?([\w|-]+)\)\$", matcher)
    if anchored:
        return [Alternative(name, True) for name in anchored[1].split("|")]
    pieces = alternatives(_unwrapped(matcher))
    words = [re.fullmatch(r"\^([\w-]+)\$", piece) for piece in pieces]
    return [
        Alternative(word[1], True) if word else Alternative(piece, False)
        for piece, word in zip(pieces, words, strict=True)
    ]


def _unwrapped(regex: str) -> str:
    """A regex without the one group that is around all of it."""
    group = re.fullmatch(r"\((?:\?:|(?!\?))(.*)\)", regex)
    return (
        group[1] if group and all(depth for _, depth in tokens(regex)) and _is_balanced(group[1]) else regex
    )


def _is_balanced(regex: str) -> bool:
    return all(depth or token != ")" for token, depth in tokens(regex))


@lru_cache(maxsize=1 << 10)
def rule_pieces(matcher: str) -> list[tuple[str, str | None]]:
    """The matcher as tools with their rule content, if any part of it is a rule that never fires; else []."""
    if "(" not in matcher:
        return []
    pieces = [
        piece.strip().removeprefix("^").removesuffix("$") for piece in alternatives(_unwrapped(matcher), "|,")
    ]
    read: list[tuple[str, str | None]] = [_as_rule(piece) or (piece, None) for piece in pieces if piece]
    return read if any(content is not None for _, content in read) else []


def _as_rule(piece: str) -> tuple[str, str] | None:
    rule = re.fullmatch(r"(?s)(\w+) ?\\?\((.*?)\\?\)", piece)
    # `Task(Create|Update)` and `Bash(.*)` look the same, and do fire.
    return (rule[1], rule[2]) if rule and rule[1] in _ALL_TOOLS and search(piece, _ALL_TOOLS) == [] else None


@lru_cache(maxsize=1 << 10)
def dead_parts(matcher: str, event_name: str) -> list[Dead]:
    event = EVENTS[event_name]
    found = (_dead_part(part, event) for part in parts_of(matcher, event) if part.text)
    return [dead for dead in found if dead]


def _dead_part(part: Alternative, event: Event) -> Dead | None:
    if event.has_tool:
        return _dead_tool_name(part.text) if part.exact else _dead_tool_regex(part.text)
    if event.values:
        return _dead_value(part, event)
    if event.tests == "file name" and re.search(r"[*^$\\]", part.text):
        return Dead(part.text, "the files to watch are named literally, without wildcards")
    return None


def _dead_tool_name(name: str) -> Dead | None:
    if name in _LIVE_TOOLS:
        return None
    if " " in name:
        return _spaced(name, _ALL_TOOLS) or Dead(name, "a matcher sees the tool's name, not its input")
    if tools.is_mcp(name):
        if name[5:].partition("__")[2]:
            return None
        cause = "a plain name must equal the whole tool name, and this is only its start"
        return Dead(name, cause, name.rstrip("_") + "__.*", sure=True)
    if name in tools.RETIRED:
        return Dead(name, f"the {name} tool is gone", tools.RETIRED[name])
    folded = re.sub("[_-]", "", name).lower()
    if tool := next((tool for tool in _LIVE_TOOLS if tool.lower() == name.lower()), None):
        return Dead(name, "names are case-sensitive", tool, sure=True)
    mistaken = next((tool for tool, names in tools.FACTS["mistaken"].items() if folded in names), None)
    meant = {"mcp": "mcp__.*", "all": "*", "any": "*"}.get(folded) or mistaken or nearest(name, tools.NAMES)
    may_be_new = not meant and bool(re.fullmatch(r"(?:[A-Z][a-z]+)+", name))
    return Dead(name, f"Claude Code {tools.RELEASE} has no tool of that name", meant, doubtful=may_be_new)


def _spaced(text: str, known: Sequence[str]) -> Dead | None:
    words = [word for word in text.split() if word.lower() != "or"]
    if words and all(word in known for word in words):
        return Dead(text, "a blank does not separate names", "|".join(words), sure=True)
    return None


def _dead_tool_regex(regex: str) -> Dead | None:
    """Any MCP tool may exist, so a regex is dead only if no such name is likely to fit it."""
    if search(regex, _LIVE_TOOLS) != []:
        return None
    if letter := _letter_of_no_name(regex):
        if re.fullmatch(r"[\w .*,|-]+", regex) and (letter == "," or regex != regex.strip()):
            return Dead(
                regex, "in a regex, blanks and commas are plain text", re.sub(" *, *", "|", regex.strip())
            )
        return Dead(regex, f"a matcher sees only the tool's name, which never holds `{letter}`")
    word = re.fullmatch(r"(\w+)", regex)
    if word and not tools.is_mcp(regex) and (dead := _dead_tool_name(regex)) and dead.meant:
        return dead._replace(sure=False, doubtful=regex[0].islower())
    start = re.match(r"\^?([A-Za-z]+)\.[*+]", regex)
    if start and start[1] in tools.NAMES:
        return Dead(regex, "a matcher sees the tool's name, not its input")
    if start and start.end() == len(regex) and start[1].capitalize() in tools.PATTERNED:
        return Dead(regex, "names are case-sensitive", regex.replace(start[1], start[1].capitalize()))
    return None


def _letter_of_no_name(regex: str) -> str | None:
    """A letter that every match must hold, and that no tool's name does."""
    outer = [
        token for token, depth in tokens(re.sub(r"\{\d*,?\d*}", "*", regex)) if not depth or token == "("
    ]
    for token, following in zip(outer, [*outer[1:], ""], strict=True):
        if following not in ("*", "?") and re.fullmatch(r"""[ :,/"'=&!<>@~]|\\[s./()*]""", token):
            return " " if token == r"\s" else token[-1]
    return None


def _dead_value(part: Alternative, event: Event) -> Dead | None:
    text, values = part.text, tuple(event.values)
    if text in values if part.exact else search(text, values) != []:
        return None
    if spaced := _spaced(text.replace(",", " "), values):
        return spaced._replace(cause="only `|` separates the names here")
    meant = nearest(text, values) or next((value for value in values if value.startswith(text + "_")), None)
    cause = f"the {event.tests} is {'usually ' * event.open}one of {', '.join(values)}"
    may_be_new = event.open and not meant and bool(re.fullmatch(r"[a-z_.*]+", text))
    return Dead(text, cause, meant, sure=meant == text.lower(), doubtful=may_be_new)
