"""Text that remembers where each of its characters stands in a file."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from permlint.sources import limits
from permlint.sources.spans import Node, Span

# Stand-ins for what is known only at run time: a part of one word, or any number of words.
UNKNOWN, UNKNOWN_WORDS = "\ue000", "\ue001"
_FARTHEST = 200  # characters of indentation, quoting or escapes between two that belong to a value


class Placed:
    __slots__ = ("offsets", "text")

    def __init__(self, text: str, offsets: Sequence[int] | None = None) -> None:
        self.text, self.offsets = text, range(len(text)) if offsets is None else offsets

    def __getitem__(self, part: slice) -> Placed:
        return Placed(self.text[part], self.offsets[part])

    @property
    def span(self) -> Span:
        return (self.offsets[0], max(self.offsets[0], self.offsets[-1]) + 1) if self.text else (0, 0)

    @property
    def is_known(self) -> bool:
        return UNKNOWN not in self.text and UNKNOWN_WORDS not in self.text

    def node(self) -> Node:
        return Node(*self.span, self.text)

    def standing_for(self, text: str) -> Placed:
        """Another text in the same place."""
        start, end = self.span
        return Placed(text, [start] * max(1, len(text) - 1) + [end - 1] * (len(text) > 1) if text else ())

    def pieces(self, pattern: str) -> Iterator[Placed]:
        return (self[match.start() : match.end()] for match in re.finditer(pattern, self.text))

    def replaced(self, pattern: str, by: Callable[[Placed], Placed]) -> Placed:
        parts: list[Placed] = []
        at = 0
        for match in re.finditer(pattern, self.text):
            parts += (self[at : match.start()], by(self[match.start() : match.end()]))
            at = match.end()
        return joined([*parts, self[at:]]) if parts else self


class TextBudget:
    """Keeps variables and aliases from multiplying a file's text without end."""

    def __init__(self) -> None:
        self._left = limits.MAX_BYTES

    def spend(self, value: Placed) -> Placed:
        self._left -= len(value.text) + 1
        if self._left < 0:
            raise limits.OverLimit(limits.TOO_MUCH_EXPANSION)
        return value


def joined(parts: Iterable[Placed], separator: str = "") -> Placed:
    texts: list[str] = []
    offsets: list[int] = []
    for part in (part for part in parts if part.text):
        offsets += [*offsets[-1:] * len(separator), *part.offsets]
        texts.append(part.text)
    return Placed(separator.join(texts), offsets)


def placed_value(node: Node, source: str) -> Placed:
    """A YAML or JSON scalar as text. Each character is looked for after the one before it."""
    value = node.scalar
    text = "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
    offsets, at = [], node.start
    for character in text:
        found = -1 if character.isspace() else source.find(character, at, min(node.end, at + _FARTHEST))
        offsets.append(found if found >= 0 else min(at, node.end - 1))
        at = found + 1 if found >= 0 else at
    return Placed(text, offsets)
