"""What the checks on grants have in common: the allow rules, and proof that one lets a command run."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from permlint.analysis.calls import Calls, listed
from permlint.analysis.decisions import granted_by
from permlint.analysis.effects import fuller
from permlint.analysis.search import witness_of
from permlint.analysis.sets import performing
from permlint.checks.api import Finding
from permlint.checks.rules.inert import INERT
from permlint.knowledge.programs import Effect, Entry
from permlint.knowledge.words import split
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
    "publishes": "publish",
    "changes-machine": "change the machine",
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
    effect: Effect
    command: str
    entries: tuple[Entry, ...]  # all that the rule may match and that are as grave
    cause: str = ""  # for a project script, what in it has the effect

    def finding(self, help: str) -> Finding:
        message = f"`{self.rule.text}` lets Claude {_DEEDS[self.effect]} unasked"
        if command_pattern(self.rule.content or "*").form != "exact":
            message += f", as in `{self.command}`"
        message += f": {self.cause}" * bool(self.cause)
        return Finding(self.rule, message, help, self.level, witness=runs_unasked(self.command))


def harms(project: Project, levels: Mapping[Effect, Level]) -> Iterator[Harm]:
    """For each allow rule, the worst of these effects that no guard takes. An incidental one is a note."""
    for rule, pattern, risks in _risky_allows(project):
        if harm := next(_harms_of(project, rule, risks, levels), None):
            is_modest = pattern.form == "exact" and _says_all(project, harm, risks)
            yield harm._replace(level="note") if is_modest else harm


def _harms_of(
    project: Project, rule: Rule, risks: Mapping[Effect, Sequence[Entry]], levels: Mapping[Effect, Level]
) -> Iterator[Harm]:
    for is_incidental in (False, True):
        grave = {
            effect: own
            for effect in filter(levels.__contains__, risks)
            if (own := [entry for entry in risks[effect] if entry.is_incidental == is_incidental])
        }
        for effect, own in grave.items():
            if command := _everyday_witness(project, rule, own):
                entries = tuple(entry for own in grave.values() for entry in own)
                deeds = (deed for deed in project.knowledge.deeds(command) if deed.effect == effect)
                cause = next((f"{deed.path} has it run `{deed.what}`" for deed in deeds), "")
                yield Harm(rule, "note" if is_incidental else levels[effect], effect, command, entries, cause)


def _everyday_witness(project: Project, rule: Rule, entries: Sequence[Entry]) -> str | None:
    """A bare `rm` is what `rm *` matches first, but a person would name a file."""
    calls = performing(project.knowledge, entries, invents=False)
    command = run_by(project, rule, calls)
    if command != command_pattern(rule.content or "*").language.prefix.strip():
        return command
    longer = (one for one in fuller(project.knowledge, command) if calls.has(bash(one)))
    return first_allowed(project, rule, longer) or command


def _says_all(project: Project, harm: Harm, risks: Mapping[Effect, Sequence[Entry]]) -> bool:
    """Whether an exact command grants no more than it seems to: it names its target, as `rm -r dist` does."""
    if harm.effect == "wipes-disk" or (harm.effect == "loses-work" and "publishes" in risks):
        return False
    if project.knowledge.deeds(harm.command):  # a script's name does not say what it does
        return False
    layers = project.knowledge.commands.layers(split(harm.command) or [])
    if harm.effect not in ("changes-infrastructure", "loses-work", "publishes") or not layers:
        return True
    _, program, arguments, entries = layers[-1]
    depth = max((entry.form.depth for entry in entries), default=0)
    return program is None or len(program.positional(arguments)) > depth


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
