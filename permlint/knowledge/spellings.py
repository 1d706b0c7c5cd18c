"""Every way to type some forms, as an automaton over the words of a command.

Beyond the forms' own flags, it knows assignments, folders, wrappers, a shell's `-c` text, and quotes.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from permlint import data
from permlint.knowledge.offers import GENERIC, INVENTED, Offer, offers_of
from permlint.knowledge.programs import Entry, Program
from permlint.knowledge.progress import UNFINISHED, Progress
from permlint.knowledge.words import is_assignment, unquote
from permlint.model.language import FRESH
from permlint.model.shell.syntax import parse
lazy from permlint.knowledge.commands import Commands

_WRAPPED = 4.0  # the cost of a wrapper
_FOLDERS = ("/usr/bin/", "/bin/", "/usr/local/bin/", "/opt/homebrew/bin/")
_SOME_WRAPPER = FRESH * 2
_SHELL = "bash"
_MOST_REMEMBERED = 20_000


class Position(NamedTuple):
    """One reading of the words so far.

    The stage `wrappers` stands for any chain of them, which spares a proof from walking through each.
    `elsewhere` is another command of a shell's text.
    """

    stage: Literal["program", "wrapper", "wrappers", "target", "elsewhere", "done"]
    progress: Progress | None = (
        None  # in a wrapper or a target; once done, where the target's own words ended
    )
    ecosystem: str = ""  # that the next program must belong to
    shell: str = ""  # the quote around the shell's text that this is in
    quote: str = ""  # the quote of an argument that goes on in the next word
    is_tool: bool = False  # the next program stands where a script's name would, as in `pnpm prisma`

    @property
    def accepts(self) -> bool:
        if self.shell or self.quote or self.stage not in ("target", "done"):
            return False
        progress = self.progress
        return self.stage == "done" or bool(progress and progress.accepts and not _is_runner(progress.entry))

    @property
    def runs_next(self) -> bool:
        """Whether a wrapper is about to start its command."""
        is_ready = self.stage == "wrapper" and self.progress is not None and self.progress.is_ready
        return is_ready or self.stage == "wrappers"


START = Position("program")


class Spellings:
    def __init__(
        self,
        commands: Commands,
        programs: Collection[str] | Callable[[], Iterable[str]],
        targets: Callable[[Program], Sequence[Entry]],
        *,
        wrapped: bool = True,
        invents: bool = True,
        is_local: bool = False,
    ) -> None:
        """`targets` gives a program's entries that count, and `programs` names all that have any.

        Unless it is `wrapped`, it knows no wrapper. Unless it `invents`, it offers only flags in `rules/`.
        If it `is_local`, it leaves out the wrappers that run their command on another machine.
        """
        self.commands, self._programs, self.targets = commands, programs, targets
        self.names = None if callable(programs) else tuple(programs)
        self.is_wrapped, self._invents, self._is_local = wrapped, invents, is_local
        self._steps: dict[tuple[Position, str], tuple[Position, ...]] = {}
        self._offers: dict[tuple[Position, bool], list[Offer]] = {}
        self._prefixes: dict[str, Sequence[Position]] = {}
        self._lines: dict[str, bool] = {}

    @cached_property
    def programs(self) -> list[Program]:
        names = self._programs() if callable(self._programs) else self._programs
        return list(map(self.commands.program_or_unknown, names))

    def has(self, line: str) -> bool:
        """Whether some command of a line is one of these."""
        if line not in self._lines:
            if len(self._lines) > _MOST_REMEMBERED:
                self._lines.clear()
            self._lines[line] = any(self._has(command.words) for command in parse(line).commands)
        return self._lines[line]

    def _has(self, words: Sequence[str]) -> bool:
        positions: Iterable[Position] = (START,)
        for word in words:
            is_script = " " in word and any(at.runs_next for at in positions)
            if is_script and self.has(word):
                return True
            positions = {after for at in positions for after in self._read(at, word, is_quoted=True)}
            if not positions:
                return False
        return any(at.accepts for at in positions)

    def after(self, prefix: str) -> Sequence[Position]:
        """The readings after the whole words of a text, which is what stands before its last blank."""
        if prefix not in self._prefixes:
            if len(self._prefixes) > _MOST_REMEMBERED:
                self._prefixes.clear()
            positions: Sequence[Position] = (START,)
            for word in prefix.split(" ")[:-1]:
                positions = tuple(dict.fromkeys(after for at in positions for after in self.step(at, word)))
            self._prefixes[prefix] = positions
        return self._prefixes[prefix]

    def step(self, at: Position, typed: str) -> tuple[Position, ...]:
        """The readings after one more word, as it is typed."""
        if (at, typed) not in self._steps:
            if len(self._steps) > _MOST_REMEMBERED:
                self._steps.clear()
            self._steps[at, typed] = tuple(dict.fromkeys(self._step(at, typed)))
        return self._steps[at, typed]

    def _step(self, at: Position, typed: str) -> Iterator[Position]:
        if not self._invents and typed.startswith("-") and FRESH in typed.partition("=")[0]:
            return
        if at.quote:
            yield at._replace(quote=unquote(at.quote + typed)[1])
        elif at.shell and typed.endswith(at.shell):
            closed = (
                after._replace(shell="") for after in (self.step(at, typed[:-1]) if typed[1:] else [at])
            )
            yield from (Position("done") for after in closed if after.accepts)
        elif at.shell and typed in ("&&", "||", ";", "|"):
            is_done = at._replace(shell="").accepts
            yield Position("done" if is_done else "program", shell=at.shell)
        else:
            word, quote = unquote(typed)
            if quote and typed[0] == quote and not at.shell and at.runs_next:
                inside = Position("program", shell=quote)
                yield from self.step(inside, typed[1:]) if typed[1:] else [inside]
                return
            found = self._read(at, word + UNFINISHED * bool(quote), is_quoted=word != typed)
            yield from (after._replace(quote=quote) for after in found) if quote else found
            if at.shell and at.stage != "done":  # another command may follow this one
                yield Position("elsewhere", shell=at.shell)

    def _read(self, at: Position, word: str, is_quoted: bool) -> Iterator[Position]:
        progress = at.progress
        if progress is None or at.stage == "done":
            yield from self._started(at, word) if at.stage in ("program", "wrappers") else ()
            yield from [at] if at.stage != "program" else ()
            return
        if progress.starts_command(word):
            form = progress.entry.form
            if at.stage == "wrapper" and (is_quoted or form.inner[0] != "'"):
                yield from self._started(Position("program", None, form.ecosystem, at.shell), word)
            is_known = self.commands.program(word) is not None
            if at.stage == "target" and not (is_known and _is_runner(progress.entry)):
                yield Position("done", progress, shell=at.shell)
            if is_known:
                return
        if after := progress.step(word):
            yield at if after is progress else Position(at.stage, after, *at[2:])

    def _started(self, at: Position, word: str) -> Iterator[Position]:
        if is_assignment(word):
            yield at
            return
        if word == _SOME_WRAPPER:
            yield Position("wrappers", shell=at.shell)
            return
        program = self.commands.program_or_unknown(word)
        runner = data.load("rules/scripts.yaml")["runners"].get(program.name) if program.ecosystem else None
        if at.ecosystem in ("", program.ecosystem) and not (at.is_tool and runner):
            yield from (Position("target", one.start, shell=at.shell) for one in self.targets(program))
            counts = self.is_wrapped and at.stage != "wrappers" and not (self._is_local and program.is_remote)
            wrappers = program.wrappers if counts else ()
            yield from (Position("wrapper", one.start, shell=at.shell) for one in wrappers)
            if counts and runner and runner.get("tools"):
                yield Position("program", None, program.ecosystem, at.shell, is_tool=True)

    def cost_of_ending(self, at: Position) -> float:
        """A believable command has its sample operands, and one of the forms that are listed first."""
        progress = at.progress
        if progress is None or at.stage == "done":
            return 0
        entry = progress.entry
        lacks_operand = progress.seen.operands < len(entry.form.operands)
        is_first = self.targets(entry.program)[0] is entry
        return 4 * progress.awaits_value + 1.5 * (lacks_operand or progress.is_ready) + 0.9 * (not is_first)

    def offers(self, at: Position, wanted: str, thorough: bool) -> Iterable[Offer]:
        """The words to try next, which will have to match `wanted`. If `thorough`, each wrapper by name."""
        key = (at, thorough or wanted != FRESH)
        if key not in self._offers:
            offers = [one for one in self._offers_at(*key) if self._invents or one[0] < INVENTED]
            if at.shell:
                offers += [(cost + 0.01, text + at.shell) for cost, text in offers if at.shell not in text]
            self._offers[key] = offers
        if wanted.endswith("bin/" + FRESH) and (at.stage == "program" or at.runs_next):
            folder = wanted.removesuffix(FRESH)  # one inside the project holds only packages
            inside = (program.name for program in self.programs if folder[0] == "/" or program.ecosystem)
            return [*((1.0, folder + name) for name in inside), *self._offers[key]]
        return self._offers[key]

    def _offers_at(self, at: Position, by_name: bool) -> Iterator[Offer]:
        progress = at.progress
        if at.quote:
            yield from ((1, FRESH + at.quote), (GENERIC, FRESH))
        elif at.stage == "program":
            yield from self._starts(at.ecosystem, by_name)
        elif at.stage == "wrappers":
            yield from ((GENERIC, FRESH), *self._starts("", False), *self._scripts(at, False))
        elif progress is None or at.stage == "done":
            yield from ((GENERIC, FRESH), *[(1, "&&")] * bool(at.shell))
        else:
            yield from ((cost + (at.stage == "wrapper"), text) for cost, text in offers_of(progress))
            form = progress.entry.form
            if progress.is_ready and at.stage == "target":
                yield from ((0, form.inner), (GENERIC, FRESH))
            elif progress.is_ready:
                is_script = form.inner[0] == "'"
                yield from self._scripts(at, by_name) if is_script else self._starts(form.ecosystem, by_name)

    def _scripts(self, at: Position, by_name: bool) -> Iterator[Offer]:
        for more, quote in enumerate("" if at.shell else "'\""):
            yield from ((cost + more, quote + text) for cost, text in self._starts("", by_name))

    def _starts(self, ecosystem: str, by_name: bool) -> Iterator[Offer]:
        for rank, program in enumerate(self.programs):
            if ecosystem in ("", program.ecosystem):
                yield rank / (rank + 20), program.name
                folders = _FOLDERS if by_name else _FOLDERS[:1]
                yield from ((5 + more, folder + program.name) for more, folder in enumerate(folders))
        if not ecosystem:
            yield INVENTED - 1, f"{FRESH}={FRESH}"
        if self.is_wrapped and not ecosystem:
            names = self.commands.wrappers if by_name else [_SHELL]
            yield from ((_WRAPPED + (name != _SHELL), name) for name in names)
            yield from [(2 * INVENTED, _SOME_WRAPPER)] * (not by_name)


def _is_runner(entry: Entry) -> bool:
    """A wrapper's power to run anything is spent on the command that it runs, if that is known."""
    return bool(entry.form.inner) and entry.effect == "runs-code"
