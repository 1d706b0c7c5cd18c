"""The checks on the files that a shell command reads and writes."""

import posixpath
import re
from collections.abc import Iterator

from permlint import data
from permlint.model.call import Cause, Decision
from permlint.model.file_access import accepts_edits, is_fenced_off, protection
from permlint.model.permissions import Permissions
from permlint.model.rule import Kind, Rule
from permlint.model.shell.folders import Folder
from permlint.model.shell.line import Redirect
from permlint.model.shell.operands import Access, Files

_GLOB = r"[*?\[\]{}]"
_UNRESOLVED = (
    r"^~[^/]|(^|[/\\])(?!\.\.?[/\\])[^/\\]+[/\\]+\.\.([/\\]|$)"  # `~bob`, or `..` after a possible link
)


def operand_objections(permissions: Permissions, folder: Folder, files: Files) -> Iterator[Decision]:
    """Every reason that a file command's operands give to deny it or to prompt."""
    devices = data.load("rules/shell.yaml")["standard_streams"].get(files.program, ())
    for path in files.read:
        if path not in devices:
            yield from _objections(permissions, folder, "Read", path)
            if not folder.certain and not path.startswith(("/", "~")) and _denies_reads(permissions):
                yield _after_cd("reads")
    if files.has_options and files.program in ("cp", "mv"):
        yield _prompt("unsafe-form", f"no pattern allows `{files.program}` with options")
    for path in files.written:
        if path not in devices:
            yield from _objections(permissions, folder, "Edit", path)
    if files.writes and not folder.certain:
        yield _after_cd("changes")


def redirect_objections(permissions: Permissions, folder: Folder, redirect: Redirect) -> Iterator[Decision]:
    """Unlike the operand of `rm` or `tee`, the target of `>` needs an Edit rule even inside the project."""
    writes, target = redirect
    if target == "/dev/null":
        return
    yield from _objections(permissions, folder, "Edit" if writes else "Read", target)
    if not folder.certain:
        yield _after_cd("is redirected to")
    if writes and (target.startswith("~") or "$" in target):
        yield _prompt("redirect", f"output goes to `{target}`, a path that the shell expands")
    path = permissions.absolute(target, folder.path)
    if writes and not accepts_edits(permissions) and not _path_rule(permissions, "allow", "Edit", path):
        yield _prompt("redirect", f"output goes to `{target}`, which no Edit rule allows")


def _objections(permissions: Permissions, folder: Folder, access: Access, typed: str) -> Iterator[Decision]:
    glob = re.search(_GLOB, typed)
    fixed = posixpath.dirname(typed[: glob.start()]) or "." if glob and access == "Read" else typed
    path = permissions.absolute(fixed, folder.path if folder.certain else None)
    for candidate in dict.fromkeys((path, permissions.absolute(fixed, folder.path))):
        if rule := _path_rule(permissions, "deny", access, candidate):
            yield Decision("deny", "rule", f"the deny rule `{rule.text}` matches the file `{typed}`", rule)
    if access == "Edit" and folder.certain and (protected := protection(path)):
        yield protected
    if (glob and access == "Edit") or re.search(_UNRESOLVED, typed):
        yield _prompt("outside", f"where `{typed}` leads is known only at run time")
    if access == "Read" and is_fenced_off(permissions, path, writes=False):
        yield _prompt("critical", f"`{typed}` is outside the working directories, where reads are blocked")
    if not permissions.is_in_working_directory(path) and not _path_rule(permissions, "allow", access, path):
        yield _prompt(
            "outside", f"`{typed}` is outside the working directories, and no {access} rule allows it"
        )


def _path_rule(permissions: Permissions, kind: Kind, access: Access, path: str) -> Rule | None:
    """Ask rules play no part here, and nor do rules that name a whole tool."""
    for rule in permissions.matching(access, path):
        if rule.kind == kind and rule.tool == access and not rule.is_whole_tool:
            return rule
    return None


def _denies_reads(permissions: Permissions) -> bool:
    return any(rule.tool == "Read" and rule.kind == "deny" for rule in permissions.rules)


def _after_cd(verb: str) -> Decision:
    return _prompt("unsafe-form", f"after this `cd`, the files that the command {verb} cannot be checked")


def _prompt(cause: Cause, reason: str) -> Decision:
    return Decision("prompt", cause, reason)
