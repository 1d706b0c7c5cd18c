"""What to do with each rule that a file has beyond the policy's lists, and why."""

from functools import cached_property
from typing import NamedTuple

from permlint.analysis.relations import covering, is_harmless, overlapping, overlaps
from permlint.checks.api import Finding
from permlint.checks.engine import run_checks
from permlint.checks.policy.breach import Breach
from permlint.checks.policy.judging import all_breaches
from permlint.checks.registry import all_checks
from permlint.checks.rules.inert import INERT
from permlint.config.config import Config
from permlint.model.decide import decide
from permlint.model.place import Place
from permlint.model.rule import KINDS, Rule, write_rule
from permlint.model.subjects import describe
from permlint.phrases import OUTCOMES
from permlint.sources.project import Project
from permlint.sync.plan import Choice

_INERT = ("malformed-rule", *INERT)
_WAYS_ROUND = ("guard-bypass", "unrestricted-bash")


class Recommendation(NamedTuple):
    choice: Choice
    reason: str


class Adviser:
    """Judges the extra rules of a project that already has every canonical one."""

    def __init__(self, config: Config, project: Project, canonical: list[Rule]) -> None:
        self._config, self._project = config, project
        self._alone = project.intended.with_rules(canonical)

    @cached_property
    def breaches(self) -> list[Breach]:
        return all_breaches(self._config, self._project)

    def defeat(self, extra: Rule) -> str | None:
        """How an extra rule undoes what the policy says, if it does."""
        messages = [breach.message for breach in self.breaches if breach.cause == extra]
        if extra.kind == "allow":
            messages += (found.message for check, found in self._about(extra) if check in _WAYS_ROUND)
        return messages[0] if messages else self._overruling(extra)

    def inertness(self, rule: Rule) -> str | None:
        """Why a rule does nothing, if so."""
        own = (found for check, found in self._about(rule) if check in _INERT and found.place == rule.place)
        return next((f"{found.message}; {found.help}" for found in own), None)

    def advice(self, extra: Rule) -> Recommendation:
        if defeat := self.defeat(extra):
            if extra.kind == "deny" and not extra.is_exemption:
                return Recommendation("keep", f"a deny is seldom an accident, though {defeat}")
            return Recommendation("remove", defeat)
        if cover := covering(self._alone, extra, KINDS[: KINDS.index(extra.kind) + 1]):
            return Recommendation(
                "remove", f"it changes nothing: the policy has `{cover[0].text}` in {cover[0].kind}"
            )
        if problem := next((found for _, found in self._about(extra) if found.place == extra.place), None):
            return Recommendation(
                "keep" if extra.is_guard else "remove", f"{problem.message}; {problem.help}"
            )
        if extra.is_exemption:
            return Recommendation(
                "keep", "it takes files out of the rules before it, which may suit only this project"
            )
        if extra.is_guard:
            return Recommendation("adopt", "it adds a protection that the policy lacks")
        knowledge = self._project.knowledge
        command = (extra.content or "").removesuffix(":*").removesuffix(" *")
        if (
            extra.tool == "Bash"
            and knowledge.effects(command) == ()
            and is_harmless(knowledge, self._alone, extra)
        ):
            return Recommendation("adopt", "it allows a harmless command")
        return Recommendation("keep", "it does not conflict with the policy, and may suit only this project")

    def _overruling(self, extra: Rule) -> str | None:
        """A call that a canonical rule decides, and that this guard or exemption decides otherwise."""
        if not extra.is_guard or extra.fault:
            return None
        alone, together = self._alone, self._project.intended
        reach = (
            extra.rewritten(write_rule(extra.tool, (extra.content or "")[1:]))
            if extra.is_exemption
            else extra
        )
        for rule in overlapping(alone, reach, ("allow", "deny") if not extra.is_exemption else (extra.kind,)):
            if rule.kind == "allow" and not covering(together, rule, KINDS, where=extra.__eq__):
                continue  # an exception to an allow is how a project tightens the policy
            call = overlaps(alone, reach, rule)
            if call and decide(alone, call).verdict != (verdict := decide(together, call).verdict):
                shown = describe(alone, call)
                return f"the policy has `{rule.text}` in {rule.kind}, yet `{shown}` {OUTCOMES[verdict]}"
        return None

    def _about(self, rule: Rule) -> list[tuple[str, Finding]]:
        return self._findings.get(rule.place, [])

    @cached_property
    def _findings(self) -> dict[Place, list[tuple[str, Finding]]]:
        """The lint's errors and warnings, under each place that they point at."""
        checks = all_checks()
        found: dict[Place, list[tuple[str, Finding]]] = {}
        for check, level, finding in run_checks(self._project, checks, checks):
            if (self._config.level(check, finding.place.file) or level) in ("error", "warning"):
                for place in (finding.place, *(related.place for related in finding.related)):
                    found.setdefault(place, []).append((check, finding))
        return found
