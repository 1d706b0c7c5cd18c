"""The files that lie outside Claude Code's own folders, and the project that each belongs to."""

import os

from permlint.errors import PermlintError
from permlint.folders import is_repository, is_within
from permlint.model.place import Scope
from permlint.sources import layout
from permlint.sources.disk import read_bytes
from permlint.sources.kinds import kind_of, signs_of
from permlint.sources.layout import Source, Target

_ROOT_MARKS = (".claude", ".github")


def target_of(path: str, top: str, scope: Scope | None) -> Target | None:
    """A file that bears a sign, beside its project's settings. A search for it started at `top`."""
    if not (signs := signs_of(path)) or not layout.may_be_file(path):
        return None
    try:
        kind = kind_of(path, read_bytes(path))
    except PermlintError:
        kind = signs[0].kind  # so that the failure to read it is reported
    if kind is None:
        return None
    folder = os.path.dirname(path)
    if kind == "mcp" and layout.is_plugin(folder):
        return layout.plugin_part(folder, path, scope)
    root = folder if kind == "mcp" else _root_of(folder, top)
    claude = os.path.join(root, ".claude")
    beside = tuple(layout.settings_in(claude, scope))
    return Target(claude, root, (Source(path, "project", kind),), beside)


def _root_of(folder: str, top: str) -> str:
    """The nearest folder with a `.claude` or a `.github`, as far as the repository's root."""
    above, home = folder, layout.home()
    while above != home and above != os.path.dirname(above):
        if any(os.path.isdir(os.path.join(above, name)) for name in _ROOT_MARKS):
            return above
        if is_repository(above):
            return above if is_within(above, top) or not os.path.isdir(top) else top
        above = os.path.dirname(above)
    return top if os.path.isdir(top) else folder
