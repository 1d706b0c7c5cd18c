"""The commands on which an ask rule can turn a deny into a prompt."""

from collections.abc import Iterator
from functools import lru_cache

from permlint import data
from permlint.analysis.search import witness_of
from permlint.analysis.sets import matching
from permlint.model.command_pattern import command_pattern, literal_of
from permlint.model.permissions import Permissions
from permlint.model.rule import Rule, write_rule

_EXACT = "an ask that spells out a command beats a wildcard deny"
_PART = "an ask for one part of a pipeline beats a deny of the whole"


def lifted_by(side: Permissions, ask: Rule) -> Iterator[tuple[str, str]]:
    """Commands that this side may deny, each with the reason why it would prompt beside the ask."""
    if (ask.kind, ask.tool) != ("ask", "Bash") or ask.is_whole_tool:
        return
    wrappers, pipelines = _denies(side)
    if literal := literal_of(ask):
        yield from ((f"{wrapper}{literal}", _EXACT) for wrapper in ("", *wrappers))
    for part in command_pattern(ask.content or "").language.instances("example") if pipelines else ():
        holding = [ask.rewritten(write_rule("Bash", text)) for text in (f"{part} | *", f"* | {part}")]
        calls = (witness_of(matching(side, pipeline) & matching(side, *holding)) for pipeline in pipelines)
        yield from ((call.input["command"], _PART) for call in calls if call)


@lru_cache(maxsize=2)
def _denies(side: Permissions) -> tuple[list[str], list[Rule]]:
    """The wrappers that are denied, as they stand before a command; and the denies of pipelines."""
    denies = [rule for rule in side.rules if (rule.kind, rule.tool) == ("deny", "Bash") and rule.content]
    known = data.load("rules/shell.yaml")["wrappers"]
    programs = dict.fromkeys((rule.content or "").partition(" ")[0].rstrip(":*") for rule in denies)
    wrappers = [f"{name} " + "5 " * known[name].get("operands", 0) for name in programs if name in known]
    return wrappers, [rule for rule in denies if "|" in (rule.content or "")]
