"""The spellings of a command that rules are tried on. Guards see through more than allow rules do."""

import re
import shlex
from functools import lru_cache
from typing import Any

from permlint import data
from permlint.model.shell.line import Command

Words = tuple[str, ...]
_DEEPEST = 16  # wrappers around one command


def program_of(word: str) -> str:
    """A program's name without its folder or `.exe`."""
    return word.replace("\\", "/").rpartition("/")[2].removesuffix(".exe")


def unwrapped(words: Words, *kinds: str) -> Words:
    """The command that is left once the wrappers of these kinds are taken off."""
    wrappers = data.load("rules/shell.yaml")["wrappers"]
    for _ in range(_DEEPEST):
        wrapper = wrappers.get(words[0]) if words else None
        if not wrapper or wrapper["kind"] not in kinds or not (inner := wrapped_by(wrapper, words)):
            break
        words = inner
    return words


def wrapped_by(wrapper: dict[str, Any], words: Words) -> Words:
    """The words of the command that a wrapper starts; none if it starts nothing."""
    at = 1
    while at < len(words) and words[at].startswith("-"):
        option = words[at]
        if option in wrapper.get("inert", ()):
            return ()
        at += 2 if option in wrapper.get("valued", ()) else 1
        if option == "--":
            break
    at += wrapper.get("operands", 0)
    while wrapper.get("assigns") and at < len(words) and "=" in words[at]:
        at += 1
    return words[at:]


def has_unknown_option(words: Words) -> bool:
    """Whether a wrapper has a form that Claude Code does not follow."""
    wrapper = data.load("rules/shell.yaml")["wrappers"].get(words[0])
    if not wrapper or "form" not in wrapper or len(words) == 1:
        return False
    own = words[1 : len(words) - len(wrapped_by(wrapper, words))]
    return not re.fullmatch(wrapper["form"], "".join(word + " " for word in own))


@lru_cache(maxsize=1 << 12)
def allow_spellings(command: Command) -> Words:
    """As typed, and again without harmless assignments, transparent wrappers or a quoted program."""
    text = bare = command.text
    typed = command.typed
    if _is_rebuilt(text):
        typed = tuple(map(shlex.quote, command.words))
        text = bare = " ".join((*command.assignments, *typed))
    for assignment in command.assignments:
        name, _, value = assignment.partition("=")
        if name not in data.load("rules/shell.yaml")["harmless_variables"] or not re.fullmatch(
            r"[\w./:-]+", value
        ):
            return tuple(dict.fromkeys((text, bare)))
        bare = bare.removeprefix(assignment).lstrip()
    start = len(typed) - len(unwrapped(typed, "transparent"))
    for word in typed[:start]:
        bare = bare.removeprefix(word).lstrip()
    if typed and bare.startswith(typed[start]):
        bare = command.words[start] + bare.removeprefix(typed[start])
    return (text,) if bare == text else (text, bare)


@lru_cache(maxsize=1 << 12)
def guard_spellings(command: Command, analysed: bool = True) -> Words:
    """Those of an allow rule, and the unquoted words behind any assignment, wrapper or folder."""
    wrappers = data.load("rules/shell.yaml")["wrappers"]
    as_typed = [command.text, " ".join(unwrapped(command.typed, "transparent"))]
    found = [*allow_spellings(command), *(() if analysed and _is_rebuilt(command.text) else as_typed)]
    words = command.words
    for _ in range(_DEEPEST):
        if not words:
            break
        if "=" in words[0] and words[0].partition("=")[0].isidentifier():
            words = words[1:]
            continue
        program = program_of(words[0])
        found += [" ".join(words), " ".join((program, *words[1:]))]
        words = wrapped_by(wrappers[program], words) if program in wrappers else ()
    return tuple(dict.fromkeys(filter(None, found)))


def _is_rebuilt(text: str) -> bool:
    """Text that holds a variable or a line break is put together again from its words."""
    return "\n" in text or ("$" in text and bool(re.search(r"\$[A-Za-z_]", text)))
