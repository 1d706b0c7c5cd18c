"""The search for a path, a host or a name, letter by letter."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count

from permlint.errors import Undecided
from permlint.model.language import Language, State
from permlint.model.path_pattern import without_common_exemptions, without_common_folder
from permlint.model.subjects import fillers_for, shape_of

BUDGET = 100_000  # automaton steps in one search

_UNUSED_WORD = "zq7"  # a last filler, for a region that excludes all the believable ones
_ELSEWHERE = "/tmp/example"  # for a pattern that is every path

type _Live = tuple[tuple[Language, State], ...]


def subjects(tool: str, inside: Sequence[Language], outside: Sequence[Language]) -> Iterator[str]:
    """A few subjects in every `inside` and no `outside` language. To yield none proves that there is none."""
    stem = max((language.prefix for language in inside), key=len)
    if not all(stem.startswith(language.prefix) for language in inside):
        return
    outside = [one for one in outside if stem.startswith(one.prefix) or one.prefix.startswith(stem)]
    if any(language in outside for language in inside):
        return
    shape, fillers = shape_of(tool), (*fillers_for(tool), _UNUSED_WORD)

    def excluder(text: str) -> Language | None:
        return next((one for one in outside if one.needle in text and one.matches(text)), None)

    # The name that one pattern ends in is a good filler for the folder of another.
    names = [text.rpartition("/")[2] for one in inside for text in one.instances(fillers[0])]
    words = dict.fromkeys((*fillers, *names, _ELSEWHERE))
    # Of many excluded languages few matter, so each joins the search only once it has been in the way.
    needed: dict[Language, None] = {}
    for text in dict.fromkeys(text for word in words for one in inside for text in one.instances(word)):
        if all(one.matches(text) for one in inside) and shape.matches(text):
            if not (language := excluder(text)):
                yield text
            elif not needed and _is_empty(shape, len(inside), *without_common_folder([*inside, language])):
                return
            else:
                needed[language] = None
    while (found := _shortest([*inside, shape], list(needed))) is not None:
        if not (language := excluder(found)):
            yield found
            return
        needed[language] = None


@lru_cache(maxsize=1 << 13)
def _is_empty(shape: Language, wanted: int, *languages: Language) -> bool:
    """The first few languages are the wanted ones. Projects share many of these questions."""
    named = without_common_exemptions(languages) if wanted == 1 else None
    return any(_shortest([*own[:wanted], shape], own[wanted:]) is None for own in (named, languages) if own)


def _shortest(inside: Sequence[Language], outside: Sequence[Language]) -> str | None:
    found = _walk(tuple(inside), tuple(outside))
    if isinstance(found, Undecided):
        raise Undecided
    return found


@lru_cache(maxsize=1 << 8)
def _walk(inside: Sequence[Language], outside: Sequence[Language]) -> str | Undecided | None:
    """Walks the product automaton breadth first. That the budget ran out is remembered too."""
    start = (tuple((one, one.start) for one in inside), tuple((one, one.start) for one in outside))
    queue, seen, spent = deque([("", start)]), {start}, 0
    while queue:
        text, (wanted, unwanted) = queue.popleft()
        if any(one.accepts_all(state) for one, state in unwanted):
            continue
        if all(one.accepts(at) for one, at in wanted) and not any(one.accepts(at) for one, at in unwanted):
            return text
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
            return Undecided()
    return None


def _step(live: _Live, letter: str) -> _Live:
    return tuple((one, after) for one, state in live if (after := one.step(state, letter)) is not None)


def _alphabet(live: _Live) -> list[str]:
    """Each letter that matters, after one that stands for all the rest."""
    known = {letter for one, state in live for letter in one.letters(state)}
    other = next((letter for letter in "xyzqwjk" if letter not in known), None)
    return [other or next(chr(code) for code in count(0x4E00) if chr(code) not in known), *sorted(known)]
