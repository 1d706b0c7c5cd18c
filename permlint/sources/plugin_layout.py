"""Which files belong to a plugin: those in the usual places, and those that its manifest names."""

import os
import re
from collections.abc import Iterator
from typing import Any

from permlint.folders import is_within
from permlint.sources import values
from permlint.sources.disk import peek
from permlint.sources.document import Document
from permlint.sources.kinds import FileKind
from permlint.sources.listing import MARKDOWN_FOLDERS, SKILL, markdown_files, markdown_in, may_be_file

MARK = ".claude-plugin"
MANIFEST, MARKETPLACE, HOOKS = f"{MARK}/plugin.json", f"{MARK}/marketplace.json", "hooks/hooks.json"

_NAMED: dict[str, FileKind] = {**MARKDOWN_FOLDERS, "hooks": "plugin-hooks", "mcpServers": "mcp"}
_USUAL: dict[str, FileKind] = {
    MANIFEST: "plugin",
    MARKETPLACE: "marketplace",
    HOOKS: "plugin-hooks",
    ".mcp.json": "mcp",
    ".lsp.json": "plugin-programs",
    "monitors/monitors.json": "plugin-programs",
}
_CLAUDE_HOOKS = rb'CLAUDE_PLUGIN_ROOT|"(?:PreToolUse|PostToolUse|PermissionRequest|UserPromptSubmit|Stop)"'

type _Files = dict[str, FileKind]


def is_plugin(folder: str) -> bool:
    """A plugin needs no manifest, but other tools have a `hooks/hooks.json` too."""
    if os.path.isdir(os.path.join(folder, MARK)):
        return True
    hooks = os.path.join(folder, HOOKS)
    is_claude = os.path.basename(folder) == ".claude"
    return not is_claude and os.path.isfile(hooks) and bool(re.search(_CLAUDE_HOOKS, peek(hooks)))


def plugins_at(folder: str) -> dict[str, _Files]:
    """The files of a plugin, and of those that its marketplace lists, by each one's folder."""
    found = {folder: _files_of(folder)}
    for source, entry in listed_plugins(_json(os.path.join(folder, MARKETPLACE))):
        if (root := _inside(folder, source)) and os.path.isdir(root):
            files = found.get(root) or _files_of(root)
            found[root] = _named_by(entry, root) | files
    return found


def listed_plugins(marketplace: Any) -> Iterator[tuple[str, Any]]:
    """The entries whose plugin is in the marketplace's own folder, each with its path from there."""
    base = values.at(marketplace, ("metadata", "pluginRoot"))
    for _, entry in values.members(values.at(marketplace, ("plugins",))):
        if isinstance(source := values.at(entry, ("source",)), str):
            is_bare = isinstance(base, str) and not source.startswith(".")
            yield f"{base}/{source}" if is_bare else source, entry


def named_paths(manifest: Any) -> Iterator[tuple[str, FileKind]]:
    for key, kind in _NAMED.items():
        value = values.at(manifest, (key,))
        if key == "commands" and isinstance(value, dict):
            value = [values.at(command, ("source",)) for command in value.values()]
        paths = value if isinstance(value, list) else [value]
        yield from ((path, kind) for path in paths if isinstance(path, str))


def _files_of(folder: str) -> _Files:
    usual = {os.path.normpath(os.path.join(folder, name)): kind for name, kind in _USUAL.items()}
    files = {path: kind for path, kind in usual.items() if os.path.lexists(path) or may_be_file(path)}
    files |= markdown_files(folder)
    if "skill" not in files.values() and may_be_file(skill := os.path.join(folder, SKILL)):
        files[skill] = "skill"
    return files | {
        path: kind
        for path, kind in _named_by(_json(os.path.join(folder, MANIFEST)), folder).items()
        if path not in files
    }


def _named_by(manifest: Any, folder: str) -> _Files:
    files: _Files = {}
    for name, kind in named_paths(manifest):
        if path := _inside(folder, name):
            paths = [path] if path.endswith(".md" if kind in MARKDOWN_FOLDERS.values() else ".json") else []
            if kind in MARKDOWN_FOLDERS.values() and os.path.isdir(path):
                own = os.path.join(path, SKILL)
                paths = [own] if kind == "skill" and may_be_file(own) else markdown_in(path, kind)
            files |= dict.fromkeys(filter(may_be_file, paths), kind)
    return files


def _inside(folder: str, name: str) -> str | None:
    """A manifest cannot make permlint read what lies outside the plugin, even through a link."""
    if "\0" in name or not name.isprintable():
        return None
    path = os.path.normpath(os.path.join(folder, name))
    return path if is_within(path, folder) and is_within(*map(os.path.realpath, (path, folder))) else None


def _json(path: str) -> Any:
    return Document(path, peek(path), kind="plugin-settings").value if os.path.isfile(path) else None
