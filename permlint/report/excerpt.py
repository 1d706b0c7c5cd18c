"""Source lines with underlines, for the text format."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from permlint.report.terminal import cells, paint, printable, wrap
from permlint.sources.locate import Location

_CUT = "..."
_LEAD = 12  # columns kept before the span when the start of a line is cut


class Frame(NamedTuple):
    """How the lines of a report are laid out."""

    width: int
    gutter: int  # columns for line numbers
    colour: bool

    def margin(self, line: int | str = "") -> str:
        return paint(f"{line:>{self.gutter}} | ", "blue", self.colour)

    def field(self, name: str, text: str) -> list[str]:
        """A remark under the source, such as `help: …`."""
        indent = " " * (self.gutter - 1)
        lead = f"{indent}{name}:"
        head, *tail = wrap(text, self.width, lead + " ")
        return [paint(lead, "bold", self.colour) + head[len(lead) :], *tail]


def excerpts(primary: Location, related: tuple[Location, ...], style: str, frame: Frame) -> Iterator[str]:
    """Each place with its underline: the file of the finding first, and each file from top to bottom."""
    places = sorted((primary, *related), key=lambda at: (at.path != primary.path, at.path, at.line))
    for path, in_file in groupby(places, key=lambda at: at.path):
        shown = list(in_file)
        arrow = paint(" " * (frame.gutter - 1) + "-->", "blue", frame.colour)
        yield f"{arrow} {printable((primary if path == primary.path else shown[0]).position)}"
        last = None
        for at in shown:
            if not at.excerpt.strip():
                continue
            source, start, end = _window(at, frame.width - frame.gutter - 3)
            if (at.line, source) != last:
                yield frame.margin(at.line) + source
            last = at.line, source
            mark, ink = ("^", style) if at is primary else ("-", "blue")
            for line in _underline(mark, start, end, at.message, frame.width - frame.gutter - 3):
                yield frame.margin() + paint(line, ink, frame.colour)


def _window(at: Location, room: int) -> tuple[str, int, int]:
    """The line without its indentation, cut to `room` columns, and the columns of the span in it."""

    def shown(text: str) -> str:
        return printable(text.lstrip(" \t").replace("\t", "    "))

    line = shown(at.excerpt.rstrip(" \t\r"))
    start, end = (len(shown(at.excerpt[:offset])) for offset in at.underline)
    if cells(line) > room:
        if start > _LEAD + len(_CUT) and cells(line[:end]) > room - len(_CUT):
            dropped = start - _LEAD - len(_CUT)
            line, start, end = _CUT + line[start - _LEAD :], start - dropped, end - dropped
        line = _clip(line, room)
    return line, cells(line[:start]), cells(line[:end])


def _clip(line: str, room: int) -> str:
    if cells(line) <= room:
        return line
    kept = line[:room]
    while cells(kept) > room - len(_CUT):
        kept = kept[:-1]
    return kept + _CUT


def _underline(mark: str, start: int, end: int, label: str, room: int) -> list[str]:
    """The label goes beside the underline if it fits there, else below it."""
    underline = " " * start + mark * max(end - start, 1)
    beside = f"{underline} {printable(label)}".rstrip()
    if not label or cells(beside) <= room:
        return [beside]
    return [underline, *wrap(label, room, " " * min(start, _LEAD + len(_CUT)))]
