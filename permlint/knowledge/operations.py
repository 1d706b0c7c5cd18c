"""Guarded operations: their spellings, and which of them a deny or ask rule is written against."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import takewhile
from typing import Any

from permlint.knowledge.arguments import Arguments, is_flag, split
from permlint.knowledge.commands import Commands
from permlint.knowledge.forms import Form, Operand, Option, parse_form
from permlint.knowledge.programs import Program
from permlint.knowledge.spellings import Spelling, spell, with_operands
from permlint.model.command_pattern import command_pattern
from permlint.model.language import Glob


class Way:
    """Forms that mean the same: whoever guards one of them wants the others guarded too."""

    def __init__(self, operation: str | None, forms: Sequence[Form], commands: Commands) -> None:
        self.operation = operation  # None for a way that is worked out from a guard's own words
        self.forms = forms
        self._commands = commands

    @cached_property
    def spellings(self) -> list[Spelling]:
        """Those with an option before the subcommand come last."""
        found = (spelling for form in self.forms for spelling in spell(form, self._program(form)))
        unique = {spelling.command: spelling for spelling in found}
        return sorted(unique.values(), key=lambda spelling: spelling.has_option)

    @cached_property
    def movable(self) -> list[Form]:
        """The forms that a flag makes, whatever the operands, and wherever it stands among them."""
        free = (form for form in self.forms if not any(operand.fixed for operand in form.operands))
        return [form for form in free if form.flags and not self._program(form).fixed_order]

    def spellings_under(self, glob: Glob) -> Iterator[Spelling]:
        """Spellings that start as a pattern does, where that has operands: `git push origin fix --force`."""
        start = glob.instances("example")[0].split(" ")
        for form in self.movable:
            if start[0] in form.programs:
                given = start[1:]
                if len(given) > len(form.words) and form.agrees_with(given) and not any(map(is_flag, given)):
                    yield with_operands(form, given[len(form.words) :])

    def is_done_by(self, words: Sequence[str]) -> bool:
        return any(
            form.matches(layer.arguments)
            for layer in self._commands.layers(words)
            for form in self.forms
            if self._commands.name_of(words[layer.start]) in form.programs
        )

    def is_named_by(self, glob: Glob) -> bool:
        """Whether a pattern is written against this very thing: nothing narrower, nothing broader."""
        name, *words = glob.prefix.split(" ")[:-1] or [glob.prefix]
        if not any(name in form.programs and form.agrees_with(_subcommand(words)) for form in self.forms):
            return False
        return any(glob.matches(probe) and not glob.matches(one.lookalike) for probe, one in self._probes)

    @cached_property
    def _probes(self) -> list[tuple[str, Spelling]]:
        usual = (one for form in self.forms for one in takewhile(_is_usual, spell(form, self._program(form))))
        return [(spelling.probe, spelling) for spelling in usual]

    def _program(self, form: Form) -> Program:
        return self._commands.program(form.programs[0]) or Program({}, ())


class Operations:
    def __init__(self, operations: Mapping[str, Any], commands: Commands) -> None:
        self._operations = operations
        self._commands = commands
        self._ways: dict[tuple[str, ...], Way] = {}

    def ways(self, operation: str) -> list[Way]:
        return [self._way(operation, lines) for lines in self._operations[operation]["forms"]]

    def guarded_by(self, content: str) -> tuple[Way, ...]:
        """What a guard is written against: known operations, or else the command that it spells out."""
        pattern = command_pattern(content)
        glob = pattern.language
        name = glob.prefix.partition(" ")[0]
        ways = [self._way(*entry) for entry in self._by_program.get(name, ())]
        if named := tuple(way for way in ways if way.is_named_by(glob)):
            return named
        program, words = self._commands.program(name), glob.prefix.split()
        if not program or not glob.matches(glob.prefix.rstrip()) or split(glob.prefix) != words:
            return ()
        forms = [form for way in ways for form in way.forms if name in form.programs]
        forms += [entry.form for entry in program.entries]
        form = _spelled_out(name, program, program.read(words[1:]), forms, glob)
        return (Way(None, [form], self._commands),) if form else ()

    def _way(self, operation: str, lines: str | list[str]) -> Way:
        key = (operation, *lines_of(lines))
        if key not in self._ways:
            self._ways[key] = Way(operation, [parse_form(line) for line in key[1:]], self._commands)
        return self._ways[key]

    @cached_property
    def _by_program(self) -> dict[str, list[tuple[str, str | list[str]]]]:
        index: dict[str, list[tuple[str, str | list[str]]]] = {}
        for name, operation in self._operations.items():
            for lines in operation["forms"]:
                for program in {program for line in lines_of(lines) for program in programs_of(line)}:
                    index.setdefault(program, []).append((name, lines))
        return index


def _is_usual(spelling: Spelling) -> bool:
    return not spelling.has_extra and not spelling.has_option


def lines_of(lines: str | list[str]) -> list[str]:
    return [lines] if isinstance(lines, str) else lines


def programs_of(line: str) -> list[str]:
    return line.partition(" ")[0].split("|")


def _subcommand(words: Iterable[str]) -> list[str]:
    """The words before the first flag."""
    found = []
    for word in words:
        if is_flag(word):
            break
        found.append(word)
    return found


def _spelled_out(
    name: str, program: Program, arguments: Arguments, forms: list[Form], glob: Glob
) -> Form | None:
    """A guard's own command as a form, with what similar forms know of its flags and operands."""
    leading = _subcommand(arguments.words)
    forms = [form for form in forms if len(form.words) <= len(leading) and form.agrees_with(leading)]
    depth = max((len(form.words) for form in forms), default=0) or program.depth
    forms = [form for form in forms if len(form.words) == depth and not form.inner]
    may_be_cut_short = not forms and glob.matches(glob.prefix + "x") and not glob.prefix.endswith(" ")
    if not arguments.words or may_be_cut_short or (depth and not leading):
        return None
    words, rest = tuple((word,) for word in leading[:depth]), arguments.words[len(leading[:depth]) :]
    flags = _known_flags(rest, [flag for form in forms for flag in (*form.flags, *form.extras)])
    if flags is None:  # nothing can be moved without knowing which flag takes which word
        return Form((name,), words, operands=tuple(Operand(word, "") for word in rest))
    operands = tuple(Operand(word, "") for word in rest if not is_flag(word))
    plain = next((form for form in forms if form.is_plain), Form((name,)))
    if not operands and forms and glob.matches(glob.prefix + " x"):
        operands = tuple(
            Operand("", operand.example) for operand in max(forms, key=lambda f: f.is_plain).operands
        )
    extras = tuple(extra for extra in plain.extras if not extra.is_among(arguments.flags))
    return Form((name,), words, tuple(flags), operands, extras=extras)


def _known_flags(words: Sequence[str], known: list[Option]) -> list[Option] | None:
    """The flags among some words, under all their names. None if a word may be a flag's value."""
    options = {name: option for option in reversed(known) for name in option.names}
    flags = []
    for index, word in enumerate(words):
        if not is_flag(word):
            continue
        letters = ["-" + letter for letter in word[1:]]
        is_joined = (
            word not in options
            and word[1:].isalpha()
            and len(word) <= 5
            and any(letter in options for letter in letters)
        )
        for name in letters if is_joined else [word]:
            option = options.get(name)
            may_take_value = option.argument if option else "=" not in name
            if may_take_value and (option or not all(map(is_flag, words[index:]))):
                return None
            flags.append(Option(tuple(dict.fromkeys((name, *(option.names if option else ()))))))
    return flags
