"""The MCP servers that are new, repointed or gone. Their order and their file do not count."""

import json
from collections.abc import Iterator
from typing import Any

from permlint.diff.change import AccessEdit, Version
from permlint.diff.pair import Pair
from permlint.knowledge import secrets
from permlint.model.permissions import Permissions
from permlint.model.servers import McpServer

_SETUP = ("env", "headers", "headersHelper", "oauth", "cwd")

type _Running = list[tuple[McpServer, bool]]  # each with whether only a subagent has it


def server_edits(pair: Pair) -> Iterator[AccessEdit]:
    old, new = _running(pair, "base", pair.before), _running(pair, "head", pair.after)
    for server, is_confined in new:
        earlier = [one for one, was_confined in old if is_confined or not was_confined]
        copies = [one for one in earlier if _starts_alike(one, server) and not _changed_setup(one, server)]
        if any(
            one.name == server.name or _rules(pair.before, one) == _rules(pair.after, server)
            for one in copies
        ):
            continue
        namesake = next((one for one in earlier if one.name == server.name), None)
        name, place = f"the MCP server `{server.name}`", server.place.key
        effect = (
            "the session's data can be sent there"
            if server.is_remote
            else "the command runs outside any sandbox"
        )
        if namesake and _starts_alike(namesake, server):
            key = _changed_setup(namesake, server)[0]
            effect = "that can change what it runs, reaches or is told"
            yield AccessEdit("widened", "medium", f"changed `{key}` of {name}", effect, place, "head")
        elif namesake:
            yield AccessEdit(
                "widened", "high", f"repointed {name} to `{server.address}`", effect, place, "head"
            )
        elif copies:
            text, effect = f"renamed `{copies[0].name}` to {name}", "other rules now apply to its tools"
            yield AccessEdit("widened", "medium", text, effect, place, "head")
        else:
            yield AccessEdit("widened", "high", f"added {name} (`{server.address}`)", effect, place, "head")
    for server, _ in old:
        if not any(one.name == server.name or _starts_alike(one, server) for one, _ in new):
            text = f"removed the MCP server `{server.name}`"
            yield AccessEdit("narrowed", "low", text, "it no longer starts", server.place.key, "base")


def kept_servers(pair: Pair) -> Iterator[tuple[McpServer, McpServer]]:
    """Both versions of each server that starts as it did."""
    old = _running(pair, "base", pair.before)
    for server, _ in _running(pair, "head", pair.after):
        alike = [one for one, _ in old if _starts_alike(one, server)]
        if alike:
            yield min(alike, key=lambda one: one.name != server.name), server


def _running(pair: Pair, side: Version, permissions: Permissions) -> _Running:
    project = pair.projects[side]
    files = ((server, project.document(server.place.file)) for server in project.servers)
    disabled = permissions.setting("disabledMcpjsonServers") or ()
    return [
        (server, file.kind == "agent")
        for server, file in files
        if (server.words or server.is_remote)
        and not (server.name in disabled and file.kind == "mcp" and not file.plugin)
    ]


def _starts_alike(one: McpServer, other: McpServer) -> bool:
    return (one.words, one.address) == (other.words, other.address)


def _changed_setup(old: McpServer, new: McpServer) -> list[str]:
    return [key for key in _SETUP if _differs(key, old.fields.get(key) or {}, new.fields.get(key) or {})]


def _differs(key: str, old: Any, new: Any) -> bool:
    """To put a variable in the place of a written secret changes nothing."""
    if isinstance(old, dict) and isinstance(new, dict):
        return old.keys() != new.keys() or any(_differs(name, old[name], new[name]) for name in old)
    is_hidden = isinstance(new, str) and "${" in new and secrets.find(json.dumps({key: old}))
    return old != new and not is_hidden


def _rules(permissions: Permissions, server: McpServer) -> set[tuple[str, str]]:
    """The rules that name a server, with the name left out."""
    stem = f"mcp__{server.name}__"
    named = (rule for rule in permissions.rules if f"{rule.tool}__".startswith(stem))
    return {(rule.kind, rule.text[len(stem) :]) for rule in named}
