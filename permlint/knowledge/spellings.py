"""The ways to write one form: flag names, order and joining, aliases, and options before the subcommand."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, permutations, product, takewhile
from typing import NamedTuple

from permlint.knowledge.forms import Form, Operand, Option
from permlint.knowledge.programs import Program

_MOST_RUNS = 24


class Piece(NamedTuple):
    """A piece of a command."""

    text: str
    pattern: str  # the same in a rule, with `*` for what is only a sample
    is_telling: bool = False  # without it the command would be another operation


class Spelling:
    def __init__(self, parts: tuple[Piece, ...], has_extra: bool = False, has_option: bool = False) -> None:
        self.parts = parts
        self.has_extra = has_extra  # it has a flag that the operation does not need
        self.has_option = has_option  # it has an option before the subcommand
        self.command = " ".join([part.text for part in parts])

    @property
    def head(self) -> tuple[Piece, ...]:
        """The parts before the first that a rule leaves open."""
        return tuple(takewhile(lambda part: part.pattern != "*", self.parts))

    @property
    def probe(self) -> str:
        """The command with other operands, which only a rule for the whole operation matches too."""
        return " ".join(
            part.pattern.replace("*", "x") if "*" in part.pattern[-1:] else part.text for part in self.parts
        )

    @property
    def lookalike(self) -> str:
        """The command without what makes it this operation."""
        return " ".join(part.text for part in self.parts if not part.is_telling)

    @property
    def guard(self) -> str:
        """The content of a rule that catches this spelling, whatever the operands."""
        patterns = [part.pattern for part in self.parts]
        kept = [
            now
            for before, now in zip(["", *patterns], patterns, strict=False)
            if now != "*" or before[-1] != "*"
        ]
        content = " ".join(kept).removesuffix(" *")
        # A final ` *` is optional only as a rule's sole wildcard.
        content = content.rstrip("*") + "*" if "*" in content else content + " *"
        return content + "*" * content.endswith(":*")  # a final `:*` would make the rest literal


def spell(form: Form, program: Program) -> Iterator[Spelling]:
    """The spellings of a form, the most natural first. Its example leads."""
    heads = list(_heads(form))
    usual, rare = _runs(form.flags)
    tails = [*_tails(form, program, usual), *_tails(form, program, rare)]
    for head, tail in product(heads, tails):
        yield Spelling(head + tail)
    for tail in _tails(form, program, list(_extra_runs(form, usual[0]))):
        yield Spelling(heads[0] + tail, has_extra=True)
    if form.words and program.depth:
        for number, option in enumerate(program.options):
            # One option shows every tail; a rule that catches it with `-*` catches the others too.
            for tail in tails if number == 0 else tails[:1]:
                name, *words = heads[0]
                loose = tuple(Piece(part.text, "*", part.is_telling) for part in tail)
                yield Spelling((name, Piece(option.example, "-*"), *words, *loose), has_option=True)


def with_operands(form: Form, operands: Sequence[str]) -> Spelling:
    """The form with these operands, and its flags behind them."""
    return Spelling((*next(_heads(form)), *(Piece(word, "*") for word in operands), *_runs(form.flags)[0][0]))


def _heads(form: Form) -> Iterator[tuple[Piece, ...]]:
    for words in product(form.programs, *form.words):
        *others, last = words
        yield (*(Piece(word, word) for word in others), Piece(last, last, form.is_plain))


def _tails(form: Form, program: Program, runs: Sequence[tuple[Piece, ...]]) -> Iterator[tuple[Piece, ...]]:
    """Each run of flags where the example has it, then behind the last operand, then behind the first."""
    operands = tuple(map(_operand, form.operands))
    places = [form.flags_at] if program.fixed_order else [form.flags_at, len(operands), min(1, len(operands))]
    for place in dict.fromkeys(places):
        for run in runs:
            if run or place == form.flags_at:
                yield (*operands[:place], *run, *operands[place:])


def _operand(operand: Operand) -> Piece:
    return Piece(operand.example, operand.fixed + ("*" if operand.sample else ""), bool(operand.fixed))


@lru_cache(maxsize=1 << 10)
def _runs(flags: tuple[Option, ...]) -> tuple[list[tuple[Piece, ...]], list[tuple[Piece, ...]]]:
    """The flags under every name and in every order; and, apart, with a value glued to its name."""
    orders = list(islice(permutations(flags), _MOST_RUNS))
    usual = [_joined(order) for order in orders if _can_join(order)]
    rare: list[tuple[Piece, ...]] = []
    for order in orders:
        for names in islice(product(*(flag.names for flag in order)), _MOST_RUNS):
            named = [flag._replace(names=(name,)) for flag, name in zip(order, names, strict=True)]
            usual += [_joined(named)] if _can_join(named) else []
            usual.append(tuple(_flag(flag, name, " ") for flag, name in zip(order, names, strict=True)))
            if any(flag.argument for flag in named) and not any("'" in flag.argument for flag in named):
                rare.append(
                    tuple(
                        _flag(flag, flag.names[0], "" if len(flag.names[0]) == 2 else "=") for flag in named
                    )
                )
    return list(dict.fromkeys(usual))[:_MOST_RUNS], rare[:_MOST_RUNS]


def _extra_runs(form: Form, run: tuple[Piece, ...]) -> Iterator[tuple[Piece, ...]]:
    for extra in form.extras:
        yield (Piece(extra.example, "*" if run else extra.names[0]), *run)
        shortest = [flag._replace(names=(min(flag.names, key=len),)) for flag in form.flags]
        for order in ([*shortest, extra], [extra, *shortest]):
            if _can_join(order):
                yield _joined(order)


def _can_join(flags: Sequence[Option]) -> bool:
    return len(flags) > 1 and all(len(flag.names[0]) == 2 and not flag.argument for flag in flags)


def _joined(flags: Sequence[Option]) -> tuple[Piece, ...]:
    text = "-" + "".join(flag.names[0][1] for flag in flags)
    return (Piece(text, text, True),)


def _flag(flag: Option, name: str, glue: str) -> Piece:
    if not flag.argument:
        # What one name adds to another, as in `-i|-i.bak` and `--lease|--lease=main`, is only a sample.
        stem = re.split("[=.]", name)[0]
        is_sample = stem != name and stem in flag.names
        return Piece(name, stem + "=" * ("=" in name) + "*" if is_sample else name, True)
    pattern = f"{name}*{flag.value}" if flag.value else f"{name}{glue}*"
    return Piece(name + glue + flag.argument, pattern, True)
