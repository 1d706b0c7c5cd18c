"""Finding a text that some languages match and others do not, or proving that there is none."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import count

from permlint.model.language import Glob, Language, State

# No pattern tells this letter apart from any other, so only a wildcard can match it.
FRESH = "\U0010fffd"
BUDGET = 100_000  # automaton steps in one search

_Live = tuple[tuple[Language, State], ...]


class Undecided(Exception):
    """The search ran out of budget, so neither answer is proved."""


def texts(
    inside: Sequence[Language], outside: Sequence[Language], shape: Language, fillers: Sequence[str] = ("x",)
) -> Iterator[str]:
    """Texts of this shape in every `inside` and in no `outside`. To yield none proves that none exists."""
    star_only = len(inside) == 1 and all(isinstance(language, Glob) for language in (*inside, *outside))

    def fits(text: str) -> bool:
        return all(one.matches(text) for one in inside) and not any(one.matches(text) for one in outside)

    # A star-only pattern is covered exactly when its instances with a fresh letter are: whichever wildcard
    # took the fresh letter would take any text in its place.
    if star_only and not any(map(fits, generic_instances(inside[0]))):
        return
    tried = set()
    for text in (text for filler in fillers for one in inside for text in one.instances(filler)):
        if text not in tried and fits(text) and (star_only or shape.matches(text)):
            yield text
        tried.add(text)
    yield from (text for text in _shortest_first([*inside, shape], outside) if text not in tried)


def generic_instances(language: Language) -> Sequence[str]:
    return language.instances(FRESH)


def _shortest_first(inside: Sequence[Language], outside: Sequence[Language]) -> Iterator[str]:
    """Walk the product automaton breadth first: one text for each accepting state."""
    start = (tuple((one, one.start) for one in inside), tuple((one, one.start) for one in outside))
    queue, seen, spent = deque([("", start)]), {start}, 0
    while queue:
        text, (wanted, unwanted) = queue.popleft()
        if any(one.accepts_all(state) for one, state in unwanted):
            continue
        if all(one.accepts(at) for one, at in wanted) and not any(one.accepts(at) for one, at in unwanted):
            yield text
        for letter in _alphabet(wanted + unwanted):
            still_wanted = _step(wanted, letter)
            spent += len(wanted)
            if len(still_wanted) == len(wanted):
                following = (still_wanted, _step(unwanted, letter))
                spent += len(unwanted)
                if following not in seen:
                    seen.add(following)
                    queue.append((text + letter, following))
        # A state of many positions costs as much as many steps.
        spent += sum(len(state) for _, state in wanted + unwanted if isinstance(state, frozenset))
        if spent > BUDGET:
            raise Undecided


def _step(live: _Live, letter: str) -> _Live:
    return tuple((one, after) for one, state in live if (after := one.step(state, letter)) is not None)


def _alphabet(live: _Live) -> list[str]:
    """Each letter that matters, after one that stands for all the rest."""
    known = {letter for one, state in live for letter in one.letters(state)}
    other = next((letter for letter in "xyzqwjk" if letter not in known), None)
    return [other or next(chr(code) for code in count(0x4E00) if chr(code) not in known), *sorted(known)]
