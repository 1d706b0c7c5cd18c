"""The settings file that `log install` and `suggest --apply` write to."""

import os

from permlint.errors import PermlintError
from permlint.settings import layout
from permlint.settings.discover import load_document
from permlint.settings.document import Document

TARGETS = "user, project, local, or the path of a settings file"


def load_target(given: str, project: str = ".") -> Document:
    """The file need not exist yet. `project` is the folder that the names of scopes refer to."""
    path = os.path.abspath(_path(given, project))
    folder, name = os.path.split(path)
    if os.path.lexists(path):
        source = next(one for one in layout.file_target(path, None).files if one.path == path)
        if source.kind != "settings":
            raise PermlintError(f"Claude Code does not read settings from {given}")
        return load_document(source).or_refuse()
    if not name.endswith(".json"):
        raise PermlintError(f"{given} does not exist; give {TARGETS}")
    if folder == layout.user_folder():
        return Document(path, None, "user")
    return Document(path, None, "local" if name == layout.LOCAL else "project")


def require_loaded(target: Document) -> None:
    if target.dropped:
        raise PermlintError(
            f"Claude Code ignores all of {target.path}; run `permlint` on it and mend it first"
        )


def _path(given: str, project: str) -> str:
    scopes = {
        "user": os.path.join(layout.user_folder(), layout.SETTINGS),
        "project": os.path.join(project, ".claude", layout.SETTINGS),
        "local": os.path.join(project, ".claude", layout.LOCAL),
    }
    if given in scopes:
        return scopes[given]
    path = os.path.abspath(given)
    if os.path.basename(path) == ".claude" or path == layout.user_folder():
        return os.path.join(path, layout.SETTINGS)
    return os.path.join(path, ".claude", layout.SETTINGS) if os.path.isdir(path) else path
