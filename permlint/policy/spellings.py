"""The commands on which a policy about an operation is tried."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from permlint.knowledge.arguments import is_flag
from permlint.knowledge.base import Knowledge
from permlint.knowledge.forms import Form
from permlint.knowledge.operations import Operations, Way
from permlint.model.call import Call, bash
from permlint.model.command_pattern import command_pattern
from permlint.model.disguises import disguised
from permlint.model.language import Glob
from permlint.model.permissions import Permissions
from permlint.model.rule import parse_rule, write_rule
from permlint.model.shell.spelling import unwrapped
from permlint.model.shell.syntax import parse


def usual_calls(knowledge: Knowledge, operation: str) -> Iterator[Call]:
    """Every known spelling, and each again with other operands, which an exact rule would miss."""
    spellings = [spelling for way in _ways(knowledge, operation) for spelling in way.spellings]
    commands = [*(each.command for each in spellings), *(each.probe for each in spellings)]
    return map(bash, dict.fromkeys(commands))


def unusual_calls(permissions: Permissions, knowledge: Knowledge, operation: str) -> Iterator[Call]:
    """What only these rules suggest: their own operands, or the wrappers that they allow."""
    ways = _ways(knowledge, operation)
    forms = [form for way in ways for form in way.forms]
    calls = list(map(bash, _completions(permissions, forms)))
    for command in knowledge.spellings(operation):
        calls += disguised(permissions, parse_rule(write_rule("Bash", command), "deny"))
    commands = dict.fromkeys(call.input["command"] for call in calls)
    return (bash(command) for command in commands if _does(ways, command))


def guard_for(knowledge: Knowledge, operation: str, command: str) -> str | None:
    """A rule that catches a command, if it is one of the known spellings."""
    spellings = (spelling for way in _ways(knowledge, operation) for spelling in way.spellings)
    return next(
        (write_rule("Bash", each.guard) for each in spellings if command in (each.command, each.probe)), None
    )


@lru_cache(maxsize=256)
def _ways(knowledge: Knowledge, operation: str) -> list[Way]:
    return Operations(knowledge.operations, knowledge.commands).ways(operation)


def _completions(permissions: Permissions, forms: Sequence[Form]) -> Iterator[str]:
    """The commands of each allow or ask that names the program, with pieces of a form for the wildcards."""
    programs = {program for form in forms for program in form.programs}
    for rule in permissions.rules:
        if (
            rule.tool == "Bash"
            and rule.kind != "deny"
            and any(name in (rule.content or "") for name in programs)
        ):
            glob = command_pattern(rule.content or "").language
            for form in forms:
                if _may_do(glob, form):
                    yield from (text.strip() for filler in _pieces(form) for text in glob.instances(filler))


def _may_do(glob: Glob, form: Form) -> bool:
    """False only for a rule that plainly starts with another subcommand of the program."""
    name, *words = glob.prefix.split(" ")
    words = words if glob.matches(glob.prefix + " x") and not glob.matches(glob.prefix + "x") else words[:-1]
    return name not in form.programs or any(map(is_flag, words[: len(form.words)])) or form.agrees_with(words)


def _pieces(form: Form) -> list[str]:
    """Each ending of the form's example, and its telling words alone."""
    words = form.example.split(" ")
    telling = [flag.example for flag in form.flags] + [each.example for each in form.operands if each.fixed]
    return [" ".join(telling), *(" ".join(words[start:]) for start in range(1, len(words)))]


def _does(ways: Sequence[Way], command: str) -> bool:
    parts = (unwrapped(part.words, "transparent", "followed") for part in parse(command).commands)
    return any(way.is_done_by(words) for words in parts if words for way in ways)
