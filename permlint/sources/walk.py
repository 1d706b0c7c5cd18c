"""Searches a tree for projects."""

import os
from collections.abc import Callable, Collection, Iterator
from functools import cached_property, partial

from permlint.errors import PermlintError
from permlint.folders import repository_of
from permlint.model.place import Scope
from permlint.sources import elsewhere, layout
from permlint.sources.disk import unreadable
from permlint.sources.elsewhere import Declared, Search
from permlint.sources.layout import Target
lazy from permlint.git import GitError, git
lazy from permlint.sources.tracked import is_tracked

type Failures = list[tuple[str, PermlintError]]

_CONFIG = ".permlint.yaml"
_SKIPPED = frozenset({".git", "node_modules", "site-packages", "__pycache__"})
_ENVIRONMENT_MARKS = {"pyvenv.cfg": "pyvenv.cfg", "conda-meta": "conda-meta/history"}  # a name, and its file
_FEW_FOLDERS = 300  # listing this many is quicker than asking git which to skip


class _Ignored:
    """What git ignores under one folder. Nothing that is tracked counts, so a commit cannot hide in it."""

    def __init__(self, top: str) -> None:
        self.top, self.folders_seen = top, 0

    def holds(self, path: str) -> bool:
        while len(path) > len(self.top):
            if path in self._paths:
                return True
            path = path.rpartition(os.sep)[0]
        return False

    @cached_property
    def _paths(self) -> set[str]:
        if not repository_of(self.top):
            return set()
        try:
            listing = git(self.top, "ls-files", "-z", "-o", "-i", "--exclude-standard", "--directory")
        except GitError:
            return set()
        names = os.fsdecode(listing).split("\0")[:-1]
        paths = {os.path.normpath(os.path.join(self.top, name)) for name in names}
        # Git also lists a folder that merely holds nothing but ignored files, and then those files.
        return paths - set(map(os.path.dirname, paths))


def walk(top: str, scope: Scope | None, declared: Declared, failures: Failures) -> list[Target]:
    """Beside the projects, an empty target for each folder that could be expected to be one."""
    targets: list[Target] = []
    pending = [(top, Search(top, scope, declared(top)), _Ignored(top))]
    while pending:
        folder, search, ignored = pending.pop()
        try:
            with os.scandir(folder) as listing:
                entries = {entry.name: entry for entry in listing}
        except OSError as error:
            # In a `.claude` folder, its project reports what it needs and cannot list.
            if ".claude" not in folder.removeprefix(top).split(os.sep) and not ignored.holds(folder):
                failures.append((folder, unreadable(folder, error)))
            continue
        if ".git" in entries and folder != top:
            if ignored.holds(os.path.dirname(folder)):
                continue
            ignored = _Ignored(folder)
        ignored.folders_seen += 1
        if ignored.folders_seen > _FEW_FOLDERS and ignored.holds(folder):
            continue
        if folder != top and _is_environment(folder, entries):
            continue
        if folder != top and (".git" in entries or _CONFIG in entries):
            search = search._replace(declared=declared(folder))
        for make in _makers(folder, entries, search):
            try:
                found = make()
            except PermlintError as error:
                failures += [] if ignored.holds(folder) else [(folder, error)]
                continue
            targets += found if found and not ignored.holds(folder) else ()
        pending += (
            (entry.path, search, ignored)
            for name, entry in entries.items()
            if entry.is_dir(follow_symlinks=False) and not _is_skipped(folder, name)
        )
    return _without_repeats(targets)


def targets_in(folder: str, names: Collection[str], declared: Declared) -> list[Target]:
    """Those that a search finds in one folder, which holds these names."""
    found = (make() for make in _makers(folder, names, Search(folder, None, declared(folder))))
    return _without_repeats([target for targets in found for target in targets if target.files])


def _makers(folder: str, names: Collection[str], search: Search) -> Iterator[Callable[[], list[Target]]]:
    """What makes the targets of one folder. Each can fail by itself."""
    claude = os.path.join(folder, ".claude")
    if (".claude" in names or ".claudeignore" in names) and os.path.basename(folder) != ".claude":
        yield lambda: [layout.claude_target(claude, search.scope_of(os.path.join(claude, layout.SETTINGS)))]
    if ".claude-plugin" in names or "hooks" in names:
        yield partial(layout.plugin_targets, folder)
    if layout.MANAGED in names or layout.DROP_INS in names:
        yield lambda: [layout.managed_target(folder)]
    for name in sorted(search.candidates(names)):
        yield partial(elsewhere.targets_of, os.path.join(folder, name), search)
    if folder == search.top or ".git" in names or _CONFIG in names:
        yield lambda: [Target(claude, folder, ())]


def _is_skipped(folder: str, name: str) -> bool:
    """Claude Code keeps its transcripts and the plugins that it installs in the user's folder."""
    if name == ".claude":
        return layout.scope_of(os.path.join(folder, name)) == "user" or os.path.basename(folder) == name
    return name in _SKIPPED or (name == "worktrees" and os.path.basename(folder) == ".claude")


def _is_environment(folder: str, names: Collection[str]) -> bool:
    """Nothing that is committed makes one, or a pull request could hide a project behind a mark."""
    marks = [os.path.join(folder, file) for name, file in _ENVIRONMENT_MARKS.items() if name in names]
    if not any(map(os.path.isfile, marks)):
        return False
    settings = [os.path.join(folder, ".claude", layout.SETTINGS)] if ".claude" in names else []
    return not any(is_tracked(path, if_unknown=True) for path in marks + settings)


def _without_repeats(targets: list[Target]) -> list[Target]:
    """A file known by its looks may also belong to a project or a plugin, or be linked from one."""
    if not any(target.is_guess for target in targets):
        return targets
    known = {os.path.realpath(file.path) for one in targets if not one.is_guess for file in one.files}
    kept = [target for target in targets if not target.is_guess]
    for target in sorted((one for one in targets if one.is_guess), key=lambda one: -len(one.files)):
        if files := tuple(file for file in target.files if os.path.realpath(file.path) not in known):
            known.update(os.path.realpath(file.path) for file in files)
            kept.append(target._replace(files=files))
    return kept
