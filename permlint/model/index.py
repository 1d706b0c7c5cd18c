"""Rules by the literal text that their matches start with, so that no query looks at all of them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

T = TypeVar("T")


class PrefixIndex(Generic[T]):
    def __init__(self, entries: Iterable[tuple[str, T]]) -> None:
        self._items: dict[str, list[T]] = {}
        for prefix, item in entries:
            self._items.setdefault(prefix, []).append(item)
        self._sorted = sorted(self._items)
        self._parent: dict[str, str | None] = {}  # each prefix's longest proper prefix in the index
        above = None
        for prefix in self._sorted:
            while above is not None and not prefix.startswith(above):
                above = self._parent[above]
            self._parent[prefix], above = above, prefix

    def leading(self, text: str) -> list[T]:
        """The items whose prefix starts `text`."""
        at = bisect_right(self._sorted, text)
        prefix = self._sorted[at - 1] if at else None
        found: list[T] = []
        while prefix is not None:
            if text.startswith(prefix):
                found += self._items[prefix]
            prefix = self._parent[prefix]
        return found

    def compatible(self, text: str) -> Iterator[T]:
        """The items whose prefix starts `text`, or starts with it."""
        yield from self.leading(text)
        for at in range(bisect_left(self._sorted, text + "\0"), len(self._sorted)):
            if not self._sorted[at].startswith(text):
                break
            yield from self._items[self._sorted[at]]
