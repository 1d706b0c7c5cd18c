"""Where Claude Code keeps its files, and what each one is."""

import os
from typing import NamedTuple

from permlint import data
from permlint.folders import is_within, project_of
from permlint.model.place import Scope
from permlint.sources.kinds import FileKind
from permlint.sources.listing import MARKDOWN_FOLDERS, markdown_files, names_in
lazy from permlint.sources import plugin_layout

SETTINGS, LOCAL = "settings.json", "settings.local.json"
MANAGED, DROP_INS = "managed-settings.json", "managed-settings.d"
PLUGIN_MARK = ".claude-plugin"


class Source(NamedTuple):
    path: str  # absolute
    scope: Scope
    kind: FileKind = "settings"
    plugin: str | None = None  # the folder of the plugin that it belongs to


class Target(NamedTuple):
    """The files that are judged together."""

    name: str  # the path that stands for it: a `.claude` folder, a plugin's mark, a lone file
    root: str
    files: tuple[Source, ...]
    beside: tuple[Source, ...] = ()  # read as context, and not linted
    is_guess: bool = False  # recognised by its looks, and not by its place


def home() -> str:
    return os.path.abspath(os.path.expanduser("~"))


def user_folder() -> str:
    return os.path.abspath(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.join(home(), ".claude"))


def is_named_as_settings(path: str) -> bool:
    return os.path.basename(path) in (SETTINGS, LOCAL) or is_named_as_managed(path)


def is_named_as_managed(path: str) -> bool:
    folder, name = os.path.split(path)
    return name == MANAGED or os.path.basename(folder) == DROP_INS


def folder_target(folder: str, scope: Scope | None) -> Target | None:
    """The target that a named folder is, or is a part of; None for a tree that must be searched."""
    parent, name = os.path.split(folder)
    if name == DROP_INS:
        return managed_target(parent)
    if (
        name == ".claude"
        or folder == user_folder()
        or (scope and os.path.isfile(os.path.join(folder, SETTINGS)))
    ):
        return claude_target(folder, scope)
    if name in MARKDOWN_FOLDERS and os.path.basename(parent) == ".claude":
        whole = claude_target(parent, scope)
        return part_of(whole, tuple(source for source in whole.files if is_within(source.path, folder)))
    return None


def settings_in(folder: str, scope: Scope | None = None) -> list[Source]:
    """The settings files that a `.claude` folder holds."""
    scopes: dict[str, Scope] = {
        SETTINGS: scope or scope_of(folder),
        LOCAL: "local" if scope in (None, "project") else scope or "local",
    }
    names = names_in(folder)
    return [Source(os.path.join(folder, name), scopes[name]) for name in scopes if name in names]


def managed_target(folder: str) -> Target:
    """The base file, then the drop-ins, in the order that they are merged."""
    drop_ins = os.path.join(folder, DROP_INS)
    paths = [os.path.join(folder, MANAGED)] if MANAGED in names_in(folder) else []
    paths += (
        os.path.join(drop_ins, name)
        for name in names_in(drop_ins)
        if name.endswith(".json") and name[0] != "."
    )
    return Target(drop_ins, folder, tuple(Source(path, "managed") for path in paths))


def claude_target(folder: str, override: Scope | None, settings_only: bool = False) -> Target:
    """A `.claude` folder, or a copy of one under another name."""
    scope = override or scope_of(folder)
    is_own = os.path.basename(folder) == ".claude" or folder == user_folder()
    files = [
        source._replace(kind="unread")
        if is_own and scope == "user" and source.path.endswith(LOCAL)
        else source
        for source in settings_in(folder, override)
    ]
    names = names_in(folder)
    unread = data.load("rules/keys.yaml")["unread"] if is_own else ()
    paths = (
        os.path.normpath(os.path.join(folder, name))
        for name in unread
        if name.partition("/")[0] in (*names, "..")
    )
    files += (Source(path, scope, "unread") for path in paths if os.path.isfile(path))
    if not settings_only:
        files += (Source(path, scope, kind) for path, kind in markdown_files(folder))
        files = _with_plugins_among_skills(files, os.path.join(folder, "skills"), scope)
    return Target(folder, project_of(folder), tuple(files))


def plugin_targets(folder: str) -> list[Target]:
    """A plugin, and those that its marketplace lists. One among a project's skills is part of the project."""
    if is_among_skills(folder) or not plugin_layout.is_plugin(folder):
        return []
    return [
        Target(
            os.path.join(root, PLUGIN_MARK),
            root,
            tuple(Source(path, "project", kind, root) for path, kind in files.items()),
        )
        for root, files in plugin_layout.plugins_at(folder).items()
    ]


def is_among_skills(folder: str) -> bool:
    skills = os.path.dirname(folder)
    is_there = os.path.basename(skills) == "skills" and os.path.basename(os.path.dirname(skills)) == ".claude"
    return is_there and os.path.lexists(os.path.join(folder, PLUGIN_MARK, "plugin.json"))


def part_of(whole: Target, files: tuple[Source, ...]) -> Target:
    """Some files of a target, beside its settings."""
    return whole._replace(
        files=files, beside=tuple(source for source in whole.files if source.kind == "settings")
    )


def scope_of(folder: str) -> Scope:
    own = (user_folder(), os.path.join(home(), ".claude"))
    return "user" if folder in own else "project"


def _with_plugins_among_skills(files: list[Source], skills: str, scope: Scope) -> list[Source]:
    """Such a plugin loads with no setting at all."""
    found = {source.path: source for source in files}
    for root in (os.path.join(skills, name) for name in names_in(skills)):
        if os.path.lexists(os.path.join(root, PLUGIN_MARK, "plugin.json")):
            own = plugin_layout.plugins_at(root)[root]
            found |= {path: Source(path, scope, kind, root) for path, kind in own.items()}
    return list(found.values())
