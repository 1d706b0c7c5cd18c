"""The line that ends the lint of one project. It asks only about commands that the rules name.

So it can show that an effect runs unasked, and never that none does: `permlint access` proves that.
"""

from collections.abc import Iterator

from permlint.analysis.calls import Calls, listed
from permlint.analysis.decisions import available, decided, granted_by
from permlint.analysis.effects import allows_in, beside_commands
from permlint.analysis.search import witness_of
from permlint.analysis.sets import performing
from permlint.knowledge.commands import ANY_PROGRAM
from permlint.knowledge.programs import EFFECTS, Effect
from permlint.model.call import Call, bash
from permlint.model.command_pattern import command_pattern
from permlint.model.context import Context
from permlint.model.rule import Rule
from permlint.model.shell.sandbox import auto_allow_is_on
from permlint.sources.project import Project

_ROOM = 80 - len("Runs unasked:  and 10 more (permlint access)")
_BY_TOOL: frozendict[str, Effect] = frozendict(WebFetch="reaches-network", Read="reads-secrets")


def closing_line(project: Project) -> str:
    if any(map(_runs_any_command, project.contexts)):
        return "Runs unasked: any command that no rule stops (permlint access)"
    found: set[Effect] = set()
    for context in project.contexts:
        if context.permissions.mode == "acceptEdits" and decided(context, "allow").has(bash("rm -rf src")):
            found.add("loses-work")
    for context, rule in allows_in(project.contexts):
        for effect, calls in _suspects(project, context, rule):
            if effect not in found and witness_of(
                calls & available(context, granted_by(context.permissions, rule))
            ):
                found.add(effect)
    names = [effect for effect in EFFECTS if effect in found]
    shown = [name for at, name in enumerate(names, 1) if len(", ".join(names[:at])) <= _ROOM]
    more = f" and {len(names) - len(shown)} more" * (shown != names)
    return f"Runs unasked: {', '.join(shown) or 'no risky command was found'}{more} (permlint access)"


def _runs_any_command(context: Context) -> bool:
    permissions = context.permissions
    rules = permissions.rules if context.own_rules is None else context.own_rules
    tools = {rule.tool for rule in rules if not rule.is_guard and (rule.content or "*")[0] == "*"}
    if (
        permissions.mode == "bypassPermissions"
        or permissions.classifies
        or permissions.approvals
        or auto_allow_is_on(permissions)
    ):
        tools.add("Bash")
    calls = (
        Call(tool, {"command": f"{ANY_PROGRAM} example"})
        for tool in tools & {"Bash", "PowerShell", "Monitor"}
    )
    return any(map(decided(context, "allow").has, calls))


def _suspects(project: Project, context: Context, rule: Rule) -> Iterator[tuple[Effect, Calls]]:
    """The calls that an allow may let run, by their effect. The checks on grants have searched most."""
    if rule.tool == "Bash" and rule.content:
        knowledge, start = project.knowledge, command_pattern(rule.content).language.prefix.strip()
        for effect, entries in knowledge.risks(rule.content).items():
            yield effect, performing(knowledge, entries, invents=False)
        yield from ((effect, listed([bash(start)])) for effect in knowledge.effects(start) or ())
    elif own := _BY_TOOL.get(rule.tool):
        yield from ((own, calls) for calls in beside_commands(context.permissions, own))
