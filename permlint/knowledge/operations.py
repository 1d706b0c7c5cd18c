"""What a Bash pattern is written against: a known operation, or the command that it spells out."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from permlint.knowledge.forms import Flag, Form, Word, literal
from permlint.knowledge.programs import Entry, Program
from permlint.knowledge.words import is_flag
from permlint.model.command_pattern import command_pattern
from permlint.model.language import FRESH

_MOST_WORDS = 12


class Way(NamedTuple):
    """Forms that mean the same: whoever guards one of them wants the others guarded too."""

    operation: str | None  # None for a way that is worked out from a pattern's own words
    entries: tuple[Entry, ...]


def words_of(content: str) -> list[str] | None:
    """The words of a pattern that is one command, with FRESH for a wildcard. None for any other."""
    text = command_pattern(content).language.instances(FRESH)[0]
    words = text.split(" ")
    is_plain = not re.search(r"""[|&;<>()$`'"\\\n]""", text) and all(words)
    name = words[0].removesuffix(FRESH) if len(words) == 1 else words[0]
    return words if is_plain and len(words) <= _MOST_WORDS and re.fullmatch(r"[\w./+-]+", name) else None


def spelled_out(program: Program, words: Sequence[str], operations: Sequence[Form]) -> Form | None:
    """A pattern's own command as a form, with what similar forms know of its flags and operands.

    Aliases come from `operations` alone: other forms join words that are merely alike in effect.
    """
    arguments = list(words[1:])
    if FRESH in "".join(arguments[:-1]):
        return None
    if program.style == "unknown":
        return Form((program.name,), tuple(map(literal, arguments)), depth=len(arguments))
    if arguments and re.fullmatch(f"-?-?[A-Za-z][A-Za-z-]*{FRESH}", arguments[-1]):
        bare = arguments[-1].removesuffix(FRESH)  # `push*` is written against `push`
        is_known = is_flag(bare) or any(bare in w.patterns for e in program.entries for w in e.form.words)
        arguments[-1] = bare if is_known else arguments[-1]
    leading = next((at for at, word in enumerate(arguments) if is_flag(word)), len(arguments))
    probe = Form((program.name,), tuple(map(literal, arguments[:leading])), depth=leading)
    similar = [entry.form for entry in program.relatives(probe) if entry.form.depth <= leading]
    depth = max((form.depth for form in similar), default=0) or min(program.depth, leading)
    similar = [form for form in similar if form.depth == depth]
    parts = _flags_and_operands(arguments[depth:], Entry(program, probe).flags, program)
    if parts is None or (program.depth and arguments and not leading):
        return None
    flags, operands = parts
    operations = [form for form in operations if form.shares_subcommand(probe)]
    subcommand = tuple(_with_aliases(word, at, operations) for at, word in enumerate(arguments[:depth]))
    keys = {key for flag in flags for key in flag.keys}
    extras = {extra: None for form in similar for extra in form.extras if keys.isdisjoint(extra[1].keys)}
    form = Form((program.name,), subcommand, tuple(flags), extras=tuple(extras), depth=depth)
    if not operands:
        samples = max((form.operands for form in similar if form.is_plain), key=len, default=())
        return form._replace(operands=samples)
    if program.depth or program.is_runner:  # `npm run test deploy` is no `npm run deploy`
        return form._replace(words=(*subcommand, *map(literal, operands)))
    return form._replace(operands=tuple(map(literal, operands)))


def as_text(name: str, words: Sequence[str]) -> tuple[Entry, ...]:
    """A pattern whose flags cannot be told from its operands. It is still found behind a wrapper."""
    fixed = next((at for at, word in enumerate(words) if FRESH in word), len(words))
    if not fixed:
        return ()
    later = tuple(literal(word) for word in words[fixed:] if word != FRESH)
    form = Form((name,), tuple(map(literal, words[1:fixed])), operands=later, depth=fixed - 1)
    return (Entry(Program(name, {"flag-style": "unknown"}), form),)


def _with_aliases(word: str, at: int, operations: Sequence[Form]) -> Word:
    known = (form.words[at] for form in operations if at < form.depth and word in form.words[at].patterns)
    return Word(next(known, literal(word)).patterns, literal(word).example)


def _flags_and_operands(
    words: Sequence[str], known: dict[str, Flag], program: Program
) -> tuple[list[Flag], list[str]] | None:
    """None if it is not known whether a word is a flag's value."""
    flags: list[Flag] = []
    operands: list[str] = []
    rest = list(words)
    while rest:
        word = rest.pop(0)
        if not is_flag(word) or (operands and program.fixed_order):
            operands.append(word)
            continue
        key, equals, value = word.partition("=")
        letters = ["-" + letter for letter in word[1:]]
        is_joined = program.style == "posix" and key not in known and word[1:].isalpha() and len(word) <= 5
        for name in letters if is_joined and any(map(known.__contains__, letters)) else [key]:
            flag = known.get(name)
            names = tuple(dict.fromkeys((name, *(flag.names if flag else ()))))
            if FRESH in name or (not flag and not equals and not is_joined and rest and not is_flag(rest[0])):
                return None
            if flag and flag.value and not equals and rest:
                equals, value = "=", rest.pop(0)
            any_value = flag and flag.value and Word((), flag.value.example)
            flags.append(Flag(names, literal(value) if equals and value != FRESH else any_value))
    return flags, operands


def names_form(words: Sequence[str], entry: Entry) -> bool:
    """Whether a pattern is written against this very form: nothing narrower, nothing broader."""
    for glue in ("", " "):
        arguments = " ".join(
            word if word == FRESH else word.replace(FRESH, glue) for word in words[1:]
        ).split()
        for candidate in (arguments, [word for word in arguments if word != FRESH]):
            if entry.is_among(candidate) and _is_minimal(entry, candidate):
                return True
    return False


def _is_minimal(entry: Entry, arguments: Sequence[str]) -> bool:
    """Whether every word, and every letter of joined flags, is needed."""
    for at, word in enumerate(arguments):
        shorter: list[list[str]] = [[]] if word != FRESH else []
        if (
            is_flag(word)
            and word[1:].isalpha()
            and word not in entry.flags
            and entry.program.style == "posix"
        ):
            shorter += [[word[:cut] + word[cut + 1 :]] for cut in range(1, len(word))]
        if any(entry.is_among([*arguments[:at], *less, *arguments[at + 1 :]]) for less in shorter):
            return False
    return True
