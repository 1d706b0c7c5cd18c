"""The arguments that can come next in a form, for a search to try. The cheaper, the likelier a person's.

Those that hold FRESH stand for all the others: every argument that the form takes here is an instance of one,
and leads no further than it does.
"""

from collections.abc import Iterator, Sequence
from itertools import permutations

from permlint.knowledge.forms import Flag, Word
from permlint.knowledge.progress import Progress
from permlint.model.language import FRESH

type Offer = tuple[float, str]

GENERIC = 8.0  # the cost of an operand that is no sample
INVENTED = 12.0  # and of a flag that `rules/` does not list
_MOST_JOINED = 3


def offers_of(progress: Progress) -> Iterator[Offer]:
    seen, form, program = progress.seen, progress.entry.form, progress.entry.program
    if seen.pending and seen.pending.value:
        yield from _values(seen.pending.value)
        return
    if seen.words < len(form.words):
        yield from _values(form.words[seen.words])
        yield from [(GENERIC, FRESH)] * (progress.may_take_value or form.words[seen.words].follows_groups)
    else:
        yield from _operands(progress)
    if seen.flags_end or program.style == "unknown":
        return
    extras = [flag for at, flag in form.extras if at == seen.words or program.flags_anywhere]
    is_past = seen.words >= form.depth
    if seen.words < len(form.words) and (not seen.words or program.flags_anywhere):
        yield from ((2 + rank / 50, option.names[0]) for rank, option in enumerate(program.options))
    yield from ((2.5, flag.names[0]) for flag in extras)
    if is_past or extras or not seen.words or program.flags_anywhere:
        yield INVENTED, "-" + FRESH
    if progress.lacks and (is_past or program.flags_anywhere):
        is_due = seen.words == len(form.words) and seen.operands in (form.flags_at, len(form.operands))
        for cost, text in _flags(progress.lacks, extras, program.style, form.letters):
            yield cost + (0 if is_due else 1 if is_past else 3), text


def _values(word: Word) -> Iterator[Offer]:
    yield 0, word.example
    for pattern in word.patterns or (FRESH,):
        yield GENERIC if FRESH in pattern else 1, pattern


def _operands(progress: Progress) -> Iterator[Offer]:
    seen, form = progress.seen, progress.entry.form
    for operand in form.operands[seen.operands :][:1]:
        yield 0.7 if progress.lacks and seen.operands == form.flags_at else 0, operand.example
    for operand in progress.lacks_operands:
        yield from ((cost + 1, text) for cost, text in _values(operand))
    if not progress.is_ready or progress.may_take_value:
        yield GENERIC, FRESH


def _flags(flags: Sequence[Flag], extras: Sequence[Flag], style: str, others: str) -> Iterator[Offer]:
    for rank, flag in enumerate(flags):
        for cost, name in _names(flag, style):
            yield cost + (0.5 if len(flags) > 1 else 0) + rank / 2, name
            glue = "=" if len(name) > 2 or style != "posix" else ""
            if flag.value and FRESH not in name and style != "words":
                yield from ((cost + more + 1.5, name + glue + text) for more, text in _values(flag.value))
    if style == "posix":
        yield from _clusters(flags, extras, others)


def _names(flag: Flag, style: str) -> Iterator[Offer]:
    for rank, name in enumerate(flag.names):
        yield min(rank, 1) * 0.6, name
        if style == "go":
            yield 1, "-" + name
    for key in flag.keys:
        if key not in flag.names:
            yield GENERIC, key
        if style == "go" or any(name.startswith(key + "=") for name in flag.names):
            yield GENERIC if key not in flag.names else INVENTED, f"{key}={FRESH}"
            yield from [(INVENTED, f"-{key}={FRESH}")] * (style == "go")


def _clusters(flags: Sequence[Flag], extras: Sequence[Flag], others: str) -> Iterator[Offer]:
    """Short flags joined with each other, with the extras, and with the `others` or else any letters."""
    letters = [key[1] for flag in flags[:_MOST_JOINED] for key in flag.keys if len(key) == 2]
    firsts = [key[1] for flag in flags[:_MOST_JOINED] for key in flag.keys[:1] if len(key) == 2]
    valued = {key[1] for flag in flags if flag.value for key in flag.keys}
    for size in range(1, min(len(flags), _MOST_JOINED) + 1):
        for joined in permutations(letters, size):
            if not valued.isdisjoint(joined[:-1]):
                continue
            text = "".join(joined)
            leads = ["", *(letter + FRESH for letter in others)] if others else [FRESH]
            yield from ((INVENTED, f"-{lead}{FRESH.join(joined)}{FRESH}") for lead in leads)
            yield from ((3, f"-{letter}{text}") for letter in others)
            yield from [(INVENTED, f"-{FRESH}{FRESH.join(joined)}")] * (joined[-1] in valued)
            if size > 1:
                yield 0 if list(joined) == firsts else 0.4 + (set(joined) != set(firsts)) / 2, "-" + text
            for extra in (key[1] for flag in extras if not flag.value for key in flag.keys if len(key) == 2):
                yield 2, f"-{extra}{text}"
                yield from [(2.2, f"-{text}{extra}")] * (joined[-1] not in valued)
