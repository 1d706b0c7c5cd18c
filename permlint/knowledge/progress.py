"""A form as an automaton over a program's arguments: the one definition of what a form matches."""

from collections.abc import Iterator
from typing import NamedTuple

from permlint.knowledge.forms import Flag, is_text
from permlint.knowledge.words import is_assignment, is_flag
from permlint.model.language import FRESH
lazy from permlint.knowledge.programs import Entry

UNFINISHED = "\U0010fffc"  # ends an argument whose quote is still open, so that any text may follow

_UNKNOWN = Flag(("-" + FRESH,))  # a flag that may or may not take the next word
_MOST_REMEMBERED = 200


class _Seen(NamedTuple):
    words: int = 0  # how many of the form's
    operands: int = 0  # counted as far as the form has any
    met: int = 0  # a bit for each of the form's flags, then for each operand that it insists on
    pending: Flag | None = None  # the flag that waits for its value
    flags_end: bool = False
    has_begun: bool = False


class Progress:
    """How far the arguments so far have come in one entry's form. Equal states are one object."""

    def __init__(self, entry: Entry, seen: _Seen, exceptions: tuple[Progress, ...]) -> None:
        self.entry, self.seen, self._exceptions = entry, seen, exceptions
        form = entry.form
        self.lacks = [flag for bit, flag in enumerate(form.flags) if not seen.met >> bit & 1]
        self.lacks_operands = [
            operand
            for bit, operand in enumerate(form.operands, len(form.flags))
            if operand.patterns and not seen.met >> bit & 1
        ]
        self.accepts = seen.words == len(form.words) and not self.lacks and not self.lacks_operands
        self.awaits_value = seen.pending not in (None, _UNKNOWN)
        self.may_take_value = seen.pending is _UNKNOWN
        # A wrapper whose next positional word starts the command that it runs.
        self.is_ready = (
            bool(form.inner)
            and self.accepts
            and seen.operands == len(form.operands)
            and not self.awaits_value
        )
        self._next: dict[str, Progress | None] = {}

    @staticmethod
    def first(entry: Entry) -> Progress:
        return Progress(entry, _Seen(), tuple(exception.start for exception in entry.exceptions))

    def starts_command(self, word: str) -> bool:
        return self.is_ready and not word.startswith("-") and not is_assignment(word)

    def step(self, word: str) -> Progress | None:
        """The state after one more argument, without its quotes; None if no command can match any more."""
        if word not in self._next:
            if len(self._next) > _MOST_REMEMBERED:
                self._next.clear()
            self._next[word] = self._step(word)
        return self._next[word]

    def _step(self, word: str) -> Progress | None:
        seen = self._read(word)
        if seen is None:
            return None
        exceptions = tuple(filter(None, (exception.step(word) for exception in self._exceptions)))
        if any(exception.accepts for exception in exceptions):
            return None
        key = (seen._replace(has_begun=True), exceptions)
        if key not in self.entry.states:
            self.entry.states[key] = Progress(self.entry, *key)
        return self.entry.states[key]

    def _read(self, word: str) -> _Seen | None:
        seen, entry = self.seen, self.entry
        if seen.pending and self.awaits_value:
            return seen._replace(pending=None, met=seen.met | self._met_by(seen.pending.keys[0], word))
        if entry.program.style == "unknown" or seen.flags_end or not is_flag(word):
            return self._positional(word)
        is_enquiry = (word == "--help" and not seen.operands) or (word == "--version" and not seen.has_begun)
        if is_enquiry and not entry.is_harmless and not self._met_by(word, ""):
            return None
        met, pending, is_leading = seen.met, None, bool(entry.form.words) and not seen.words
        for key, value, flag in self._flags_in(word, is_leading):
            is_option = is_leading and key in entry.program.option_keys  # `git -C . switch` is no `switch -C`
            if is_leading and entry.is_harmless and not is_option and not self._met_by(key, FRESH):
                return None  # the subcommand might be this flag's value
            if entry.form.is_closed and not is_option and not self._met_by(key, value or UNFINISHED):
                return None
            if value is None and (flag is None or flag.value):
                pending = flag._replace(names=("-",)) if flag and is_option else flag or _UNKNOWN
            if not is_option and (value is not None or not (flag and flag.value)):
                met |= self._met_by(key, value or "")
        return seen._replace(met=met, pending=pending)

    def _flags_in(self, word: str, is_leading: bool) -> Iterator[tuple[str, str | None, Flag | None]]:
        """The flags of one word: each one's key, its glued value, and what is known of it."""
        program, known = self.entry.program, self.entry.flags
        if is_leading:
            known = known | {key: option for option in program.options for key in option.keys if key in known}
        key, equals, value = word.partition("=")
        if program.style == "go":
            key = key.removeprefix("-") if key.startswith("--") else key
        if key.startswith("--") or program.style != "posix" or (len(key) > 2 and key in known):
            yield key, value if equals else None, known.get(key)
            return
        for at, letter in enumerate(word[1:], 2):
            if not letter.isalnum() and letter != FRESH:
                return
            flag, rest = known.get("-" + letter), word[at:]
            if flag and flag.value:
                yield "-" + letter, rest.removeprefix("=") if rest else None, flag
                return
            yield "-" + letter, "" if rest else None, flag

    def _met_by(self, key: str, value: str) -> int:
        """The bits of the form's flags that this one is."""
        met = 0
        for bit, flag in enumerate(self.entry.form.flags):
            wanted = flag.value
            if key in flag.keys and (
                wanted is None
                or value.endswith(UNFINISHED)
                or any(map(wanted.matches, {value, value.lower(), value.upper()}))
            ):
                met |= 1 << bit
        return met

    def _positional(self, word: str) -> _Seen | None:
        seen, form, program = self.seen._replace(pending=None), self.entry.form, self.entry.program
        if seen.words < len(form.words):
            if form.words[seen.words].matches(word):
                is_operand = seen.words >= form.depth
                ends = word == "--" or (is_operand and program.fixed_order)
                return seen._replace(words=seen.words + 1, flags_end=seen.flags_end or ends)
            if form.words[seen.words].follows_groups and word != "--" and not is_text("reading-verb", word):
                return seen
            if word == "--" and seen.words >= form.depth:
                return seen._replace(flags_end=True)
            return seen if self.may_take_value and (seen.words or word not in program.subcommands) else None
        met = seen.met
        for at, operand in enumerate(form.operands):
            is_in_place = at <= seen.operands or operand.is_literal  # `+<main>` cannot be the remote
            is_in_place &= at == seen.operands or not program.is_runner  # `-m pytest pip` is no `-m pip`
            if operand.patterns and is_in_place and (operand.matches(word) or word.endswith(UNFINISHED)):
                met |= 1 << len(form.flags) + at
        if word == "--":
            own = any("--" in operand.patterns for operand in form.operands)
            return seen._replace(met=met, flags_end=True, operands=self._counted(seen.operands + own))
        if form.is_closed and met == seen.met:
            return None
        if self.is_ready:  # what is no assignment or value is the command that it runs
            is_value = self.may_take_value and word.lower() not in program.subcommands
            return seen if is_value or is_assignment(word) else None
        ends = not self.may_take_value and (program.fixed_order or (program.depth > 0 and not form.words))
        if (ends or seen.flags_end) and self.lacks:
            return None
        return seen._replace(
            met=met, operands=self._counted(seen.operands + 1), flags_end=seen.flags_end or ends
        )

    def _counted(self, operands: int) -> int:
        return min(operands, len(self.entry.form.operands))
