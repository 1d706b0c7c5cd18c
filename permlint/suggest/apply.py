"""Choosing among the proposed rules, and writing them."""

import sys
from collections.abc import Mapping, Sequence

from permlint.config.editing import with_rules as policy_with_rules
from permlint.model.rule import Rule
from permlint.phrases import count
from permlint.report.terminal import printable
from permlint.sources.document import Document
from permlint.sources.writer import write
from permlint.suggest.advice import Advice
from permlint.suggest.vetting import with_rules

_ANSWERS = {"y": "yes", "yes": "yes", "n": "no", "no": "no", "": "no", "q": "quit", "quit": "quit"}


def choose(proposed: Mapping[Rule, Advice]) -> list[Rule]:
    """Ask about each rule. To quit keeps the answers so far."""
    chosen = []
    for rule, advice in proposed.items():
        about = f"{count(advice.group.count, 'prompt')}; {advice.reason}"
        answer = _ask(printable(f"{rule.kind} {rule.text}  ({about})") + "\n  Add it? [y/N/q] ")
        if answer == "quit":
            break
        if answer == "yes":
            chosen.append(rule)
    return chosen


def save(rules: Sequence[Rule], target: Document, policy: str | None) -> list[str]:
    """Both texts are made before either is written. Returns the paths of the files."""
    changes = [(target, with_rules(target, rules).text)]
    if policy:
        lists = {rule.kind: [one.text for one in rules if one.kind == rule.kind] for rule in rules}
        changes.append(policy_with_rules(policy, lists))
    for document, text in changes:
        write(document, text)
    return [document.path for document, _ in changes]


def _ask(question: str) -> str:
    while True:
        print(question, end="", file=sys.stderr, flush=True)
        line = sys.stdin.readline()
        if answer := _ANSWERS.get(line.strip().lower()) if line else "quit":
            return answer
