"""Which projects the open files belong to, and the lint of one of them."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from permlint.errors import PermlintError, cause_of
from permlint.folders import is_within, project_of
from permlint.knowledge.secrets import mask
from permlint.lint.run import Options, Outcome, failures_of, lint_paths
from permlint.lint.setup import BASELINE, CONFIG, Setups
from permlint.server.buffers import Buffers
from permlint.sources import layout
from permlint.sources.discover import find_targets
from permlint.sources.document import Document
from permlint.sources.elsewhere import Search, targets_of
from permlint.sources.walk import targets_in

_OWN_KINDS = ("settings", "plugin", "marketplace", "plugin-hooks", "unread")  # each makes its folder a root

type Background = Callable[[], Sequence[Document]]


class Linted(NamedTuple):
    opened: Sequence[str]  # the open files that were to be linted
    outcomes: Sequence[Outcome]
    failures: Sequence[str]
    inputs: set[str]  # the real path of each file that was looked for


def by_root(paths: Iterable[str]) -> dict[str, list[str]]:
    """An editor sends every JSON, YAML and Markdown file. Those outside any project are left out."""
    roots: dict[str, list[str]] = {}
    for path in paths:
        folder, name = os.path.split(path)
        if root := _root_of(path) or (folder if Search(path).candidates([name]) else None):
            roots.setdefault(root, []).append(path)
    return roots


def lint(root: str, opened: Sequence[str], buffers: Buffers, background: Background) -> Linted:
    """Whatever goes wrong is among the failures."""
    outcomes: list[Outcome] = []
    paths = [root]
    # To tell that an entry is stale takes a search of the whole tree.
    shows_entries = any(os.path.basename(path) in (CONFIG, BASELINE) for path in opened)
    options = Options(
        ignore=() if shows_entries else ("unused-suppression",), pedantic=True, keeps_findings=True
    )
    inputs: set[str] = set()
    with buffers.overlay(inputs):
        try:
            paths = _paths(root, opened)
            Setups().of(root)  # a config's mistakes are shown even where it has no project
            outcomes = lint_paths(paths, options, background())
            failures = [failure.reason for failure in failures_of(outcomes)]
        except Exception as error:
            failures = [mask(cause_of(error))]
    named = [file for file in opened if any(is_within(file, path) for path in paths)]
    return Linted(named, outcomes, failures, inputs)


def _root_of(path: str) -> str | None:
    folder = os.path.dirname(path)
    while folder not in (layout.home(), os.path.dirname(folder)):
        names = _names(folder)
        if folder == layout.user_folder():
            return folder
        if {CONFIG, ".claude", ".git"} & {*names} or _holds_project(folder, names):
            return project_of(folder)
        folder = os.path.dirname(folder)
    return None


def _holds_project(folder: str, names: Sequence[str]) -> bool:
    try:
        targets = targets_in(folder, names, lambda _: None)
    except PermlintError:
        return True  # its lint reports why
    return any(file.kind in _OWN_KINDS for target in targets for file in target.files)


def _paths(root: str, opened: Sequence[str]) -> list[str]:
    """What to name to the lint, so that it finds the project's files without a search of its tree."""
    names = _names(root)
    declared = Setups().declared
    paths = [path for path in opened if targets_of(path, Search(path, None, declared(os.path.dirname(path))))]
    targets = find_targets([root], None, lambda _: True) if root == layout.user_folder() else []
    for target in targets or targets_in(root, names, declared):
        is_whole = target.files and os.path.isdir(target.name) and layout.folder_target(target.name, None)
        files = (source.path for source in target.files)
        paths += (target.name if is_whole and is_within(file, target.name) else file for file in files)
    return list(dict.fromkeys(paths))


def _names(folder: str) -> list[str]:
    with suppress(OSError):
        return os.listdir(folder)
    return []
