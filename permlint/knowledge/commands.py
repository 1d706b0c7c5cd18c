"""What one command can do."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from permlint.knowledge.inventory import Inventory
from permlint.knowledge.programs import Entry, Program
from permlint.knowledge.spellings import Spellings
from permlint.knowledge.words import is_assignment, is_flag, split
from permlint.model.command_pattern import command_pattern
from permlint.model.language import FRESH

ANY_PROGRAM = "./script.sh"

_PROGRAM_FOLDERS = ("bin", ".bin", "sbin", "Scripts")
_ENQUIRIES = ("--version", "--help")
_MOST_WRAPPERS = 8


class Layer(NamedTuple):
    """One program of a command. `timeout 60 cargo test` has two."""

    start: int  # where its name stands among the command's words
    program: Program | None  # None if it is unknown
    arguments: Sequence[str]
    entries: list[Entry]  # for a wrapper, only the one that makes it so


class Commands:
    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        self._programs: dict[str, Program] = {}
        self._unknown = lru_cache(1 << 12)(lambda name: Program(name, {"flag-style": "unknown"}))
        self.programs_in = lru_cache(1 << 15)(self._programs_in)
        self._wrappers_alone = Spellings(self, (), lambda _: ())

    @cached_property
    def wrappers(self) -> list[str]:
        """The programs that can run another command."""
        return self.inventory.wrappers()

    def name_of(self, word: str) -> str:
        """The program that a word such as `.venv/bin/python3.12` stands for."""
        if word in self.inventory.names:
            return word
        *folders, name = word.replace("\\", "/").split("/")
        if folders and next(filter(None, reversed(folders)), "") not in _PROGRAM_FOLDERS:
            return word
        name = name.removesuffix(".exe")
        names = (name.partition("@")[0], name.partition("@")[0].rstrip("0123456789."))
        return next((known for known in names if known in self.inventory.names), name)

    def program(self, word: str) -> Program | None:
        name = self.name_of(word)
        if name not in self._programs and name in self.inventory.names:
            self._programs[name] = Program(name, self.inventory.facts(name), self.inventory.forms(name))
        return self._programs.get(name)

    def program_or_unknown(self, word: str) -> Program:
        """Of an unknown program, not even the flags can be told from the operands."""
        return self.program(word) or self._unknown(self.name_of(word))

    def _programs_in(self, content: str) -> frozenset[str]:
        """The programs that the commands of a Bash pattern may run, with FRESH if it leaves that open."""
        pattern = command_pattern(content)
        start = pattern.language.prefix
        names = {self.name_of(word) for word in re.split(r"""[\s'"`;&|()]+""", start) if word}
        prefix = start + " " * pattern.language.matches(start) * (not pattern.language.matches(start + FRESH))
        is_open = pattern.form != "exact" and self._wrappers_alone.after(prefix)
        return frozenset([*names, FRESH] if is_open else names)

    def layers(self, words: Sequence[str]) -> list[Layer]:
        """The program of a command, and those that it runs in turn."""
        layers: list[Layer] = []
        start = next((at for at, word in enumerate(words) if not is_assignment(word)), len(words))
        while start < len(words) and len(layers) < _MOST_WRAPPERS:
            program, arguments = self.program(words[start]), words[start + 1 :]
            near = program.near(arguments) if program else []
            entries = [entry for entry in near if entry.is_among(arguments)]
            wrapper, length = next(
                ((one, at) for one in near if (at := self._own(one, arguments))), (None, 0)
            )
            if wrapper is None:
                return [*layers, Layer(start, program, arguments, entries)]
            layers.append(Layer(start, program, arguments, [wrapper]))
            start += length
        return layers

    def _own(self, entry: Entry, arguments: Sequence[str]) -> int:
        """How many words are a wrapper's own, with its name; 0 if it runs no command."""
        progress = entry.start if entry.form.inner else None
        for at, word in enumerate(arguments, 1):
            if progress is None:
                break
            if progress.starts_command(word) and (not progress.may_take_value or self.program(word)):
                return at
            progress = progress.step(word)
        return 0

    def group(self, command: str) -> str:
        """The leading words that say what a command is, such as `gh pr view` or `node --test`."""
        words = split(command) or command.split()
        layers = self.layers(words)
        if not layers:
            return " ".join(words)
        start, program, arguments, entries = layers[-1]
        length = 0
        if program and program.depth:
            depth = max([entry.form.depth for entry in entries] or [program.depth])
            length = max((at + 1 for at in program.positional(arguments)[:depth]), default=0)
        following = arguments[length : length + 1]
        modes = {name for one in entries if one.is_harmless for flag in one.form.flags for name in flag.names}
        if following and is_flag(following[0]) and following[0] in (*modes, *_ENQUIRIES):
            length += 1
        return " ".join(words[: start + 1 + length])

    def is_settled(self, words: Sequence[str]) -> bool:
        """Whether these words already say what a command does, so that what follows are arguments."""
        _, program, arguments, entries = self.layers(words)[-1]
        lacks_subcommand = program is not None and len(program.positional(arguments)) < program.depth
        return not lacks_subcommand and not any(entry.form.inner for entry in entries)
