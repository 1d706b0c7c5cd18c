"""MCP servers that cannot start, or whose code can change under the project."""

import re
from collections.abc import Iterator
from typing import Any

from permlint import data
from permlint.checks.api import Example, Finding, Fix, check
from permlint.model.servers import REMOTE_TYPES, McpServer
from permlint.model.shell.spelling import program_of
from permlint.phrases import listed, nearest
from permlint.sources.document import Document
from permlint.sources.edit import Put
from permlint.sources.project import Project

_TYPES = ("stdio", *REMOTE_TYPES)
_STRINGS = {"args": list, "env": dict, "headers": dict}


def server(**fields: Any) -> Example:
    return {".mcp.json": {"mcpServers": {"docs": fields}}}


@check(
    "invalid-mcp-server",
    "warning",
    bad=server(url="https://example.com/mcp"),
    good=server(type="http", url="https://example.com/mcp"),
)
def invalid_mcp_server(project: Project) -> Iterator[Finding]:
    """An MCP server that cannot start.

    A server has a `command`, with its arguments in `args`, or a `type` and a `url`. Claude Code skips one
    that has neither or holds a value of the wrong type, and starts the others.
    """
    for document in (document for document in project.documents if not document.fault):
        if document.kind == "mcp":
            yield from _misplaced_servers(document)
        yield from filter(None, map(_fault, document.servers))


def _misplaced_servers(document: Document) -> Iterator[Finding]:
    if isinstance(document.get("mcpServers"), dict) or (
        document.plugin and "mcpServers" not in document.value
    ):
        return
    for key in [key for key, value in document.value.items() if value and isinstance(value, dict | list)][:1]:
        message = "no server starts: Claude Code looks for them in an object named `mcpServers`"
        yield Finding(document.place.child(key).key, message, 'write `{"mcpServers": {"name": {...}}}`')


def _fault(one: McpServer) -> Finding | None:
    def finding(key: str | None, cause: str, help: str, fix: Fix | None = None) -> Finding:
        place = one.place.child(key) if key else one.place.key
        return Finding(place, f"the server `{one.name}` cannot start: {cause}", help, fix=fix)

    kind = one.fields.get("type", "stdio")
    if one.name.startswith(("$", "_", "/")) and not one.fields:  # a comment
        return None
    if kind not in _TYPES and kind not in _facts()["internal_types"]:
        near = nearest(one.text("type"), _TYPES)
        return finding(
            "type",
            "its `type` is unknown",
            f"write {listed([f'`{name}`' for name in ([near] if near else _TYPES)], 'or')}",
        )
    if one.is_remote and not isinstance(one.fields.get("url"), str):
        return finding(None, "it has no `url`", "add `url`, or remove `type` if it has a `command`")
    if kind == "stdio" and not one.text("command"):
        if not one.text("url"):
            return finding(
                None,
                "it has no `command` that is a string",
                "name the program in `command`, and list the rest in `args`",
            )
        meant = (
            "ws"
            if one.text("url").startswith("ws")
            else "sse"
            if one.text("url").endswith("/sse")
            else "http"
        )
        fix = Fix(f'add `"type": "{meant}"`', False, (Put(one.place.child("type"), meant),))
        return finding("url", "with no remote `type`, it is taken as a command", fix.description, fix)
    for key, shape in _STRINGS.items():
        value = one.fields.get(key, shape())
        is_used = one.is_remote == (key == "headers")
        items = value.values() if isinstance(value, dict) else value
        if is_used and not (isinstance(value, shape) and all(isinstance(item, str) for item in items)):
            noun = "a list" if shape is list else "an object"
            return finding(key, f"`{key}` must be {noun} of strings", "put each value in quotes")
    if kind == "stdio" and re.match(r"[\w.-]+ \S|\S+ -", one.text("command")):
        return finding("command", "all of `command` is the program's name", "move the other words to `args`")
    return None


@check(
    "unpinned-mcp-server",
    "note",
    security=4.0,
    bad=server(command="npx", args=["-y", "docs-mcp@latest"]),
    good=server(command="npx", args=["-y", "docs-mcp@1.2.3"]),
    yields_to=("invalid-mcp-server",),
)
def unpinned_mcp_server(project: Project) -> Iterator[Finding]:
    """An MCP server that fetches the newest release of a package or an image each time it starts.

    It runs unasked and outside the sandbox, so one bad release runs on every machine with no change to
    review. A package that the project's `package.json` installs is left alone.
    """
    for document in project.documents:
        for one in document.servers:
            package = _unpinned(one.words)
            if package and not any(
                package in _installed(project, key) for key in ("dependencies", "devDependencies")
            ):
                at = (
                    one.place.child("args", one.fields["args"].index(package))
                    if package in one.fields.get("args", ())
                    else one.place.key
                )
                message = f"the server `{one.name}` runs whichever release of `{package}` is newest"
                yield Finding(at, message, "pin an exact version, or an image's digest")


def _unpinned(words: list[str]) -> str | None:
    """The package or image that a command line fetches, if it names no exact version."""
    while len(words) > 2 and program_of(words[0]).removesuffix(".exe") == "cmd" and words[1].lower() == "/c":
        words = words[2:]
    line = [re.sub(r"\.(cmd|exe)$", "", program_of(words[0])), *words[1:]] if words else []
    for launcher in _facts()["launchers"]:
        for start in (name.split() for name in launcher["names"]):
            if line[: len(start)] == start and (package := _package(line[len(start) :], launcher)):
                is_local = package.startswith((".", "/", "~", "file:")) or "${" in package
                return None if is_local or re.search(launcher["pinned"], package) else package
    return None


def _package(arguments: list[str], launcher: Any) -> str | None:
    words = iter(arguments)
    for word in words:
        flag, is_joined, value = word.partition("=")
        if not word.startswith("-"):
            return word
        if flag in launcher.get("offline", ()):
            return None
        if flag in launcher.get("package", ()):
            return value if is_joined else next(words, None)
        if not is_joined and flag not in launcher["switches"]:
            next(words, None)
    return None


def _installed(project: Project, key: str) -> Any:
    manifest = project.read_json("package.json")
    listed = manifest.get(key) if isinstance(manifest, dict) else None
    return listed if isinstance(listed, dict) else ()


def _facts() -> Any:
    return data.load("rules/servers.yaml")
