"""The search as plug-ins call it."""

from collections.abc import Collection, Sequence
from functools import reduce
from operator import and_

from permlint.analysis.calls import Calls, where
from permlint.analysis.decisions import allowed, decided
from permlint.analysis.search import Found, Unknown, find
from permlint.analysis.sets import matching
from permlint.errors import Undecided
from permlint.model.call import Verdict, Witness
from permlint.model.context import Context
from permlint.model.decide import decide, witness
from permlint.model.permissions import Permissions
from permlint.model.rule import Rule


def find_witness(
    permissions: Permissions, rules: Sequence[Rule], verdicts: Collection[Verdict]
) -> Witness | None:
    """A call that all the rules match and that gets one of the verdicts. None proves that there is none."""
    calls: Calls = reduce(and_, (matching(permissions, rule) for rule in rules))
    runs, denied = allowed(permissions), decided(Context(permissions), "deny")
    by_verdict = {"allow": calls & runs, "prompt": calls - denied - runs, "deny": calls & denied}
    is_settled = True
    for verdict in verdicts:
        answer = find(by_verdict[verdict] & where(lambda call: decide(permissions, call).verdict in verdicts))
        if isinstance(answer, Found):
            return witness(permissions, answer.call)
        is_settled &= not isinstance(answer, Unknown)
    if not is_settled:
        raise Undecided
    return None
