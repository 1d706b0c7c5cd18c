"""The notation of the knowledge base, in which one line is both a pattern and an example of it.

`git push (-u) --force|-f <origin> <main>` is any `git push` with one of two flags. Its example is
`git push --force origin main`. docs/knowledge.md has the whole notation.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from permlint import data
from permlint.knowledge.words import is_flag
from permlint.model.language import FRESH, has_pieces


class Word(NamedTuple):
    """A subcommand word, an operand or a flag's value."""

    patterns: tuple[str, ...]  # FRESH is their wildcard. With none, any word will do and it may be absent
    example: str
    test: Callable[[str], bool] | None = None  # decides in place of the patterns, which must cover it
    follows_groups: bool = False  # any number of words that are no `reading-verb` may stand before it

    def matches(self, word: str) -> bool:
        if self.test:
            return self.test(word)
        if not self.patterns or word in self.patterns:
            return True
        return any(has_pieces(word, pieces) for pieces in _wildcards(self.patterns))

    @property
    def is_literal(self) -> bool:
        return bool(self.patterns) and not self.test and FRESH not in "".join(self.patterns)


@lru_cache(maxsize=1 << 12)
def _wildcards(patterns: tuple[str, ...]) -> list[list[str]]:
    """The pieces of the patterns that are not literal."""
    return [one.split(FRESH) for one in patterns if FRESH in one]


class Flag(NamedTuple):
    """A flag under each of its names. A name may show a glued value, as `--prune=now` and `-i.bak` do."""

    names: tuple[str, ...]
    value: Word | None = None

    @property
    def keys(self) -> tuple[str, ...]:
        """The names without their glued values."""
        return tuple(dict.fromkeys(name.partition("=")[0].partition(".")[0] for name in self.names))

    @property
    def example(self) -> str:
        return f"{self.names[0]} {self.value.example}" if self.value else self.names[0]


class Form(NamedTuple):
    programs: tuple[str, ...]
    words: tuple[Word, ...] = ()  # the first positional words, in order
    flags: tuple[Flag, ...] = ()
    operands: tuple[Word, ...] = ()  # the later ones; each may also stand further back
    flags_at: int = 0  # how many operands the example puts before the flags
    extras: tuple[tuple[int, Flag], ...] = ()  # flags that change nothing, each behind so many `words`
    depth: int = 0  # how many of `words` are the subcommand
    inner: str = ""  # for a wrapper, a sample of the command that it runs; in quotes for a shell's text
    ecosystem: str = ""  # for a wrapper that runs only packages, their kind
    letters: str = ""  # if given, the only other short flags that can be joined to its own
    is_closed: bool = False  # nothing may be added to it

    @property
    def example(self) -> str:
        operands = [operand.example for operand in self.operands]
        operands[self.flags_at : self.flags_at] = [flag.example for flag in self.flags]
        return " ".join(
            [self.programs[0], *(word.example for word in self.words), *operands, self.inner]
        ).strip()

    @property
    def all_flags(self) -> tuple[Flag, ...]:
        return (*(flag for _, flag in self.extras), *self.flags)

    @property
    def is_plain(self) -> bool:
        """Whether the subcommand alone makes a command one of these."""
        return not self.flags and not any(operand.patterns for operand in self.operands)

    @property
    def detail(self) -> float:
        """How much of a command it fixes. Words behind the subcommand count less."""
        later = (
            0.75 if word.is_literal else 0.5 * (FRESH not in word.patterns or bool(word.test))
            for word in self.words[self.depth :]
        )
        return self.depth + sum(later) + len(self.flags)

    def shares_subcommand(self, other: Form) -> bool:
        """Whether a command could have both, as far as their `words` go."""
        return all(
            any(map(theirs.matches, own.patterns)) or any(map(own.matches, theirs.patterns))
            for own, theirs in zip(self.words, other.words, strict=False)
        )


def literal(word: str) -> Word:
    """The word of a rule, in which FRESH is a wildcard."""
    return Word((word,), re.sub(rf"(?<=\w){FRESH}$", "", word).replace(FRESH, "example"))


def with_file(form: Form, file: Word) -> Form:
    """A form with some paths in place of its sample `<FILE>`, behind whatever stands before that."""

    def filled(word: Word) -> Word:
        lead, is_file, _ = word.example.partition("FILE")
        if not is_file:
            return word
        patterns = tuple(lead + pattern for pattern in file.patterns if not lead or pattern[0] != "~")
        return Word(
            patterns,
            lead + file.example,
            lambda text: (
                text.startswith(lead)
                and not (lead and text.startswith(lead + "~"))
                and file.matches(text[len(lead) :])
            ),
        )

    flags = tuple(flag._replace(value=flag.value and filled(flag.value)) for flag in form.flags)
    return form._replace(flags=flags, operands=tuple(map(filled, form.operands)))


@lru_cache(maxsize=1 << 13)
def parse_form(text: str) -> Form:
    program, *tokens = re.findall(r"(?:<[^<>]*>|\S)+", text)
    words: list[Word] = []
    flags: list[Flag] = []
    extras: list[tuple[int, Flag]] = []
    operands: list[Word] = []
    flags_at, inner, ecosystem, letters, is_closed = 0, "", "", "", False
    for token in tokens:
        fixed, _, sample = token.removesuffix(">").partition("<")
        if fixed.startswith("...") and sample:
            inner, ecosystem = sample, fixed.removeprefix("...")
        elif token.startswith("**"):
            words.append(_word(token[2:])._replace(follows_groups=True))
        elif token == "$":
            is_closed = True
        elif token.startswith("(-["):
            letters = token[3:-2]
        elif token.startswith("(-"):
            extras.append((len(words), parse_flag(token[1:-1])))
        elif is_flag(token):
            flags.append(parse_flag(token))
            flags_at = len(operands)
        elif flags or operands or (sample and "*" not in fixed and not fixed.startswith("{")):
            operands.append(_word(token))
        else:
            words.append(_word(token))
    depth = len(list(takewhile(lambda word: word.is_literal and word.example[0].isalpha(), words)))
    parts = (tuple(words), tuple(flags), tuple(operands), flags_at, tuple(extras), depth, inner, ecosystem)
    return Form(tuple(program.split("|")), *parts, letters, is_closed)


def parse_flag(text: str) -> Flag:
    names, colon, value = text.partition(":")
    return Flag(tuple(names.split("|")), _word(value) if colon else None)


def is_text(kind: str, text: str) -> bool:
    """Whether a text is of a kind in `rules/texts.yaml`. One with a wildcard in it need not be."""
    return FRESH not in text and bool(re.fullmatch(data.load("rules/texts.yaml")[kind], text, re.IGNORECASE))


def _word(token: str) -> Word:
    fixed, _, sample = token.removesuffix(">").partition("<")
    if kind := re.fullmatch(r"\{(!?)([\w-]+)\}", fixed):
        return Word((FRESH,), sample, lambda text: is_text(kind[2], text) != bool(kind[1]))
    patterns = tuple(fixed.replace("*", FRESH).split("|")) if fixed else ()
    if patterns and sample and "*" not in fixed:  # `+<main>` is any word that starts with a plus
        return Word(tuple(start + FRESH for start in patterns), patterns[0] + sample)
    return Word(patterns, sample or patterns[0].replace(FRESH, "example"))
