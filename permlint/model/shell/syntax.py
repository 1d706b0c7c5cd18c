"""Shell text to simple commands. Only text with shell syntax in it costs a real parse."""

import re
from functools import lru_cache

from permlint import data
from permlint.model.shell.line import TOO_LONG, Command, Line
lazy from permlint.model.shell.tree import read_line

_SYNTAX = re.compile(r"[^A-Za-z0-9_ ./:@%+,=*?~-]|(?:^| )=|[=:]~|\+=")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")


@lru_cache(maxsize=1 << 13)
def parse(text: str, home: str = "$HOME") -> Line:
    """`home` is what `$HOME` stands for. Text that does not parse gives an obstacle and what was found."""
    if len(text) > data.load("rules/shell.yaml")["longest_line"]:
        pieces = filter(None, map(str.strip, re.split(r"[;&|\n]", text)))
        return Line(text, tuple(map(_of_words, pieces)), TOO_LONG)
    if not _SYNTAX.search(text):
        return Line(text, (_of_words(text.strip()),) if text.strip() else ())
    return read_line(text, home)


def _of_words(text: str) -> Command:
    words = tuple(text.split())
    start = 0
    while start < len(words) and _ASSIGNMENT.match(words[start]):
        start += 1
    return Command(text, words[start:], words[start:], words[:start])
