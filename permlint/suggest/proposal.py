"""From a survey to the rules that are proposed, and the report on them."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from permlint.knowledge.secrets import mask
from permlint.model.rule import Rule
from permlint.sources.document import Document
from permlint.sources.target import root_of
from permlint.suggest.advice import Advice, allow_advice, ask_advice
from permlint.suggest.reader import Reader
from permlint.suggest.survey import PromptGroup, Survey
from permlint.suggest.trial import Trial

_SHORT_LOG = 20  # in a longer one, a single prompt is rare
_MOST_ADVISED = 200
_MOST_ALLOWS = 30
_ASKED_SHARE = 0.02  # of all prompts; a rarer risky command gets no ask rule

type Choice = tuple[Rule, ...]


class Proposal:
    def __init__(self, survey: Survey, target: Document, least: int | None) -> None:
        """The rules are meant for `target`. A group of fewer than `least` prompts is rare."""
        self.survey, self.target = survey, target
        projects, knowledge = survey.projects, survey.knowledge
        is_general = target.scope in ("user", "managed")
        self._roots = sorted({projects.main.root, *survey.roots} if is_general else {root_of(target)})
        trial = Trial(target, [projects.at(root) for root in self._roots])
        expected = [group for group in survey.groups if group.expected]
        self._unlisted = survey.forgotten + len(expected[_MOST_ADVISED:])
        least = least or (1 if survey.total <= _SHORT_LOG else 2)
        advice = [allow_advice(group, least, knowledge, trial) for group in expected[:_MOST_ADVISED]]
        self._tried = [rule for one in advice for choice in one.choices for rule in choice]
        self._freed = survey.freed_by(self._tried, self._roots)
        offered = {choice[0] for one in advice if one.action == "offer" for choice in one.choices}
        useful = _most_useful(self._freed, least) | offered
        self.advice = [_only(useful, one) for one in advice]
        for at, (group, *_) in enumerate(advice):
            if group.count >= max(2, least, survey.total * _ASKED_SHARE):
                beside = [rule for choice in self.choices for rule in choice]
                self.advice[at] = ask_advice(group, knowledge, trial, beside) or self.advice[at]

    @property
    def choices(self) -> dict[Choice, Advice]:
        return {choice: advice for advice in reversed(self.advice) for choice in advice.choices}

    @property
    def recommended(self) -> list[Choice]:
        own = (choice for advice in self.advice if advice.action != "offer" for choice in advice.choices)
        return list(dict.fromkeys(own))

    def replay(self, choices: Sequence[Choice]) -> dict[str, int]:
        """The prompts that were removed in the trial of all rules, and that need none but these."""
        allows = {choice[0] for choice in choices if not choice[0].is_guard}
        removed = sum(times for needs, times in self._freed.items() if needs <= allows)
        return {"rules": len(allows), "removed": removed, "prompts": self.survey.total}

    def report(self, reader: Reader) -> dict[str, Any]:
        """What `--format json` prints. A reason may quote a rule from the settings, so it is masked."""
        survey = self.survey
        unexpected = [group for group in survey.groups if not group.expected]
        return {
            "source": "transcripts" if survey.replays else "log",
            "unexpected": [
                _row(group) | {"reason": group.reasons[group.example]} for group in unexpected[:_MOST_ADVISED]
            ],
            "expected": [
                _row(group)
                | {
                    "recommendation": action,
                    "reason": mask(reason),
                    "rules": [choice[0].text for choice in choices],
                    "guards": [guard.text for choice in choices for guard in choice[1:]],
                }
                for group, action, reason, choices in self.advice
            ],
            "replay": self.replay(self.recommended),
            "left_out": {
                "skipped_lines": reader.skipped,
                "older_prompts": reader.before + survey.unread,
                "other_projects": survey.elsewhere,
                "refused_calls": survey.refused,
                "rare_groups": self._unlisted + len(unexpected[_MOST_ADVISED:]),
            },
        }


def _most_useful(freed: Counter[frozenset[Rule]], least: int) -> set[Rule]:
    """A line runs only if each of its parts does. Rules go one by one, the least needed first."""
    lines = {needs: times for needs, times in freed.items() if all(rule.tool == "Bash" for rule in needs)}
    while True:
        worth: Counter[Rule] = Counter()
        for needs, times in lines.items():
            worth.update(dict.fromkeys(needs, times))
        weakest = min(worth, key=lambda rule: (worth[rule], rule.text), default=None)
        if weakest is None or (worth[weakest] >= least and len(worth) <= _MOST_ALLOWS):
            return set(worth)
        lines = {needs: times for needs, times in lines.items() if weakest not in needs}


def _only(useful: set[Rule], advice: Advice) -> Advice:
    choices = tuple(choice for choice in advice.choices if choice[0] in useful)
    if advice.choices and not choices:
        return Advice(advice.group, "leave", "a rule for it would free few whole lines")
    return advice._replace(choices=choices)


def _row(group: PromptGroup) -> dict[str, Any]:
    return {
        "group": group.name,
        "count": group.count,
        "refused": group.refused,
        "cause": group.kind,
        "example": group.example,
    }
