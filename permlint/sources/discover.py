"""Finds the projects under the paths that someone names, and loads them."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from permlint.errors import PermlintError
from permlint.folders import project_of
from permlint.model.place import Scope
from permlint.sources import layout
from permlint.sources.disk import read_bytes, unreadable
from permlint.sources.document import Document
from permlint.sources.elsewhere import Declared, Search
from permlint.sources.layout import Source, Target
from permlint.sources.project import Project
lazy from permlint.sources.named import Listed, file_targets
lazy from permlint.sources.scripts.source import defines_scripts
lazy from permlint.sources.walk import Failures, walk

__all__ = [
    "Source",
    "Target",
    "background_files",
    "find_targets",
    "load_document",
    "load_project",
    "project_at",
]

_MANAGED_FOLDERS = {
    "darwin": "/Library/Application Support/ClaudeCode",
    "win32": r"C:\Program Files\ClaudeCode",
}


# Told of a path that cannot be judged, and why.
type OnError = Callable[[str, PermlintError], None]


def _stop(path: str, error: PermlintError) -> None:
    raise error


def find_targets(
    paths: Iterable[str],
    scope: Scope | None = None,
    expects_settings: Callable[[str], bool] | None = None,
    on_error: OnError = _stop,
    declared: Declared = lambda _: None,
) -> list[Target]:
    """One target for each project, in path order. `scope` overrides the scope of the settings files.

    A named folder or a repository that has no settings is an empty project, if `expects_settings` says so.
    If `on_error` returns, the search goes on.
    """
    found: dict[str, Target] = {}
    targets_at = partial(_targets_at, scope, declared, {})
    for given in paths:
        failures: Failures = []
        targets = _wanted_at(given, targets_at, expects_settings, failures)
        if not targets and not failures and not os.path.isfile(given):
            failures.append((os.path.abspath(given), PermlintError(f"no Claude Code settings in {given}")))
        for failure in failures:
            on_error(*failure)
        for target in targets:
            known = found.get(target.name)
            found[target.name] = _joined(known, target) if known else target
    return [found[name] for name in sorted(found)]


def background_files(
    user: str | None = None, managed: str | None = None, machine: bool = False
) -> list[Document]:
    """The user and managed settings that projects are judged beside."""
    sources: list[Source] = []
    if managed is not None:
        sources += _named_background(managed, "managed", layout.MANAGED)
    elif machine:
        sources += layout.managed_target(_MANAGED_FOLDERS.get(sys.platform, "/etc/claude-code")).files
    if user is not None:
        sources += _named_background(user, "user", layout.SETTINGS)
    elif machine and os.path.lexists(path := os.path.join(layout.user_folder(), layout.SETTINGS)):
        sources.append(Source(path, "user"))
    return [load_document(source).or_refuse() for source in sources]


def load_document(source: Source) -> Document:
    return Document(source.path, read_bytes(source.path), source.scope, source.kind, source.plugin)


def load_project(target: Target, background: Sequence[Document] = (), on_error: OnError = _stop) -> Project:
    """If `on_error` returns, an unreadable file is left out. Settings never are: all else rests on them."""
    documents = []
    for source in target.files:
        try:
            documents.append(load_document(source))
        except PermlintError as error:
            if source.kind == "settings":
                raise
            on_error(source.path, error)
    return Project(target.root, documents, [*background, *map(load_document, target.beside)])


def project_at(folder: str, background: Sequence[Document] = ()) -> Project:
    """The settings of a session started in `folder`, of which there may be none."""
    root = project_of(os.path.abspath(folder))
    if not os.path.isdir(root):
        raise PermlintError(f"{folder} is not a folder")
    sources = layout.settings_in(os.path.join(root, ".claude"))
    return Project(root, [load_document(source).or_refuse() for source in sources], background)


def _wanted_at(
    given: str,
    targets_at: Callable[[str, Failures], list[Target]],
    expects_settings: Callable[[str], bool] | None,
    failures: Failures,
) -> list[Target]:
    try:
        candidates = targets_at(given, failures)
    except PermlintError as error:
        failures.append((os.path.abspath(given), error))
        return []
    targets = [target for target in candidates if target.files]
    unread = {path for path, _ in failures}
    for target in _bare(candidates):
        try:
            if expects_settings and target.root not in unread and expects_settings(target.root):
                targets.append(target)
        except PermlintError as error:
            failures.append((target.root, error))
    return targets


def _targets_at(
    scope: Scope | None, declared: Declared, listed: Listed, given: str, failures: Failures
) -> list[Target]:
    path = os.path.abspath(given)
    try:
        os.stat(given)
    except OSError as error:
        raise unreadable(given, error) from None
    if _is_own_file(path):
        return walk(os.path.dirname(path), scope, declared, failures)
    if not os.path.isdir(path):
        targets = file_targets(path, Search(path, scope, declared(os.path.dirname(path))), listed)
        settings = os.path.join(os.path.dirname(path), ".claude")
        if os.path.isdir(settings) and defines_scripts(path):  # the rules beside it may let them run
            targets += _targets_at(scope, declared, listed, settings, failures)
        return targets
    if os.path.basename(path) == ".claude":
        scope = Search(path, scope, declared(path)).scope_of(os.path.join(path, layout.SETTINGS))
    if whole := layout.folder_target(path, scope):
        return [whole]
    if layout.is_among_skills(path):
        return file_targets(
            os.path.join(path, layout.PLUGIN_MARK, "plugin.json"), Search(path, scope), listed
        )
    return walk(path, scope, declared, failures)


def _is_own_file(path: str) -> bool:
    """permlint's config or baseline, which pre-commit names when it changes. It stands for its folder."""
    return os.path.basename(path).startswith(".permlint") and os.path.isfile(path)


def _bare(targets: Sequence[Target]) -> list[Target]:
    """Those with no file, and with no settings in any folder below."""
    settled: set[str] = set()
    for target in targets:
        folder = target.root
        scopes = {source.scope for source in target.files if source.kind == "settings"}
        is_template = target.is_guess and "user" not in scopes
        while folder not in settled and scopes and not is_template:
            settled.add(folder)
            folder = os.path.dirname(folder)
    return [target for target in targets if not target.files and target.root not in settled]


def _joined(one: Target, other: Target) -> Target:
    files = tuple({source.path: source for source in one.files + other.files}.values())
    beside = tuple(source for source in dict.fromkeys(one.beside + other.beside) if source not in files)
    return one._replace(files=files, beside=beside)


def _named_background(given: str, scope: Scope, usual_name: str) -> Sequence[Source]:
    path = os.path.abspath(given)
    if scope == "managed":
        folder = os.path.dirname(path) if os.path.basename(path) in (usual_name, layout.DROP_INS) else path
        if os.path.exists(path) and os.path.isdir(folder) and (files := layout.managed_target(folder).files):
            return files
    return [Source(os.path.join(path, usual_name) if os.path.isdir(path) else path, scope)]
