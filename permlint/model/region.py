"""A set of calls of one tool, written as languages, and believable members of it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, reduce
from itertools import islice, takewhile
from typing import NamedTuple

from permlint.model import tools
from permlint.model.language import Glob, Language
from permlint.model.search import FRESH, Undecided, texts
from permlint.model.subjects import fillers_for, shape_of

_UNUSED_WORD = "zq7"  # a last filler, for a region that excludes all the believable ones
_ELSEWHERE = "/tmp/example"  # for a pattern that is every path
_LONGEST_PAIR = 300  # letters of two patterns, past the start that they share
_MOST_PATTERNS = 300
_QUOTED = r"""(?<!\\)(?:'[^']*'?|"(?:[^"\\]|\\.)*"?)"""


class Region(NamedTuple):
    """The subjects that every `inside` language matches and no `outside` one does."""

    tool: str
    inside: tuple[Language, ...]
    outside: tuple[Language, ...] = ()

    def within(self, language: Language) -> Region:
        return Region(self.tool, (*self.inside, language), self.outside)

    def without(self, languages: Iterable[Language]) -> Region:
        return Region(self.tool, self.inside, (*self.outside, *languages))

    @property
    def narrowest(self) -> Language:
        """The `inside` language to look rules up by."""
        return max(self.inside, key=lambda language: len(language.prefix))

    @property
    def is_empty(self) -> bool:
        """Whether it is proved to be."""
        try:
            return next(self.subjects(), None) is None
        except Undecided:
            return False

    def has(self, subject: str) -> bool:
        subject = tools.fold(self.tool, subject)
        return all(one.matches(subject) for one in self.inside) and not self._excluder(subject)

    def subjects(self, fillers: Sequence[str] = (), thorough: bool = True) -> Iterator[str]:
        """A few members, with `fillers` tried for the wildcards after the usual words.

        If `thorough`, to yield none proves that there is none; past the budget it raises Undecided.
        """
        fillers = (*fillers_for(self.tool), *fillers, _UNUSED_WORD)
        if tools.syntax_of(self.tool) == "command":
            return self._commands(fillers)
        return islice(self._texts(fillers, thorough), 1)

    def _excluder(self, subject: str) -> Language | None:
        return next((one for one in self.outside if one.needle in subject and one.matches(subject)), None)

    def _commands(self, fillers: Sequence[str]) -> Iterator[str]:
        """A star-only pattern escapes the others just when it does so with a fresh letter for each star."""
        globs = [language for language in self.inside if isinstance(language, Glob)]
        patterns = reduce(_all_meetings, (glob.instances(FRESH) for glob in globs))
        escaping = [pattern for pattern in patterns if not self._excluder(pattern)]
        natural = [_natural_fill(pattern, fillers[0], end) for end in ("", "-") for pattern in escaping]
        filled = [pattern.replace(FRESH, filler) for filler in fillers for pattern in escaping]
        for text in dict.fromkeys(natural + filled):
            if text and text == text.strip() and not self._excluder(text):
                yield text

    def _texts(self, fillers: Sequence[str], thorough: bool) -> Iterator[str]:
        shape = shape_of(self.tool)
        # The name that one pattern ends in is a good filler for the folder of another.
        names = [text.rpartition("/")[2] for one in self.inside for text in one.instances(fillers[0])]
        words = dict.fromkeys((*fillers, *names, _ELSEWHERE))
        likely = (text for word in words for one in self.inside for text in one.instances(word))
        yield from (text for text in likely if self.has(text) and shape.matches(text))
        # Of many excluded languages few matter, so each joins the search only once it has been in the way.
        needed: list[Language] = []
        while thorough:
            text = next(filter(shape.matches, texts(self.inside, needed, shape, (_UNUSED_WORD,))), None)
            if text is None:
                return
            if not (excluder := self._excluder(text)):
                yield text
                return
            needed.append(excluder)


def _natural_fill(pattern: str, filler: str, joint: str) -> str:
    """A star that is glued to a word is a blank or nothing, as in `git push*--force*`, or follows `joint`."""
    if FRESH not in pattern:
        return pattern
    pattern = re.sub(_QUOTED, _in_quotes, re.sub(f"{FRESH}+", FRESH, pattern))
    pattern = re.sub(rf"(?<=[^\W_]){FRESH}(?= |$)", joint and joint + filler, pattern)
    return re.sub(rf"(?<=[^\W_]){FRESH}(?=[\w-])", " ", pattern).replace(FRESH, filler)


def _in_quotes(quoted: re.Match[str]) -> str:
    """A last star closes an open quote. In a closed one, `.*` was meant as a regex."""
    text = quoted[0]
    return text + text[0] if text.endswith(FRESH) else text.replace("." + FRESH, ".*")


def _all_meetings(firsts: Sequence[str], seconds: Sequence[str]) -> Sequence[str]:
    return list(dict.fromkeys(met for first in firsts for second in seconds for met in _meet(first, second)))


def _meet(first: str, second: str) -> list[str]:
    """Patterns that together match just what both of these do, the shortest first. FRESH is their star."""
    for one, other in ((first, second), (second, first)):
        if Glob(other.split(FRESH)).matches(one):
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
    return [
        start + rest for rest in sorted(_interleavings(first, second), key=lambda rest: (len(rest), rest))
    ]


def _interleavings(first: str, second: str) -> set[str]:
    @cache
    def after(left: int, right: int) -> set[str]:
        one, other = first[left : left + 1], second[right : right + 1]
        if one == other == FRESH:
            found = {
                FRESH + rest.removeprefix(FRESH) for rest in after(left + 1, right) | after(left, right + 1)
            }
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
        if len(found) > _MOST_PATTERNS:
            raise Undecided
        return found

    return after(0, 0)
