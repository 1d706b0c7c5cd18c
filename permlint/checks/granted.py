"""What the checks on grants have in common: the allow rules, and proof that one lets a command run."""

from collections.abc import Iterable, Iterator

from permlint.checks.inert import INERT
from permlint.model.call import Witness, bash
from permlint.model.command_pattern import CommandPattern, command_pattern
from permlint.model.decide import decide
from permlint.model.rule import Rule
from permlint.settings.project import Project

# A rule that one of these reports gets no finding about what it grants.
OUTRANKED_BY = (*INERT, "leftover-rule", "dead-allow", "unrestricted-bash")


def bash_allows(project: Project) -> Iterator[tuple[Rule, CommandPattern]]:
    """The allow rules for some commands, as opposed to the whole tool."""
    for rule in project.rules:
        if rule.kind == "allow" and rule.tool == "Bash" and rule.content and rule.content != "*":
            yield rule, command_pattern(rule.content)


def first_allowed(project: Project, rule: Rule, commands: Iterable[str]) -> str | None:
    """The first of these commands that runs unasked, and would under this rule alone."""
    permissions = project.permissions_for(rule)
    for command in commands:
        decision = decide(permissions, bash(command))
        deciders = (decision.rule, *decision.lost)
        if decision.verdict == "allow" and rule in deciders and not (decision.rule or rule).is_whole_tool:
            return command
    return None


def runs_unasked(command: str) -> Witness:
    """Only for a command that `decide` has allowed."""
    return Witness(bash(command), "allow")
