"""Comparing rules by the calls they match. Cover is claimed only where it is proved."""

from collections.abc import Callable, Collection, Sequence

from permlint.analysis.search import is_empty, witness_of
from permlint.analysis.sets import having, matching
from permlint.model.call import Call
from permlint.model.language import FRESH, Glob, Language
from permlint.model.permissions import Permissions
from permlint.model.rule import Kind, Rule
lazy from permlint.knowledge.base import Knowledge
lazy from permlint.knowledge.programs import EFFECTS

_MOST_PRUNED = 100  # each attempt to drop a rule from a cover is a search of its own


def overlaps(permissions: Permissions, first: Rule, second: Rule) -> Call | None:
    """A call that both rules match. None if there is none, or none was found within the budget."""
    own = matching(permissions, first)
    return witness_of(own if first == second else own & matching(permissions, second))


def is_harmless(knowledge: Knowledge, permissions: Permissions, rule: Rule) -> bool:
    """Whether a rule is proved to match no command that is known to be risky."""
    return is_empty(matching(permissions, rule) & having(knowledge, *EFFECTS))


def overlapping(permissions: Permissions, rule: Rule, kinds: Collection[Kind]) -> list[Rule]:
    """The other rules of these kinds that may share a call with `rule`: a superset, read from the index."""
    near = (
        other for tool, own in permissions.reach(rule).items() for other, _ in permissions.near(tool, own)
    )
    return list(dict.fromkeys(other for other in near if other.kind in kinds and other != rule))


def covers(permissions: Permissions, wide: Rule, narrow: Rule) -> bool:
    """Whether `wide` is proved to match every call that `narrow` does."""
    own = permissions.reach(narrow)
    return bool(own) and all(_is_covered(permissions, narrow, tool, [wide]) for tool in own)


def covering(
    permissions: Permissions,
    rule: Rule,
    kinds: Collection[Kind],
    tools: Collection[str] = (),
    where: Callable[[Rule], bool] | None = None,
) -> list[Rule] | None:
    """A few other rules of these kinds that together match every call of `rule`; None unless that is proved.

    Only calls of `tools` count, if given, and only rules that `where` accepts are used.
    """

    def usable(other: Rule) -> bool:
        return other.kind in kinds and other != rule and (where is None or where(other))

    found: list[Rule] = []
    for tool, own in permissions.reach(rule).items():
        if tools and tool not in tools:
            continue
        fewest = _fewest(permissions, rule, tool, own, usable, found)
        if fewest is None:
            return None
        found += [other for other in fewest if other not in found]
    return found if found and overlaps(permissions, rule, rule) else None  # an empty rule is not "covered"


def _fewest(
    permissions: Permissions,
    rule: Rule,
    tool: str,
    own: Language,
    usable: Callable[[Rule], bool],
    preferred: list[Rule],
) -> list[Rule] | None:
    takers: list[Rule] = []
    for instance in own.instances(FRESH):
        taken_by = list(filter(usable, permissions.matching(tool, instance)))
        if not taken_by:
            return None  # this settles nearly every rule
        takers += taken_by
    for taker in sorted(dict.fromkeys(takers), key=lambda taker: taker not in preferred):
        if _is_covered(permissions, rule, tool, [taker]):
            return [taker]
    if not isinstance(own, Glob):  # for a star-only pattern, the takers of its instances are enough
        takers += [other for other, _ in permissions.near(tool, own) if usable(other)]
    needed = list(dict.fromkeys(takers))
    if not _is_covered(permissions, rule, tool, needed):
        return None
    for taker in needed[::-1][:_MOST_PRUNED]:
        if _is_covered(permissions, rule, tool, fewer := [other for other in needed if other != taker]):
            needed = fewer
    return needed or None


def _is_covered(permissions: Permissions, rule: Rule, tool: str, others: Sequence[Rule]) -> bool:
    own = permissions.reach(rule)[tool]
    if any(permissions.reach(other).get(tool) is own for other in others):
        return True
    return is_empty(matching(permissions, rule, tools=[tool]) - matching(permissions, *others))
