"""Runs the steps in turn until none has anything left to do. Everything happens in memory."""

from collections.abc import Callable, Iterable, Mapping
from itertools import cycle, islice
from typing import NamedTuple

from permlint.lint.setup import Setup
from permlint.sources.document import Document
from permlint.sources.project import Project
from permlint.tidy import cleaning, folding, narrowing
from permlint.tidy.draft import Draft, Swap, identity

_MOST_ROUNDS = 8  # one swap can call for another, as when a new guard leaves an allow dead


class Step(NamedTuple):
    title: str
    why: str
    swaps: Callable[[Draft], Iterable[Swap]]


SECRETS = Step(
    "Remove rules that hold a secret",
    "Rotate each of these secrets: it has been on disk, and Claude may have read it.",
    cleaning.secrets,
)
STEPS = (
    SECRETS,
    Step("Drop saved debris", "These pieces of scripts and messages never match again.", cleaning.debris),
    Step(
        "Repair rules that do nothing",
        "Each becomes what it meant. An allow goes if that is not known, or not safe.",
        cleaning.inert_rules,
    ),
    Step(
        "Put a space before the star",
        "Without it, a rule matches longer names too, as `ls*` does `lsof`.",
        cleaning.glued_wildcards,
    ),
    Step(
        "Narrow dangerous allows",
        "Each gives way to the harmless uses of its program, or stays under guards.",
        narrowing.dangerous_allows,
    ),
    Step(
        "Fold one-off commands into safe rules",
        "Each new rule is proved to let no known risky command run.",
        folding.folds,
    ),
    Step(
        "Drop the other one-off commands",
        "Each matches one long or particular command, which would ask if it came again.",
        folding.one_offs,
    ),
    Step("Drop dead and repeated rules", "No decision changes without them.", cleaning.needless_rules),
    Step(
        "Close the ways round guards",
        "Another spelling of what a deny or ask rule guards runs unasked.",
        narrowing.ways_round_guards,
    ),
)


type Groups = dict[Step, list[Swap]]


class Plan(NamedTuple):
    before: Project
    after: Project
    groups: Groups  # in the order of the steps, and without those that do nothing

    @property
    def changes(self) -> list[tuple[Document, str]]:
        """Each file that changes, with its new text."""
        texts = ((old, self.after.document(old.path).text) for old in self.before.settings_files)
        return [(old, text) for old, text in texts if text != old.text]


def plan_for(project: Project, setup: Setup, declined: Mapping[Step, list[Swap]] = frozendict()) -> Plan:
    """The rules that the `declined` swaps would have changed are left alone by the other steps too."""
    spared = frozenset(identity(rule) for swaps in declined.values() for swap in swaps for rule in swap.old)
    draft = Draft(project, setup, spared)
    steps = [step for step in STEPS if step not in declined]
    made: Groups = {step: [] for step in steps}
    idle = 0
    for step in islice(cycle(steps), _MOST_ROUNDS * len(steps)):
        if swaps := draft.feasible(step.swaps(draft)):
            made[step] += swaps
            draft, idle = draft.after(swaps), 0
        elif (idle := idle + 1) == len(steps):
            break
    return Plan(project, draft.project, {step: swaps for step, swaps in made.items() if swaps})
