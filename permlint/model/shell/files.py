"""The checks on the files that a shell command reads and writes."""

import posixpath
import re
from collections.abc import Iterator

from permlint import data
from permlint.model.call import Cause, Decision
from permlint.model.file_access import accepts_edits, is_fenced_off, protection
from permlint.model.permissions import Permissions
from permlint.model.rule import GUARDS, Kind, Rule
from permlint.model.shell.folders import Folder
from permlint.model.shell.line import Command, Redirect
from permlint.model.shell.operands import Access, Files, files_of
from permlint.model.shell.spelling import allow_spellings, unwrapped

_GLOB = r"[*?\[\]{}]"
# `~bob`, what looks like an expansion even if it was quoted, and `..` after a possible link
_UNRESOLVED = r"^~[^/]|[$`]|(^|[/\\])(?!\.\.?[/\\])[^/\\]+[/\\]+\.\.([/\\]|$)"


def operand_objections(permissions: Permissions, folder: Folder, files: Files) -> Iterator[Decision]:
    """Every reason that a file command's operands give to deny it or to prompt."""
    devices = data.load("rules/shell.yaml")["standard_streams"].get(files.program, ())
    for path in files.read:
        if path not in devices:
            yield from _objections(permissions, folder, "Read", path)
            is_known = (
                folder.certain or path.startswith(("/", "~")) or (folder.only_read and ".." not in path)
            )
            if not is_known and _guard_on_reads(permissions, ("deny",)):
                yield _after_cd("reads")
    if files.has_options and files.program in ("cp", "mv"):
        yield _prompt("unsafe-form", f"no pattern allows `{files.program}` with options")
    for path in _checked_as_written(permissions, folder, files):
        if re.search(_GLOB, path):
            yield _unresolved(path)
        elif path not in devices:
            yield from _objections(permissions, folder, "Edit", path)
    if files.writes and not folder.certain:
        yield _after_cd("changes")


def _checked_as_written(permissions: Permissions, folder: Folder, files: Files) -> tuple[str, ...]:
    """The sources of `cp` count too, unless the copy leaves the working directories."""
    if files.program != "cp" or not files.written:
        return files.written
    target = permissions.absolute(files.written[-1], folder.path)
    return files.written if permissions.is_in_working_directory(target) else files.written[-1:]


def xargs_objection(permissions: Permissions, command: Command) -> Decision | None:
    """The files that `xargs` adds are unknown. Where that matters, only a rule for `xargs` itself allows."""
    words = unwrapped(command.words, "transparent")
    if words[:1] != ("xargs",):
        return None
    matched = permissions.matching("Bash", allow_spellings(command)[-1])
    if any(rule.kind == "allow" and not rule.is_whole_tool for rule in matched):
        return None
    inner = unwrapped(words, "opaque")
    if not {inner[0], " ".join(inner[:2])}.isdisjoint(data.load("rules/shell.yaml")["not_behind_xargs"]):
        return _prompt("no-rule", f"no rule allows `xargs {inner[0]}`, and one for `{inner[0]}` does not")
    if files_of(Command("", inner)) and (guard := _guard_on_reads(permissions, GUARDS)):
        return _prompt("no-rule", f"the files that `xargs` adds cannot be checked against `{guard.text}`")
    return None


def redirect_objections(permissions: Permissions, folder: Folder, redirect: Redirect) -> Iterator[Decision]:
    """Unlike the operand of `rm` or `tee`, the target of `>` needs an Edit rule even inside the project."""
    writes, target = redirect
    if target == "/dev/null":
        return
    yield from _objections(permissions, folder, "Edit" if writes else "Read", target)
    if not folder.certain:
        yield _after_cd("is redirected to")
    if writes and target.startswith("~"):
        yield _prompt("redirect", f"output goes to `{target}`, a path that the shell expands")
    path = permissions.absolute(target, folder.path)
    if writes and not accepts_edits(permissions) and not _path_rule(permissions, "allow", "Edit", path):
        yield _prompt("redirect", f"output goes to `{target}`, which no Edit rule allows")


def _objections(permissions: Permissions, folder: Folder, access: Access, typed: str) -> Iterator[Decision]:
    if re.search(_UNRESOLVED, typed):
        yield _unresolved(typed)
        return
    glob = re.search(_GLOB, typed)
    fixed = posixpath.dirname(typed[: glob.start()]) or "." if glob and access == "Read" else typed
    path = permissions.absolute(fixed, folder.path if folder.certain else None)
    for candidate in dict.fromkeys((path, permissions.absolute(fixed, folder.path))):
        if rule := _path_rule(permissions, "deny", access, candidate):
            yield Decision("deny", "rule", f"the deny rule `{rule.text}` matches the file `{typed}`", rule)
    if access == "Edit" and folder.certain and (protected := protection(path)):
        yield protected
    if glob and access == "Edit":
        yield _unresolved(typed)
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


def _guard_on_reads(permissions: Permissions, kinds: tuple[Kind, ...]) -> Rule | None:
    return next((rule for rule in permissions.rules if rule.tool == "Read" and rule.kind in kinds), None)


def _unresolved(typed: str) -> Decision:
    return _prompt("outside", f"where `{typed}` leads is known only at run time")


def _after_cd(verb: str) -> Decision:
    return _prompt("unsafe-form", f"after this `cd`, the files that the command {verb} cannot be checked")


def _prompt(cause: Cause, reason: str) -> Decision:
    return Decision("prompt", cause, reason)
