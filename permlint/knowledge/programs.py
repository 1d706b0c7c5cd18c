"""One program: how it reads its flags, and its forms with their effects."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, get_args

from permlint.knowledge.forms import Flag, Form, parse_flag, parse_form
from permlint.knowledge.inventory import Described
from permlint.knowledge.progress import Progress
from permlint.knowledge.words import is_flag

Effect = Literal[
    "runs-as-root",
    "wipes-disk",
    "changes-infrastructure",
    "runs-code",
    "loses-work",
    "publishes",
    "changes-machine",
    "reaches-network",
    "reads-secrets",
    "runs-code-indirectly",
    "runs-project-script",
]
EFFECTS: tuple[Effect, ...] = get_args(Effect)  # the worst first

# These are a rule's doing only if it leaves open what is run, or where to connect.
OPEN_ENDED = ("runs-code", "runs-code-indirectly", "runs-project-script", "reaches-network")


class Program:
    def __init__(self, name: str, facts: Mapping[str, Any], forms: Sequence[Described] = ()) -> None:
        self.name = name
        self.depth: int = facts.get("subcommands", 0)
        self.narrower: str | None = facts.get("narrower")
        self.ecosystem: str = facts.get("ecosystem", "")
        self.style: Literal["posix", "words", "go", "unknown"] = facts.get("flag-style", "posix")
        self.flags_anywhere: bool = facts.get("flags-anywhere", False)
        self.is_remote: bool = facts.get("remote", False)
        self.executes: Sequence[str] = facts.get("executes", ())
        self.help_words: Sequence[str] = facts.get("help", ())
        self.options = [parse_flag(text) for text in facts.get("options", ())]
        self.option_keys = {key for option in self.options for key in option.keys}
        self.entries = [Entry(self, parse_form(one.text), one.effect, one.is_incidental) for one in forms]
        self.wrappers = [entry for entry in self.entries if entry.form.inner]
        # An interpreter or a wrapper: the flags after its first operand are not its own.
        self.is_runner = any(
            not entry.form.words and entry.form.is_plain and (entry.form.inner or entry.effect == "runs-code")
            for entry in self.entries
        )
        self.fixed_order: bool = facts.get("fixed-order", self.is_runner)
        self.subcommands: dict[str, list[Entry]] = {}  # by first word; under "" those with no literal one
        for entry in self.entries:
            first = entry.form.words[:1]
            for word in first[0].patterns if first and first[0].is_literal else ("",):
                self.subcommands.setdefault(word, []).append(entry)

    def near(self, words: Sequence[str]) -> list[Entry]:
        """The entries that a command with these words may have."""
        return list(dict.fromkeys(one for word in (*words, "") for one in self.subcommands.get(word, ())))

    def relatives(self, form: Form) -> list[Entry]:
        """The entries that a command of this form may have too."""
        entries = self.near(form.words[0].patterns) if form.depth else self.entries
        return [entry for entry in entries if entry.form.shares_subcommand(form)]

    def positional(self, arguments: Sequence[str]) -> list[int]:
        """Where the words stand that are no flag, and no value of one of `options`."""
        valued = {name for option in self.options if option.value for name in option.names}
        pairs = enumerate(zip(("", *arguments), arguments, strict=False))
        return [at for at, (before, word) in pairs if not is_flag(word) and before not in valued]


class Entry:
    """A form of one program. `effect` is empty for a form that only a guard or a policy names."""

    def __init__(self, program: Program, form: Form, effect: str = "", is_incidental: bool = False) -> None:
        self.program, self.form, self.is_incidental = program, form, is_incidental
        self.effect = effect.removeprefix("always-")
        self.is_harmless = self.effect == "harmless"
        self._is_final = effect == "always-harmless"
        self.states: dict[object, Progress] = {}

    @cached_property
    def start(self) -> Progress:
        return Progress.first(self)

    @cached_property
    def flags(self) -> dict[str, Flag]:
        """What is known of each flag of this subcommand, by its key."""
        depth = len(self.form.words)
        forms = [one.form for one in self.program.relatives(self.form) if len(one.form.words) <= depth]
        known = [flag for form in (*forms, self.form) for flag in form.all_flags]
        flags = (*self.program.options, *known)
        return {key: flag for flag in flags for key in flag.keys if key in flag.names or flag.value}

    @cached_property
    def exceptions(self) -> list[Entry]:
        """The entries that take commands out of this one: harmless ones, and a runner's wrapping flags."""
        if self.is_harmless:
            return []
        return list(filter(self._yields_to, self.program.relatives(self.form)))

    def _yields_to(self, other: Entry) -> bool:
        form = self.form
        if self.effect == "runs-code" and other.form.inner and other.form.flags:  # `python -m` runs no script
            return form.is_plain and not form.inner and not form.words
        if not other.is_harmless or (not self.effect and _includes(form, other.form)):
            return False
        if other._is_final:
            return True
        if self.program.is_runner and other.form.flags:  # the flag picks what it does, as in `node --test`
            return not _includes(form, other.form)
        return bool(self.effect) and form.is_plain and other.form.detail > form.detail

    def is_among(self, arguments: Sequence[str]) -> bool:
        """Whether a command with these arguments has this form."""
        progress = self.after(arguments)
        return progress is not None and progress.accepts

    def after(self, arguments: Sequence[str]) -> Progress | None:
        progress: Progress | None = self.start
        for word in arguments:
            if not (progress := progress and progress.step(word)):
                break
        return progress


def _includes(form: Form, other: Form) -> bool:
    """Whether a form asks for every flag of another."""
    keys = {key for flag in form.flags for key in flag.keys}
    return bool(other.flags) and all(keys.intersection(flag.keys) for flag in other.flags)
