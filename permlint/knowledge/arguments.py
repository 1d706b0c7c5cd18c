"""The words of one simple command, told apart as flags and positional words."""

from collections.abc import Container, Sequence
from typing import NamedTuple
lazy import shlex


class Flag(NamedTuple):
    text: str
    following: str  # the next word, which may be its value
    leads: bool  # it stands before every positional word

    def value_as(self, name: str) -> str | None:
        """What would be its value, if it is this flag. A short name may be joined to others, as in `-rf`."""
        name = name.partition("=")[0]
        key, equals, value = self.text.partition("=")
        if key == name:
            return value if equals else self.following
        if len(name) == 2 and not self.text.startswith("--"):
            before, found, after = self.text[1:].partition(name[1])
            if found and (not before or before.isalpha()):
                return after or self.following
        return None


class Arguments(NamedTuple):
    """What follows the program's name."""

    words: Sequence[str]
    flags: list[Flag]
    positional: list[str]
    indexes: list[int]  # where in `words` each positional word stands


def is_flag(word: str) -> bool:
    return word.startswith("-") and word not in ("-", "--")


def read_arguments(words: Sequence[str], valued: Container[str]) -> Arguments:
    """`valued` names the flags that take the next word as their value."""
    flags: list[Flag] = []
    indexes: list[int] = []
    for index, word in enumerate(words):
        if is_flag(word):
            flags.append(Flag(word, words[index + 1] if index + 1 < len(words) else "", not indexes))
        elif index == 0 or words[index - 1] not in valued:
            indexes.append(index)
    return Arguments(words, flags, [words[index] for index in indexes], indexes)


def split(command: str) -> list[str] | None:
    """The words with their quotes removed; None if a quote is left open."""
    if "'" not in command and '"' not in command:
        return command.split()
    try:
        return shlex.split(command)
    except ValueError:
        return None


def is_assignment(word: str) -> bool:
    return "=" in word and word.partition("=")[0].isidentifier()
