"""The files that lie outside Claude Code's own folders, and the project that each belongs to."""

import os
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from permlint.errors import PermlintError
from permlint.folders import is_repository, is_within, project_of
from permlint.model.place import Scope
from permlint.sources import layout
from permlint.sources.disk import peek, read_bytes
from permlint.sources.document import Document
from permlint.sources.kinds import ENDINGS, kind_of, signs_of
from permlint.sources.layout import LOCAL, SETTINGS, Source, Target
from permlint.sources.listing import SKILL, may_be_file
lazy from permlint.sources import lookalikes, plugin_layout

# The scope that a config's `files` gives a path, if any.
type ScopeOf = Callable[[str], Scope | None]
# The same for the config that governs a folder; None if it has no `files`.
type Declared = Callable[[str], ScopeOf | None]

# The prefixes are those of chezmoi, which keeps dotfiles.
SETTINGS_NAME = r"(?:private_|readonly_|\.?claude(?:-code)?[-_.])*settings(?:\.local)?\.json(?:\.tmpl)?"
_ENDINGS = (*ENDINGS, SETTINGS, LOCAL, ".json.tmpl", SKILL)
_ROOT_MARKS = (".claude", ".github")


class Search(NamedTuple):
    top: str  # the path that was named
    scope: Scope | None = None  # in place of each file's own
    declared: ScopeOf | None = None

    def scope_of(self, path: str) -> Scope | None:
        return self.scope or (self.declared(path) if self.declared else None)

    def candidates(self, names: Iterable[str]) -> list[str]:
        """The names that are worth a closer look."""
        return [name for name in names if name.endswith(_ENDINGS) or (self.declared and ".json" in name)]


def targets_of(path: str, search: Search) -> list[Target]:
    """The target that a file makes, if it is recognised."""
    is_declared = bool(search.declared and ".json" in os.path.basename(path) and search.declared(path))
    if is_declared or re.fullmatch(SETTINGS_NAME, os.path.basename(path)):
        found = _settings_target(path, search, is_declared) if may_be_file(path) else None
    elif os.path.basename(path) == SKILL:
        found = lone_skill(path, search) if _is_loose_skill(path) else None
    else:
        found = _signed_target(path, search) if signs_of(path) and may_be_file(path) else None
    return [found] if found else []


def lone_settings(path: str, scope: Scope) -> Target:
    return Target(path, project_of(os.path.dirname(path)), (Source(path, scope),))


def lone_skill(path: str, search: Search) -> Target:
    return Target(
        path, os.path.dirname(path), (Source(path, search.scope or "project", "skill"),), is_guess=True
    )


def is_foreign(path: str) -> bool:
    """Whether a file that was not recognised has the name of settings, and is another program's."""
    if not re.fullmatch(SETTINGS_NAME, os.path.basename(path)):
        return False
    return lookalikes.is_another_tools(os.path.dirname(path)) or lookalikes.has_other_keys(path)


def _settings_target(path: str, search: Search, is_declared: bool) -> Target | None:
    folder, name = os.path.split(path)
    is_in_claude = os.path.basename(folder) == ".claude"
    if layout.is_named_as_managed(path) or (is_in_claude and name in (SETTINGS, LOCAL)):
        return None
    if not is_declared and not lookalikes.is_claude_settings(path):
        return None
    if not is_declared and name == SETTINGS and _is_plugins_own(path):
        source = Source(path, "project", "plugin-settings", folder)
        return Target(os.path.join(folder, layout.PLUGIN_MARK), folder, (source,))
    scope = search.scope_of(path) or lookalikes.likely_scope(path, search.top)
    if name == SETTINGS:
        return layout.claude_target(folder, scope)._replace(is_guess=not is_declared)
    if name == LOCAL and not is_declared:
        scope = search.scope or "local"
    if name.endswith(".tmpl") and Document(path, peek(path)).fault:
        return Target(path, folder, (Source(path, scope, "template"),), is_guess=True)
    return lone_settings(path, scope)._replace(is_guess=not is_declared)


def _is_plugins_own(path: str) -> bool:
    """A copy of `~/.claude` may be published as a plugin too."""
    folder = os.path.dirname(path)
    is_plugin = os.path.isfile(os.path.join(folder, plugin_layout.MANIFEST))
    return is_plugin and not (is_repository(folder) or lookalikes.refers_to_home(os.fsdecode(peek(path))))


def _is_loose_skill(path: str) -> bool:
    """One in a collection, which grants wherever it is installed."""
    folder = os.path.dirname(path)
    skills = os.path.dirname(folder)
    is_placed = is_repository(folder) or os.path.basename(skills) == "skills"
    if not is_placed or os.path.basename(os.path.dirname(skills)) == ".claude":
        return False
    has_keys = re.search(rb"(?m)^\W*(?:(?:dis)?allowed-tools|hooks)\W?:", peek(path).partition(b"\n---")[0])
    return bool(has_keys) and not lookalikes.is_another_tools(os.path.dirname(skills))


def _signed_target(path: str, search: Search) -> Target | None:
    """A file that bears a sign, beside its project's settings."""
    try:
        kind = kind_of(path, read_bytes(path))
    except PermlintError:
        kind = signs_of(path)[0].kind  # so that the failure to read it is reported
    folder = os.path.dirname(path)
    if kind is None or (kind == "mcp" and os.path.basename(folder) == ".claude"):
        return None
    root = folder if kind == "mcp" else _root_of(folder, search.top)
    claude = os.path.join(root, ".claude")
    beside = tuple(layout.settings_in(claude, search.scope))
    return Target(claude, root, (Source(path, "project", kind),), beside, is_guess=kind == "mcp")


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
