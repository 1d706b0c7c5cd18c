"""The settings while they are being tidied, and the swaps of rules that lead from one draft to the next."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from permlint.checks.api import Finding, Fix
from permlint.checks.engine import Raised, run_checks
from permlint.checks.registry import builtin_checks
from permlint.checks.vetting import Offer, Vetting
from permlint.lint.setup import Setup
from permlint.model.call import Call
from permlint.model.place import Place, Scope
from permlint.model.rule import Rule, parse_rule
from permlint.sources.edit import Append, Edit, Put, Remove
from permlint.sources.project import Project
from permlint.sources.writer import can_edit, edited
lazy from permlint.lint.suppression import sift


class Swap(NamedTuple):
    """Rules that go, and rules that come. Of a new rule's place, only the file counts."""

    old: tuple[Rule, ...]
    new: tuple[Rule, ...] = ()
    why: str = ""  # where the step's own reason does not say it all
    witness: Call | None = None  # a call that ran unasked, and is the reason for the swap


def beside(rule: Rule, others: Iterable[Rule]) -> tuple[Rule, ...]:
    """New rules for the file that `rule` is in."""
    return tuple(parse_rule(one.text, one.kind, rule.scope, Place(rule.place.file)) for one in others)


def identity(rule: Rule) -> tuple[str, str, str]:
    """What a rule is known by while the items of its list move."""
    return rule.place.file, rule.kind, rule.text


class Draft:
    def __init__(self, project: Project, setup: Setup, spared: frozenset[object] = frozenset()) -> None:
        """`spared` are the identities of rules that must stay."""
        self.project, self._setup, self._spared = project, setup, spared
        self._vettings: dict[Scope, Vetting] = {}

    @cached_property
    def rules(self) -> dict[Place, Rule]:
        """Those of the settings files that are being tidied."""
        files = (
            file for file in self.project.settings_files if can_edit(file, [Remove(file.place.child(0))])
        )
        return {rule.place: rule for file in files for rule in file.rules}

    @property
    def allows(self) -> list[Rule]:
        return [rule for rule in self.rules.values() if not rule.is_guard and not rule.fault]

    def faulted(self, *names: str, notes: bool = False) -> dict[Rule, Finding]:
        """The first error or warning of these checks at each of the rules."""
        checks = builtin_checks(())
        found: dict[Rule, Finding] = {}
        for _, level, finding in self._kept(
            run_checks(self.project, {name: checks[name] for name in names}, names)
        ):
            if (rule := self.rules.get(finding.place)) and (notes or level != "note"):
                found.setdefault(rule, finding)
        return found

    def stands(self, check: str, finding: Finding) -> bool:
        return bool(self._kept([Raised(check, "warning", finding)]))

    def _kept(self, raised: list[Raised]) -> list[Raised]:
        """What the config ignores is there on purpose."""
        if self._setup.is_empty or not raised:
            return raised
        return sift(
            raised, self.project, self._setup, self._setup.locator(self.project), lambda _: False
        ).kept

    def vetting(self, scope: Scope) -> Vetting:
        if scope not in self._vettings:
            self._vettings[scope] = Vetting(self.project, self._setup.config, scope)
        return self._vettings[scope]

    def offer(self, text: str, scope: Scope) -> Offer | None:
        verdict = self.vetting(scope).vet(text)
        return verdict if isinstance(verdict, Offer) else None

    def swap_of(self, rule: Rule, fix: Fix) -> Swap:
        """A fix that concerns one list, that of `rule`."""
        old = [self.rules[edit.place] for edit in fix.edits if edit.place in self.rules]
        new = [rule.rewritten(edit.value) for edit in fix.edits if isinstance(edit, Put | Append)]
        return Swap(tuple(old), beside(rule, new))

    def may_go(self, rule: Rule) -> bool:
        """Not if it is spared, or if the policy lists it or needs it."""
        if rule.place not in self.rules or identity(rule) in self._spared:
            return False
        if (config := self._setup.config) is None or rule.fault:
            return True
        if any(_spelling(rule) == _spelling(listed) for listed in config.lists):
            return False
        return rule.is_guard or not self.vetting(rule.scope).touches_a_need(rule)

    def feasible(self, swaps: Iterable[Swap]) -> list[Swap]:
        """Those that may be made together, without the new rules that a file has or gets already."""
        chosen: list[Swap] = []
        gone: set[Rule] = set()
        for swap in swaps:
            if gone.isdisjoint(swap.old) and all(map(self.may_go, swap.old)):
                gone.update(swap.old)
                chosen.append(swap)
        held = {(rule.place.file, *_spelling(rule)) for rule in self.rules.values() if rule not in gone}

        def is_new(rule: Rule) -> bool:
            size = len(held)
            held.add((rule.place.file, *_spelling(rule)))
            return len(held) > size

        chosen = [swap._replace(new=tuple(filter(is_new, swap.new))) for swap in chosen]
        return [swap for swap in chosen if swap.old or swap.new]

    def after(self, swaps: Sequence[Swap]) -> Draft:
        by_file: dict[str, list[Edit]] = {}
        for edit in (edit for swap in swaps for edit in _edits(swap)):
            by_file.setdefault(edit.place.file, []).append(edit)
        changed = [edited(self.project.document(path), edits) for path, edits in by_file.items()]
        return Draft(self.project.with_documents(changed), self._setup, self._spared)


def _spelling(rule: Rule) -> tuple[str, str]:
    """`x:*` and `x *` count as one rule, but for an ask: only the first can beat a deny."""
    return rule.kind, rule.text if rule.kind == "ask" else rule.text.replace(":*)", " *)")


def _edits(swap: Swap) -> Iterator[Edit]:
    """The first new rule takes the place of the first old one, if it is of that list."""
    old, new = swap.old, swap.new
    if old and new and identity(old[0])[:2] == identity(new[0])[:2]:
        yield Put(old[0].place, new[0].text)
        old, new = old[1:], new[1:]
    yield from (Remove(rule.place) for rule in old)
    yield from (Append(Place(rule.place.file, ("permissions", rule.kind)), rule.text) for rule in new)
