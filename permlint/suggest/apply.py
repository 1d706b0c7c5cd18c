"""Choosing among the proposed rules, and writing them."""

from collections.abc import Sequence

from permlint.model.rule import Rule
from permlint.phrases import count
from permlint.report.questions import tick
from permlint.sources.document import Document
from permlint.sources.edit import Append
from permlint.sources.writer import edited, write_all
from permlint.suggest.proposal import Choice, Proposal
lazy from permlint.config.editing import with_rules


def choose(proposal: Proposal) -> list[Choice]:
    """One list, in which the recommended rules start ticked."""
    labels = {}
    for advice in sorted(proposal.advice, key=lambda advice: advice.action):
        for rule, *guards in advice.choices:
            extra = f", with {count(len(guards), 'guard')}" if guards else ""
            labels[rule, *guards] = (
                f"{rule.kind:5} {rule.text}  ({count(advice.group.count, 'prompt')}{extra})"
            )
    return tick("Which rules shall be added?", labels, proposal.recommended)


def rules_of(choices: Sequence[Choice], target: Document) -> list[Rule]:
    """Each once, and none that the file has."""
    held = {(rule.kind, rule.text) for rule in target.rules}
    return list(dict.fromkeys(rule for own in choices for rule in own if (rule.kind, rule.text) not in held))


def save(rules: Sequence[Rule], target: Document, policy: str | None) -> list[str]:
    """Returns the paths of the files."""
    additions = [Append(target.place.child("permissions", rule.kind), rule.text) for rule in rules]
    changes = [(target, edited(target, additions).text)]
    if policy:
        lists = {rule.kind: [one.text for one in rules if one.kind == rule.kind] for rule in rules}
        changes.append(with_rules(policy, lists))
    write_all(changes)
    return [document.path for document, _ in changes]
