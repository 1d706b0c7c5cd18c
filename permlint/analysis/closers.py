"""The guards that may stop a command in all its spellings. A remedy chooses among them."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from permlint.knowledge.programs import Entry
from permlint.knowledge.spellings import Spellings
from permlint.knowledge.words import unquote
from permlint.model.language import FRESH
from permlint.model.rule import write_rule


def closers(spellings: Spellings, tool: str, command: str) -> Iterator[list[str]]:
    """Lists of rules, of which each may be enough. The most exact comes first."""
    commands = spellings.commands
    words = re.split(r"[\s;&|()]+", unquote(command)[0])
    starts = ((at, commands.program_or_unknown(word)) for at, word in enumerate(words))
    entries = (
        entry
        for at, program in starts
        for entry in spellings.targets(program)
        if entry.is_among(words[at + 1 :]) or entry in commands.layers(words[at:])[0].entries
    )
    if (target := next(entries, None)) is None:
        return
    outer = [entry for layer in commands.layers(words)[:1] for entry in layer.entries if entry.form.inner]
    lists = list(_of_entry(target))
    for wrapper in outer:
        lists += _of_entry(wrapper)
        lead = " *".join([wrapper.program.name, *(word.example for word in wrapper.form.words)])
        lists.append([f"{lead} *{'*'.join(names)}*" for names in _names(target)])
    lists.append([f"*{head}*" for names in _names(target) for head in _heads(target, names)])
    yield from ([_rule(tool, content) for content in contents] for contents in lists)


def _rule(tool: str, content: str) -> str:
    content = re.sub(r"\*+", "*", content.replace(FRESH, "*"))
    return write_rule(tool, content + "*" * content.endswith(":*"))  # a final `:*` makes the rest literal


def _of_entry(entry: Entry) -> Iterator[list[str]]:
    """The rules that catch one flag or operand that the form needs; then those for the subcommand."""
    heads = [_heads(entry, names) for names in _names(entry)]
    optioned = [head + "*" for own in heads for head in own[1:]]
    for tails in _tails(entry):
        yield [f"{own[0]} {tail}" for own in heads for tail in tails] + optioned
    yield [f"{own[0]} *" for own in heads] + optioned


def _names(entry: Entry) -> list[Sequence[str]]:
    """The program and the subcommand, under each alias."""
    return list(
        product([entry.program.name], *(word.patterns for word in entry.form.words[: entry.form.depth]))
    )


def _heads(entry: Entry, names: Sequence[str]) -> list[str]:
    """As they usually stand, and then with options before or among them."""
    among = {at for at, _ in entry.form.extras} | set(
        range(len(names)) if entry.program.flags_anywhere else ()
    )
    gaps = [at for at in range(1, len(names)) if at == 1 or at - 1 in among]
    joint = " *" if len(gaps) > 1 else " "
    return [" ".join(names), *(f"{' '.join(names[:at])} -* {joint.join(names[at:])}" for at in gaps)]


def _tails(entry: Entry) -> Iterator[list[str]]:
    form = entry.form
    for flag in form.flags:
        tails = []
        for key in flag.keys:
            is_joinable = len(key) == 2 and entry.program.style == "posix"
            tails += [f"-*{key[1]}*", f"* -*{key[1]}*"] if is_joinable else [f"*{key}*"]
        yield tails
    later = [word for word in (*form.words[form.depth :], *form.operands) if word.patterns]
    for word in later:
        if word.patterns != (FRESH,):
            yield [f"{lead}{pattern}*" for pattern in word.patterns for lead in ("", "* ")]
