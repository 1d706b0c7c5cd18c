"""Applies fixes in memory until none is left."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from permlint.checks.api import Fix
from permlint.checks.engine import Raised
from permlint.model.place import Keys
from permlint.model.rule import Rule
from permlint.sources.edit import Append, Edit
from permlint.sources.project import Project
from permlint.sources.writer import edited

_MAX_PASSES = 10  # one fix can uncover another, as when `Write($HOME/x)` becomes `Edit($HOME/x)`
_MAX_TRIALS = 40  # to tell the fixes that add a finding from the rest; those still in doubt are not applied

type Lint = Callable[[Project], Sequence[Raised]]
type _Identity = tuple[str, ...]


class _Trial(NamedTuple):
    project: Project
    applied: int
    raised: Sequence[Raised]


def settle(project: Project, lint: Lint, unsafe: bool = False) -> tuple[Project, int]:
    """The project after the fixes that `lint` offers, and their number. Safe fixes never add a finding."""
    best = _Trial(project, 0, lint(project))
    offered = list(dict.fromkeys(_identity(found) for found in best.raised if _fix_of(found, unsafe)))
    held, groups = set(offered), [offered]
    refused: list[list[_Identity]] = []
    for _ in range(_MAX_TRIALS):
        if not groups:
            break
        group = groups.pop()
        trial = _fixed(best, lint, unsafe, held.difference(group))
        if unsafe or Counter(map(_identity, trial.raised)) <= Counter(map(_identity, best.raised)):
            best = trial
            held.difference_update(group)
            groups, refused = refused + groups, []  # beside this group they may do no harm
        elif half := len(group) // 2:
            groups += group[half:], group[:half]
        else:
            refused.append(group)
    return best.project, best.applied


def held_back(found: Raised) -> Raised:
    """A finding that outlasted `settle`: its fix has proved not to be safe."""
    fix = found.finding.fix
    return found._replace(finding=found.finding._replace(fix=fix and fix._replace(safe=False)))


def _fixed(trial: _Trial, lint: Lint, unsafe: bool, held: set[_Identity]) -> _Trial:
    for _ in range(_MAX_PASSES):
        offered = (_fix_of(found, unsafe) for found in trial.raised if _identity(found) not in held)
        fixes = _compatible(filter(None, offered))
        if not fixes:
            break
        by_file: dict[str, list[Edit]] = {}
        for edit in (edit for fix in fixes for edit in fix.edits):
            by_file.setdefault(edit.place.file, []).append(edit)
        project = trial.project.with_documents(
            [edited(trial.project.document(path), own) for path, own in by_file.items()]
        )
        trial = _Trial(project, trial.applied + len(fixes), lint(project))
    return trial


def _fix_of(found: Raised, unsafe: bool) -> Fix | None:
    fix = found.finding.fix
    return fix if fix and (fix.safe or unsafe) else None


def _identity(found: Raised) -> _Identity:
    """What a finding is known by while the items of its list move."""
    at, place = found.finding.at, found.finding.place
    keys = (key for key in place.keys if isinstance(key, str))
    return found.check, found.level, place.file, *keys, at.text if isinstance(at, Rule) else ""


def _compatible(fixes: Iterable[Fix]) -> list[Fix]:
    """Fixes of which none changes what another changes, holds or adds. The rest wait for the next pass."""
    chosen = []
    changed: set[tuple[str, Keys]] = set()
    entered: set[tuple[str, Keys]] = set()
    added: set[str] = set()
    for fix in fixes:
        changes = {edit.place[:2] for edit in fix.edits if not isinstance(edit, Append)}
        entries = {
            (file, keys[:depth])
            for file, keys, *_ in (e.place for e in fix.edits)
            for depth in range(len(keys) + 1)
        }
        additions = {repr(edit) for edit in fix.edits if isinstance(edit, Append)}
        if changed.isdisjoint(entries) and entered.isdisjoint(changes) and added.isdisjoint(additions):
            chosen.append(fix)
            changed |= changes
            entered |= entries
            added |= additions
    return chosen
