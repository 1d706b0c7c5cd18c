"""The variables of a Makefile, expanded as far as the text tells."""

import re
from collections.abc import Iterator, Mapping

from permlint.sources import limits
from permlint.sources.scripts.reading import UNKNOWN, ScriptReading

_BUILT_IN = {"MAKE": "make", "RM": "rm -f", "CC": "cc", "CXX": "c++", "AR": "ar", "CURDIR": ".", "PWD": "."}
_SILENT = ("info", "warning", "error")
_CLOSERS = {"(": ")", "{": "}"}


class MakeVariables:
    def __init__(self, reading: ScriptReading) -> None:
        self._reading = reading
        self._values = {name: [value] for name, value in _BUILT_IN.items()}  # in pieces, as `+=` adds them
        self._written: set[str] = set()
        self._uncertain: set[str] = set()
        self.commands: list[str] = []  # those of `$(shell …)`, since this was last emptied
        self.is_unsure = False  # whether a value that depends on a condition was used

    def assign(self, name: str, operator: str, value: str, is_conditional: bool) -> None:
        if operator == "!=":
            value, operator = f"$(shell {value})", ":="
        if operator.startswith(":"):
            value = self.expand(value).replace("$", "$$")
        if operator == "+=":
            self._values.setdefault(name, []).append(value)
        elif name in self._written and is_conditional:
            self._uncertain.add(name)
        elif operator != "?=" or name not in self._values:
            self._values[name] = [value]
        self._written.add(name)

    def expand(self, text: str, local: Mapping[str, str] = frozendict(), depth: int = 0) -> str:
        if depth > limits.MAX_EXPANSION_DEPTH:
            self.is_unsure = True
            return UNKNOWN
        pieces = (
            self._reference(piece, local, depth + 1) if is_reference else piece
            for piece, is_reference in pieces_of(text)
        )
        return self._reading.spend("".join(pieces))

    def _reference(self, inner: str, local: Mapping[str, str], depth: int) -> str:
        function, _, argument = inner.partition(" ")
        if not argument:
            name = self.expand(inner, local, depth)
            self.is_unsure |= name in self._uncertain
            if name in local:
                return local[name]
            if name in self._values:
                return self.expand(" ".join(self._values[name]), local, depth)
            return UNKNOWN
        if function == "call":
            name, *given = (self.expand(one, local, depth) for one in argument.split(","))
            numbered = {str(number): value for number, value in enumerate(given, 1)}
            return self._reference(name.strip(), {**local, **numbered}, depth)
        expanded = self.expand(argument, local, depth)
        if function == "shell":
            self.commands.append(expanded)
        return "" if function in _SILENT else expanded.strip() if function == "strip" else UNKNOWN


def pieces_of(text: str) -> Iterator[tuple[str, bool]]:
    """The plain pieces of a text and the insides of its references, each with whether it is a reference."""
    at = 0
    while (start := text.find("$", at)) >= 0:
        yield text[at:start], False
        opener, at = text[start + 1 : start + 2], start + 2
        if opener not in _CLOSERS:
            yield opener, opener != "$"
            continue
        depth, at = 0, len(text)
        for bracket in re.compile(rf"[{opener}{_CLOSERS[opener]}]").finditer(text, start):
            depth += 1 if bracket[0] == opener else -1
            if not depth:
                at = bracket.end()
                break
        yield text[start + 2 : at - 1], True
    yield text[at:], False
