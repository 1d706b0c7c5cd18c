"""What commands can do: a whole command, or all those that begin alike."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, get_args

from permlint.knowledge.arguments import Arguments, is_assignment, is_flag, split
from permlint.knowledge.programs import OPEN_ENDED, Effect, Entry, Program
from permlint.model.command_pattern import command_pattern

EFFECTS: tuple[Effect, ...] = get_args(Effect)  # the worst first
ANY_PROGRAM = "./script.sh"

_PROGRAM_FOLDERS = ("bin", ".bin", "sbin", "Scripts")
_ENQUIRIES = ("--version", "--help")
_MOST_WRAPPERS = 8


class Risk(NamedTuple):
    effect: Effect
    command: str  # an example

    @property
    def rank(self) -> int:
        return EFFECTS.index(self.effect)


class Layer(NamedTuple):
    """One program of a command. `timeout 60 cargo test` has two."""

    start: int  # where its name stands among the command's words
    program: Program | None  # None if it is unknown
    arguments: Arguments
    entries: list[Entry]  # for a wrapper, only the one that makes it so


class Commands:
    def __init__(self, facts: Mapping[str, Any], lines: Mapping[str, list[tuple[str, str]]]) -> None:
        """Both are by program name: the facts of a program, and its forms with their effects."""
        self._facts = facts
        self._lines = lines
        self._programs: dict[str, Program] = {}
        self._unknown = Program({}, ())

    def name_of(self, word: str) -> str:
        """The known program that a word such as `.venv/bin/python3.12` stands for, or else the word."""
        if word in self._lines:
            return word
        *folders, name = word.replace("\\", "/").split("/")
        if folders and [folder for folder in folders if folder][-1:] not in [[f] for f in _PROGRAM_FOLDERS]:
            return word
        name = name.removesuffix(".exe").partition("@")[0]
        return next((known for known in (name, name.rstrip("0123456789.")) if known in self._lines), word)

    def program(self, word: str) -> Program | None:
        name = self.name_of(word)
        if name not in self._programs and (name in self._lines or name in self._facts):
            self._programs[name] = Program(self._facts.get(name, {}), self._lines.get(name, ()))
        return self._programs.get(name)

    def layers(self, words: Sequence[str]) -> list[Layer]:
        """The program of a command, and those that it runs in turn."""
        layers: list[Layer] = []
        start = 0
        while len(layers) < _MOST_WRAPPERS:
            while start < len(words) and (is_assignment(words[start]) or words[start] == "--"):
                start += 1
            if start == len(words):
                break
            program = self.program(words[start])
            arguments = (program or self._unknown).read(words[start + 1 :])
            entries = program.matching(arguments) if program and not _is_enquiry(arguments) else []
            wrapper = next((entry for entry in entries if _inner_start(entry, arguments)), None)
            layers.append(Layer(start, program, arguments, [wrapper] if wrapper else entries))
            if not wrapper:
                break
            start += _inner_start(wrapper, arguments)
        return layers

    def effects(self, command: str) -> tuple[Effect, ...] | None:
        words = split(command) or []
        layers = self.layers(words)
        if not layers:
            return None
        *wrappers, last = layers
        found = {entry.effect for entry in last.entries}
        # A wrapper's power to run anything is spent on the command that it runs.
        found |= {entry.effect for layer in wrappers for entry in layer.entries} - {"runs-code"}
        if effects := tuple(effect for effect in EFFECTS if effect in found):
            return effects
        is_known = last.entries or (last.program and _is_enquiry(last.arguments))
        is_simple = not any(map(is_assignment, words[: last.start])) and not _has_shell_syntax(command)
        return () if is_known and is_simple else None

    def group(self, command: str) -> str:
        words = split(command) or command.split()
        layers = self.layers(words)
        if not layers:
            return " ".join(words)
        start, program, arguments, entries = layers[-1]
        depth = program.depth if program else 0
        if depth:
            depth = max([len(entry.form.words) for entry in entries] or [depth])
        length = max((index + 1 for index in arguments.indexes[:depth]), default=0)
        following = arguments.words[length : length + 1]
        exceptions = [entry.form for entry in entries if entry.effect == "harmless"]
        modes = {name for form in exceptions for flag in form.flags for name in flag.names}
        if following and is_flag(following[0]) and following[0] in (*modes, *_ENQUIRIES):
            length += 1
        return " ".join(words[: start + 1 + length])

    def is_settled(self, words: Sequence[str]) -> bool:
        """Whether these words already say what a command does, so that what follows are arguments."""
        _, program, arguments, entries = self.layers(words)[-1]
        lacks_subcommand = program is not None and len(arguments.positional) < program.depth
        return not lacks_subcommand and not any(entry.form.inner for entry in entries)

    def risks(self, content: str) -> tuple[Risk, ...]:
        pattern = command_pattern(content)
        if re.fullmatch(r"[\w-]+", first := content.partition(" ")[0]) and not self.program(first):
            return ()
        if pattern.form == "exact":
            return tuple(
                Risk(effect, content) for effect in self.effects(content) or () if effect not in OPEN_ENDED
            )
        glob = pattern.language
        heads = [glob.prefix.strip()]
        if " " in heads[0] and glob.matches(glob.prefix + "x") and not glob.prefix.endswith(" "):
            heads.append(heads[0].rpartition(" ")[0])  # the last word may be the start of a longer one
        found = (risk for head in heads for risk in self.completions(head) if glob.matches(risk.command))
        return tuple(sorted(dict.fromkeys(found), key=lambda risk: risk.rank))

    def completions(self, head: str) -> Iterator[Risk]:
        """Risky commands that begin with these words."""
        words = split(head)
        if words is None:
            yield from self._quoted_completions(head)
            return
        layers = self.layers(words)
        if not layers:
            yield Risk("runs-code", f"{head} {ANY_PROGRAM}".lstrip())
            return
        *wrappers, last = layers
        for effect in (entry.effect for layer in wrappers for entry in layer.entries):
            if effect != "harmless" and effect not in OPEN_ENDED:
                yield Risk(effect, head)
        if last.program and not _is_enquiry(last.arguments):
            for effect, rest in last.program.completions(last.arguments):
                yield Risk(effect, " ".join([head, *rest]))

    def _quoted_completions(self, head: str) -> Iterator[Risk]:
        """`python -c ' *` is what Claude Code saves for inline code: the rest goes inside the quote."""
        before, quote = head[:-1].rstrip(), head[-1]
        if quote in "'\"" and split(before):
            for effect, command in self.completions(before):
                code = command[len(before) :].strip()
                if code.startswith("'") and code.endswith("'"):
                    yield Risk(effect, f"{head} {code[1:-1]}{quote}")


def _is_enquiry(arguments: Arguments) -> bool:
    return len(arguments.words) == 1 and arguments.words[0] in _ENQUIRIES


def _inner_start(entry: Entry, arguments: Arguments) -> int:
    """How many words after a wrapper's name the command that it runs begins; 0 if there is none."""
    own = len(entry.form.words) + len(entry.form.operands)
    if entry.form.inner:
        for index in arguments.indexes[own:]:
            if arguments.words[index] != "--" and not is_assignment(arguments.words[index]):
                return index + 1
    return 0


def _has_shell_syntax(command: str) -> bool:
    """Whether there may be more to a command than its words: operators, redirects or expansions."""
    unquoted = re.sub(r"""'[^']*'|"[^"$`\\]*"|(\\.|"[^"]*")""", r"\1", command)
    return any(mark in unquoted for mark in ";&|<>$`\n")
