"""The notation of the knowledge base, in which one line is both a pattern and an example of it.

`git push (-u) --force|-f <origin> <main>` is any `git push` with one of two flags. Its example is
`git push --force origin main`. docs/knowledge.md has the whole notation.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from permlint.knowledge.arguments import Arguments, Flag, is_flag


class Option(NamedTuple):
    """A flag under each of its names."""

    names: tuple[str, ...]
    value: str = ""  # the value that it must have
    sample: str = ""  # a value to show, where any will do

    @property
    def argument(self) -> str:
        return self.value or self.sample

    @property
    def example(self) -> str:
        return f"{self.names[0]} {self.argument}".rstrip()

    def is_among(self, flags: Sequence[Flag]) -> bool:
        values = (flag.value_as(name) for flag in flags for name in self.names)
        return any(value is not None and self.value.lower() in ("", value.lower()) for value in values)


class Operand(NamedTuple):
    fixed: str  # the whole word, or with a sample its beginning
    sample: str

    @property
    def example(self) -> str:
        return self.fixed + self.sample

    def is_among(self, words: Sequence[str]) -> bool:
        if not self.sample:
            return self.fixed in words
        return not self.fixed or any(word.startswith(self.fixed) for word in words)


class Form(NamedTuple):
    programs: tuple[str, ...]
    words: tuple[tuple[str, ...], ...] = ()  # the subcommand: each word with its aliases
    flags: tuple[Option, ...] = ()
    operands: tuple[Operand, ...] = ()
    flags_at: int = 0  # how many operands the example puts before the flags
    extras: tuple[Option, ...] = ()  # flags that often come along and change nothing
    inner: str = ""  # for a wrapper, a sample of the command that it runs

    @property
    def example(self) -> str:
        words = [self.programs[0], *(names[0] for names in self.words)]
        return " ".join(words + self.arrange(self.flags, self.operands))

    @property
    def is_plain(self) -> bool:
        """Whether the subcommand alone makes a command one of these."""
        return not self.flags and not any(operand.fixed for operand in self.operands)

    def arrange(self, flags: Sequence[Option], operands: Sequence[Operand]) -> list[str]:
        """Some flags and the last few operands, in the order of the example."""
        before = max(0, self.flags_at - len(self.operands) + len(operands))
        ordered: list[Option | Operand] = [*operands[:before], *flags, *operands[before:]]
        parts = [part.example for part in ordered]
        return [*parts, self.inner] if self.inner else parts

    def agrees_with(self, positional: Sequence[str]) -> bool:
        """Whether the words are this subcommand, as far as both go."""
        return all(map(tuple.__contains__, self.words, positional, strict=False))

    def matches(self, arguments: Arguments, flags_lead: bool = False) -> bool:
        """With `flags_lead`, a flag behind a positional word belongs to something else."""
        positional = arguments.positional
        if len(positional) < len(self.words) or not self.agrees_with(positional):
            return False
        flags = [flag for flag in arguments.flags if flag.leads] if flags_lead else arguments.flags
        rest = positional[len(self.words) :]
        return all(flag.is_among(flags) for flag in self.flags) and all(
            # In `git push <origin> +<main>`, the operand with the plus cannot be the first.
            operand.is_among(rest[number:] if operand.sample else rest)
            for number, operand in enumerate(self.operands)
        )


@lru_cache(maxsize=1 << 12)
def parse_form(text: str) -> Form:
    program, *tokens = re.findall(r"(?:<[^<>]*>|\S)+", text)
    words: list[tuple[str, ...]] = []
    flags: list[Option] = []
    extras: list[Option] = []
    operands: list[Operand] = []
    flags_at, inner = 0, ""
    for token in tokens:
        fixed, _, sample = token.removesuffix(">").partition("<")
        if fixed == "...":
            inner = sample
        elif token.startswith("(-"):
            extras.append(parse_option(token[1:-1]))
        elif is_flag(token):
            flags.append(parse_option(token))
            flags_at = len(operands)
        elif sample or flags or operands:
            operands.append(Operand(fixed, sample))
        else:
            words.append(tuple(token.split("|")))
    programs = tuple(program.split("|"))
    return Form(programs, tuple(words), tuple(flags), tuple(operands), flags_at, tuple(extras), inner)


def parse_option(text: str) -> Option:
    names, _, argument = text.partition(":")
    value, _, sample = argument.removesuffix(">").partition("<")
    return Option(tuple(names.split("|")), value, sample)
