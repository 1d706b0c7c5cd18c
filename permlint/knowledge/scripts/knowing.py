"""The knowledge base as one project sees it: with what its scripts do."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache

from permlint import data
from permlint.knowledge.base import Knowledge
from permlint.knowledge.programs import EFFECTS, OPEN_ENDED, Effect, Entry, Program
from permlint.knowledge.spellings import Spellings
from permlint.model.command_pattern import command_pattern
from permlint.model.language import FRESH
lazy from permlint.knowledge.lines import Effects
lazy from permlint.knowledge.scripts.entries import ScriptEntries
lazy from permlint.knowledge.scripts.graph import ScriptGraph
lazy from permlint.knowledge.scripts.lines import TypedLine
lazy from permlint.knowledge.scripts.runners import RUNNERS
lazy from permlint.knowledge.scripts.script import Deed, ScriptSource


class ProjectKnowledge(Knowledge):
    """It keeps the caches of `shared`, and reads a file only for a command that names its runner."""

    def __init__(self, shared: Knowledge, source: ScriptSource) -> None:
        vars(self).update(vars(shared), commands=shared.commands)
        self.source = source
        self.risks = lru_cache(None)(self._risks_with_scripts)

    @cached_property
    def graph(self) -> ScriptGraph:
        return ScriptGraph(self.shared, self.source)

    @cached_property
    def entries(self) -> ScriptEntries:
        return ScriptEntries(self.graph)

    @cached_property
    def runners(self) -> list[str]:
        """The programs that have a file of scripts here."""
        facts = data.load("rules/scripts.yaml")
        kinds = list(filter(self.source.has, facts["files"]))
        return [name for name, runner in facts["runners"].items() if runner["kind"] in kinds]

    def effects(self, line: str) -> Effects:
        return TypedLine(self.graph).of_line(line) if runners_in(line) else self.shared.effects(line)

    def deeds(self, line: str) -> list[Deed]:
        if not runners_in(line):
            return []
        typed = TypedLine(self.graph)
        typed.of_line(line)
        return self.graph.deeds(typed.keys)

    def through_scripts(self, spellings: Spellings) -> Spellings | None:
        @cache
        def targets(program: Program) -> list[Entry]:
            is_runner = program.name in self.runners
            return self.entries.performing(program, spellings) if is_runner else []

        return Spellings(self.commands, self.runners, targets) if self.runners else None

    def languages_with(self, effects: tuple[Effect, ...]) -> list[Spellings]:
        runners = tuple(self.runners)

        def targets(program: Program) -> list[Entry]:
            return self.entries.with_effects(program, effects) if program.name in runners else []

        if not runners:
            return self.shared.languages_with(effects)
        return [self.spellings_with(effects, runners), Spellings(self.commands, runners, targets)]

    def _risks_with_scripts(self, content: str) -> dict[Effect, tuple[Entry, ...]]:
        """What a script runs or reaches is spelled out in it, so no open-ended effect is a rule's doing."""
        risks = self.shared.risks(content)
        added = [entry for entry in self._first_named(content) if entry.effect not in OPEN_ENDED]
        if not added:
            return risks
        entries = [*added, *(entry for own in risks.values() for entry in own)]
        grouped = {effect: tuple(one for one in entries if one.effect == effect) for effect in EFFECTS}
        return {effect: own for effect, own in grouped.items() if own}

    def _first_named(self, content: str) -> Iterator[Entry]:
        """Those of the scripts that the commands of a Bash pattern name, or may name next."""
        if not (start := self.start_of(content)):
            return
        program, arguments = start
        runner, entries = RUNNERS[program.name], self.entries
        call = runner.invocation(arguments)
        if call and call.names[:1] != ("",):
            keys = self.graph.started(runner, call, call.folder)[0]
        else:
            keys = entries.keys(runner, call.folder if call else ".")
        yield from entries.first_named(program, keys, later=bool(call and call.names[1:]))

    def refusal(self, content: str) -> str | None:
        if start := self.start_of(content):
            found = self.graph.script_set(RUNNERS[start[0].name].kind, ".")
            return f"{found.path} was not examined: {found.refusal}" if found.refusal else None
        return None

    def unfollowed(self, content: str) -> tuple[list[Entry], bool]:
        if not (start := self.start_of(content)):
            return [], False
        program, arguments = start
        runner = RUNNERS[program.name]
        call = runner.invocation(arguments)
        is_here = not call or (call.folder == "." and not call.is_elsewhere)
        is_listed = is_here and not self.graph.script_set(runner.kind, ".").is_partial
        return self.entries.unfollowed(program), is_listed

    def start_of(self, content: str) -> tuple[Program, Sequence[str]] | None:
        """The runner of this project that a Bash pattern starts, and the arguments that it spells out."""
        named = runners_in(content)
        if not named or named.isdisjoint(self.runners):
            return None
        language = command_pattern(content).language
        *words, last = language.prefix.split(" ")
        is_whole = not words or not language.matches(language.prefix + FRESH)
        words += [last] * (is_whole and bool(last))
        for start, _, arguments, _ in self.commands.layers(words)[-1:]:
            if (name := self.commands.name_of(words[start])) in self.runners:
                return self.commands.program_or_unknown(name), arguments
        return None


@lru_cache(maxsize=1 << 14)
def runners_in(content: str) -> set[str]:
    """The programs that start scripts, among the words of a command or a Bash pattern."""
    return {*re.split(r"[^\w-]+", content)}.intersection(data.load("rules/scripts.yaml")["runners"])
