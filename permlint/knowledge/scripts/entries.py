"""A project's scripts as entries of their runners, so that the one search finds them."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from permlint.knowledge.forms import Form
from permlint.knowledge.programs import EFFECTS, Effect, Entry, Program
from permlint.knowledge.scripts.graph import ScriptBody, ScriptGraph
from permlint.knowledge.scripts.runners import RUNNERS, Runner
from permlint.knowledge.scripts.script import UNFOLLOWED, ScriptKey
from permlint.knowledge.spellings import Spellings

type Test = Callable[[ScriptBody], bool]


class ScriptEntries:
    """One entry stands for all the scripts that are alike, which keeps the automata small."""

    def __init__(self, graph: ScriptGraph) -> None:
        self._graph = graph
        self.with_effects = cache(self._with_effects)

    def keys(self, runner: Runner, folder: str = ".") -> list[ScriptKey]:
        """The scripts that can be typed."""
        scripts = self._graph.script_set(runner.kind, folder).scripts
        return [ScriptKey(runner.kind, folder, name) for name, one in scripts.items() if not one.is_private]

    def startable(self, program: Program) -> list[ScriptKey]:
        """The project's own scripts, then those of its workspace."""
        runner = RUNNERS[program.name]
        folders = (".", *self._graph.script_set(runner.kind, ".").members)
        return [key for folder in folders for key in self.keys(runner, folder)]

    def starting(self, program: Program, keys: Sequence[ScriptKey], effect: str = "") -> list[Entry]:
        """Every way to start one of these scripts."""
        runner, graph = RUNNERS[program.name], self._graph
        names = [key.name for key in keys if key.folder == "."]
        later = runner.later_forms(names, graph.script_set(runner.kind, ".").scripts)
        forms = [*runner.forms(names), *runner.hook_forms(names), *later]
        if others := [key for key in keys if key.folder != "."]:
            member = graph.script_set(runner.kind, others[0].folder).name or others[0].folder
            forms += runner.member_forms(list(dict.fromkeys(key.name for key in others)), member)
        return [_entry(program, form, effect) for form in forms]

    def where(self, program: Program, test: Test, effect: str = "") -> list[Entry]:
        """Every way to start a script that leads to one that passes a test."""
        return self.starting(program, self._graph.those_that(self.startable(program), test), effect)

    def performing(self, program: Program, spellings: Spellings) -> list[Entry]:
        return self.where(program, lambda body: any(map(spellings.has, body.commands)))

    def unfollowed(self, program: Program) -> list[Entry]:
        return self.where(program, _does(UNFOLLOWED), UNFOLLOWED)

    def _with_effects(self, program: Program, effects: tuple[Effect, ...]) -> list[Entry]:
        found = [entry for effect in effects for entry in self.where(program, _does(effect), effect)]
        general = [entry for entry in program.entries if entry.effect == UNFOLLOWED and UNFOLLOWED in effects]
        return [*found, *(self._beside_defined(entry) for entry in general)]

    def _beside_defined(self, general: Entry) -> Entry:
        """A form such as `npm run <deploy>`, less the scripts that have entries of their own."""
        runner, own = RUNNERS[general.program.name], Entry(general.program, general.form, general.effect)
        defined = runner.forms([key.name for key in self.keys(runner)])
        own.exceptions = [
            *general.exceptions,
            *(Entry(general.program, form, "harmless") for form in defined if not form.is_closed),
        ]
        return own

    def first_named(self, program: Program, keys: Sequence[ScriptKey], later: bool) -> Iterator[Entry]:
        """An entry for each effect of these scripts, for commands that name them first, or `later`."""
        runner = RUNNERS[program.name]
        found = {(deed.effect, deed.is_incidental) for deed in self._graph.deeds(keys)}
        for effect, is_incidental in sorted(found, key=lambda one: (EFFECTS.index(one[0]), one[1])):
            names = [key.name for key in self._graph.those_that(keys, _does(effect, is_incidental))]
            behind = runner.later_forms(names, {}) if later else ()
            for form in (*runner.forms(names), *runner.hook_forms(names), *behind):
                yield _entry(program, form, effect, is_incidental)


def _entry(program: Program, form: Form, effect: str, is_incidental: bool = False) -> Entry:
    """What the knowledge base says of a script's usual name does not hold for one that a file defines."""
    entry = Entry(program, form, effect, is_incidental)
    entry.exceptions = [Entry(program, inert, "harmless") for inert in RUNNERS[program.name].inert_forms()]
    return entry


def _does(effect: Effect, is_incidental: bool | None = None) -> Test:
    return lambda body: any(
        deed.effect == effect and is_incidental in (None, deed.is_incidental) for deed in body.deeds
    )
