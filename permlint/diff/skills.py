"""The `allowed-tools` of skills and commands.

They count only while their file runs, so no call can be replayed against the settings, and none is a witness.
"""

from collections.abc import Container, Iterator

from permlint.diff.change import AccessEdit
from permlint.diff.pair import Pair
from permlint.diff.rules import rule_edits
from permlint.knowledge.base import Knowledge
from permlint.model.permissions import Permissions
from permlint.model.rule import Rule
from permlint.model.subjects import describe
from permlint.settings.document import Document


def skill_edits(pair: Pair, known: Container[str], knowledge: Knowledge) -> list[AccessEdit]:
    """`known` are the texts of the edits that are known to widen access."""
    if pair.after.setting("allowManagedPermissionRulesOnly"):
        return []
    edits: list[AccessEdit] = []
    standing: list[Rule] = []
    for base, head in pair.files():
        if (file := base or head) and file.kind in ("skill", "command"):
            old, new = _grants(base), _grants(head)
            standing += new
            if [rule.text for rule in old] != [rule.text for rule in new]:
                edits += _changed_grants(pair.after, file.kind, old, new, knowledge)
    return edits + [edit for edit in _lost_asks(pair, standing, knowledge) if edit.text not in known]


def _grants(file: Document | None) -> list[Rule]:
    return [] if file is None or file.dropped else file.rules


def _changed_grants(
    side: Permissions, kind: str, old: list[Rule], new: list[Rule], knowledge: Knowledge
) -> Iterator[AccessEdit]:
    for edit in rule_edits(_with(side, old), _with(side, new), knowledge):
        text = edit.text.replace("the allow rule ", "", 1) + " in `allowed-tools`"
        yield _told(side, f"this {kind}", edit._replace(text=text))


def _lost_asks(pair: Pair, grants: list[Rule], knowledge: Knowledge) -> Iterator[AccessEdit]:
    """An ask may have held back nothing but what a skill grants."""
    old, new = (
        [rule.text for rule in side.rules if rule.kind == "ask"] for side in (pair.before, pair.after)
    )
    if grants and old != new:
        for edit in rule_edits(_with(pair.before, grants), _with(pair.after, grants), knowledge):
            if edit.direction == "widened":
                yield _told(pair.after, "a skill or command that allows it", edit)


def _with(side: Permissions, grants: list[Rule]) -> Permissions:
    return side.with_rules([*side.rules, *grants])


def _told(side: Permissions, holder: str, edit: AccessEdit) -> AccessEdit:
    """With its call in words."""
    if edit.shift is None:
        return edit
    call, before, after = edit.shift
    shift = f"while {holder} runs, `{describe(side, call)}` goes from {before} to {after}"
    return edit._replace(effect="; ".join(filter(None, (shift, edit.effect))), shift=None)
