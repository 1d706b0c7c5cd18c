"""The knowledge base: what commands can do, and how else a guarded operation is spelled."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property, lru_cache
from typing import Any

from permlint import data
from permlint.knowledge.commands import Commands, Risk
from permlint.knowledge.operations import Operations, Way, lines_of, programs_of
from permlint.knowledge.programs import Effect

FILES = ("rules/commands.yaml", "rules/commands-harmless.yaml", "rules/operations.yaml")
SCHEMA = "schemas/knowledge.schema.json"

_CACHED_RULES = 1 << 15
_LONGEST_RULE, _LONGEST_GUARD = 10_000, 300  # characters; no command that long is allowed, or guarded by name


class Knowledge:
    """Nothing is loaded or indexed until it is asked for."""

    def __init__(self, additions: Sequence[Mapping[str, Any]] = ()) -> None:
        """`additions` are a team's own entries, each valid under `SCHEMA`."""
        self._additions = additions
        self._risks = lru_cache(_CACHED_RULES)(lambda content: self.commands.risks(content))
        self._guarded_by = lru_cache(_CACHED_RULES)(lambda content: self._operations.guarded_by(content))

    def effects(self, command: str) -> tuple[Effect, ...] | None:
        """What one simple command can do, worst first: empty if it is harmless, None if it is unknown."""
        return self.commands.effects(command)

    def group(self, command: str) -> str:
        """The leading words that say what a command is, such as `gh pr view` or `node --test`."""
        return self.commands.group(command)

    def risks(self, content: str | None) -> tuple[Risk, ...]:
        """Risky commands that the content of a Bash rule matches, worst first."""
        return self._risks(content or "*") if len(content or "") <= _LONGEST_RULE else ()

    @cached_property
    def operations(self) -> dict[str, Any]:
        """The entries of the operations, by name."""
        merged: dict[str, Any] = {}
        for document in self._documents:
            for name, entry in document.get("operations", {}).items():
                known = merged.get(name, {"forms": []})
                merged[name] = {**known, **entry, "forms": known["forms"] + entry["forms"]}
        return merged

    def ways(self, operation: str) -> list[Way]:
        return self._operations.ways(operation)

    def spellings(self, operation: str) -> list[str]:
        """Every known way to write one of `operations`, as example commands."""
        ways = self.ways(operation)
        return list(dict.fromkeys(spelling.command for way in ways for spelling in way.spellings))

    def guarded_by(self, content: str) -> tuple[Way, ...]:
        """What a deny or ask rule with this content is written against."""
        return self._guarded_by(content) if len(content) <= _LONGEST_GUARD else ()

    def next_word(self, command: str) -> str:
        """An argument that could follow a command and leave it what it is."""
        words = command.split()
        forms = [form for way in self.guarded_by(command) for form in way.forms]
        extras = [extra.example for form in forms for extra in form.extras if extra.names[0] not in words]
        is_bare = len(words) < 2 or words[-1].startswith("-")
        return extras[-1] if extras else "example" if is_bare else "--verbose"

    def longer_names(self, words: Sequence[str]) -> list[str]:
        """Other programs or subcommands whose name begins with the last word, such as `lsof` for `ls`."""
        start = " ".join(words)
        names = [*self._listed("lookalikes"), *(self._lines if len(words) == 1 else ())]
        longer = (name for name in names if name.startswith(start) and " " not in name[len(start) :])
        return [name for name in dict.fromkeys(longer) if name != start]

    @cached_property
    def everyday(self) -> list[str]:
        """Ordinary commands, which a guard should not catch by accident."""
        return self._listed("everyday")

    @cached_property
    def commands(self) -> Commands:
        facts: dict[str, Any] = {}
        for document in self._documents:
            for names, entry in document.get("programs", {}).items():
                for name in names.split("|"):
                    facts[name] = {**facts.get(name, {}), **entry}
        return Commands(facts, self._lines)

    @cached_property
    def _operations(self) -> Operations:
        return Operations(self.operations, self.commands)

    @cached_property
    def _documents(self) -> list[Mapping[str, Any]]:
        return [*map(data.load, FILES), *self._additions]

    @cached_property
    def _lines(self) -> dict[str, list[tuple[str, str]]]:
        """For each program, its forms with their effects."""
        groups = [
            (entry["effect"], lines_of(lines))
            for entry in self.operations.values()
            if "effect" in entry
            for lines in entry["forms"]
        ]
        groups += [group for document in self._documents for group in document.get("commands", {}).items()]
        index: dict[str, list[tuple[str, str]]] = {}
        for effect, lines in groups:
            for line in lines:
                for program in programs_of(line):
                    index.setdefault(program, []).append((effect, line))
        return index

    def _listed(self, key: str) -> list[str]:
        return [item for document in self._documents for item in document.get(key, ())]


@cache
def builtin_knowledge() -> Knowledge:
    return Knowledge()
