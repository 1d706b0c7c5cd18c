"""Whether git would ignore a path, going by `.gitignore` files alone. The path need not exist."""

import os
import re
from contextlib import suppress
from functools import lru_cache

lazy from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from permlint.errors import PermlintError
from permlint.folders import is_repository
from permlint.sources.disk import read_bytes

_MOST_LINES = 2000
_MOST_WILDCARDS = 4  # in one pattern; each more multiplies the time that a match can take


def is_ignored(path: str) -> bool:
    """As in git, the nearest file decides, and nothing in an ignored folder can be taken back."""
    above = [os.path.dirname(path)]
    while not is_repository(above[-1]) and (parent := os.path.dirname(above[-1])) != above[-1]:
        above.append(parent)
    files = [(folder, _patterns(_text(folder))) for folder in above]
    for depth, entry in enumerate([path, *above[:-1]]):
        ending = "/" if depth else ""
        answers = (_answer(patterns, os.path.relpath(entry, at) + ending) for at, patterns in files[depth:])
        if next((answer for answer in answers if answer is not None), False):
            return True
    return False


def _answer(patterns: list[GitIgnoreSpecPattern], name: str) -> bool | None:
    """What the last pattern that matches says. One that only matches a folder above does not count."""
    name = name.replace(os.sep, "/")
    for pattern in reversed(patterns):
        matches = pattern.regex.finditer(name) if pattern.regex else ()
        if any(found.end() == len(name) or not found.lastgroup for found in matches):
            return pattern.include
    return None


def _text(folder: str) -> str:
    try:
        return read_bytes(os.path.join(folder, ".gitignore")).decode("utf-8-sig", "surrogateescape")
    except PermlintError:
        return ""


@lru_cache(maxsize=32)
def _patterns(text: str) -> list[GitIgnoreSpecPattern]:
    patterns = []
    for line in text.splitlines()[:_MOST_LINES]:
        if len(re.findall(r"\*+", line)) <= _MOST_WILDCARDS:
            with suppress(ValueError, re.error):  # git lets a malformed pattern match nothing
                # pathspec takes `a/**` to match the folder `a` too.
                patterns.append(GitIgnoreSpecPattern(re.sub(r"/\*\*(/?)$", r"/**/*\1", line)))
    return patterns
