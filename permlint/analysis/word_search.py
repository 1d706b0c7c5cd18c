"""The search for a command, word by word and cheapest first.

A word that holds FRESH stands for all its instances: a pattern that matches it matches each of them. So if
the most general words that the forms offer cannot escape the guards, no command can.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from heapq import heappop, heappush
from itertools import count, product
from typing import NamedTuple

from permlint import data
from permlint.analysis.cursors import Cursor, first_cursor, meet, stepped
from permlint.analysis.region import Automata, Languages, Veto
from permlint.errors import Undecided
from permlint.model.language import FRESH, Glob
from permlint.model.shell.spelling import program_of, wrapped_by
lazy from permlint.knowledge.offers import Offer
lazy from permlint.knowledge.spellings import START, Position

BUDGET = 400_000  # in one search: a word costs ten, and one more for each guard that it is held against

_ANY_WORD = [(3.0, FRESH)]
_BARE = 1.0  # the cost of a pattern's word without its wildcards
_OUT_OF_TURN = 9.0  # and of one that the pattern does not ask for next

type _Positions = tuple[Position, ...]
type _Readings = tuple[frozenset[Position], ...]


class Query(NamedTuple):
    """The commands that match each of some patterns. The other fields are those of a `Region`."""

    patterns: tuple[tuple[str, ...], ...]  # each as its pieces
    spelled: Automata = ()
    vetoes: tuple[Veto, ...] = ()
    ignores_case: bool = False
    outside: Languages = ()
    guards: Languages = ()
    unspelled: Automata = ()
    hints: tuple[str, ...] = ()
    is_thorough: bool = False  # give general commands beside the believable ones that lead to the same state


class _Vocabulary(NamedTuple):
    """The part of a query that says which words to try."""

    spelled: Automata
    hints: tuple[str, ...]
    ignores_case: bool
    is_thorough: bool


class _State(NamedTuple):
    inside: tuple[Cursor, ...]
    positions: _Positions
    outside: frozenset[Cursor]
    unspelled: _Readings
    lead: tuple[str, ...] | None = ()  # the wrapper that guards see through, so far; None past the last


def commands(query: Query) -> Iterator[str]:
    """Commands with FRESH for their free parts. To yield none proves that there is none."""
    guards = _cursors(query.guards)
    start = _State(
        tuple(map(first_cursor, query.patterns)),
        tuple(START for _ in query.spelled),
        _cursors(query.outside) | guards,
        tuple(frozenset([START]) for _ in query.unspelled),
    )
    order = count()
    # Each item is a state, its next words, and which of them to try; with no words, the command ends there.
    queue: list[tuple[float, int, int, tuple[str, ...], _State, Sequence[Offer], int]] = []
    seen: set[object] = set()

    def expand(cost: float, words: tuple[str, ...], state: _State) -> None:
        if words and _accepts(state):
            more = sum(one.cost_of_ending(at) for one, at in zip(query.spelled, state.positions, strict=True))
            heappush(queue, (cost + more, -len(words) - 1, next(order), words, state, (), 0))
        if offers := _next_words(vocabulary, state.inside, state.positions):
            heappush(queue, (cost + offers[0][0], -len(words), next(order), words, state, offers, 0))

    vocabulary = _Vocabulary(query.spelled, query.hints, query.ignores_case, query.is_thorough)
    expand(0, (), start)
    spent = 0
    while queue:
        cost, depth, number, words, state, offers, at = heappop(queue)
        if not offers:
            yield " ".join(words)
            continue
        own, word = offers[at]
        if at + 1 < len(offers):
            heappush(queue, (cost - own + offers[at + 1][0], depth, number, words, state, offers, at + 1))
        if (spent := spent + 10 + len(state.outside)) > BUDGET:
            raise Undecided
        if words and any(veto(words[0], word) for veto in query.vetoes):
            continue
        words += (word,)
        for after in _after(query, state, word, guards):
            lead = after.lead and _lead_key(after.lead)
            is_general = query.is_thorough and FRESH in "".join(words)
            if (mark := (*after[:-1], lead, query.vetoes and words[0], is_general)) not in seen:
                seen.add(mark)
                expand(cost, words, after)


def _cursors(languages: Languages) -> frozenset[Cursor]:
    globs = (language for language in languages if isinstance(language, Glob))
    return frozenset([first_cursor(pieces) for glob in globs for pieces in glob.alternatives])


def _accepts(state: _State) -> bool:
    return (
        all(cursor.accepts for cursor in state.inside)
        and all(position.accepts for position in state.positions)
        and not any(cursor.accepts for cursor in state.outside)
        and not any(position.accepts for readings in state.unspelled for position in readings)
    )


def _after(query: Query, state: _State, word: str, guards: frozenset[Cursor]) -> Iterator[_State]:
    text = word.lower() if query.ignores_case else word
    inside = tuple(filter(None, [cursor.step(text) for cursor in state.inside]))
    readings = [
        automaton.step(at, word) for automaton, at in zip(query.spelled, state.positions, strict=True)
    ]
    if len(inside) < len(state.inside) or not all(readings):
        return
    outside, lead = stepped(state.outside, text), state.lead if guards else None
    if lead is not None:
        is_program, lead = _followed(lead, word)
        if is_program:
            outside |= stepped(guards, text) | stepped(guards, program_of(text))
    if any(cursor.accepts_all for cursor in outside):
        return
    unspelled = tuple(
        frozenset(after for at in own for after in automaton.step(at, word))
        for automaton, own in zip(query.unspelled, state.unspelled, strict=True)
    )
    for positions in product(*readings):
        yield _State(inside, positions, outside, unspelled, lead)


def _followed(lead: tuple[str, ...], word: str) -> tuple[bool, tuple[str, ...] | None]:
    """Whether a guard takes this word for a program, and the wrapper that it is then reading."""
    wrappers = data.load("rules/shell.yaml")["wrappers"]
    if lead and not wrapped_by(wrappers[lead[0]], (*lead, word)):
        return False, None if word in wrappers[lead[0]].get("inert", ()) else (*lead, word)
    if "=" in word and word.partition("=")[0].replace(FRESH, "A").isidentifier():
        return False, ()
    return True, (program_of(word),) if program_of(word) in wrappers else None


def _lead_key(lead: tuple[str, ...]) -> object:
    """Of a wrapper's words, what matters is how many more it takes before the command."""
    wrapper = data.load("rules/shell.yaml")["wrappers"][lead[0]]
    return lead[0], len(wrapped_by(wrapper, (*lead, "x", "x", "x")))


@lru_cache(maxsize=1 << 14)
def _next_words(vocabulary: _Vocabulary, inside: tuple[Cursor, ...], positions: _Positions) -> list[Offer]:
    """The cheapest first. The guards play no part, so searches share the answer."""
    wanted = [FRESH]
    for cursor in inside:
        wanted = [met for one in wanted for other in cursor.patterns for met in meet(one, other)]
    best: dict[str, float] = {}
    for pattern in dict.fromkeys(wanted):
        for cost, word in _offers(vocabulary, inside, positions, pattern):
            best[word] = min(cost, best.get(word, cost))
    return sorted(((cost, word) for word, cost in best.items()), key=lambda offer: offer[0])


def _offers(
    vocabulary: _Vocabulary, inside: tuple[Cursor, ...], positions: _Positions, pattern: str
) -> Sequence[Offer]:
    if FRESH not in pattern:
        expects = [pattern == cursor.expected for cursor in inside if not cursor.accepts_all]
        is_due = any(expects) if pattern.strip("|&;") else all(expects)  # a wildcard takes no operator
        return [(0.05 * (len(inside[0].patterns) > 1) if is_due else _OUT_OF_TURN, pattern)]
    lists = [
        one.offers(at, pattern, vocabulary.is_thorough)
        for one, at in zip(vocabulary.spelled, positions, strict=True)
    ]
    offers = [*(lists[0] if lists else _ANY_WORD), *((0.5, hint) for hint in vocabulary.hints)]
    for others in lists[1:]:
        offers = [
            (max(cost, more) if FRESH in met else min(cost, more), met)
            for (cost, one), (more, other) in product(offers, others)
            for met in meet(one, other)
        ]
    if pattern == FRESH:
        return offers
    fits = [(cost, word) for cost, word in offers if vocabulary.ignores_case and meet(word.lower(), pattern)]
    offers = [*fits, *((cost, met) for cost, word in offers for met in meet(word, pattern))]
    if bare := _without_loose_ends(pattern):
        offers.append((_BARE, bare))
    return offers


def _without_loose_ends(pattern: str) -> str | None:
    """`push*` and `*--force*` are most likely meant as the words that they hold."""
    bare = re.sub(rf"^{FRESH}(?=[\w-]|\..*{FRESH})|(?<=[^\W_]|['\"]){FRESH}$", "", pattern)
    return None if FRESH in bare or bare in ("'", '"') else bare
