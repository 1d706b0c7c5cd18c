"""From a survey to the rules that are proposed, and the report on them."""

from collections.abc import Sequence
from typing import Any

from permlint.knowledge.secrets import mask
from permlint.model.rule import Rule, parse_rule
from permlint.sources.document import Document
from permlint.sources.target import root_of
from permlint.suggest.advice import advise
from permlint.suggest.reader import Reader
from permlint.suggest.survey import PromptGroup, Survey
from permlint.suggest.vetting import LintVetting

_SHORT_LOG = 20  # in a longer one, a single prompt is rare
_MOST_ADVISED = 200  # each rule costs a lint of every project


class Proposal:
    def __init__(self, survey: Survey, target: Document, least: int | None) -> None:
        """The rules are meant for `target`. A group of fewer than `least` prompts is rare."""
        self.survey, self.target = survey, target
        projects = survey.projects
        is_general = target.scope in ("user", "managed")
        self._roots = sorted({projects.main.root, *survey.roots} if is_general else {root_of(target)})
        vetting = LintVetting(target, [projects.at(root) for root in self._roots], survey.knowledge)
        expected = [group for group in survey.groups if group.expected]
        least = least or (1 if survey.total <= _SHORT_LOG else 2)
        self.advice = advise(expected[:_MOST_ADVISED], least, survey.knowledge, vetting.admit)
        self._unlisted = survey.forgotten + len(expected[_MOST_ADVISED:])
        self.rules = {
            parse_rule(text, advice.action, target.scope): advice
            for advice in self.advice
            if advice.action != "leave"
            for text in advice.rules
        }

    def replay(self, rules: Sequence[Rule]) -> dict[str, int]:
        return {
            "rules": sum(rule.kind == "allow" for rule in rules),
            "removed": self.survey.removed_by(rules, self._roots),
            "prompts": self.survey.total,
        }

    def report(self, reader: Reader) -> dict[str, Any]:
        """What `--format json` prints. A reason may quote a rule from the settings, so it is masked."""
        survey = self.survey
        unexpected = [group for group in survey.groups if not group.expected]
        return {
            "unexpected": [
                _row(group) | {"reason": group.reasons[group.example]} for group in unexpected[:_MOST_ADVISED]
            ],
            "expected": [
                _row(group) | {"recommendation": action, "reason": mask(reason), "rules": list(rules)}
                for group, action, reason, rules in self.advice
            ],
            "replay": self.replay(list(self.rules)),
            "left_out": {
                "skipped_lines": reader.skipped,
                "older_prompts": reader.before,
                "other_projects": survey.elsewhere,
                "rare_groups": self._unlisted + len(unexpected[_MOST_ADVISED:]),
            },
        }


def _row(group: PromptGroup) -> dict[str, Any]:
    return {"group": group.name, "count": group.count, "cause": group.kind, "example": group.example}
