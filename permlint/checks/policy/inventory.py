"""The MCP servers, plugins, marketplaces and hooks of a project, as `only` names them."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from permlint.model.language import Glob
from permlint.model.place import Place
from permlint.model.servers import servers_in
from permlint.model.shell.syntax import parse
from permlint.sources.document import Document
from permlint.sources.project import Project

NOUNS = frozendict(
    {"mcp-servers": "MCP server", "plugins": "plugin", "marketplaces": "marketplace", "hooks": "hook"}
)
_URL = r"(?s)([\w*]+://[^/\\?#]*)(.*)"
# `name@spec`, where the spec is an alias, a repository, a URL, a folder or an archive.
_OTHER_SOURCE = r"(?i)(?:-[\w-]+=)?(?:@[^@/]+/)?[^@/:]+@(?!sha256:)(?:\.|.*[:/\\]|.*\.(?:tgz|tar))"


class Item(NamedTuple):
    name: str
    place: Place
    is_shell: bool = False  # the name is a line that a shell runs

    def is_among(self, patterns: Sequence[str]) -> bool:
        """A wildcard stands for no further command and no `..`, and one in a host for no part of a path."""
        fitting = [pattern for pattern in patterns if _matches(pattern, self.name)]
        commands = parse(self.name).commands if self.is_shell else ()
        if len(commands) < 2:
            return bool(fitting)
        return any(
            pattern == "*" or len(parse(pattern).commands) == len(commands) for pattern in fitting
        ) or all(any(_matches(pattern, command.text) for pattern in patterns) for command in commands)


def items_of(project: Project, kind: str) -> Iterator[Item]:
    files = [file for file in (*project.documents, *project.background) if not file.dropped]
    settings = [file for file in files if file.kind == "settings"]
    settings += (inner for file in files for inner in file.embedded.values() if not inner.dropped)
    if kind == "mcp-servers":
        managed = (file for file in settings if file.scope == "managed")
        more = (one for file in managed for one in servers_in(*_at(file, "managedMcpServers")))
        for server in (*project.servers, *more):
            if server.address:
                yield Item(server.address, server.place.key)
            if helper := server.text("headersHelper"):
                yield Item(helper, server.place.child("headersHelper"), is_shell=True)
    elif kind == "hooks":
        for hook in project.hooks:
            if hook.command:
                yield Item(hook.line, hook.place.child("command"), is_shell=hook.arguments is None)
            else:
                yield Item(hook.text("url") or f"type:{hook.text('type')}", hook.place)
    elif kind == "plugins":
        yield from (
            Item(name, at) for name, is_on, at in _members(settings, "enabledPlugins") if is_on is not False
        )
        for file in files:
            if file.kind == "plugin" and file.plugin and _loads_by_itself(file.plugin):
                yield Item(f"{os.path.basename(file.plugin)}@skills-dir", file.place)
    else:
        for _, entry, at in _members(settings, "extraKnownMarketplaces"):
            if isinstance(entry, Mapping) and isinstance(entry.get("source"), Mapping):
                yield Item(marketplace_name(entry["source"]), at)


def marketplace_name(source: Mapping[str, Any]) -> str:
    """A URL as it is, and any other source after its kind, as in `github:acme/plugins`."""
    kind = str(source.get("source"))
    if kind in ("git", "url"):
        return str(source.get("url"))
    key = {"github": "repo", "npm": "package", "file": "path", "directory": "path", "settings": "name"}
    return f"{kind}:{source.get(key.get(kind, kind), '')}"


def _matches(pattern: str, text: str) -> bool:
    if pattern != "*" and (text.count("/../") > pattern.count("/../") or _swaps_package(pattern, text)):
        return False
    pairs = [(pattern, text)]
    if (wanted := re.fullmatch(_URL, pattern)) and (wanted[2] or not pattern.endswith("*")):
        given = re.fullmatch(_URL, text)
        pairs = (
            [(wanted[1].lower(), given[1].lower()), (wanted[2] or "/", given[2] or "/")] if given else pairs
        )
    return all(Glob(own.split("*")).matches(part) for own, part in pairs)


def _swaps_package(pattern: str, text: str) -> bool:
    """Whether a package that the pattern names comes from a source that it does not name."""
    for word in (word for word in text.split() if re.match(_OTHER_SOURCE, word)):
        naming = [own for own in pattern.split() if own != "*" and word.startswith(own.partition("*")[0])]
        if naming and not any(re.match(_OTHER_SOURCE, own) for own in naming):
            return True
    return False


def _loads_by_itself(plugin: str) -> bool:
    return os.path.dirname(plugin).endswith(os.path.join(".claude", "skills"))


def _at(file: Document, key: str) -> tuple[Any, Place]:
    keys = file.spelling((key,))
    return file.get(*keys), file.place.child(*keys)


def _members(files: Sequence[Document], key: str) -> Iterator[tuple[str, Any, Place]]:
    for value, place in (_at(file, key) for file in files):
        for name, member in value.items() if isinstance(value, Mapping) else ():
            yield name, member, place.child(name).key
