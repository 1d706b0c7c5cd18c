"""Colour, width and safe text for terminals and CI logs. It avoids rich, which is slow to import."""

import os
import re
from collections.abc import Iterator
from typing import TextIO
lazy from unicodedata import category, east_asian_width

_STYLES = {
    "bold": "1",
    "dim": "2",
    "red": "31",
    "green": "32",
    "yellow": "33",
    "blue": "34",
    "cyan": "36",
    "error": "1;31",
    "warning": "1;33",
    "note": "1;36",
}
_NARROWEST, _USUAL, _WIDEST = 40, 80, 120


def wants_colour(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (stream.isatty() and os.environ.get("TERM") != "dumb")


def paint(text: str, style: str, colour: bool = True) -> str:
    """`text` in a style: bold, dim, the name of a colour, or a level."""
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if colour and text else text


def printable(text: str) -> str:
    """Untrusted text on one line, with escapes for whatever is invisible or would act on its reader.

    A GitHub runner obeys `##[command]` anywhere in a log, and `::command::` at the start of a line.
    """
    if not text.isprintable():
        text = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    return _no_command(text.replace("##[", "##\\["))


def _no_command(line: str) -> str:
    return line.replace("::", "\\::", 1) if line.lstrip().startswith("::") else line


def cells(text: str) -> int:
    """How many terminal columns printable text takes."""
    if text.isascii():
        return len(text)
    return sum(1 + (east_asian_width(char) in "WF") for char in text if category(char) not in ("Mn", "Me"))


def columns() -> int:
    """The width to lay text out in: that of the terminal, within what is comfortable to read."""
    try:
        width = int(os.environ.get("COLUMNS") or os.get_terminal_size(1).columns)
    except OSError, ValueError:
        width = _USUAL
    return max(_NARROWEST, min(width or _USUAL, _WIDEST))


def wrap(text: str, width: int, first: str = "", rest: str | None = None) -> list[str]:
    """Untrusted text as printable lines, the first led by `first` and the others by `rest`.

    `rest` defaults to spaces as wide as `first`. A word is never broken, nor a `code span` that fits a line.
    """
    rest = " " * cells(first) if rest is None else rest
    text = printable(text)
    room = width - cells(first)
    if cells(text) <= room:
        return [first + text]
    lines: list[list[str]] = [[]]
    for word in _words(text, width - cells(rest)):
        if lines[-1] and cells(word) > room:
            lines.append([])
            room = width - cells(rest)
        lines[-1].append(word)
        room -= cells(word) + 1
    head, *tail = (_no_command(" ".join(line)) for line in lines)
    return [first + head, *(rest + line for line in tail)]


def fit(text: str, width: int, first: str = "", rest: str | None = None) -> list[str]:
    """As `wrap`, but a word that is longer than a line is broken."""
    rest = " " * cells(first) if rest is None else rest
    lines = []
    for line in wrap(text, width, first, rest):
        start, used = 0, 0
        for at, char in enumerate(line if cells(line) > width else ""):
            if (used := used + cells(char)) > width:
                lines.append(_no_command(rest * bool(start) + line[start:at]))
                start, used = at, cells(rest) + cells(char)
        lines.append(_no_command(rest + line[start:]) if start else line)
    return lines


def clip(text: str, width: int) -> str:
    """Printable text, cut short if it takes more columns than these."""
    if cells(text) <= width:
        return text
    text = text[: width - 3]
    while cells(text) > width - 3:
        text = text[:-1]
    return text + "..."


def say(text: str) -> None:
    """Print untrusted text, wrapped to the terminal."""
    print("\n".join(fit(text, columns(), "", "  ")))


def _words(text: str, width: int) -> Iterator[str]:
    for word in re.findall(r"(?:`[^`]*`|\S)+", text):
        yield from [word] if cells(word) <= width else word.split(" ")
