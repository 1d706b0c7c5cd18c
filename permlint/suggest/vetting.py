"""Tries each rule out in every project that it would apply to, before it is suggested."""

from collections.abc import Iterator, Sequence

from permlint.analysis.decisions import granted_by
from permlint.analysis.relations import overlapping, overlaps
from permlint.analysis.search import is_empty
from permlint.analysis.sets import performing
from permlint.knowledge.base import Knowledge
from permlint.lint.run import Options, lint_projects
from permlint.lint.setup import Setups
from permlint.model.permissions import Permissions
from permlint.model.rule import Kind, Rule, parse_rule
from permlint.sources.document import Document
from permlint.sources.edit import Append
from permlint.sources.project import Project
from permlint.sources.writer import edited
lazy from permlint.checks.policy.judging import new_breaches

# A rule that the team's lists hold would change the wording of that finding, and so seem to raise it.
_LINT = Options(ignore=("policy-drift",))


def with_rules(target: Document, rules: Sequence[Rule]) -> Document:
    return edited(target, [Append(target.place.child("permissions", rule.kind), rule.text) for rule in rules])


class LintVetting:
    def __init__(self, target: Document, projects: Sequence[Project], knowledge: Knowledge) -> None:
        self._target, self._projects, self._knowledge = target, projects, knowledge
        self._setups = Setups()
        self._known: dict[str, set[tuple[str, ...]]] = {}

    def admit(self, kind: Kind, text: str) -> str | None:
        """Keep the rule for the trials to come, or say why it must not be added."""
        rule = parse_rule(text, kind, self._target.scope)
        if any(own[:2] == rule[:2] for own in self._target.rules):
            return f"`{text}` is there already, and does not help"
        extended = with_rules(self._target, [rule])
        for project in self._projects:
            before, after = project.with_documents([self._target]), project.with_documents([extended])
            if objection := next(self._objections(rule, before, after), None):
                return f"`{text}` {objection}"
        self._target = extended
        return None

    def _objections(self, rule: Rule, before: Project, after: Project) -> Iterator[str]:
        permissions = after.intended
        if permissions.setting("allowManagedPermissionRulesOnly") and rule.scope != "managed":
            yield "would not count: only the rules in managed settings do"
        if rule.kind == "allow":
            yield from (
                f"would open a way round `{guard.text}`" for guard in self._bypassed(permissions, rule)
            )
        else:
            allows = overlapping(permissions, rule, ["allow"])
            yield from (f"would overrule `{one.text}`" for one in allows if overlaps(permissions, rule, one))
        if config := self._setups.config_of(after.root):
            yield from (
                f"would break the policy `{one.policy}`" for one in new_breaches(config, before, after)
            )
        if after.root not in self._known:
            self._known[after.root] = _findings(before)
        yield from (f"would raise {found[0]}" for found in sorted(_findings(after) - self._known[after.root]))

    def _bypassed(self, permissions: Permissions, rule: Rule) -> Iterator[Rule]:
        """The lint shows one way round each guard, and so would miss that this rule opens a second."""
        for guard in permissions.rules:
            if guard.is_guard and guard.tool == "Bash" and guard.content:
                entries = [
                    entry for way in self._knowledge.guarded_by(guard.content) for entry in way.entries
                ]
                if not is_empty(performing(self._knowledge, entries) & granted_by(permissions, rule)):
                    yield guard


def _findings(project: Project) -> set[tuple[str, ...]]:
    """The errors and warnings, apart from their lines, which a new rule shifts."""
    return {
        (result.check, result.location.path, result.subject, result.message)
        for outcome in lint_projects([project], _LINT)
        for result in outcome.results
    }
