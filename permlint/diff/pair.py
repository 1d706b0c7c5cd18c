"""One project on both sides of a change."""

import os
from collections.abc import Hashable, Mapping
from functools import cached_property
from typing import Any

from permlint.diff.change import OPPOSITE, Version
from permlint.model.context import Context
from permlint.model.permissions import Permissions
from permlint.model.place import Keys, Place
from permlint.model.rule import Rule
from permlint.sources.document import Document
from permlint.sources.files import SideFiles
from permlint.sources.project import Project

_HIGHEST_FIRST = ("managed", "local", "project", "user")


class Pair:
    def __init__(self, base: Project, head: Project, files: Mapping[Version, SideFiles]) -> None:
        self.other_files = files
        base.files, head.files = files["base"], files["head"]
        self.projects: dict[Version, Project] = {"base": base, "head": head}
        self.old, self.new = _by_role(base), _by_role(head)

    @cached_property
    def before(self) -> Permissions:
        return self._in_force("base")

    @cached_property
    def after(self) -> Permissions:
        return self._in_force("head")

    def _in_force(self, side: Version) -> Permissions:
        """Both sides are judged in one folder, or every relative path would differ."""
        site = self.projects["head" if self.new else "base"].site
        own = self.projects[side].permissions
        return own if own.site == site else Permissions(own.rules, site, own.settings, None, own.approvals)

    @cached_property
    def lost_allows(self) -> list[Rule]:
        kept = {rule.text for rule in self.after.rules if not rule.is_guard}
        return [rule for rule in self.before.rules if not rule.is_guard and rule.text not in kept]

    def contexts(self, side: Version) -> list[Context]:
        return self.projects[side].contexts_under(self.before if side == "base" else self.after)

    def files(self) -> list[tuple[Document | None, Document | None]]:
        """Each file's two versions."""
        return [(self.old.get(role), self.new.get(role)) for role in {**self.old, **self.new}]

    def holders(self, side: Version, keys: Keys) -> list[Document]:
        """The settings files in force that set a key, the one that prevails first."""
        project = self.projects[side]
        files = [*project.settings_files, *project.background]
        holding = [file for file in files if not file.dropped and file.get(*file.spelling(keys)) is not None]
        return sorted(holding, key=lambda file: _HIGHEST_FIRST.index(file.scope))

    def place_of(self, keys: Keys) -> tuple[Place, Version]:
        """Where a setting is written: in the head if it has the setting, else in the base."""
        for side in OPPOSITE:
            for file in self.holders(side, keys):
                if side == "base" or self._is_in_force(file, keys):
                    return file.place.child(*file.spelling(keys)), side
        side = "head" if self.new else "base"
        return self.projects[side].documents[0].place, side

    def _is_in_force(self, file: Document, keys: Keys) -> bool:
        """Whether the head's value is what changed, and not one that a removed value has uncovered."""
        value: Any = file.get(*keys)
        earlier = self.holders("base", keys)
        return (
            not earlier or earlier[0].scope == file.scope or all(old.get(*keys) != value for old in earlier)
        )


def _by_role(project: Project) -> dict[Hashable, Document]:
    """A project has one settings file of each scope but managed, whatever its name."""
    return {
        file.scope
        if file.kind == "settings" and (file.scope != "managed" or len(project.settings_files) == 1)
        else os.path.relpath(file.path, project.root): file
        for file in project.documents
        if file.kind != "unread"
    }
