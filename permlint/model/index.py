"""Rules by the literal text in their patterns, so that no query looks at all of them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from typing import TypeVar

from permlint.model.language import Language

T = TypeVar("T")

_FEW = 50  # trying this many needles in turn beats looking up each stretch of the text


class LanguageIndex[T]:
    def __init__(self, entries: Iterable[tuple[Language, T]]) -> None:
        self._items: dict[str, dict[str, list[T]]] = {}  # by prefix, then by needle
        for language, item in entries:
            self._items.setdefault(language.prefix, {}).setdefault(language.needle, []).append(item)
        self._sorted = sorted(self._items)
        self._needle_lengths: dict[str, set[int]] = {}
        self._parent: dict[str, str | None] = {}  # each prefix's longest proper prefix in the index
        above = None
        for prefix in self._sorted:
            while above is not None and not prefix.startswith(above):
                above = self._parent[above]
            self._parent[prefix], above = above, prefix

    def candidates(self, text: str) -> list[T]:
        """The items whose language may hold `text`."""
        found: list[T] = []
        for prefix in self._prefixes_of(text):
            by_needle = self._items[prefix]
            for needle in by_needle if len(by_needle) <= _FEW else self._needles_in(text, prefix):
                if needle in text:
                    found += by_needle[needle]
        return found

    def compatible(self, stem: str) -> Iterator[T]:
        """The items whose language may hold a text that starts with `stem`."""
        longer = self._sorted[
            bisect_right(self._sorted, stem) : bisect_left(self._sorted, stem + "\U0010ffff")
        ]
        for prefix in self._prefixes_of(stem) + longer:
            for items in self._items[prefix].values():
                yield from items

    def _prefixes_of(self, text: str) -> list[str]:
        at = bisect_right(self._sorted, text)
        prefix = self._sorted[at - 1] if at else None
        found = []
        while prefix is not None:
            if text.startswith(prefix):
                found.append(prefix)
            prefix = self._parent[prefix]
        return found

    def _needles_in(self, text: str, prefix: str) -> set[str]:
        if prefix not in self._needle_lengths:
            self._needle_lengths[prefix] = set(map(len, self._items[prefix]))
        lengths, starts = self._needle_lengths[prefix], range(len(prefix), len(text) + 1)
        return self._items[prefix].keys() & {text[at : at + length] for length in lengths for at in starts}
