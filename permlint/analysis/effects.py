"""The calls with an effect, through the shell or through another tool."""

from permlint import data
from permlint.analysis.calls import Calls
from permlint.analysis.sets import having, matching
from permlint.knowledge.base import Knowledge
from permlint.knowledge.programs import Effect
from permlint.model.permissions import Permissions
from permlint.model.rule import parse_rule

_ANY_HOST = "any-host.example"


def with_effect(knowledge: Knowledge, permissions: Permissions, effect: Effect) -> list[Calls]:
    """The commands that have it; then a fetch from any host, or a read of a key or a login."""
    return [having(knowledge, effect), *beside_commands(permissions, effect)]


def beside_commands(permissions: Permissions, effect: Effect) -> list[Calls]:
    rules = []
    if effect == "reaches-network":
        rules = [f"WebFetch(domain:{_ANY_HOST})"]
    elif effect == "reads-secrets":
        kinds = data.load("rules/risks.yaml")["sensitive_files"]
        rules = [f"Read(~/{name})" for kind in kinds if kind != "shell profiles" for name in kinds[kind]]
    return [matching(permissions, *(parse_rule(text, "ask") for text in rules))] if rules else []
