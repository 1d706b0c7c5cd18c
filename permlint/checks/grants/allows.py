"""What the checks on grants have in common: the allow rules, and proof that one lets a command run."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from permlint.analysis.calls import Calls, listed
from permlint.analysis.decisions import granted_by
from permlint.analysis.search import witness_of
from permlint.analysis.sets import performing
from permlint.checks.api import Finding
from permlint.checks.rules.inert import INERT
from permlint.knowledge.programs import Effect, Entry
from permlint.levels import Level
from permlint.model.call import Witness, bash
from permlint.model.command_pattern import CommandPattern, command_pattern
from permlint.model.rule import Rule
from permlint.sources.project import Project

# A rule that one of these reports gets no finding about what it grants.
OUTRANKED_BY = (*INERT, "leftover-rule", "dead-allow", "unrestricted-bash")

_DEEDS: dict[Effect, str] = {
    "runs-as-root": "act as root",
    "wipes-disk": "wipe a disk",
    "changes-infrastructure": "change infrastructure",
    "runs-code": "run any code",
    "loses-work": "destroy work",
    "reaches-network": "reach any host",
    "reads-secrets": "print secrets",
    "runs-code-indirectly": "have other code run",
    "runs-project-script": "run any script of the project",
}


@lru_cache(maxsize=1)
def bash_allows(project: Project) -> list[tuple[Rule, CommandPattern]]:
    """The allow rules for some commands, as opposed to the whole tool. A repeat in a file is left out."""
    found: dict[tuple[str, str], tuple[Rule, CommandPattern]] = {}
    for rule in project.rules:
        if rule.kind == "allow" and rule.tool == "Bash" and rule.content and rule.content != "*":
            found.setdefault((rule.text, rule.place.file), (rule, command_pattern(rule.content)))
    return list(found.values())


def run_by(project: Project, rule: Rule, calls: Calls) -> str | None:
    """One of these commands that an allow rule lets run unasked."""
    call = witness_of(calls & granted_by(project.permissions_for(rule), rule))
    return str(call.input["command"]) if call else None


def first_allowed(project: Project, rule: Rule, commands: Iterable[str]) -> str | None:
    own = command_pattern(rule.content or "*").language
    return run_by(project, rule, listed(map(bash, filter(own.matches, commands))))


def runs_unasked(command: str) -> Witness:
    """Only for a command that `decide` has allowed."""
    return Witness(bash(command), "allow")


class Harm(NamedTuple):
    rule: Rule
    level: Level
    message: str
    command: str

    def finding(self, help: str) -> Finding:
        return Finding(self.rule, self.message, help, self.level, witness=runs_unasked(self.command))


def harms(project: Project, levels: Mapping[Effect, Level]) -> Iterator[Harm]:
    """For each allow rule, the worst of these effects that no guard takes."""
    for rule, pattern, risks in _risky_allows(project):
        for effect in filter(levels.__contains__, risks):
            if command := run_by(project, rule, performing(project.knowledge, risks[effect], invents=False)):
                message = f"`{rule.text}` lets Claude {_DEEDS[effect]} unasked"
                is_exact = pattern.form == "exact"
                level = "note" if is_exact and effect != "wipes-disk" else levels[effect]
                yield Harm(rule, level, message if is_exact else f"{message}, as in `{command}`", command)
                break


@lru_cache(maxsize=1)
def _risky_allows(project: Project) -> list[tuple[Rule, CommandPattern, Mapping[Effect, Sequence[Entry]]]]:
    """A wildcard that the pattern goes on after is left to `early-wildcard`, unless it ends in another."""
    risks_of = project.knowledge.risks
    return [
        (rule, pattern, risks)
        for rule, pattern in bash_allows(project)
        if pattern.form != "wildcard" or not pattern.language.alternatives[-1][-1].strip("'\"")
        if (risks := risks_of(rule.content or ""))
    ]
