"""Brings one settings file in line with a policy's lists. Everything happens in memory."""

import os
from collections.abc import Iterator, Sequence
from typing import Literal

from permlint.checks.policy.lists import compare
from permlint.checks.policy.order import misplaced
from permlint.config.config import Config
from permlint.config.files import error_at, json_file
from permlint.lint.setup import Setup
from permlint.model.rule import KINDS, Rule
from permlint.sources import layout
from permlint.sources.discover import load_document
from permlint.sources.document import Document
from permlint.sources.edit import Append, Remove
from permlint.sources.project import Project
from permlint.sources.target import root_of, settings_file
from permlint.sources.writer import edited
lazy from permlint.sync.extras import Adviser

Choice = Literal["keep", "remove", "adopt"]


def unasked_choice(rule: Rule, for_all: str | None, options: Sequence[Choice]) -> Choice:
    """What one answer for all extras means for this one. Only a person may remove a guard."""
    if for_all == "remove" and rule.is_guard:
        return "keep"
    return next((option for option in options if option == for_all), "keep")


class Sync:
    def __init__(self, config: Config, target: str) -> None:
        """`target` is a settings file, which need not exist, or the folder that it is in or belongs under."""
        self.config = config
        self.target = _open(target)
        self._project = Setup(config).applied_to(_project_of(self.target))
        self.missing, self.extras = compare(config.lists, self.target, self._project.site)
        self._lists = self.target.place.child("permissions")
        self._completed = edited(self.target, self._appended(self.missing))
        self._misplaced = misplaced(config.lists, self._completed, self._project.site, self.target)

    def moved(self, removed: Sequence[Rule] = ()) -> list[Rule]:
        return [rule for rule in self._misplaced if rule not in removed]

    def result(self, removed: Sequence[Rule] = ()) -> Document:
        """The file with what is missing, in an order that keeps its meaning, and without these extras."""
        moved = self.moved(removed)
        return edited(
            self._completed, [*(Remove(rule.place) for rule in (*removed, *moved)), *self._appended(moved)]
        )

    def _appended(self, rules: Sequence[Rule]) -> list[Append]:
        return [Append(self._lists.child(rule.kind), rule.text) for rule in rules]

    def adviser(self, result: Document) -> Adviser:
        canonical = [rule._replace(scope=self.target.scope) for rule in self.config.lists]
        return Adviser(self.config, self._project.with_documents([result]), canonical)

    def warnings(self, result: Document) -> Iterator[str]:
        """Why the policy does not hold even now."""
        if result.dropped:
            yield "Claude Code drops this file for a bad value, so no rule counts; `permlint` says which"
            return
        adviser = self.adviser(result)
        extras = compare(self.config.lists, result, self._project.site).extras
        added = {(rule.kind, rule.text) for rule in self.missing}
        for rule in result.rules:
            if (rule.kind, rule.text) in added and (inertness := adviser.inertness(rule)):
                yield inertness
        for rule in extras:
            if defeat := adviser.defeat(rule):
                yield f"`{rule.text}` in {rule.kind} defeats the policy. {defeat[0].upper()}{defeat[1:]}"
        fixes: list[object] = []  # one lock can mend many entries
        for breach in adviser.breaches:
            if breach.cause not in extras and (not breach.fix or breach.fix not in fixes):
                fixes.append(breach.fix)
                yield f"`{breach.policy}` does not hold yet: {breach.message}; {breach.help}"


def _open(given: str) -> Document:
    target = settings_file(given)
    if target.data is not None:
        written = json_file(target.path, target.data)
        for keys, shape in ((("permissions",), dict), *((("permissions", kind), list) for kind in KINDS)):
            if keys[-1] in (written.get(*keys[:-1]) or ()) and not isinstance(written.get(*keys), shape):
                wanted = "an object" if shape is dict else "a list"
                raise error_at(written, keys, f"`{keys[-1]}` must be {wanted}; repair it first")
    return target


def _project_of(target: Document) -> Project:
    """The shared file is judged alone, as in a fresh clone; a personal one beside the shared file."""
    folder = os.path.dirname(target.path)
    beside = layout.settings_in(folder) if target.scope == "local" else []
    return Project(root_of(target), [target], [load_document(source) for source in beside])
