"""Puts a rule to the vetting of every project that it would apply to."""

from collections.abc import Sequence

from permlint.analysis.decisions import allowed
from permlint.analysis.relations import covering
from permlint.analysis.search import is_empty
from permlint.analysis.sets import matching, performing
from permlint.checks.vetting import Objection, Offer, Vetting
from permlint.lint.setup import Setup, Setups
from permlint.model.rule import GUARDS, Rule, parse_rule
from permlint.sources.document import Document
from permlint.sources.project import Project


class Trial:
    def __init__(self, target: Document, projects: Sequence[Project]) -> None:
        """The rules are meant for `target`."""
        self._target, setups = target, Setups()
        self._vettings: dict[Project, Vetting] = {}
        self._listed: list[Rule] = []  # by the configs
        for project in projects:
            config = setups.config_of(project.root)
            own = Setup(config).applied_to(project).with_documents([target])
            self._listed += config.lists if config else ()
            self._vettings[own] = Vetting(own, config, target.scope)

    def vet(self, text: str) -> Offer | Objection:
        if any((rule.kind, rule.text) == ("allow", text) for rule in self._target.rules):
            return Objection(f"`{text}` is there already, and does not help")
        guards: dict[Rule, None] = {}
        for vetting in self._vettings.values():
            verdict = vetting.vet(text)
            if isinstance(verdict, Objection):
                return verdict
            guards |= dict.fromkeys(verdict.guards)
        if any(vetting.does_harm(guard) for vetting in self._vettings.values() for guard in guards):
            return Objection(f"`{text}` needs a guard that does not suit every project")
        return Offer(parse_rule(text, "allow", self._target.scope), tuple(guards))

    def ask_rule(self, text: str, beside: Sequence[Rule]) -> Rule | None:
        """The rule, if it is new and no spelling of its command runs unasked, even `beside` these."""
        rule = parse_rule(text, "ask", self._target.scope)
        for project, vetting in self._vettings.items():
            permissions, knowledge = project.intended.with_grants([*beside, *self._listed]), project.knowledge
            entries = (entry for way in knowledge.guarded_by(rule.content or "") for entry in way.entries)
            sets = (matching(permissions, rule), performing(knowledge, entries, wrapped=False))
            if covering(permissions, rule, GUARDS) or vetting.does_harm(rule):
                return None
            if not all(is_empty(calls & allowed(permissions)) for calls in sets):
                return None
        return rule
