"""Compares a file's allow, ask and deny lists with the canonical ones, each list on its own."""

from collections.abc import Sequence
from typing import NamedTuple

from permlint.analysis.relations import covers, overlapping
from permlint.model.permissions import Permissions
from permlint.model.place import Site
from permlint.model.rule import Rule
from permlint.sources.document import Document


class Difference(NamedTuple):
    missing: list[Rule]  # canonical rules, each meaning once
    extras: list[Rule]  # the file's


def compare(canonical: Sequence[Rule], document: Document, site: Site) -> Difference:
    """Two spellings that match the same calls, such as `x:*` and `x *`, are one rule."""
    wanted = [rule._replace(scope=document.scope) for rule in canonical]
    listed, present = _Lists(wanted, site), _Lists(document.rules, site)
    return Difference(
        [rule for rule in wanted if not present.has(rule) and listed.is_first(rule)],
        [rule for rule in document.rules if not listed.has(rule)],
    )


class _Lists:
    def __init__(self, rules: Sequence[Rule], site: Site) -> None:
        self._by_text = {(rule.kind, rule.text): rule for rule in reversed(rules)}
        self._order = {id(rule): number for number, rule in enumerate(rules)}
        # An exemption is compared as a rule of its own, so it must not narrow those before it.
        self._permissions = Permissions([rule for rule in rules if not rule.is_exemption], site)

    def has(self, rule: Rule) -> bool:
        return (rule.kind, rule.text) in self._by_text or bool(self._others(rule))

    def is_first(self, rule: Rule) -> bool:
        """Whether no rule before this one of the list means the same."""
        earlier = (self._order[id(other)] < self._order[id(rule)] for other in self._others(rule))
        return self._by_text[rule.kind, rule.text] is rule and not any(earlier)

    def _others(self, rule: Rule) -> list[Rule]:
        permissions = self._permissions
        return [
            other
            for other in overlapping(permissions, rule, (rule.kind,))
            if covers(permissions, other, rule) and covers(permissions, rule, other)
        ]
