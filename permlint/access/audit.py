"""What an audit finds, as reports see it: located, and with secrets masked."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from permlint.knowledge.programs import EFFECTS
from permlint.report.result import Failure

type Status = Literal["broken", "excepted", "baselined", "off", "holds"]


class Ability(NamedTuple):
    """A call that runs unasked, and what lets it."""

    call: str  # as `permlint explain` takes it
    witness: dict[str, Any]
    rule: str | None
    cause: str  # the rule, or the setting, hook or default in words
    path: str | None  # None for a default
    line: int | None
    context: str

    @property
    def where(self) -> str:
        return f"{self.path}:{self.line}" if self.path else ""


class PolicyResult(NamedTuple):
    id: str
    status: Status
    messages: Sequence[str] = ()


class Exemption(NamedTuple):
    """An entry of `ignore` that is in force."""

    check: str
    reason: str
    project: str | None
    rule: str | None
    owner: str | None
    expires: str | None
    path: str
    line: int


class ProjectAccess(NamedTuple):
    path: str
    can: Mapping[str, Sequence[Ability]]  # by effect, worst first; or under what `--can` asked
    undecided: Sequence[str] = ()  # neither shown to run unasked, nor proved not to
    guarded: Sequence[str] = ()  # proved not to
    guards: Mapping[str, Sequence[str]] = frozendict()  # the deny and the ask rules
    unknown: Sequence[str] = ()  # the allows that cannot be judged
    unread: Sequence[str] = ()  # the files that were not understood, or that Claude Code drops
    policies: Sequence[PolicyResult] = ()
    exceptions: Sequence[Exemption] = ()

    @property
    def broken(self) -> list[str]:
        return [policy.id for policy in self.policies if policy.status == "broken"]


class Audit(NamedTuple):
    projects: Sequence[ProjectAccess]  # all that were judged, in path order
    failures: Sequence[Failure] = ()
    question: str | None = None

    @property
    def listed(self) -> list[ProjectAccess]:
        """Those that a report has, the worst first."""
        projects = [project for project in self.projects if project.can or not self.question]
        return sorted(projects, key=lambda project: [effect not in project.can for effect in EFFECTS])

    @property
    def effects(self) -> dict[str, int]:
        """How many projects have each effect that occurs, the worst first."""
        names = [self.question] if self.question else EFFECTS
        return {
            name: sum(name in project.can for project in self.projects)
            for name in names
            if any(name in project.can or name in project.undecided for project in self.projects)
        }

    @property
    def exceptions(self) -> list[Exemption]:
        return list(dict.fromkeys(one for project in self.projects for one in project.exceptions))

    def recurring(self, most: int = 10) -> list[tuple[str, str, int]]:
        """The rules that most projects share, each with its worst effect and its number of projects."""
        counts: Counter[str] = Counter()
        worst: dict[str, str] = {}
        for name in self.effects:
            worst |= {
                one.rule: name
                for project in self.projects
                for one in project.can.get(name, ())
                if one.rule and one.rule not in worst
            }
        for project in self.projects:
            counts.update(sorted({one.rule for own in project.can.values() for one in own if one.rule}))
        return [(rule, worst[rule], times) for rule, times in counts.most_common(most) if times > 1]
