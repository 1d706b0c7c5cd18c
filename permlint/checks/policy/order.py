"""A `!` rule narrows only the rules before it, so the order of a list can differ from a policy's too."""

from collections.abc import Iterator, Sequence
from itertools import product

from permlint.analysis.relations import covers, overlaps
from permlint.model.permissions import Permissions
from permlint.model.place import Site
from permlint.model.rule import Rule, write_rule
from permlint.sources.document import Document


def misplaced(canonical: Sequence[Rule], document: Document, site: Site, before: Document) -> list[Rule]:
    """The rules to move to the end, in this order, for each of the policy's `!` rules to mean what it does
    there. None may come to narrow a rule of the file's own that it did not narrow `before`."""
    if not any(rule.is_exemption for rule in canonical):
        return []
    bare = Permissions([], site)
    position = {rule: number for number, rule in enumerate(document.rules)}
    wanted = (rule._replace(scope=document.scope) for rule in canonical if rule.tool in ("Read", "Edit"))
    listed = list(dict.fromkeys(own for rule in wanted for own in _twins(bare, rule, document.rules)[-1:]))
    pairs = list(_narrowing(bare, listed, listed))
    is_wrong = any(
        (position[rule] < position[exemption]) != (listed.index(rule) < listed.index(exemption))
        for rule, exemption in pairs
    )
    moved = [rule for rule in listed if is_wrong and any(rule in pair for pair in pairs)]
    order = [rule for rule in document.rules if rule not in moved] + moved
    known = [(rule.kind, rule.text) for rule in before.rules]
    extras = [rule for rule in before.rules if not _twins(bare, rule, listed) and rule in position]
    spared = (
        rule
        for rule, exemption in _narrowing(bare, extras, listed)
        if order.index(rule) < order.index(exemption)
        and (exemption.kind, exemption.text) not in known[before.rules.index(rule) :]
    )
    return moved + list(dict.fromkeys(spared))


def _twins(bare: Permissions, rule: Rule, rules: Sequence[Rule]) -> list[Rule]:
    """Those that mean the same, as `Read(.env)` and `Read(./.env)` do."""
    return [
        other
        for other in rules
        if (other.kind, other.tool) == (rule.kind, rule.tool)
        and (other.text == rule.text or (covers(bare, other, rule) and covers(bare, rule, other)))
    ]


def _narrowing(
    bare: Permissions, rules: Sequence[Rule], among: Sequence[Rule]
) -> Iterator[tuple[Rule, Rule]]:
    """Each rule with each `!` rule that would take something out of it, if it came later."""
    for exemption, rule in product([rule for rule in among if rule.is_exemption], rules):
        if (rule.kind, rule.tool) == (exemption.kind, exemption.tool) and not rule.is_exemption:
            exempted = exemption.rewritten(write_rule(rule.tool, (exemption.content or "")[1:]))
            if not rule.is_whole_tool and overlaps(bare, rule, exempted):
                yield rule, exemption
