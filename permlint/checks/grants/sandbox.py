"""Sandbox settings that open it wide, or do not do what they say."""

import os
import re
from collections.abc import Iterator
from typing import Any

from permlint import data
from permlint.checks.api import Finding, Fix, Related, check, settings
from permlint.checks.files.exposure import strings_at
from permlint.model.call import Witness
from permlint.model.command_pattern import command_pattern
from permlint.model.decide import witness
from permlint.model.place import Place
from permlint.model.subjects import call_for
from permlint.phrases import quoted
from permlint.sources.document import Document
from permlint.sources.edit import Put
from permlint.sources.project import Project


@check(
    "weak-sandbox",
    "warning",
    security=7.0,
    bad=settings(sandbox={"enabled": True, "excludedCommands": ["*"]}),
    good=settings(sandbox={"enabled": True, "excludedCommands": ["docker compose *"]}),
    yields_to=("ignored-in-scope", "invalid-setting"),
)
def weak_sandbox(project: Project) -> Iterator[Finding]:
    """A sandbox setting that undoes the sandbox, or an entry that is skipped or matches nothing.

    Excluding every command, allowing every domain, opening the Docker socket or making the home folder
    writable each leave little of it. The sandbox confines shell commands only, so a path in `denyRead` stays
    open to the Read tool until a rule denies it too; that is a note.
    """
    for document in project.settings_files:
        if "sandbox" in document.value and project.intended.setting("sandbox", "enabled") is not False:
            yield from _switches(document)
            yield from _excluded_commands(document)
            yield from _network(document)
            yield from _paths(project, document)
            yield from _open_to_tool(project, document, "denyRead", "Read")
            yield from _open_to_tool(project, document, "denyWrite", "Edit")
            yield from _reopened(project, document)


def _switches(document: Document) -> Iterator[Finding]:
    ignored = {setting.keys for setting in document.out_of_scope}
    for switch in _facts()["switches"]:
        keys = ("sandbox", *switch["keys"])
        if document.get(*keys) is True and keys not in ignored:
            message = f"`{'.'.join(keys)}` {switch['effect']}"
            yield Finding(document.place.child(*keys), message, "remove it if you can", switch["level"])


def _excluded_commands(document: Document) -> Iterator[Finding]:
    bare: dict[Place, str] = {}
    for place, entry in strings_at(document, "sandbox", "excludedCommands"):
        excludes = command_pattern(entry).language.matches
        launcher = next((name for name in _facts()["launchers"] if excludes(f"{name} anything")), None)
        if launcher:
            through = "" if excludes("anything") else f", through `{launcher}`"
            message = f"`{entry}` lets any command run outside the sandbox{through}"
            yield Finding(place, message, "exclude only the commands that cannot work inside it")
        elif wrapped := re.fullmatch(r"Bash\((.+)\)", entry):
            message = f"`{entry}` excludes nothing: an entry is a command pattern, without `Bash(…)`"
            fix = Fix(f"write `{wrapped[1]}`", False, (Put(place, wrapped[1]),))
            yield Finding(place, message, fix.description, fix=fix)
        elif re.fullmatch(r"[\w-]+", entry):
            bare[place] = entry
    listed = {entry for _, entry in strings_at(document, "sandbox", "excludedCommands")}
    bare = {place: name for place, name in bare.items() if listed.isdisjoint((f"{name} *", f"{name}:*"))}
    if bare:
        (first, name), *others = bare.items()
        yield Finding(
            first,
            f"`{name}` is excluded only when it has no arguments: with any, it stays in the sandbox",
            f"write `{name} *`, or better, name the subcommands that need it",
            related=tuple(Related(place, "and so is this") for place, _ in others),
            fix=Fix("add ` *`", False, tuple(Put(place, f"{name} *") for place, name in bare.items())),
        )


def _network(document: Document) -> Iterator[Finding]:
    for key in ("allowedDomains", "deniedDomains"):
        for place, domain in strings_at(document, "sandbox", "network", key):
            if key == "allowedDomains" and re.fullmatch(r"\*+(\.(\*|com|net|org|io|dev))?(:\d+)?", domain):
                message = f"`{domain}` lets sandboxed commands send data to a server of anyone's"
                yield Finding(place, message, "list the hosts that the work needs")
            elif url := re.match(r"(?:\w+://|domain:)([^/]+)|([^/]+\.[a-z]+)/", domain):
                host = url[1] or url[2]
                fix = Fix(
                    f"write `{host}`",
                    key == "deniedDomains" and domain.rstrip("/").endswith(host),
                    (Put(place, host),),
                )
                yield Finding(
                    place, f"`{domain}` matches nothing: an entry is a bare host", fix.description, fix=fix
                )
    for place, socket in strings_at(document, "sandbox", "network", "allowUnixSockets"):
        if re.search(_facts()["container_sockets"], socket):
            message = f"through `{socket}` a command can start a container that controls the host"
            yield Finding(place, message, "remove it, and exclude the few container commands that you need")


def _paths(project: Project, document: Document) -> Iterator[Finding]:
    for key in ("allowWrite", "denyWrite", "allowRead", "denyRead"):
        for place, entry in strings_at(document, "sandbox", "filesystem", key):
            path = _trimmed(entry)
            if flaw := _flaw(project, document, path, key):
                yield Finding(place, f"`{entry}` {flaw[0]}", flaw[1])
            elif key == "allowWrite" and (reached := _startup_path_under(path)):
                message = (
                    f"`{entry}` lets a command write to `{reached}`, and so run code outside the sandbox"
                )
                yield Finding(place, message, "allow only the folders that the work writes to")


def _trimmed(entry: str) -> str:
    """An entry as the sandbox reads it. The root of the file system becomes `/`."""
    path = entry.removesuffix("/**").rstrip("/").replace("//", "/")
    return path or entry[:1]


def _flaw(project: Project, document: Document, path: str, key: str) -> tuple[str, str] | None:
    """Why an entry misses what it is meant for, and what to do."""
    if re.match(r"\$[{A-Z]|%\w+%", path):
        return "matches nothing: variables are not expanded", "start it with `~/`, `./` or `/`"
    if key.endswith("Write") and re.search(r"[*?[]", path):
        return "is skipped on Linux and WSL, where a write entry takes no wildcard", "name each path in full"
    if document.scope == "user" and re.match(r"\.|\*\*/|secrets", path):
        return (
            "lies under `~/.claude` in user settings, not in the project",
            "move it to the project's settings",
        )
    is_rooted = bool(re.match(r"/[^/]", path)) and path.split("/")[1] not in _facts()["system_folders"]
    if is_rooted and document.scope in ("project", "local") and os.path.lexists(project.root + path):
        return "starts at the root of the file system here, unlike in a rule", f"write `.{path}`"
    return None


def _startup_path_under(path: str) -> str | None:
    folder = re.sub(r"^/(?:Users|home)(?:/[^/]+|$)|^/$", "~", path) + "/"
    return next((known for known in _facts()["startup_paths"] if f"{known}/".startswith(folder)), None)


def _open_to_tool(project: Project, document: Document, key: str, tool: str) -> Iterator[Finding]:
    """The sandbox does not confine the file tools."""
    unguarded = []
    for place, path in _working_entries(project, document, key):
        itself, below = _tried(project, tool, path)
        if "deny" not in (itself.verdict, below.verdict):
            unguarded.append((place, f"{tool}({'/' + path if path[0] == '/' else path})", itself))
    if key == "denyRead" and not unguarded:
        yield from _shut_for_shell_alone(project, document)
    if unguarded:
        (first, _, proof), *others = unguarded
        yield Finding(
            first,
            f"`{key}` holds back shell commands only: no rule denies this path to the {tool} tool",
            f"also deny {quoted(rule for _, rule, _ in unguarded[:3])}",
            "note",
            related=tuple(Related(place, "nor this") for place, _, _ in others),
            witness=proof,
        )


def _shut_for_shell_alone(project: Project, document: Document) -> Iterator[Finding]:
    """To deny everything and reopen a part cannot be written as rules, but there is a setting for it."""
    for place, entry in strings_at(document, "sandbox", "filesystem", "denyRead"):
        if (
            _trimmed(entry) in ("/", "~")
            and (proof := _tried(project, "Read", "~/notes.txt")[0]).verdict != "deny"
        ):
            message = f"`{entry}` holds back shell commands only: the Read tool can still open what it covers"
            yield Finding(
                place,
                message,
                "also set `permissions.blockReadsOutsideWorkingDirectories`",
                "note",
                witness=proof,
            )
            return


def _reopened(project: Project, document: Document) -> Iterator[Finding]:
    for place, path in _working_entries(project, document, "allowRead"):
        itself, _ = _tried(project, "Read", path)
        if itself.verdict == "deny":
            message = f"`{path}` is denied to the Read tool, yet `allowRead` opens it to shell commands"
            yield Finding(place, message, "remove the entry, or narrow the deny rule", "note", witness=itself)


def _working_entries(project: Project, document: Document, key: str) -> Iterator[tuple[Place, str]]:
    """The entries that take effect, less those that shut everything in order to reopen a part."""
    for place, entry in strings_at(document, "sandbox", "filesystem", key):
        path = _trimmed(entry)
        if path not in ("", "/", "~") and not _flaw(project, document, path, key):
            yield place, path


def _tried(project: Project, tool: str, path: str) -> list[Witness]:
    """The decisions on an entry as a file, and on a file inside it."""
    permissions = project.intended
    example = permissions.absolute(re.sub(r"\*+", "example", path))
    return [
        witness(permissions, call_for(permissions, tool, file)) for file in (example, f"{example}/example")
    ]


def _facts() -> Any:
    return data.load("rules/risks.yaml")["sandbox"]
