"""The settings file that `sync`, `log install` and `suggest --apply` write to."""

import os

from permlint.errors import PermlintError
from permlint.folders import project_of
from permlint.model.place import Scope
from permlint.sources import layout, schema
from permlint.sources.discover import load_document
from permlint.sources.document import Document
from permlint.sources.elsewhere import Search
from permlint.sources.named import settings_target

TARGETS = "user, project, local, or the path of a settings file"


def load_target(given: str, project: str = ".") -> Document:
    """`given` may be the name of a scope, which refers to `project`."""
    scopes = {
        "user": os.path.join(layout.user_folder(), layout.SETTINGS),
        "project": os.path.join(project, ".claude", layout.SETTINGS),
        "local": os.path.join(project, ".claude", layout.LOCAL),
    }
    return settings_file(scopes.get(given, given)).or_refuse()


def settings_file(given: str) -> Document:
    """A file, which need not exist yet, or that of a project or a `.claude` folder."""
    path = os.path.abspath(given)
    if os.path.basename(path) == ".claude" or path == layout.user_folder():
        path = os.path.join(path, layout.SETTINGS)
    elif os.path.isdir(path):
        path = os.path.join(path, ".claude", layout.SETTINGS)
    if not os.path.lexists(path):
        if not path.endswith(".json"):
            raise PermlintError(f"{given} does not exist, and the name of a new settings file ends in .json")
        return Document(path, None, _scope_of(path))
    source = next(one for one in settings_target(path, Search(path)).files if one.path == path)
    if source.kind != "settings":
        raise PermlintError(f"Claude Code does not read settings from {given}")
    document = load_document(source)
    if document.value and not layout.is_named_as_settings(path) and not _has_a_setting(document):
        raise PermlintError(f"{given} holds no Claude Code settings, so it was left alone")
    return document


def require_loaded(target: Document) -> None:
    if target.dropped:
        raise PermlintError(
            f"Claude Code ignores all of {target.path}; run `permlint` on it and mend it first"
        )


def root_of(target: Document) -> str:
    return project_of(os.path.dirname(target.path))


def _has_a_setting(document: Document) -> bool:
    return any(key in schema.root()["properties"] and key != "$schema" for key in document.value)


def _scope_of(path: str) -> Scope:
    if layout.is_named_as_managed(path):
        return "managed"
    folder, name = os.path.split(path)
    return "local" if name == layout.LOCAL else "user" if folder == layout.user_folder() else "project"
