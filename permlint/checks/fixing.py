"""Applies fixes in memory until none is left."""

from collections.abc import Callable, Iterable

from permlint.checks.api import Fix
from permlint.model.place import Keys
from permlint.settings.edit import Append, Edit
from permlint.settings.project import Project
from permlint.settings.writer import edited

_MAX_PASSES = 10  # one fix can uncover another, as when `Write($HOME/x)` becomes `Edit($HOME/x)`


def settle(project: Project, fixes_for: Callable[[Project], Iterable[Fix]]) -> tuple[Project, int]:
    """The project after all the fixes that it is offered, and their number."""
    applied = 0
    for _ in range(_MAX_PASSES):
        fixes = _compatible(fixes_for(project))
        if not fixes:
            break
        applied += len(fixes)
        by_file: dict[str, list[Edit]] = {}
        for edit in (edit for fix in fixes for edit in fix.edits):
            by_file.setdefault(edit.place.file, []).append(edit)
        project = project.with_documents(
            [edited(project.document(path), own) for path, own in by_file.items()]
        )
    return project, applied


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
