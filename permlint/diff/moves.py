"""The projects that a change moves to another folder."""

import os
from collections.abc import Hashable

from permlint.diff.sides import Side
from permlint.sources.project import Project


def moved_projects(base: Side, head: Side) -> dict[str, str]:
    """The base's name of each, by its name in the head.

    Settings that leave a folder which stays have not moved with it: that folder has lost them.
    """
    gone = [
        name
        for name in sorted(base.projects.keys() - head.projects.keys())
        if not head.files.has_folder(head.path_of(os.path.relpath(base.projects[name].root, base.folder)))
    ]
    moves: dict[str, str] = {}
    if not gone:
        return moves
    old = {name: _contents(base.projects[name]) for name in gone}
    new = {
        name: _contents(head.projects[name]) for name in sorted(head.projects.keys() - base.projects.keys())
    }
    likeness = {(to, of): len(new[to] & old[of]) / len(new[to] | old[of]) for to in new for of in old}
    for to, of in sorted(filter(likeness.get, likeness), key=likeness.__getitem__, reverse=True):
        if to not in moves and of in old:
            moves[to] = of
            del old[of]
    return moves


def _contents(project: Project) -> set[Hashable]:
    """What tells one project from another: its files, and their rules and keys."""
    found: set[Hashable] = set()
    for file in project.documents:
        found |= {(file.kind, file.data), *(rule[:2] for rule in file.rules)}
        found |= {(key, repr(value)) for key, value in file.value.items()}
    return found
