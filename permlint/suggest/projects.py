"""Which settings a logged prompt is judged under."""

import os
from collections.abc import Sequence
from functools import lru_cache

from permlint.folders import is_within
from permlint.knowledge.base import Knowledge, builtin_knowledge
from permlint.knowledge.scripts.knowing import ProjectKnowledge
from permlint.model.permissions import Permissions
from permlint.sources.discover import project_at
from permlint.sources.document import Document
from permlint.sources.layout import home
from permlint.sources.project import Project
from permlint.sources.scripts.source import FiledScripts


class Projects:
    """One log holds the prompts of every project on the machine."""

    def __init__(self, folder: str, background: Sequence[Document], only: bool) -> None:
        """`folder` stands in where a prompt's own is not on this machine. With `only`, no other counts."""
        self._context, self._only = background, only
        self.main = project_at(folder, background)
        self._loaded = {self.main.root: self.main}
        self._permissions: dict[str, Permissions] = {}
        self.of = lru_cache(maxsize=1 << 10)(self._of)

    def at(self, root: str) -> Project:
        if root not in self._loaded:
            self._loaded[root] = project_at(root, self._context)
        return self._loaded[root]

    def permissions(self, project: Project) -> Permissions:
        """There was a prompt, so the session was in no mode that does without them."""
        if project.root not in self._permissions:
            own = project.permissions
            self._permissions[project.root] = own if own.mode == "acceptEdits" else own.with_mode("default")
        return self._permissions[project.root]

    def _of(self, cwd: str | None) -> Project | None:
        """None for a prompt that is left out."""
        if cwd is None or "\0" in cwd:
            return self.main
        if self._only:
            folders = (self.main.root, os.path.realpath(self.main.root))
            return self.main if any(is_within(cwd, folder) for folder in folders) else None
        if not os.path.isabs(cwd) or not os.path.isdir(cwd):
            return self.main
        return self.at(_root_above(os.path.normpath(cwd)))


def knowledge_for_all() -> Knowledge:
    """What holds in any project: a script is harmless only by a conventional name, such as `test`."""
    return ProjectKnowledge(builtin_knowledge(), FiledScripts(_NoFiles()))


class _NoFiles:
    def read(self, path: str) -> None:
        return None

    def names(self, folder: str) -> list[str]:
        return []


def _root_above(cwd: str) -> str:
    """The working directory moves with `cd`, so the session may have started further up."""
    folder = cwd
    while folder != home() and folder != os.path.dirname(folder):
        if any(os.path.lexists(os.path.join(folder, mark)) for mark in (".claude", ".git")):
            return folder
        folder = os.path.dirname(folder)
    return cwd
