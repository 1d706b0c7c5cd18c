"""The knowledge base: what commands can do, and how else a guarded operation is spelled."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from typing import Any

from permlint import data
from permlint.knowledge.commands import Commands
from permlint.knowledge.forms import Word, literal, parse_form, with_file
from permlint.knowledge.inventory import Inventory, forms_of, programs_of
from permlint.knowledge.operations import Way, as_text, names_form, spelled_out, words_of
from permlint.knowledge.programs import EFFECTS, OPEN_ENDED, Effect, Entry, Program
from permlint.knowledge.progress import Progress
from permlint.knowledge.spellings import Position, Spellings
from permlint.knowledge.words import unquote
from permlint.model.command_pattern import command_pattern
from permlint.model.language import FRESH
lazy from permlint.knowledge.lines import Effects, LineEffects
lazy from permlint.knowledge.scripts.script import Deed

FILES = ("rules/operations.yaml", "rules/files.yaml", "rules/everyday.yaml")
SCHEMA = "schemas/knowledge.schema.json"

_CACHED = 1 << 15
_LONGEST_RULE = 10_000  # characters; Claude Code analyses no longer command


class Knowledge:
    """Nothing is loaded or indexed until it is asked for."""

    def __init__(self, additions: Sequence[Mapping[str, Any]] = ()) -> None:
        """`additions` are a team's own entries, each valid under `SCHEMA`."""
        self._additions = additions
        self.shared = self  # what holds in every project: without any scripts
        self.spellings = lru_cache(_CACHED)(self._spellings)
        self.spellings_with = cache(self._spellings_with)
        self.ways = cache(self._ways)
        self.guarded_by = lru_cache(_CACHED)(self._guarded_by)
        self.entries_for = lru_cache(_CACHED)(self._entries_for)
        self.usual_commands = lru_cache(_CACHED)(self._usual_commands)
        self.risks = lru_cache(_CACHED)(self._risks)

    def effects(self, line: str) -> Effects:
        """What a whole command line can do, worst first: empty if it is harmless, None if it is unknown."""
        return self._line_effects.of_line(line)

    @cached_property
    def _line_effects(self) -> LineEffects:
        return LineEffects(self)

    def group(self, command: str) -> str:
        return self.commands.group(command)

    def _spellings(self, entries: tuple[Entry, ...], wrapped: bool = True, invents: bool = True) -> Spellings:
        """The language of some entries."""
        by_program: dict[str, list[Entry]] = {}
        for entry in entries:
            by_program.setdefault(entry.program.name, []).append(entry)

        def targets(program: Program) -> Sequence[Entry]:
            return by_program.get(program.name, ())

        return Spellings(self.commands, by_program, targets, wrapped=wrapped, invents=invents)

    def through_scripts(self, spellings: Spellings) -> Spellings | None:
        """The language of the commands that start a project script which runs one of these."""
        return None

    def deeds(self, line: str) -> list[Deed]:
        """What is risky or unknown in the project scripts that a command line starts."""
        return []

    def refusal(self, content: str) -> str | None:
        """Why the scripts that a Bash pattern starts are not known, if their file is at fault."""
        return None

    def unfollowed(self, content: str) -> tuple[list[Entry], bool]:
        """Of the runner that a Bash pattern names: the scripts that cannot be followed to the end, and
        whether every script that the pattern may start is at least known by name.
        """
        return [], False

    def languages_with(self, effects: tuple[Effect, ...]) -> list[Spellings]:
        """Together they hold the commands that have one of these effects."""
        return [self.spellings_with(effects)]

    def _spellings_with(self, effects: Collection[str], runners: Collection[str] = ()) -> Spellings:
        """The language of the entries that have one of these effects, less the scripts of some runners."""

        def targets(program: Program) -> Sequence[Entry]:
            own = {*effects} - {"runs-project-script"} if program.name in runners else effects
            return [entry for entry in program.entries if entry.effect in own]

        return Spellings(self.commands, lambda: self.commands.inventory.having(effects), targets)

    def file_spellings(self, access: str, file: Word, wrapped: bool) -> Spellings:
        """The language of the commands that read such a file, or for `Edit` write it."""
        forms = self.file_forms[access]

        @cache
        def targets(program: Program) -> Sequence[Entry]:
            return [
                Entry(program, with_file(form, file)) for form in map(parse_form, forms.get(program.name, ()))
            ]

        return Spellings(self.commands, forms, targets, wrapped=wrapped, is_local=True)

    @cached_property
    def file_forms(self) -> dict[str, dict[str, list[str]]]:
        found: dict[str, dict[str, list[str]]] = {"Read": {}, "Edit": {}}
        for access, key in (("Read", "reads"), ("Edit", "writes")):
            for line in self.listed(key):
                for program in programs_of(line):
                    found[access].setdefault(program, []).append(line)
        return found

    def _risks(self, content: str) -> dict[Effect, tuple[Entry, ...]]:
        """The risky entries that a Bash pattern may match, as far as its start tells, by effect, worst first.

        An open-ended one counts only if the pattern leaves open what it runs or reaches.
        """
        pattern = command_pattern(content)
        start = pattern.language.prefix
        is_whole = pattern.language.matches(start)
        prefix = start + " " * (is_whole and " " not in start[-1:])
        if len(content) > _LONGEST_RULE or not self._may_be_known(prefix):
            return {}
        spellings = self.spellings_with(EFFECTS)
        found = [(at, "") for at in spellings.after(prefix)]
        if pattern.language.matches(start + FRESH) or not is_whole:  # the last word may go on
            found += [(at, start.rpartition(" ")[2]) for at in spellings.after(start)]
        entries = [
            at.progress.entry
            for at, begun in found
            if at.stage in ("target", "done")
            and at.progress
            and not _awaits_script(at.progress)
            and (
                at.progress.entry.effect not in OPEN_ENDED
                or (pattern.form != "exact" and _is_open(at, begun))
            )
        ]
        grouped = {
            effect: tuple(dict.fromkeys(e for e in entries if e.effect == effect)) for effect in EFFECTS
        }
        return {effect: own for effect, own in grouped.items() if own}

    def _may_be_known(self, prefix: str) -> bool:
        first = unquote(prefix.partition(" ")[0])[0]
        return "=" in first or self.commands.program(first) is not None

    @cached_property
    def operations(self) -> dict[str, Any]:
        """What `rules/` says of each operation, by name."""
        merged: dict[str, Any] = {}
        for document in self._documents:
            for name, entry in document.get("operations", {}).items():
                known = merged.get(name, {"forms": []})
                merged[name] = {**known, **entry, "forms": known["forms"] + entry["forms"]}
        return merged

    def _ways(self, operation: str) -> list[Way]:
        facts = self.operations[operation]
        return [
            Way(operation, tuple(entry for line in forms_of(lines) for entry in self._entries(line, facts)))
            for lines in facts["forms"]
        ]

    def _entries(self, line: str, facts: Mapping[str, Any]) -> list[Entry]:
        form = parse_form(line)
        programs = map(self.commands.program_or_unknown, form.programs)
        return [Entry(program, form, facts.get("effect", "")) for program in programs]

    def entries_of(self, operation: str) -> tuple[Entry, ...]:
        return tuple(entry for way in self.ways(operation) for entry in way.entries)

    def _guarded_by(self, content: str) -> tuple[Way, ...]:
        """What a pattern is written against: known operations, or else the command that it spells out."""
        words = words_of(content)
        if words is None:
            return ()
        program = self.commands.program_or_unknown(words[0].removesuffix(FRESH))
        ways = [way for name in self._operations_of.get(program.name, ()) for way in self.ways(name)]
        own = [(way, entry) for way in ways for entry in way.entries if entry.program is program]
        if named := tuple(dict.fromkeys(way for way, entry in own if names_form(words, entry))):
            return named
        form = spelled_out(program, words, [entry.form for _, entry in own])
        return (Way(None, (Entry(program, form),)),) if form else ()

    def _entries_for(self, content: str) -> tuple[Entry, ...]:
        """The command that a pattern names, as entries of its own program; none if it is mere text."""
        name = self.commands.name_of(command_pattern(content).language.prefix.partition(" ")[0])
        entries = [entry for way in self.guarded_by(content) for entry in way.entries]
        own = [
            entry for entry in entries if entry.program.name.rstrip("0123456789") == name.rstrip("0123456789")
        ]
        if command_pattern(content).form != "exact":
            return tuple(own) or as_text(name, words_of(content) or ())
        words, program = words_of(content), self.commands.program_or_unknown(name)
        form = spelled_out(program, words, [entry.form for entry in own]) if words else None
        operands = tuple(operand for operand in form.operands if operand.patterns) if form else ()
        return (Entry(program, form._replace(operands=operands, is_closed=True)),) if form else ()

    def _usual_commands(self, content: str) -> list[str]:
        """The everyday and the harmless commands that a Bash pattern matches."""
        language = command_pattern(content).language
        program = self.commands.program(language.prefix.partition(" ")[0])
        harmless = [entry.form for entry in program.entries if entry.is_harmless] if program else []
        examples = [
            form._replace(programs=(program.name,), words=(*form.words[:-1], *last)).example
            for form in harmless
            for last in ([(literal(word),) for word in form.words[-1].patterns] if form.words else [()])
            if program
        ]
        return list(dict.fromkeys(filter(language.matches, (*self.everyday, *examples))))

    def longer_names(self, words: Sequence[str]) -> list[str]:
        """Other programs or subcommands whose name begins with the last word, such as `lsof` for `ls`."""
        start = " ".join(words)
        names = [*self.listed("lookalikes"), *(self.commands.inventory.names if len(words) == 1 else ())]
        longer = (name for name in names if name.startswith(start) and " " not in name[len(start) :])
        return [name for name in dict.fromkeys(longer) if name != start]

    @cached_property
    def everyday(self) -> list[str]:
        """Ordinary commands, which a guard should not catch by accident."""
        return self.listed("everyday")

    def listed(self, key: str) -> list[str]:
        return [item for document in self._documents for item in document.get(key, ())]

    @cached_property
    def commands(self) -> Commands:
        files = dict.fromkeys((name for forms in self.file_forms.values() for name in forms), frozendict())
        added = [{**document, "operations": {}} for document in self._additions]
        return Commands(Inventory({"operations": self.operations, "programs": files}, added))

    @cached_property
    def _operations_of(self) -> dict[str, dict[str, None]]:
        index: dict[str, dict[str, None]] = {}
        for name, operation in self.operations.items():
            for line in (line for way in operation["forms"] for line in forms_of(way)):
                for program in programs_of(line):
                    index.setdefault(program, {})[name] = None
        return index

    @cached_property
    def _documents(self) -> list[Mapping[str, Any]]:
        return [*map(data.load, FILES), *self._additions]


def _awaits_script(progress: Progress) -> bool:
    """What one script does, as `python manage.py flush`, is beside the point where any script may run."""
    entry = progress.entry
    return entry.program.is_runner and entry.form.depth > 0 and not progress.seen.words


def _is_open(at: Position, begun: str) -> bool:
    """Whether what a form runs or reaches is still to be typed. `begun` is the start of the next word."""
    progress = at.progress
    if progress is None or at.stage == "done":
        return False
    form, seen = progress.entry.form, progress.seen
    if at.quote or seen.words < len(form.words):
        return True
    if progress.awaits_value:
        return not begun
    if form.flags and not form.inner:
        return bool(progress.lacks)
    return bool(form.inner or (form.operands and not seen.operands)) and (not begun or begun[0] == "-")


@cache
def builtin_knowledge() -> Knowledge:
    return Knowledge()
