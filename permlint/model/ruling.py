"""The order in which matching rules count: deny, then ask, then allow."""

from collections.abc import Iterable, Sequence

from permlint.model.call import Decision, Verdict
from permlint.model.rule import KINDS, Kind, Rule

VERDICTS: dict[Kind, Verdict] = {"deny": "deny", "ask": "prompt", "allow": "allow"}


def by_rules(
    matched: Sequence[Rule], kinds: Iterable[Kind] = KINDS, beside: Sequence[Rule] = ()
) -> Decision | None:
    """The decision of the first rule of the first kind that has one. It wins over those `beside` it too."""
    for kind in kinds:
        for rule in matched:
            if rule.kind == kind:
                lost = tuple([other for other in beside or matched if other is not rule])
                return Decision(VERDICTS[kind], "rule", f"the {kind} rule `{rule.text}` matches", rule, lost)
    return None
