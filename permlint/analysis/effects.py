"""The calls with an effect, through the shell or through another tool."""

from collections.abc import Iterable, Iterator

from permlint.analysis.calls import Calls
from permlint.analysis.region import Grant
from permlint.analysis.sets import having, matching
from permlint.knowledge.base import Knowledge
from permlint.knowledge.files import secrets_in_home
from permlint.knowledge.programs import OPEN_ENDED, Effect
from permlint.model.command_pattern import command_pattern
from permlint.model.context import Context
from permlint.model.permissions import Permissions
from permlint.model.rule import Rule, parse_rule
from permlint.model.shell.syntax import parse
lazy from permlint.analysis.touching import touching

_ANY_HOST = "any-host.example"


def with_effect(knowledge: Knowledge, permissions: Permissions, effect: Effect) -> list[Calls]:
    """The commands that have it; then a fetch from any host, or a read of a key or a login."""
    return [having(knowledge, effect), *beside_commands(permissions, effect)]


def printing_secrets(knowledge: Knowledge, permissions: Permissions) -> Iterator[Calls]:
    """For each key or login, the commands that read it."""
    return (touching(knowledge, permissions, file) for file in _secret_files())


def printing_near_secrets(knowledge: Knowledge, permissions: Permissions) -> Iterator[Calls]:
    """A few sets that hold all of those: a proof about these spares a search for each file."""
    starts = dict.fromkeys((file.content or "")[: len("~/.")] for file in _secret_files())
    return (touching(knowledge, permissions, parse_rule(f"Read({start}*)", "ask")) for start in starts)


def fuller(knowledge: Knowledge, command: str) -> list[str]:
    """The examples that go on from a command, as they are listed. No one types the bare `rm` of `rm *`."""
    name = command.partition(" ")[0]
    program = knowledge.commands.program(name)
    entries = program.near(command.split(" ")[1:]) if program else ()
    examples = (entry.form._replace(programs=(name,)).example for entry in entries)
    return [one for one in examples if one.startswith(f"{command} ")]


def is_explained(knowledge: Knowledge, effect: str, grant: Grant | None) -> bool:
    """Whether a grant only seems to run code or reach a host, as `Bash(python -m pytest *)` does.

    The form has such an effect for what it leaves open, and this grant fills that in with something known.
    """
    if effect not in OPEN_ENDED or not isinstance(grant, Rule) or grant.tool != "Bash" or not grant.content:
        return effect in OPEN_ENDED and grant == "read-only"
    language = command_pattern(grant.content).language
    start = language.prefix.strip()
    known = knowledge.effects(start) if start else None
    return known is not None and effect not in (*known, *knowledge.risks(grant.content))


def beside_commands(permissions: Permissions, effect: Effect) -> list[Calls]:
    if effect == "reaches-network":
        return [matching(permissions, parse_rule(f"WebFetch(domain:{_ANY_HOST})", "ask"))]
    return [matching(permissions, *_secret_files())] if effect == "reads-secrets" else []


def _secret_files() -> list[Rule]:
    return [parse_rule(f"Read(~/{name})", "ask") for name in secrets_in_home()]


def allows_in(contexts: Iterable[Context]) -> Iterator[tuple[Context, Rule]]:
    """Each allow rule once, with the first context in which it counts."""
    seen: set[tuple[str, str]] = set()
    for context in contexts:
        for rule in context.permissions.rules if context.own_rules is None else context.own_rules:
            if not rule.is_guard and (rule.text, rule.place.file) not in seen:
                seen.add((rule.text, rule.place.file))
                yield context, rule


def unknown_allows(knowledge: Knowledge, contexts: Iterable[Context]) -> Iterator[tuple[Context, Rule]]:
    """The allows for a command of which permlint cannot tell what it does."""
    for context, rule in allows_in(contexts):
        if rule.tool in ("Bash", "PowerShell") and rule.content and not rule.is_whole_tool:
            start = command_pattern(rule.content).language.prefix.strip()
            texts = (start, *(command.text for command in parse(start).commands))
            if any(unknown_in(knowledge, text) for text in dict.fromkeys(texts)):
                yield context, rule


def unknown_in(knowledge: Knowledge, start: str) -> str | None:
    """The program or subcommand in the start of a pattern, if it is not known."""
    commands = parse(start).commands
    layers = knowledge.commands.layers(commands[0].words) if len(commands) == 1 else []
    if not layers:
        return None
    words, (at, program, arguments, entries) = commands[0].words, layers[-1]
    if program is None:
        return None if " " in words[at] or knowledge.effects(start) == () else words[at]
    # A form that these words begin, such as `docker compose ps` after `docker compose`, makes them known.
    begun = (entry.after(arguments) for entry in program.entries if entry.form.words)
    is_known = entries or not program.depth or any(begun) or knowledge.effects(start) is not None
    return None if is_known else knowledge.group(start)
