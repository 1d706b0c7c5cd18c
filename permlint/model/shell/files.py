"""The checks on the files that a shell command reads and writes."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from permlint import data
from permlint.model.call import Cause, Decision
from permlint.model.file_access import protected_part
from permlint.model.permissions import Permissions
from permlint.model.rule import Kind, Rule
from permlint.model.shell.line import Command
from permlint.model.shell.operands import Access, Files

_GLOB = r"[*?\[\]{}]"


class Folder(NamedTuple):
    """Where a command runs."""

    path: str
    certain: bool = True  # false after a `cd` that may fail or land elsewhere: it may still be the project


def file_objections(
    permissions: Permissions, folder: Folder, command: Command, files: Files | None
) -> Iterator[Decision]:
    """Every reason that the command's files give to deny it or to prompt."""
    if files:
        yield from critical_removals(permissions, folder, files)
        for path in files.read:
            yield from _objections(permissions, folder, "Read", path)
        for path in files.written:
            if path != "/dev/null":
                yield from _objections(permissions, folder, "Edit", path, files)
        if files.writes and not folder.certain:
            yield _after_cd("changes")
        if files.has_options and files.program in ("cp", "mv"):
            yield _prompt("unsafe-form", f"no rule allows `{files.program}` with options")
    for writes, target in command.redirects:
        if target != "/dev/null":
            yield from _redirect_objections(permissions, folder, "Edit" if writes else "Read", target)


def critical_removals(permissions: Permissions, folder: Folder, files: Files) -> Iterator[Decision]:
    if files.program not in data.load("rules/shell.yaml")["removers"]:
        return
    for typed in files.written:
        path = permissions.absolute(re.sub(r"(^|(?<=/))\*$", "", typed) or ".", folder.path)
        holds_work = any((own + "/").startswith(path + "/") for own in (*permissions.site, folder.path))
        may_be_root = re.fullmatch(r"\$\{?\w+\}?/\*?|\$\(.*\)", typed)
        if not _is_drive_path(typed) and (holds_work or posixpath.dirname(path) == "/" or may_be_root):
            yield _prompt("critical", f"nothing allows the removal of `{typed}` unasked")


def _redirect_objections(
    permissions: Permissions, folder: Folder, access: Access, target: str
) -> Iterator[Decision]:
    yield from _objections(permissions, folder, access, target)
    if not folder.certain:
        yield _after_cd("is redirected to")
    if access == "Edit" and (target.startswith("~") or "$" in target):
        yield _prompt("redirect", f"output goes to `{target}`, a path that the shell expands")


def _objections(
    permissions: Permissions, folder: Folder, access: Access, typed: str, writer: Files | None = None
) -> Iterator[Decision]:
    """`writer` is the file command that writes the path; without one, a write is a redirection."""
    fixed = typed
    if access == "Read" and (glob := re.search(_GLOB, typed)):
        fixed = posixpath.dirname(typed[: glob.start()]) or "."
    if _is_drive_path(fixed) and not permissions.site.project[2:3] == "/":
        fixed = "./" + fixed
    path = permissions.absolute(fixed, folder.path if folder.certain else None)
    for candidate in {path, permissions.absolute(fixed, folder.path)}:
        if rule := _path_rule(permissions, "deny", access, candidate):
            yield Decision("deny", "rule", f"the deny rule `{rule.text}` matches the file `{typed}`", rule)
    if access == "Edit" and folder.certain and not (writer and writer.has_options and writer.program == "cp"):
        if part := protected_part(path):
            yield _prompt("protected", f"`{part}` is protected: no allow rule covers a write to it")
    if re.search(r"^~[^/]|(^|/)(?!\.\.?/)[^/]+/+\.\.(/|$)", typed) or (
        access == "Edit" and re.search(_GLOB, typed)
    ):
        yield _prompt("outside", f"where `{typed}` leads is known only at run time")
    if not _path_rule(permissions, "allow", access, path):
        if not permissions.is_in_working_directory(path):
            yield _prompt(
                "outside", f"`{typed}` is outside the working directories, and no {access} rule allows it"
            )
        elif access == "Edit" and not writer and permissions.mode != "acceptEdits":
            yield _prompt("redirect", f"output goes to `{typed}`, which no Edit rule allows")
    if (
        access == "Read"
        and not folder.certain
        and not typed.startswith(("/", "~"))
        and _denies_reads(permissions)
    ):
        yield _after_cd("reads")


def _path_rule(permissions: Permissions, kind: Kind, access: Access, path: str) -> Rule | None:
    """Ask rules play no part here, and nor do rules that name a whole tool."""
    for rule in permissions.matching(access, path):
        if rule.kind == kind and rule.tool == access and not rule.is_whole_tool:
            return rule
    return None


def _denies_reads(permissions: Permissions) -> bool:
    return any(rule.tool == "Read" and rule.kind == "deny" for rule in permissions.rules)


def _is_drive_path(path: str) -> bool:
    return path[1:3] in (":/", ":\\")


def _after_cd(verb: str) -> Decision:
    return _prompt("unsafe-form", f"after this `cd`, the files that the command {verb} cannot be checked")


def _prompt(cause: Cause, reason: str) -> Decision:
    return Decision("prompt", cause, reason)
