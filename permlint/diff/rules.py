"""The edits to the rule lists. Only rules that differ are examined, whatever their file and order."""

from collections.abc import Hashable, Iterator, Sequence

from permlint.analysis.relations import covering, covers, overlapping
from permlint.diff.change import AccessEdit, Direction, Transition, Version
from permlint.diff.shifts import Shift, Shifts
from permlint.knowledge.base import Knowledge
from permlint.model import tools
from permlint.model.call import Call
from permlint.model.decide import decide
from permlint.model.permissions import Permissions
from permlint.model.rule import Rule
from permlint.model.subjects import subject_of, typed_path

_Described = tuple[str, Rule, Version]  # an edit's text, and the rule to point at


def rule_edits(before: Permissions, after: Permissions, knowledge: Knowledge) -> Iterator[AccessEdit]:
    old, new = _by_meaning(before.rules), _by_meaning(after.rules)
    removed = [rule for meaning, rule in old.items() if meaning not in new]
    added = [rule for meaning, rule in new.items() if meaning not in old]
    yield from _OneSide("head", after, before, added, removed).edits(knowledge)
    yield from _OneSide("base", before, after, removed, added).edits(knowledge)


def _by_meaning(rules: Sequence[Rule]) -> dict[Hashable, Rule]:
    """Besides its text, a path rule's meaning lies in its anchor and in the `!` rules that follow it."""
    exemptions: dict[Hashable, frozenset[str | None]] = {}
    meanings: list[tuple[Hashable, Rule]] = []
    for rule in reversed(rules):
        source = (rule.place.file, rule.kind, rule.tool)
        later = exemptions.get(source, frozenset())
        if rule.is_exemption:
            exemptions[source] = later | {rule.content}
        else:
            is_in_user_folder = rule.scope == "user" and rule.tool in ("Read", "Edit")
            meanings.append(((rule.kind, rule.tool, rule.content, is_in_user_folder, later), rule))
    found: dict[Hashable, Rule] = {}
    for meaning, rule in reversed(meanings):
        found.setdefault(meaning, rule)
    return found


class _OneSide:
    """`changed` are the rules that only `own` has, and `opposite` those that only `other` has."""

    def __init__(
        self, side: Version, own: Permissions, other: Permissions, changed: list[Rule], opposite: list[Rule]
    ) -> None:
        self.side, self.own, self.other, self.changed = side, own, other, changed
        self.opposite = other.with_rules(opposite)
        self.namesakes = {(rule.tool, rule.content): rule for rule in opposite}

    def edits(self, knowledge: Knowledge) -> Iterator[AccessEdit]:
        search = Shifts(self.own, self.other, knowledge)
        found: dict[Rule, list[Shift]] = {}
        for rule in self.changed:
            for answer in search.of(rule):
                if isinstance(answer, Shift):
                    found.setdefault(rule, []).append(answer)
                elif rule.is_guard == (self.side == "base"):  # the opposite edit cannot widen anything
                    effect = f"{answer.reason}, so it may widen access"
                    yield AccessEdit("undecided", "medium", self._plain(rule), effect, rule.place, self.side)
        for rule, effects in self._without_redundant(found).items():
            yield from (self._edit(rule, effect) for effect in effects)

    def _without_redundant(self, found: dict[Rule, list[Shift]]) -> dict[Rule, list[Shift]]:
        """A rule that comes or goes together with a broader one is told of by that one."""
        kept, effective = dict(found), self.own.with_rules(found)
        for rule, (effect, *more) in reversed(found.items()):
            broader = None if more else covering(effective, rule, [rule.kind], where=kept.__contains__)
            if broader and decide(self.own.with_rules(broader), effect.call).verdict == effect.own:
                del kept[rule]
        return kept

    def _edit(self, rule: Rule, effect: Shift) -> AccessEdit:
        text, shown, side = self._describe(rule, effect.call)
        is_head = self.side == "head"
        direction: Direction = "widened" if effect.grants == is_head else "narrowed"
        verdicts = (effect.other, effect.own) if is_head else (effect.own, effect.other)
        shift = Transition(_portable(self.own, rule, effect.call), *verdicts)
        return AccessEdit(direction, effect.rating.risk, text, effect.rating.effect, shown.place, side, shift)

    def _describe(self, rule: Rule, call: Call) -> _Described:
        twin = self.namesakes.get((rule.tool, rule.content))
        if twin and twin.kind == rule.kind and (exemption := self._exemption(twin, call)):
            return exemption
        partner = twin or self._replaced(rule)
        if partner is None:
            return self._plain(rule), rule, self.side
        old, new = (partner, rule) if self.side == "head" else (rule, partner)
        if twin is None:
            return f"changed the {rule.kind} rule `{old.text}` to `{new.text}`", new, "head"
        if old.kind != new.kind:
            return f"moved `{new.text}` from {old.kind} to {new.kind}", new, "head"
        return (
            f"moved the {rule.kind} rule `{new.text}` from {old.scope} to {new.scope} settings",
            new,
            "head",
        )

    def _plain(self, rule: Rule) -> str:
        return f"{'added' if self.side == 'head' else 'removed'} the {rule.kind} rule `{rule.text}`"

    def _replaced(self, rule: Rule) -> Rule | None:
        """The one narrower rule that stands in this rule's place on the other side."""
        near = overlapping(self.opposite, rule, [rule.kind])
        return near[0] if len(near) == 1 and covers(self.own, rule, near[0]) else None

    def _exemption(self, twin: Rule, call: Call) -> _Described | None:
        """The `!` rule that takes the call out of the other side's copy of a rule."""
        later = self.other.rules[self.other.rules.index(twin) :]
        exemptions = [
            rule
            for rule in later
            if rule.is_exemption
            and (rule.tool, rule.kind, rule.place.file) == (twin.tool, twin.kind, twin.place.file)
        ]
        if not exemptions:
            return None
        path = subject_of(self.other, call)[1].lower()
        matching = (
            rule
            for rule in exemptions
            if self.other.reach(rule.rewritten(rule.text.replace("!", "", 1)))[rule.tool].matches(path)
        )
        rule = next(matching, exemptions[0])
        kept = next((own for own in self.own.rules if (own.text, own.kind) == (rule.text, rule.kind)), None)
        if kept:
            text = f"changed which {rule.kind} rules stand before the exemption `{rule.text}`"
            return text, kept if self.side == "head" else rule, "head"
        if self.side == "head":
            return f"removed the exemption `{rule.text}` from {rule.kind}", rule, "base"
        return f"added the exemption `{rule.text}` to {rule.kind}", rule, "head"


def _portable(permissions: Permissions, rule: Rule, call: Call) -> Call:
    """With its path relative to the project or the home folder, a call can be replayed on either side.

    Paths are searched in lower case, so the rule's own spelling is put back.
    """
    if tools.syntax_of(call.tool) != "path":
        return call
    written = {name.lower(): name for name in (rule.content or "").split("/")}
    names = typed_path(permissions, subject_of(permissions, call)[1]).split("/")
    path = "/".join(written.get(name, name) for name in names)
    return Call(call.tool, {**call.input, tools.PATTERNED[call.tool].field: path})
