"""Comparing rules by the calls they match. Cover is claimed only where it is proved."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache

from permlint.model.call import Call
from permlint.model.language import Glob, Language
from permlint.model.path_pattern import without_common_folder
from permlint.model.permissions import Permissions
from permlint.model.rule import Kind, Rule
from permlint.model.search import Undecided, generic_instances, texts
from permlint.model.subjects import call_for, fillers_for, shape_of

__all__ = ["Undecided", "calls", "covering", "covers", "overlapping", "overlaps"]

_MOST_PRUNED = 100  # each attempt to drop a rule from a cover is a search of its own


def calls(
    permissions: Permissions,
    inside: Sequence[Rule],
    outside: Iterable[Rule] = (),
    tools: Collection[str] = (),
) -> Iterator[Call]:
    """Calls that every `inside` rule matches and no `outside` rule does, the most believable first.

    To yield none proves that there is none; past the budget it raises Undecided. `tools` narrows the search.
    """
    wanted = [permissions.reach(rule) for rule in inside]
    unwanted = [permissions.reach(rule) for rule in outside]
    for tool in wanted[0]:
        if all(tool in reach for reach in wanted) and (not tools or tool in tools):
            languages = [reach[tool] for reach in wanted]
            stem = max((language.prefix for language in languages), key=len)
            others = [reach[tool] for reach in unwanted if tool in reach and _may_meet(reach[tool], stem)]
            if all(_may_meet(language, stem) for language in languages):
                for subject in texts(languages, others, shape_of(tool), fillers_for(tool)):
                    yield call_for(permissions, tool, subject)


def overlaps(permissions: Permissions, first: Rule, second: Rule) -> Call | None:
    """A call that both rules match. None if there is none, or none was found within the budget."""
    try:
        return next(calls(permissions, [first, second]), None)
    except Undecided:
        return None


def overlapping(permissions: Permissions, rule: Rule, kinds: Collection[Kind]) -> list[Rule]:
    """The other rules of these kinds that may share a call with `rule`: a superset, read from the index."""
    near = (
        other for tool, own in permissions.reach(rule).items() for other, _ in permissions.near(tool, own)
    )
    return list(dict.fromkeys(other for other in near if other.kind in kinds and other != rule))


def covers(permissions: Permissions, wide: Rule, narrow: Rule) -> bool:
    """Whether `wide` is proved to match every call that `narrow` does."""
    theirs = permissions.reach(wide)
    own = permissions.reach(narrow)
    return bool(own) and all(tool in theirs and _is_covered(tool, own[tool], [theirs[tool]]) for tool in own)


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
        fewest = _fewest(permissions, tool, own, usable, found)
        if fewest is None:
            return None
        found += [other for other in fewest if other not in found]
    return found if found and overlaps(permissions, rule, rule) else None  # an empty rule is not "covered"


def _fewest(
    permissions: Permissions, tool: str, own: Language, usable: Callable[[Rule], bool], preferred: list[Rule]
) -> list[Rule] | None:
    takers: list[Rule] = []
    for instance in generic_instances(own):
        taken_by = list(filter(usable, permissions.matching(tool, instance)))
        if not taken_by:
            return None  # this settles nearly every rule
        takers += taken_by
    for rule in sorted(dict.fromkeys(takers), key=lambda taker: taker not in preferred):
        if _is_covered(tool, own, [permissions.reach(rule)[tool]]):
            return [rule]
    if not isinstance(own, Glob):  # for a star-only pattern, the takers of its instances are enough
        takers += [rule for rule, _ in permissions.near(tool, own) if usable(rule)]
    needed = {rule: permissions.reach(rule)[tool] for rule in takers}
    if not _is_covered(tool, own, list(needed.values())):
        return None
    for rule in list(needed)[::-1][:_MOST_PRUNED]:
        if _is_covered(tool, own, [language for other, language in needed.items() if other != rule]):
            del needed[rule]
    return list(needed) or None


def _is_covered(tool: str, own: Language, others: list[Language]) -> bool:
    return own in others or _leaves_nothing(shape_of(tool), *without_common_folder([own, *others]))


@lru_cache(maxsize=1 << 13)
def _leaves_nothing(shape: Language, own: Language, *others: Language) -> bool:
    try:
        return next(texts([own], others, shape), None) is None
    except Undecided:
        return False


def _may_meet(language: Language, stem: str) -> bool:
    return stem.startswith(language.prefix) or language.prefix.startswith(stem)
