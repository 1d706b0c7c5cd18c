"""Where Claude Code keeps its files, and what each one is."""

import os
import stat
from collections.abc import Callable, Container, Iterator
from functools import partial
from typing import NamedTuple

from permlint import data
from permlint.folders import project_of
from permlint.model.place import Scope
from permlint.sources.disk import unreadable, unsaved_names
from permlint.sources.kinds import FileKind

SETTINGS, LOCAL = "settings.json", "settings.local.json"
MANAGED, DROP_INS = "managed-settings.json", "managed-settings.d"
_PLUGIN_MARK = ".claude-plugin"
_MARKDOWN_KINDS: dict[str, FileKind] = {"skills": "skill", "commands": "command", "agents": "agent"}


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


def home() -> str:
    return os.path.abspath(os.path.expanduser("~"))


def user_folder() -> str:
    return os.path.abspath(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.join(home(), ".claude"))


def is_named_as_settings(path: str) -> bool:
    return os.path.basename(path) in (SETTINGS, LOCAL) or is_named_as_managed(path)


def is_named_as_managed(path: str) -> bool:
    folder, name = os.path.split(path)
    return name == MANAGED or os.path.basename(folder) == DROP_INS


def targets_in(folder: str, names: Container[str], scope: Scope | None) -> Iterator[Callable[[], Target]]:
    """What makes each target whose root is `folder`, which holds these names. Each can fail by itself."""
    if ".claude" in names or ".claudeignore" in names:
        yield partial(_claude_target, os.path.join(folder, ".claude"), scope)
    if _PLUGIN_MARK in names:
        yield partial(_plugin_target, folder)
    if MANAGED in names or DROP_INS in names:
        yield partial(managed_target, folder)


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
        return _claude_target(folder, scope)
    if name in _MARKDOWN_KINDS and os.path.basename(parent) == ".claude":
        whole = _claude_target(parent, scope)
        return _part(whole, tuple(source for source in whole.files if source.kind == _MARKDOWN_KINDS[name]))
    return None


def file_target(path: str, scope: Scope | None) -> Target:
    """A named file, with whatever it is judged beside."""
    folder, name = os.path.split(path)
    above, folder_name = os.path.split(folder)
    if scope in (None, "managed") and is_named_as_managed(path):
        whole = managed_target(folder if name == MANAGED else above)
        if Source(path, "managed") in whole.files:
            return whole
    if (folder_name, name) == (_PLUGIN_MARK, "plugin.json"):
        return plugin_part(above, path, scope)
    if name.endswith(".md") and (markdown := _markdown_target(path, scope)):
        return markdown
    claude = next((part for part in (folder, above) if os.path.basename(part) == ".claude"), None)
    if name in (SETTINGS, LOCAL) or claude or name == ".claudeignore":
        config = os.path.join(folder, ".claude") if name == ".claudeignore" and not claude else folder
        whole = _claude_target(
            config if name in (SETTINGS, LOCAL) else claude or config, scope, markdown=False
        )
        named = tuple(source for source in whole.files if source.path == path)
        if named and named[0].kind == "settings":
            return whole._replace(files=tuple(source for source in whole.files if source.kind == "settings"))
        if named:
            return _part(whole, named)
    if (folder_name, name) == ("hooks", "hooks.json"):
        return Target(
            os.path.join(above, _PLUGIN_MARK), above, (Source(path, "project", "plugin-hooks", above),)
        )
    return Target(path, above if claude == folder else folder, (Source(path, scope or "project"),))


def settings_in(folder: str, scope: Scope | None = None) -> list[Source]:
    """The settings files that a `.claude` folder holds."""
    scopes: dict[str, Scope] = {
        SETTINGS: scope or _scope_of(folder),
        LOCAL: "local" if scope in (None, "project") else scope or "local",
    }
    names = _names(folder)
    return [Source(os.path.join(folder, name), scopes[name]) for name in scopes if name in names]


def managed_target(folder: str) -> Target:
    """The base file, then the drop-ins, in the order that they are merged."""
    drop_ins = os.path.join(folder, DROP_INS)
    paths = [os.path.join(folder, MANAGED)] if MANAGED in _names(folder) else []
    paths += (
        os.path.join(drop_ins, name) for name in _names(drop_ins) if name.endswith(".json") and name[0] != "."
    )
    return Target(drop_ins, folder, tuple(Source(path, "managed") for path in paths))


def _claude_target(folder: str, override: Scope | None, markdown: bool = True) -> Target:
    scope = override or _scope_of(folder)
    files = [
        source._replace(kind="unread") if scope == "user" and source.path.endswith(LOCAL) else source
        for source in settings_in(folder, override)
    ]
    names = _names(folder)
    unread = [
        name for name in data.load("rules/keys.yaml")["unread"] if name.partition("/")[0] in (*names, "..")
    ]
    paths = (os.path.normpath(os.path.join(folder, name)) for name in unread)
    files += (Source(path, scope, "unread") for path in paths if os.path.isfile(path))
    if markdown:
        files += _markdown_files(folder, names, scope)
    return Target(folder, project_of(folder), tuple(files))


def _plugin_target(folder: str) -> Target:
    hooks = os.path.join(folder, "hooks", "hooks.json")
    files = [Source(hooks, "project", "plugin-hooks")] if os.path.lexists(hooks) or may_be_file(hooks) else []
    files += _markdown_files(folder, _names(folder), "project")
    named: dict[str, FileKind] = {os.path.join(_PLUGIN_MARK, "plugin.json"): "plugin", ".mcp.json": "mcp"}
    files += (
        Source(path, "project", named[name])
        for name in named
        if may_be_file(path := os.path.join(folder, name))
    )
    return Target(
        os.path.join(folder, _PLUGIN_MARK), folder, tuple(file._replace(plugin=folder) for file in files)
    )


def is_plugin(folder: str) -> bool:
    return os.path.isdir(os.path.join(folder, _PLUGIN_MARK))


def plugin_part(folder: str, path: str, scope: Scope | None) -> Target:
    whole = _plugin_target(folder)
    return _part(whole, tuple(source for source in whole.files if source.path == path))


def _markdown_target(path: str, scope: Scope | None) -> Target | None:
    folder = os.path.dirname(path)
    while (above := os.path.dirname(folder)) != folder:
        kind = _MARKDOWN_KINDS.get(os.path.basename(folder))
        if kind and (os.path.basename(above) == ".claude" or above == user_folder()):
            source = Source(path, scope or _scope_of(above), kind)
            return _part(_claude_target(above, scope, markdown=False), (source,))
        if kind and os.path.isdir(mark := os.path.join(above, _PLUGIN_MARK)):
            return Target(mark, above, (Source(path, "project", kind, above),))
        folder = above
    if os.path.basename(path) == "SKILL.md":
        return Target(path, os.path.dirname(path), (Source(path, scope or "project", "skill"),))
    return None


def _markdown_files(folder: str, names: Container[str], scope: Scope) -> Iterator[Source]:
    for name, kind in _MARKDOWN_KINDS.items():
        if name not in names:
            continue
        top = os.path.join(folder, name)
        if kind == "skill":
            paths = [os.path.join(top, skill, "SKILL.md") for skill in _names(top)]
        else:
            listings = os.walk(top, onerror=_refuse_unless_absent)
            paths = sorted(os.path.join(at, file) for at, _, files in listings for file in files)
        yield from (Source(path, scope, kind) for path in paths if path.endswith(".md") and may_be_file(path))


def may_be_file(path: str) -> bool:
    """What is out of reach counts, so that the failure to read it is reported."""
    try:
        return stat.S_ISREG(os.stat(path).st_mode)
    except OSError as error:
        return isinstance(error, PermissionError)


def _part(whole: Target, files: tuple[Source, ...]) -> Target:
    return whole._replace(
        files=files, beside=tuple(source for source in whole.files if source.kind == "settings")
    )


def _scope_of(folder: str) -> Scope:
    own = (user_folder(), os.path.join(home(), ".claude"))
    return "user" if folder in own else "project"


def _names(folder: str) -> list[str]:
    try:
        return sorted({*os.listdir(folder), *unsaved_names(folder)})
    except OSError as error:
        _refuse_unless_absent(error)
        return []


def _refuse_unless_absent(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError | NotADirectoryError):
        raise unreadable(error.filename, error) from None
