"""A plan as text for people: its groups of swaps, and the change in access."""

from collections.abc import Iterator, Sequence

from permlint.analysis.relations import covering
from permlint.knowledge.secrets import mask
from permlint.model.call import Call, bash
from permlint.model.decide import decide
from permlint.model.rule import KINDS, Rule
from permlint.model.subjects import describe
from permlint.phrases import shorten, some
from permlint.report.terminal import clip, columns, fit, paint, printable
from permlint.sources.locate import shown_path
from permlint.sources.project import Project
from permlint.tidy.draft import Swap
from permlint.tidy.plan import Plan, Step

_MOST_LINES = 40  # of one group, but for the rules that are added
_MOST_OLD = 3  # of one swap
_MOST_NAMED = 6
_LONGEST_NAMED = 50


def group_text(step: Step, swaps: Sequence[Swap], colour: bool) -> str:
    """Every new rule is shown, however many there are."""
    old, new = sum(len(swap.old) for swap in swaps), sum(len(swap.new) for swap in swaps)
    lines = [paint(f"{step.title} (-{old:,} +{new:,})", "bold", colour), *fit(step.why, columns(), "  ")]
    hidden = bare = 0
    for swap in sorted(swaps, key=lambda swap: not swap.new):
        bare += not (swap.new or swap.why)
        if swap.new or (len(lines) < _MOST_LINES and bare <= 2 * _MOST_OLD):
            lines += _swap(swap, colour)
        else:
            hidden += len(swap.old)
    if hidden:
        lines.append(f"  - and {hidden:,} more (--diff shows all)")
    return "\n".join(lines) + "\n"


def _swap(swap: Swap, colour: bool) -> Iterator[str]:
    if swap.why or swap.new:
        yield ""
    yield from (
        paint(clip(f"  - {_listed(rule)}", columns()), "red", colour) for rule in swap.old[:_MOST_OLD]
    )
    if len(swap.old) > _MOST_OLD:
        yield paint(f"  - and {len(swap.old) - _MOST_OLD:,} more", "red", colour)
    for rule in swap.new:
        yield from (paint(line, "green", colour) for line in fit(_listed(rule), columns(), "  + "))
    for line in fit(shorten(mask(swap.why), 200), columns(), "    ") if swap.why else ():
        yield paint(line, "dim", colour)


def _listed(rule: Rule) -> str:
    return printable(mask(f"{rule.kind:5} {rule.text}"))


def access_text(plan: Plan, colour: bool) -> str:
    lines = [paint("The change in access", "bold", colour)]
    for old, _ in plan.changes:
        new = plan.after.document(old.path)
        sizes = {
            kind: [sum(rule.kind == kind for rule in file.rules) for file in (old, new)] for kind in KINDS
        }
        told = ", ".join(f"{kind} {a:,} -> {b:,}" for kind, (a, b) in reversed(sizes.items()) if a or b)
        lines += fit(f"{shown_path(old.path)}: {told}", columns(), "  ", "    ")
    swaps = [swap for own in plan.groups.values() for swap in own]
    witnesses = [swap.witness for swap in swaps if swap.witness]
    everyday = [bash(command) for command in plan.before.knowledge.everyday]
    for label, texts in (
        ("Now runs unasked", _gained(plan, swaps)),
        ("Risky, and now asks", _stopped(plan, witnesses)),
        ("Everyday, and now asks", _stopped(plan, everyday)),
    ):
        named = [shorten(mask(text), _LONGEST_NAMED) for text in dict.fromkeys(texts)]
        lines += fit(f"{label}: {some(named, _MOST_NAMED)}", columns(), "  ", "    ") if named else ()
    return "\n".join(lines) + "\n"


def _gained(plan: Plan, swaps: Sequence[Swap]) -> Iterator[str]:
    """The new allows, but for those that are proved to lie within old ones."""
    kept = {rule.text for rule in plan.after.rules if not rule.is_guard}
    for rule in (rule for swap in swaps for rule in swap.new if not rule.is_guard and rule.text in kept):
        if not covering(plan.before.intended, rule, ["allow"]):
            yield rule.text


def _stopped(plan: Plan, calls: Sequence[Call]) -> Iterator[str]:
    for call in calls:
        if _runs(plan.before, call) and not _runs(plan.after, call):
            yield describe(plan.before.intended, call)


def _runs(project: Project, call: Call) -> bool:
    return decide(project.intended, call).verdict == "allow"
