"""A command line, taken apart."""

import re
from typing import NamedTuple

from permlint.model.call import Cause, Decision

QUOTED = r"""(?s)\\[^\n]|'[^']*+'|"(?:[^"\\]++|\\.)*+\""""  # a string, or an escaped character
UNSEEN = "…"  # stands for a word that rules do not get to see


class Redirect(NamedTuple):
    writes: bool
    target: str


class Appending(Redirect):
    """A `>>`, which keeps what the file holds."""


class Command(NamedTuple):
    """A simple command. One that only assigns or redirects has no words."""

    text: str  # as typed, without the redirections that follow it
    words: tuple[str, ...] = ()  # the program and its arguments, unquoted; unknown values stay as typed
    typed: tuple[str, ...] = ()  # the same words with their quotes
    assignments: tuple[str, ...] = ()  # the leading NAME=value words, as typed
    redirects: tuple[Redirect, ...] = ()  # those that name a file

    @property
    def has_glob(self) -> bool:
        return any(re.search(r"[*?\[]", without_quoted(word)) for word in self.typed)


class Obstacle(NamedTuple):
    """Why Claude Code gives up on analysing a line."""

    cause: Cause
    what: str  # a noun phrase
    spellable: bool = True  # whether an allow rule that spells out the whole line gets past it
    is_late: bool = False  # it counts only after the commands and their files have been held against guards

    @property
    def decision(self) -> Decision:
        remedy = (
            "only a rule that spells out the whole line allows" if self.spellable else "no pattern allows"
        )
        return Decision("prompt", self.cause, f"the line has {self.what}, which {remedy}")


PARSE_ERROR = Obstacle("syntax", "a syntax error")
TOO_LONG = Obstacle("syntax", "too many characters")


class Line(NamedTuple):
    text: str
    commands: tuple[Command, ...]  # in order; one inside a substitution follows the command that holds it
    obstacle: Obstacle | None = None
    operators: frozenset[str] = frozenset()  # of && || ; | & and the keywords that open a construct
    unredirected: str | None = (
        None  # the text without output redirections and here-documents, if that differs
    )


def without_quoted(text: str) -> str:
    """The text with `_` for each quoted string and escaped character: what is left is shell syntax."""
    if "'" not in text and '"' not in text and "\\" not in text:
        return text
    return re.sub(QUOTED, "_", text)
