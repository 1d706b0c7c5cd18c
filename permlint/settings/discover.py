"""Finds the projects under the paths that someone names, and loads them."""

import os
import sys
from collections.abc import Callable, Container, Iterable, Sequence

from permlint.errors import PermlintError
from permlint.folders import project_of
from permlint.model.place import Scope
from permlint.settings import layout
from permlint.settings.disk import read_bytes, unreadable
from permlint.settings.document import Document
from permlint.settings.layout import Source, Target
from permlint.settings.project import Project
lazy from permlint.settings.git_index import is_tracked

__all__ = ["Source", "Target", "context_files", "find_targets", "load_document", "load_project", "project_at"]

_SKIPPED = frozenset({".git", ".claude", "node_modules", "site-packages", "__pycache__"})
_ENVIRONMENT_MARKS = {"pyvenv.cfg": "pyvenv.cfg", "conda-meta": "conda-meta/history"}  # a name, and its file
_MANAGED_FOLDERS = {
    "darwin": "/Library/Application Support/ClaudeCode",
    "win32": r"C:\Program Files\ClaudeCode",
}


def find_targets(
    paths: Iterable[str], scope: Scope | None = None, expects_settings: Callable[[str], bool] | None = None
) -> list[Target]:
    """One target for each project, in path order. `scope` overrides the scope of the settings files.

    A named folder or a repository that has no settings is an empty project, if `expects_settings` says so.
    """
    found: dict[str, Target] = {}
    for given in paths:
        candidates = _targets_at(given, scope)
        targets = [target for target in candidates if target.files]
        if expects_settings:
            targets += (target for target in _bare(candidates) if expects_settings(target.root))
        if not targets and not _is_own_file(given):
            raise PermlintError(f"no Claude Code settings in {given}")
        for target in targets:
            known = found.get(target.name)
            found[target.name] = _joined(known, target) if known else target
    return [found[name] for name in sorted(found)]


def context_files(
    user: str | None = None, managed: str | None = None, machine: bool = False
) -> list[Document]:
    """The user and managed settings that projects are judged beside."""
    sources: list[Source] = []
    if managed is not None:
        sources += _named_context(managed, "managed", layout.MANAGED)
    elif machine:
        sources += layout.managed_target(_MANAGED_FOLDERS.get(sys.platform, "/etc/claude-code")).files
    if user is not None:
        sources += _named_context(user, "user", layout.SETTINGS)
    elif machine and os.path.lexists(path := os.path.join(layout.user_folder(), layout.SETTINGS)):
        sources.append(Source(path, "user"))
    return [load_document(source).or_refuse() for source in sources]


def load_document(source: Source) -> Document:
    return Document(source.path, read_bytes(source.path), source.scope, source.kind)


def load_project(target: Target, context: Sequence[Document] = ()) -> Project:
    beside = [*context, *map(load_document, target.beside)]
    return Project(target.root, [load_document(source) for source in target.files], beside)


def project_at(folder: str, context: Sequence[Document] = ()) -> Project:
    """The settings of a session started in `folder`, of which there may be none."""
    root = project_of(os.path.abspath(folder))
    if not os.path.isdir(root):
        raise PermlintError(f"{folder} is not a folder")
    sources = layout.settings_in(os.path.join(root, ".claude"))
    return Project(root, [load_document(source).or_refuse() for source in sources], context)


def _targets_at(given: str, scope: Scope | None) -> list[Target]:
    path = os.path.abspath(given)
    try:
        os.stat(given)
    except OSError as error:
        raise unreadable(given, error) from None
    if _is_own_file(path):
        return _walk(os.path.dirname(path), scope)
    if not os.path.isdir(path):
        return [layout.file_target(path, scope)]
    if whole := layout.folder_target(path, scope):
        return [whole]
    return _walk(path, scope)


def _is_own_file(path: str) -> bool:
    """permlint's config or baseline, which pre-commit names when it changes. It stands for its folder."""
    return os.path.basename(path).startswith(".permlint") and os.path.isfile(path)


def _walk(top: str, scope: Scope | None) -> list[Target]:
    targets: list[Target] = []
    pending = [top]
    while pending:
        folder = pending.pop()
        try:
            with os.scandir(folder) as listing:
                entries = {entry.name: entry for entry in listing}
        except OSError as error:
            if folder == top:
                raise unreadable(top, error) from None
            continue  # such as a volume that belongs to a container
        if folder != top and _is_environment(folder, entries):
            continue
        targets += layout.targets_in(folder, entries, scope)
        if folder == top or ".git" in entries or ".permlint.yaml" in entries:
            targets.append(Target(os.path.join(folder, ".claude"), folder, ()))
        pending += (
            entry.path
            for name, entry in entries.items()
            if name not in _SKIPPED and entry.is_dir(follow_symlinks=False)
        )
    return targets


def _is_environment(folder: str, names: Container[str]) -> bool:
    """Nothing that is committed makes one, or a pull request could hide a project behind a mark."""
    marks = [os.path.join(folder, file) for name, file in _ENVIRONMENT_MARKS.items() if name in names]
    if not any(map(os.path.isfile, marks)):
        return False
    settings = [os.path.join(folder, ".claude", layout.SETTINGS)] if ".claude" in names else []
    return not any(map(is_tracked, marks + settings))


def _bare(targets: Sequence[Target]) -> list[Target]:
    """Those with no file, and with no settings in any folder below."""
    settled: set[str] = set()
    for target in targets:
        folder = target.root
        while folder not in settled and any(source.kind == "settings" for source in target.files):
            settled.add(folder)
            folder = os.path.dirname(folder)
    return [target for target in targets if not target.files and target.root not in settled]


def _joined(one: Target, other: Target) -> Target:
    files = tuple(dict.fromkeys(one.files + other.files))
    beside = tuple(source for source in dict.fromkeys(one.beside + other.beside) if source not in files)
    return one._replace(files=files, beside=beside)


def _named_context(given: str, scope: Scope, usual_name: str) -> Sequence[Source]:
    path = os.path.abspath(given)
    if scope == "managed":
        folder = os.path.dirname(path) if os.path.basename(path) in (usual_name, layout.DROP_INS) else path
        if os.path.exists(path) and os.path.isdir(folder) and (files := layout.managed_target(folder).files):
            return files
    return [Source(os.path.join(path, usual_name) if os.path.isdir(path) else path, scope)]
