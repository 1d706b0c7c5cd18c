"""What a whole command line can do, as it is typed."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
lazy import shlex

from permlint import data
from permlint.knowledge.commands import Layer
from permlint.knowledge.files import holds_secrets
from permlint.knowledge.forms import Form, Word, is_text
from permlint.knowledge.inventory import AS_TYPED
from permlint.knowledge.programs import EFFECTS, Effect, Entry, Program
from permlint.knowledge.spellings import Spellings
from permlint.knowledge.words import is_assignment, is_flag
from permlint.model.language import FRESH
from permlint.model.shell.line import PARSE_ERROR, Appending, Command, Redirect
from permlint.model.shell.syntax import parse
lazy from permlint.knowledge.base import Knowledge

type Effects = tuple[Effect, ...] | None  # worst first; empty if harmless, None if unknown

_DEEPEST = 8  # texts inside texts
_HANDS_ON = {"runs-code", "runs-project-script"}  # the arguments of these are another program's


def joined(parts: Iterable[Effects]) -> Effects:
    """The effects of all the parts. It is unknown if some part is, and none is risky."""
    own = list(parts)
    found = {effect for part in own for effect in part or ()}
    return tuple(effect for effect in EFFECTS if effect in found) or (None if None in own else ())


class LineEffects:
    """Override `of_program` or `of_redirect` to judge with more knowledge, such as a project's scripts."""

    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge

    def of_line(self, text: str, depth: int = 0) -> Effects:
        line = parse(text)
        if depth > _DEEPEST or not line.commands:
            return None
        is_read = line.obstacle != PARSE_ERROR and len(text) <= data.load("rules/shell.yaml")["longest_line"]
        return joined([() if is_read else None, *(self._of_command(one, depth) for one in line.commands)])

    def of_redirect(self, redirect: Redirect) -> Effects:
        target = redirect.target
        if re.match("/dev/(tcp|udp)/", target):
            return ("reaches-network",)
        if not redirect.writes:
            return ("reads-secrets",) if holds_secrets(target) else ()
        if is_text("scratch-file", target):
            return ()
        if target.startswith("/dev/"):
            return ("wipes-disk",)
        if not isinstance(redirect, Appending):
            return ("loses-work",)
        return () if is_text("ordinary-file", target) else ("changes-machine",)

    def of_program(self, layer: Layer, words: Sequence[str]) -> Effects:
        """The innermost program of a command. `words` are its name and its arguments."""
        program, entries = layer.program, layer.entries
        if program is None:
            return None
        # A wrapper with no command to run does what its other forms say, as `env` does.
        entries = [one for one in entries if not (one.form.inner and one.effect == "runs-code")] or entries
        is_spelled_out = not re.search("[$`]", "".join(words))
        reads = [one.form for one in entries if one.effect == "harmless" + AS_TYPED and is_spelled_out]
        counted = (entry for entry in entries if not any(_is_excused(entry, form) for form in reads))
        found = {entry.effect.removesuffix(AS_TYPED) for entry in counted}
        if _asks_for_help(program, layer.arguments, found):
            return ()
        if self._reads_secret_file(program, words):
            found.add("reads-secrets")
        if effects := tuple(effect for effect in EFFECTS if effect in found):
            return effects
        return () if entries and not _may_hide_flag(program, layer.arguments, entries) else None

    def of_words(self, words: Sequence[str], depth: int = 0) -> Effects:
        """One simple command, with the wrappers around it and the commands that it is told to run."""
        layers = self.knowledge.commands.layers(words)
        if not layers or depth > _DEEPEST:
            return None
        *wrappers, last = layers
        own = words[last.start :]
        takes_text = bool(wrappers) and wrappers[-1].entries[0].form.inner[0] == "'"
        if takes_text or (wrappers and " " in own[0]):
            inner = self.of_line(own[0] if takes_text else " ".join(own), depth + 1)
            is_known = inner is not None
        else:
            inner, is_known = self._of_innermost(last, own, depth), last.program is not None
        parts = [inner, *map(_of_assignment, filter(is_assignment, words[: last.start]))]
        for layer, following in zip(wrappers, layers[1:], strict=True):
            # A wrapper's power to run anything is spent on the command that it runs, if that is known.
            found = _of_wrapper(layer, following.start) - ({"runs-code"} if is_known else set())
            parts.append(tuple(effect for effect in EFFECTS if effect in found))
        return joined(parts)

    def _of_command(self, command: Command, depth: int) -> Effects:
        parts = [*map(self.of_redirect, command.redirects), *map(_of_assignment, command.assignments)]
        if command.words[:1] in (("export",), ("declare",), ("local",), ("readonly",)):
            parts += map(_of_assignment, filter(is_assignment, command.words))
        return joined([*parts, self.of_words(command.words, depth) if command.words else ()])

    def _of_innermost(self, layer: Layer, words: Sequence[str], depth: int) -> Effects:
        """The command behind a flag such as `-exec` is judged apart from the rest."""
        flags = layer.program.executes if layer.program else ()
        start = next((at for at, word in enumerate(words[:-1]) if word in flags), None)
        if start is None:
            return self.of_program(layer, words)
        end = next((at for at in range(start, len(words)) if words[at] in (";", "+")), len(words))
        inner = self.of_words(words[start + 1 : end], depth + 1)
        rest = self.of_words([*words[:start], *words[end + 1 :]], depth + 1)
        return joined([("runs-code-indirectly",) if inner is None else inner, rest])

    def _reads_secret_file(self, program: Program, words: Sequence[str]) -> bool:
        return (
            program.name in self.knowledge.file_forms["Read"]
            and any(holds_secrets(re.split("[@=]", word)[-1]) for word in words[1:])
            and self._reading_secrets.has(shlex.join(words))
        )

    @cached_property
    def _reading_secrets(self) -> Spellings:
        return self.knowledge.file_spellings("Read", Word((FRESH,), ".env", holds_secrets), wrapped=False)


def _of_assignment(word: str) -> Effects:
    """A variable that can name code to run makes the command unknown."""
    return None if is_text("steering-assignment", word) else ()


def _is_excused(entry: Entry, read: Form) -> bool:
    """A plain read sends nothing, and the flags that its form lists mean no harm there."""
    own = {key for flag in read.all_flags for key in flag.keys}
    listed = [own.issuperset(one.keys) and not (one.value and one.value.patterns) for one in entry.form.flags]
    return entry.effect == "reaches-network" or (bool(listed) and all(listed))


def _of_wrapper(layer: Layer, end: int) -> set[str]:
    """Its own effect, and those of its other forms, as `ssh` reaches a host whatever it runs there."""
    arguments = layer.arguments[: end - layer.start - 1]
    near = layer.program.near(arguments) if layer.program else []
    others = (one for one in near if not one.form.is_closed and one.is_among(arguments))
    return {entry.effect for entry in (*layer.entries, *others)}


def _asks_for_help(program: Program, arguments: Sequence[str], effects: set[str]) -> bool:
    if not arguments:
        return False
    first, last = arguments[0], arguments[-1]
    if len(arguments) == 1 and last == "-h":
        return bool(program.depth) or program.is_runner
    if len(arguments) == 1 and last in ("--help", "--version"):
        return not effects  # a risky form takes these only where they are its own flags
    if program.depth and not effects and (first == "help" or last in ("--help", "-h")):
        return True
    is_own = program.depth and not program.fixed_order and "--" not in arguments and not effects & _HANDS_ON
    return bool(is_own) and last in ("--help", "-h", *program.help_words)


def _may_hide_flag(program: Program, arguments: Sequence[str], entries: Sequence[Entry]) -> bool:
    """Whether a variable may stand for a flag that would make the command risky."""
    pairs = zip(("", *arguments), arguments, strict=False)
    return any(word.startswith(("$", "`")) and not is_flag(before) for before, word in pairs) and any(
        other.form.flags and other.effect in EFFECTS for other in program.relatives(entries[0].form)
    )
