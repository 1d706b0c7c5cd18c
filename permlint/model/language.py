"""Patterns as regular languages: the one definition of what a pattern matches."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

State = Any  # hashable; None once no continuation can match

# No pattern names this letter, so only a wildcard matches it. A text that holds it stands for all the texts
# with anything in its place.
FRESH = "\U0010fffd"


class Language:
    """A set of texts, as a deterministic automaton whose states are made on demand."""

    prefix = ""  # every member starts with this
    needle = ""  # and holds this somewhere after it
    start: Hashable

    def step(self, state: State, letter: str) -> State:
        raise NotImplementedError

    def accepts(self, state: State) -> bool:
        raise NotImplementedError

    def letters(self, state: State) -> Iterable[str]:
        """The letters that this state tells apart; it treats all others alike."""
        raise NotImplementedError

    def accepts_all(self, state: State) -> bool:
        """Whether every continuation is known to match."""
        return False

    def instances(self, filler: str) -> Sequence[str]:
        """Likely members, made by writing `filler` for each wildcard."""
        return ()

    def matches(self, text: str) -> bool:
        state = self.start
        for letter in text:
            state = self.step(state, letter)
            if state is None:
                return False
        return self.accepts(state)


class Letters(NamedTuple):
    """One letter of a set, or any run of them."""

    members: str
    negated: bool = False
    repeats: bool = False


class Skippable(NamedTuple):
    """The next `length` tokens may be left out together."""

    length: int


Token = str | Letters | Skippable | None  # None ends an alternative
ANYTHING = Letters("", negated=True, repeats=True)


class Tokens(Language):
    """Token sequences, matched by tracking every position at once, so that nothing backtracks."""

    def __init__(self, tokens: Sequence[Token], examples: Sequence[str] = ()) -> None:
        self.tokens = [*tokens, None]
        self.examples = examples  # with `*` where the filler goes
        self.prefix, *later = _required_runs(tokens)
        self.needle = max(later, key=len, default="")

    @cached_property
    def start(self) -> frozenset[int]:  # type: ignore[override]
        return self._closure([0, *(at + 1 for at, token in enumerate(self.tokens[:-1]) if token is None)])

    @cached_property
    def _steps(self) -> dict[tuple[frozenset[int], str], frozenset[int] | None]:
        return {}

    def step(self, state: frozenset[int], letter: str) -> frozenset[int] | None:
        if (state, letter) not in self._steps:
            reached = []
            for at in state:
                token = self.tokens[at]
                if token == letter:
                    reached.append(at + 1)
                elif isinstance(token, Letters) and (letter in token.members) != token.negated:
                    reached.append(at if token.repeats else at + 1)
            if len(self._steps) > 2000:
                self._steps.clear()
            self._steps[state, letter] = self._closure(reached) or None
        return self._steps[state, letter]

    def _closure(self, pending: list[int]) -> frozenset[int]:
        seen = set()
        while pending:
            at = pending.pop()
            if at not in seen:
                seen.add(at)
                token = self.tokens[at]
                if isinstance(token, Skippable):
                    pending += (at + 1, at + 1 + token.length)
                elif isinstance(token, Letters) and token.repeats:
                    pending.append(at + 1)
        return frozenset(seen)

    def accepts(self, state: frozenset[int]) -> bool:
        return any(self.tokens[at] is None for at in state)

    def accepts_all(self, state: frozenset[int]) -> bool:
        return any(self.tokens[at] is ANYTHING and self.tokens[at + 1] is None for at in state)

    def letters(self, state: frozenset[int]) -> str:
        waiting = [self.tokens[at] for at in state]
        return "".join(
            t if isinstance(t, str) else t.members for t in waiting if isinstance(t, str | Letters)
        )

    def instances(self, filler: str) -> Sequence[str]:
        return [example.replace("*", filler) for example in self.examples]


def _required_runs(tokens: Sequence[Token]) -> list[str]:
    """The literal stretches that every match holds, in order."""
    runs, optional = [""], 0
    for token in tokens:
        if isinstance(token, str) and not optional:
            runs[-1] += token
        else:
            runs.append("")
            optional = token.length if isinstance(token, Skippable) else max(optional - 1, 0)
    return runs


class Glob(Tokens):
    """Patterns whose only wildcard matches any text. An alternative is the literal pieces around them."""

    def __init__(self, *alternatives: Sequence[str]) -> None:
        self.alternatives = first, *others = alternatives
        if all(pieces[0].startswith(first[0]) for pieces in others):
            self.prefix = first[0]
        if not others and len(first) > 1:
            self.needle = max(first[1:], key=len)

    @cached_property
    def tokens(self) -> list[Token]:  # type: ignore[override]
        tokens: list[Token] = []
        for first, *rest in self.alternatives:
            tokens += first
            for piece in rest:
                tokens += (ANYTHING, *piece)
            tokens.append(None)
        return tokens

    def instances(self, filler: str) -> Sequence[str]:
        return [filler.join(pieces) for pieces in self.alternatives]

    def matches(self, text: str) -> bool:
        for pieces in self.alternatives:  # noqa: SIM110 (a generator would double the cost)
            if has_pieces(text, pieces):
                return True
        return False


def has_pieces(text: str, pieces: Sequence[str]) -> bool:
    """Whether a text is these pieces, with anything between them."""
    if len(pieces) == 1:
        return text == pieces[0]
    at, end = len(pieces[0]), len(text) - len(pieces[-1])
    if at > end or not text.startswith(pieces[0]) or not text.endswith(pieces[-1]):
        return False
    for piece in pieces[1:-1]:
        at = text.find(piece, at, end)
        if at < 0:
            return False
        at += len(piece)
    return True


EVERYTHING = Glob(("", ""))


class Segments(Language):
    """Non-empty segments between single separators: the shape of a command, a path or a host."""

    def __init__(self, separator: str, *, leading: bool = False, never: str = "") -> None:
        self.separator, self.never = separator, never
        self.start = "before" if leading else ""

    def step(self, state: str, letter: str) -> str | None:
        if letter == self.separator:
            return "" if state in ("before", "name") else None
        if state == "before" or letter in self.never:
            return None
        is_dots = self.separator == "/" and letter == "." and state in ("", ".")
        return state + "." if is_dots else "name"

    def accepts(self, state: str) -> bool:
        return state == "name"

    def letters(self, state: str) -> str:
        return self.separator + "." + self.never
