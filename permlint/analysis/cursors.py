"""Star-only patterns, matched a word at a time."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache
from itertools import takewhile

from permlint.errors import Undecided
from permlint.model.language import FRESH, has_pieces

_LONGEST_PAIR = 300  # letters of two word patterns, past the start that they share
_MOST_MEETINGS = 300
_MOST_REMEMBERED = 500


class Cursor:
    """How far a text has come in one pattern: the piece that it seeks, and how much of that it has."""

    def __init__(self, pieces: tuple[str, ...], index: int, begun: str) -> None:
        self._pieces, self._index, self._begun = pieces, index, begun
        is_last = index == len(pieces) - 1
        self.accepts = is_last and begun == pieces[index]
        self.accepts_all = is_last and index > 0 and not pieces[index]
        self._next: dict[str, Cursor | None] = {}

    def step(self, word: str) -> Cursor | None:
        if word not in self._next:
            if len(self._next) > _MOST_REMEMBERED:
                self._next.clear()
            self._next[word] = self._step(word)
        return self._next[word]

    def _step(self, word: str) -> Cursor | None:
        """Taking each piece at its first chance loses no match."""
        pieces, index, text = self._pieces, self._index, f"{self._begun} {word}"
        if index == 0:
            if len(pieces) == 1 or len(text) < len(pieces[0]):
                return _cursor(pieces, 0, text) if f"{pieces[0]} ".startswith(text + " ") else None
            if not text.startswith(pieces[0]):
                return None
            index, text = 1, text[len(pieces[0]) :]
        while index < len(pieces) - 1 and (at := text.find(pieces[index])) >= 0:
            index, text = index + 1, text[at + len(pieces[index]) :]
        begun = piece = pieces[index]
        while begun and not (text.endswith(begun) and (begun != piece or index == len(pieces) - 1)):
            begun = begun.rpartition(" ")[0]
        return _cursor(pieces, index, begun)

    @cached_property
    def expected(self) -> str:
        """The next word that the pattern spells out."""
        return FRESH.join(self._pieces[self._index :])[len(self._begun) + 1 :].partition(" ")[0]

    @cached_property
    def patterns(self) -> list[str]:
        """Word patterns, of which the next word of any match has one."""
        words = [self.expected]
        if self._index > 0:
            piece, rest = self._pieces[self._index], FRESH.join(self._pieces[self._index :])
            words = [FRESH, *(FRESH + piece + rest[len(piece) :].partition(" ")[0]).split(" ")]
        cuts = (word[: at + 1] for word in words for at, letter in enumerate(word) if letter == FRESH)
        return list(dict.fromkeys(filter(None, (*cuts, *words))))


@lru_cache(maxsize=1 << 16)
def _cursor(pieces: tuple[str, ...], index: int, begun: str) -> Cursor:
    return Cursor(pieces, index, begun)


def first_cursor(pieces: Sequence[str]) -> Cursor:
    """Every word comes behind a blank, the first too."""
    return _cursor((" " + pieces[0], *pieces[1:]), 0, "")


def stepped(cursors: Iterable[Cursor], word: str) -> frozenset[Cursor]:
    return frozenset([after for cursor in cursors if (after := cursor.step(word))])


@lru_cache(maxsize=1 << 15)
def meet(first: str, second: str) -> Sequence[str]:
    """Patterns that together match just what both of these do, the shortest first. FRESH is their star."""
    for one, other in ((first, second), (second, first)):
        if has_pieces(one, other.split(FRESH)):
            return [one]
    if FRESH not in first or FRESH not in second:
        return []
    shared = takewhile(lambda pair: pair[0] == pair[1] != FRESH, zip(first, second, strict=False))
    start = "".join(letter for letter, _ in shared)
    first, second = first[len(start) :], second[len(start) :]
    if FRESH not in (first[0], second[0]):
        return []
    if len(first) + len(second) > _LONGEST_PAIR:
        raise Undecided
    return [start + rest for rest in sorted(_interleavings(first, second), key=lambda one: (len(one), one))]


def _interleavings(first: str, second: str) -> set[str]:
    @cache
    def after(left: int, right: int) -> set[str]:
        one, other = first[left : left + 1], second[right : right + 1]
        if one == other == FRESH:
            both = after(left + 1, right) | after(left, right + 1)
            found = {FRESH + rest.removeprefix(FRESH) for rest in both}
        elif one == FRESH:
            found = after(left + 1, right) | {
                other + rest for rest in (after(left, right + 1) if other else ())
            }
        elif other == FRESH:
            found = after(left, right + 1) | {one + rest for rest in (after(left + 1, right) if one else ())}
        elif one != other:
            found = set()
        else:
            found = {one + rest for rest in after(left + 1, right + 1)} if one else {""}
        if len(found) > _MOST_MEETINGS:
            raise Undecided
        return found

    return after(0, 0)
