"""What is known of one program: which of its forms a command has, and how one could be completed."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from permlint.knowledge.arguments import Arguments, read_arguments
from permlint.knowledge.forms import Form, Option, parse_form, parse_option

Effect = Literal[
    "runs-as-root",
    "wipes-disk",
    "changes-infrastructure",
    "runs-code",
    "loses-work",
    "publishes",
    "reaches-network",
    "reads-secrets",
    "runs-code-indirectly",
    "runs-project-script",
]

# These are a rule's doing only if it leaves open what is run, or where to connect.
OPEN_ENDED = ("runs-code", "runs-code-indirectly", "runs-project-script", "reaches-network")


class Entry(NamedTuple):
    effect: Effect | Literal["harmless"]
    form: Form


class Program:
    def __init__(self, facts: Mapping[str, Any], lines: Sequence[tuple[Any, str]]) -> None:
        """`lines` are the program's forms, each with its effect."""
        self.depth: int = facts.get("subcommands", 0)
        self.narrower: str | None = facts.get("narrower")
        self.options = [parse_option(text) for text in facts.get("options", ())]
        self.entries = [Entry(effect.removeprefix("always-"), parse_form(text)) for effect, text in lines]
        self._final = [parse_form(text) for effect, text in lines if effect == "always-harmless"]
        self._valued = {name for option in self.options if option.argument for name in option.names}
        self._option_names = {name.partition("=")[0] for option in self.options for name in option.names}
        self._by_word: dict[str, list[Entry]] = {}
        for entry in self.entries:
            for word in entry.form.words[0] if entry.form.words else ("",):
                self._by_word.setdefault(word, []).append(entry)
        # An interpreter or a wrapper: the flags after its first operand are not its own.
        self.is_runner = any(
            form.is_plain and (form.inner or effect == "runs-code")
            for effect, form in self._by_word.get("", ())
        )
        self.fixed_order: bool = facts.get("fixed-order", self.is_runner)

    def read(self, words: Sequence[str]) -> Arguments:
        return read_arguments(words, self._valued)

    def about(self, arguments: Arguments) -> list[Entry]:
        """The entries that a command may have, or may get by growing longer."""
        if final := [form for form in self._final if self._has(Entry("harmless", form), arguments)]:
            return [Entry("harmless", form) for form in final]
        if not arguments.positional:
            return self.entries
        near = self._by_word.get(arguments.positional[0], []) + self._by_word.get("", [])
        return [entry for entry in near if entry.form.agrees_with(arguments.positional)]

    def matching(self, arguments: Arguments) -> list[Entry]:
        """The entries that a command has. A harmless one is an exception to those that are less specific."""
        found = [entry for entry in self.about(arguments) if self._has(entry, arguments)]
        exception = max((_detail(form) for effect, form in found if effect == "harmless"), default=0)
        return [
            entry
            for entry in found
            if entry.effect == "harmless" or not entry.form.is_plain or _detail(entry.form) >= exception
        ]

    def completions(self, arguments: Arguments) -> list[tuple[Effect, list[str]]]:
        """What to append to a command to give it each risky form, the nearest forms first."""
        entries = self.about(arguments)
        if self.is_runner and any(e.effect == "harmless" and self._has(e, arguments) for e in entries):
            return []
        found = []
        for entry in entries:
            if entry.effect != "harmless" and (rest := self._complete(entry, entries, arguments)) is not None:
                used = sum(flag.is_among(self._for(entry.form, arguments).flags) for flag in entry.form.flags)
                found.append((-used, entry.effect, rest))
        return [(effect, rest) for _, effect, rest in sorted(found, key=lambda item: item[0])]

    def _has(self, entry: Entry, arguments: Arguments) -> bool:
        form = entry.form
        if entry.effect == "harmless" and form.words and self._has_strange_option(arguments):
            return False
        return form.matches(
            self._for(form, arguments), flags_lead=not form.words and (self.is_runner or self.depth > 0)
        )

    def _for(self, form: Form, arguments: Arguments) -> Arguments:
        """The program's own options are not a subcommand's: `git -C . switch` is no `git switch -C`."""
        if not form.words or not arguments.flags or not arguments.flags[0].leads:
            return arguments
        own = [flag for flag in arguments.flags if not (flag.leads and flag.text in self._option_names)]
        return arguments._replace(flags=own)

    def _has_strange_option(self, arguments: Arguments) -> bool:
        """Whether an unknown flag stands before the subcommand, which may then be that flag's value."""
        return any(
            flag.leads and flag.text.partition("=")[0] not in self._option_names for flag in arguments.flags
        )

    def _complete(self, entry: Entry, near: list[Entry], arguments: Arguments) -> list[str] | None:
        form = entry.form
        words = [names[0] for names in form.words[len(arguments.positional) :]]
        if words and self._has_strange_option(arguments):
            return None
        given = arguments.positional[len(form.words) :]
        pending = None if words else _pending(arguments, form.flags)
        present = self._for(form, arguments).flags
        flags = [flag for flag in form.flags if flag != pending and not flag.is_among(present)]
        operands = [
            operand
            for number, operand in enumerate(form.operands)
            if (not operand.is_among(given) if operand.fixed else number >= len(given))
        ]
        is_open = (flags or pending) if form.flags else (form.operands and not given)
        if entry.effect in OPEN_ENDED and not (words or is_open or form.inner):
            return None
        pending = pending or _pending(arguments, [*self.options, *(f for e in near for f in e.form.flags)])
        rest = ([pending.argument] if pending else []) + words + form.arrange(flags, operands)
        whole = self.read([*arguments.words, *" ".join(rest).split()])
        if form.is_plain and not words and not self.is_runner:
            return rest if entry in self.matching(whole) else None
        return rest if self._has(entry, whole) else None


def _detail(form: Form) -> int:
    return len(form.words) + len(form.flags)


def _pending(arguments: Arguments, options: Iterable[Option]) -> Option | None:
    """The option that a command ends with, if it still lacks its value."""
    last = arguments.words[-1] if arguments.words else None
    return next((option for option in options if option.argument and last in option.names), None)
