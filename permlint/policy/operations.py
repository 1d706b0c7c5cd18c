"""The commands on which a policy about an operation is tried."""

from collections.abc import Iterable, Iterator, Sequence

from permlint.knowledge.arguments import is_flag, split
from permlint.knowledge.base import Knowledge
from permlint.knowledge.commands import Layer
from permlint.knowledge.forms import Form
from permlint.knowledge.operations import Way
from permlint.model.call import Call, bash
from permlint.model.command_pattern import command_pattern, single_spaced
from permlint.model.decide import decide
from permlint.model.disguises import disguised
from permlint.model.language import Glob
from permlint.model.permissions import Permissions
from permlint.model.rule import Kind, parse_rule, write_rule
from permlint.model.shell.spelling import unwrapped
from permlint.model.shell.syntax import parse


class Operation:
    def __init__(self, knowledge: Knowledge, name: str) -> None:
        self._knowledge, self._commands = knowledge, knowledge.commands
        self._ways = knowledge.ways(name)
        self._spellings = [spelling for way in self._ways for spelling in way.spellings]
        self._has_effect = "effect" in knowledge.operations[name]

    def usual_calls(self) -> Iterator[Call]:
        """Every known spelling, and each again with other operands, which an exact rule would miss."""
        commands = [each.command for each in self._spellings] + [each.probe for each in self._spellings]
        return map(bash, dict.fromkeys(commands))

    def completed_calls(self, permissions: Permissions, kinds: Sequence[Kind]) -> Iterator[Call]:
        """The spellings with the operands that rules of these kinds name."""
        rules = [rule for rule in permissions.rules if rule.tool == "Bash" and rule.kind in kinds]
        for rule in rules:
            commands = (each for each in dict.fromkeys(self._completions(rule.content or "")) if split(each))
            for call in map(bash, filter(self.is_done_by, commands)):
                yield call
                if decide(permissions, call).verdict == "allow":
                    break  # one is enough to blame the rule

    def wrapped_calls(self, permissions: Permissions, carriers: Permissions) -> Iterator[Call]:
        """For each allow among `carriers`, a spelling that gets through in disguise: `env git push -f`."""
        blamed = set()
        for way in self._ways:
            for command in (spelling.command for spelling in way.spellings):
                if any(rule.is_guard for rule in permissions.matching("Bash", command)):
                    continue  # a guard sees through the disguise
                calls = disguised(carriers, parse_rule(write_rule("Bash", command), "deny"))
                is_stopped = False
                for call in calls:
                    decision = decide(permissions, call)
                    is_stopped |= bool(decision.rule and decision.rule.is_guard)
                    is_new = decision.verdict == "allow" and decision.rule not in blamed
                    if is_new and self.is_done_by(call.input["command"]):
                        blamed.add(decision.rule)
                        yield call
                if not is_stopped:  # only a guard on the wrapper could tell the other spellings apart
                    break

    def guard_for(self, command: str) -> str | None:
        """A rule that catches a command, if it is one of the known spellings."""
        guards = (each.guard for each in self._spellings if command in (each.command, each.probe))
        return next((write_rule("Bash", guard) for guard in guards), None)

    def is_done_by(self, command: str) -> bool:
        parts = (unwrapped(part.words, "transparent", "followed") for part in parse(command).commands)
        return any(self._is_done_by(words) for words in parts if words)

    def _is_done_by(self, words: Sequence[str]) -> bool:
        if not self._has_effect:
            return any(way.is_done_by(words) for way in self._ways)
        # A program's entries heed the harmless exceptions, such as `git restore --staged`.
        return any(
            entry.form in way.forms
            for layer in self._commands.layers(words)
            if not _is_in_harmless_mode(layer)
            for entry in layer.entries
            for way in self._ways
        )

    def _completions(self, content: str) -> Iterator[str]:
        """The commands of a rule that names the program, those with the usual number of operands first."""
        glob = command_pattern(content).language
        if matches_no_line(content):
            return
        for way in self._ways:
            forms = [form for form in way.forms if any(name in content for name in form.programs)]
            if any(_may_do(glob, form) for form in forms):
                if not glob.matches(glob.prefix + "x"):
                    yield from (risk.command for risk in self._knowledge.risks(content))
                texts = (text for filler in self._fillers(glob, way) for text in glob.instances(filler))
                commands = [single_spaced(text).strip() for text in texts]
                usual = _plain_words(forms[0].example)
                yield from sorted(commands, key=lambda command: abs(_plain_words(command) - usual))

    def _fillers(self, glob: Glob, way: Way) -> Iterator[str]:
        """Pieces of each spelling: as the rest of the word before the wildcard, or as words behind it."""
        begun = glob.prefix.rpartition(" ")[2] if glob.matches(glob.prefix + "x") else ""
        lead = "example" if begun and not begun[-1].isalnum() else self._pending_value(glob.prefix.split())
        for piece in _pieces(way):
            if begun and piece.startswith(begun):
                yield piece.removeprefix(begun)
            elif begun.strip("-") or not begun:
                yield f"{lead} {piece} "

    def _pending_value(self, words: Sequence[str]) -> str:
        """What must follow these words, if they end in a flag that takes a value: `git checkout -b`."""
        for _, program, arguments, _ in self._commands.layers(words)[-1:]:
            for entry in program.about(arguments) if program else ():
                for flag in entry.form.flags:
                    if entry.effect == "harmless" and flag.argument and words[-1] in flag.names:
                        return " " + flag.argument
        return ""


def matches_no_line(allow: str) -> bool:
    """An allow with both a wildcard and an operator matches only text in quotes."""
    return command_pattern(allow).form != "exact" and not set("|&;").isdisjoint(allow)


def _is_in_harmless_mode(layer: Layer) -> bool:
    """Where flags cannot move, a harmless one chooses what the program does: `node --test` takes no `-e`."""
    is_fixed = layer.program is not None and layer.program.fixed_order
    is_harmless = any(effect == "harmless" and form.flags for effect, form in layer.entries)
    return is_fixed and (is_harmless or "--version" in layer.arguments.words[:1])


def _may_do(glob: Glob, form: Form) -> bool:
    """False only for a rule that plainly starts with another subcommand of the program."""
    name, *words = glob.prefix.split(" ")
    words = words if glob.matches(glob.prefix + " x") and not glob.matches(glob.prefix + "x") else words[:-1]
    return name not in form.programs or any(map(is_flag, words[: len(form.words)])) or form.agrees_with(words)


def _pieces(way: Way) -> Iterable[str]:
    """The telling words of each spelling, then its endings, the shortest first."""
    spellings = [spelling.parts for spelling in way.spellings if not spelling.has_option]
    telling = [[part for part in parts if part.is_telling] for parts in spellings]
    endings = sorted((parts[start:] for parts in spellings for start in range(1, len(parts))), key=len)
    return dict.fromkeys(" ".join(part.text for part in parts) for parts in (*telling, *endings))


def _plain_words(command: str) -> int:
    return sum(not is_flag(word) for word in command.split())
