"""What is known of a value in a hook's code before it runs."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Literal, NamedTuple

from permlint.model.place import Place

_MOST_WORDS = 600  # characters
_MOST_PIECES = 64
_LONGEST_TEXT = 20_000


class Spot(NamedTuple):
    """A piece of code. Its place has offsets in a script, and none in a hook's own command."""

    place: Place
    text: str


class Listing:
    """The text of a script, or of a program that stands inside another text."""

    def __init__(self, text: str, place: Place, name: str = "") -> None:
        """`name` is the script's path, from a stand-in for its folder."""
        self.text, self.place, self.name = text, place, name
        self.data = text.encode(errors="replace")

    @cached_property
    def _characters(self) -> Sequence[int]:
        """For each byte offset, the offset in characters."""
        if self.text.isascii():
            return range(len(self.data) + 1)
        return [0, *accumulate(byte & 0xC0 != 0x80 for byte in self.data)]

    def spot(self, start_byte: int, end_byte: int) -> Spot:
        start, end = (self._characters[min(at, len(self.data))] for at in (start_byte, end_byte))
        place, span = self.place, self.place.offsets
        if span and span[1] - span[0] == len(self.text):
            place = Place(place.file, offsets=(span[0] + start, span[0] + end))
        return Spot(place, self.text[start:end])

    @staticmethod
    def inside(host: Spot, text: str, name: str) -> Listing:
        place, start = host.place, host.text.find(text)
        if place.offsets and start >= 0:
            start += place.offsets[0]
            place = Place(place.file, offsets=(start, start + len(text)))
        return Listing(text, place, name)


type Origin = Literal[
    "stdin",  # the hook's input, whole
    "spent",  # stdin, after it has been read
    "text",  # what a program has made of stdin
    "field",  # named by its path in the input
    "tool",  # a name that `tool_name` is compared with
    "argument",  # one that the hook's command does not pass
    "variable",  # one that Claude Code is wrongly thought to set
    "environment",  # any other variable
    "download",
]


class Intake(NamedTuple):
    """Something that the code takes from outside."""

    origin: Origin
    name: str
    spot: Spot

    @property
    def is_input(self) -> bool:
        return self.origin not in ("environment", "download")


type Ground = Literal[
    "hit",  # the input fits a pattern
    "miss",
    "input",  # some other test of the input
    "absent",  # a part of the input is empty
    "failed",  # tests or a linter have failed
    "error",  # the script's own
    "missing",  # a program that the script needs
    "other",
    "",  # nothing of note
]


class Turn:
    """One side of one test."""

    def __init__(self, ground: Ground = "") -> None:
        self.ground = ground


class Route(NamedTuple):
    """How a point in the code is reached."""

    turns: tuple[Turn, ...]
    usual: frozenset[str]  # the tools whose calls get here when they fit none of the script's patterns
    said: str = ""  # the messages since the last test

    @property
    def cause(self) -> Turn | None:
        """The last turn of note."""
        return next((turn for turn in reversed(self.turns) if turn.ground), None)

    def through(self, inner: Route) -> Route:
        known = set(inner.turns)
        turns = (*(turn for turn in self.turns if turn not in known), *inner.turns)
        return Route(turns, self.usual & inner.usual, f"{self.said} {inner.said}".strip()[-_MOST_WORDS:])


class Value:
    """Of this one, only what it was made from is known."""

    def __init__(self, *sources: Value) -> None:
        self.intakes: frozenset[Intake] = frozenset().union(*(source.intakes for source in sources))
        self.words: str = " ".join(source.words for source in sources if source.words)[:_MOST_WORDS]
        self.is_check: bool = any(source.is_check for source in sources)  # it comes from tests or a linter

    @property
    def has_input(self) -> bool:
        return any(intake.is_input for intake in self.intakes)

    def comes_from(self, origin: Origin) -> bool:
        return any(intake.origin == origin for intake in self.intakes)


class Constant(Value):
    __match_args__ = ("value",)

    def __init__(self, value: str | float | None, spot: Spot | None = None) -> None:
        self.value, self.spot = value, spot
        self.intakes, self.is_check = frozenset(), False
        self.words = value[:_MOST_WORDS] if isinstance(value, str) and value[:1] != "@" else ""


class Taken(Value):
    """An intake, unchanged."""

    __match_args__ = ("intake",)

    def __init__(self, intake: Intake) -> None:
        super().__init__()
        self.intake, self.intakes = intake, frozenset([intake])


class Record(Value):
    """A dictionary or an object. An open one may have more keys."""

    def __init__(self, members: Mapping[str, Value], spot: Spot | None, is_open: bool = False) -> None:
        super().__init__(*members.values())
        self.members, self.spot, self.is_open = members, spot, is_open


class Series(Value):
    __match_args__ = ("items",)

    def __init__(self, items: Iterable[Value]) -> None:
        self.items = tuple(items)[:1000]
        super().__init__(*self.items)


class Encoded(Value):
    """A value as JSON text."""

    __match_args__ = ("value",)

    def __init__(self, value: Value) -> None:
        super().__init__(value)
        self.value = value


class Template(Value):
    """A text with parts that are not constant."""

    def __init__(self, pieces: Sequence[Value], spot: Spot | None) -> None:
        super().__init__(*pieces)
        self.pieces, self.spot = pieces, spot


type Option = tuple[Value, Route]


class Either(Value):
    """One of several values, each with the route on which it holds."""

    def __init__(self, options: Sequence[Option], *sources: Value) -> None:
        super().__init__(*sources, *(value for value, _ in options))
        self.options = options


UNKNOWN, NOTHING, EMPTY = Value(), Constant(None), Constant("")
TRUE, FALSE, ZERO = Constant(True), Constant(False), Constant(0)
HOLE = "\0"  # in a text, a part that is not known


def joined(values: Iterable[Value], spot: Spot | None = None) -> Value:
    pieces: list[Value] = []
    for value in values:
        for piece in value.pieces if isinstance(value, Template) else [value]:
            match pieces[-1:], piece:
                case _, Constant(""):
                    pass
                case [Constant(str(left))], Constant(str(right)) if len(left) < _LONGEST_TEXT:
                    pieces[-1] = Constant(left + right, spot)
                case _:
                    pieces.append(piece)
    if len(pieces) > _MOST_PIECES:
        return Value(*pieces)
    return Template(pieces, spot) if len(pieces) > 1 else pieces[0] if pieces else EMPTY


def text_of(value: Value) -> str:
    """With a `HOLE` for each part that is not known."""
    if isinstance(value, Template):
        return "".join(map(text_of, value.pieces))
    return str(value.value) if isinstance(value, Constant) and value.value is not None else HOLE


def filled(text: str, hole: str, values: Sequence[Value], spot: Spot | None) -> Value:
    """A format string with the values in place of the regex `hole`."""
    first, *others = re.split(hole, text)
    pieces: list[Value] = [Constant(first, spot)]
    for number, other in enumerate(others):
        pieces += (values[number] if number < len(values) else UNKNOWN, Constant(other, spot))
    return joined(pieces, spot)
