"""The calls with an effect, through the shell or through another tool."""

from collections.abc import Iterable, Iterator

from permlint import data
from permlint.analysis.calls import Calls
from permlint.analysis.region import Grant
from permlint.analysis.sets import having, matching
from permlint.knowledge.base import Knowledge
from permlint.knowledge.programs import OPEN_ENDED, Effect
from permlint.model.command_pattern import command_pattern
from permlint.model.context import Context
from permlint.model.permissions import Permissions
from permlint.model.rule import Rule, parse_rule

_ANY_HOST = "any-host.example"


def with_effect(knowledge: Knowledge, permissions: Permissions, effect: Effect) -> list[Calls]:
    """The commands that have it; then a fetch from any host, or a read of a key or a login."""
    return [having(knowledge, effect), *beside_commands(permissions, effect)]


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
    rules = []
    if effect == "reaches-network":
        rules = [f"WebFetch(domain:{_ANY_HOST})"]
    elif effect == "reads-secrets":
        kinds = data.load("rules/risks.yaml")["sensitive_files"]
        rules = [f"Read(~/{name})" for kind in kinds if kind != "shell profiles" for name in kinds[kind]]
    return [matching(permissions, *(parse_rule(text, "ask") for text in rules))] if rules else []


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
            if start and knowledge.effects(start) is None and not knowledge.risks(rule.content):
                yield context, rule
