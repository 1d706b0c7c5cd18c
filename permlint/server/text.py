"""Between offsets in a text and an editor's positions."""

import re
from bisect import bisect_right

from lsprotocol.types import Position, Range, TextEdit
from pygls.workspace import PositionCodec

from permlint.sources.locate import Location


class Lines:
    """Only CR and LF end a line here. The documents of pygls also break at U+2028 and the like."""

    def __init__(self, text: str, codec: PositionCodec) -> None:
        self.text, self._codec = text, codec
        self._starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text))]

    def with_text(self, text: str) -> Lines:
        return Lines(text, self._codec)

    def offset(self, position: Position) -> int:
        if position.line >= len(self._starts):
            return len(self.text)
        at, left = self._starts[position.line], position.character
        while left > 0 and self.text[at : at + 1] not in "\r\n":
            left -= self._codec.client_num_units(self.text[at])
            at += 1
        return at

    def range(self, start: int, end: int) -> Range:
        return Range(self._position(start), self._position(end))

    def range_of(self, location: Location) -> Range:
        return self.range(self.at(*location[1:3]), self.at(*location[3:5]))

    def at(self, line: int, column: int) -> int:
        """The offset of a line and column that count from 1."""
        return min(self._starts[min(line, len(self._starts)) - 1] + column - 1, len(self.text))

    def edit_to(self, new: str) -> TextEdit:
        """The one edit that leaves as much as it can of the start and the end."""
        old = self.text
        start = len(old[: _shared(old, new)].removesuffix("\r"))
        kept = _shared(old[start:][::-1], new[start:][::-1])
        if old[: len(old) - kept].endswith("\r") and kept:  # no position lies inside a CRLF
            kept -= 1
        return TextEdit(self.range(start, len(old) - kept), new[start : len(new) - kept])

    def _position(self, offset: int) -> Position:
        line = bisect_right(self._starts, offset) - 1
        return Position(line, self._codec.client_num_units(self.text[self._starts[line] : offset]))


def _shared(one: str, other: str) -> int:
    """The length of the start that both have."""
    differing = (at for at, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1])
    return next(differing, min(len(one), len(other)))
