"""What a named file stands for. It is judged as a search would judge it."""

import os

from permlint.folders import is_repository
from permlint.sources import elsewhere, layout
from permlint.sources.elsewhere import Search
from permlint.sources.kinds import signs_of
from permlint.sources.layout import LOCAL, SETTINGS, Source, Target, part_of
from permlint.sources.listing import SKILL
lazy from permlint.sources import lookalikes

SCRIPT_ENDINGS = (".sh", ".bash", ".zsh", ".py", ".js", ".mjs", ".cjs", ".ts", ".ps1", ".rb")
_NEVER_SETTINGS = (".md", ".yml", ".yaml", ".tmpl", "package.json", "hooks.json", *SCRIPT_ENDINGS)

# The targets at each folder, kept so that naming many files lists it once.
type Listed = dict[str, list[Target]]


def file_targets(path: str, search: Search, listed: Listed) -> list[Target]:
    """None for a file of a kind that can grant access, if this one does not."""
    folder, name = os.path.split(path)
    if layout.is_named_as_settings(path) and _is_in_place(path):
        return [settings_target(path, search)]
    if owner := _owner_of(path, search, listed):
        return [owner]
    if search.scope and not (path.endswith(_NEVER_SETTINGS) or signs_of(path)):
        return [settings_target(path, search)]
    found = elsewhere.targets_of(path, search)
    if name == SKILL and not found and not lookalikes.is_another_tools(folder):
        return [elsewhere.lone_skill(path, search)]
    if "/.claude/hooks/" in path.replace(os.sep, "/"):  # a script, which the project's hooks may start
        claude = path[: path.rindex(os.path.join(os.sep, ".claude", "hooks", "")) + len("/.claude")]
        return [*found, layout.claude_target(claude, search.scope)]
    if found or path.endswith(_NEVER_SETTINGS) or signs_of(path) or elsewhere.is_foreign(path):
        return found
    return [settings_target(path, search)]


def settings_target(path: str, search: Search) -> Target:
    """A file that is taken as settings, with those that it is judged with."""
    folder, name = os.path.split(path)
    scope = search.scope_of(path)
    if scope in (None, "managed") and layout.is_named_as_managed(path):
        whole = layout.managed_target(folder if name == layout.MANAGED else os.path.dirname(folder))
        if Source(path, "managed") in whole.files:
            return whole
    if name in (SETTINGS, LOCAL):
        whole = layout.claude_target(folder, scope, settings_only=True)
        for source in whole.files:
            if source.path == path and source.kind != "settings":
                return part_of(whole, (source,))
        return whole._replace(files=tuple(source for source in whole.files if source.kind == "settings"))
    return elsewhere.lone_settings(path, scope or "project")


def _is_in_place(path: str) -> bool:
    folder = os.path.dirname(path)
    return (
        os.path.basename(folder) == ".claude"
        or folder == layout.user_folder()
        or layout.is_named_as_managed(path)
    )


def _owner_of(path: str, search: Search, listed: Listed) -> Target | None:
    """The part that this file is of the nearest `.claude` folder, copy of one, or plugin that holds it."""
    folder = os.path.dirname(path)
    if os.path.basename(path) == ".claudeignore" and os.path.basename(folder) != ".claude":
        folder = os.path.join(folder, ".claude")
    while (above := os.path.dirname(folder)) != folder:
        if folder not in listed:
            listed[folder] = _wholes_at(folder, search)
        for whole in listed[folder]:
            if named := tuple(source for source in whole.files if source.path == path):
                # A manifest decides which other files count.
                return whole if named[0].kind in ("plugin", "marketplace") else part_of(whole, named)
        if is_repository(folder):
            break
        folder = above
    return None


def _wholes_at(folder: str, search: Search) -> list[Target]:
    settings = os.path.join(folder, SETTINGS)
    if os.path.basename(folder) == ".claude" or folder == layout.user_folder():
        return [layout.claude_target(folder, search.scope_of(settings))]
    return [*layout.plugin_targets(folder), *elsewhere.targets_of(settings, search)]
