"""The decision on reading or writing one path."""

import re

from permlint import data
from permlint.model import tools
from permlint.model.call import Decision
from permlint.model.permissions import Permissions
from permlint.model.ruling import by_rules

_FENCES = {False: "blockReadsOutsideWorkingDirectories", True: "blockWritesOutsideWorkingDirectories"}


def decide_path(permissions: Permissions, tool: str, path: str) -> Decision:
    """`path` is absolute."""
    matched = permissions.matching(tool, path)
    writes = tools.PATTERNED[tool].writes
    if denied := by_rules(matched, ("deny",)):
        return denied
    if is_fenced_off(permissions, path, writes=writes):
        reason = f"the path is outside the working directories, and {_FENCES[writes]} is on"
        return Decision("deny", "outside", reason, lost=tuple(matched))
    if asked := by_rules(matched, ("ask",)):
        return asked
    if "/.claude/" in path and _is_own(permissions, path, writes):
        return Decision("allow", "default", "Claude Code keeps its own notes in this folder")
    if writes and (protected := protection(path)):
        return protected._replace(lost=tuple(matched))
    if writes and permissions.mode == "plan":
        return Decision("prompt", "mode", "plan mode asks before every edit", lost=tuple(matched))
    if not writes and any(rule.tool == "Edit" for rule in matched) and _stops_edits(permissions, path):
        matched = [rule for rule in matched if rule.tool != "Edit"]
    return by_rules(matched) or _by_default(permissions, path, writes)


def decide_glob(permissions: Permissions, folder: str, pattern: str) -> Decision:
    """The folders that a pattern starts with count too, and an absolute pattern replaces `folder`."""
    fixed = re.split(r"[*?\[{]", pattern)[0].rpartition("/")
    start = decide_path(permissions, "Glob", permissions.absolute(fixed[0] or fixed[1] or ".", folder))
    if pattern.startswith("/") or (start.verdict == "deny" and not pattern.startswith("~")):
        return start
    return decide_path(permissions, "Glob", folder)


def _stops_edits(permissions: Permissions, path: str) -> bool:
    """An Edit allow lets a file be read only if it does let it be edited."""
    guards = (rule for rule in permissions.matching("Edit", path) if rule.is_guard and rule.content)
    return bool(protected_part(path) or any(guards))


def _is_own(permissions: Permissions, path: str, writes: bool) -> bool:
    """Whether Claude Code keeps its own notes here."""
    own = data.load("rules/access.yaml")["own_folders"]
    name = re.sub(r"[^A-Za-z0-9]", "-", permissions.site.project)
    folders = own["written"] if writes else own["written"] + own["read"]
    return any(path.startswith(permissions.absolute(one.format(project=name)) + "/") for one in folders)


def _by_default(permissions: Permissions, path: str, writes: bool) -> Decision:
    if not permissions.is_in_working_directory(path):
        if permissions.classifies and not writes:
            return Decision("allow", "mode", f"{permissions.mode} mode reads any file that no rule guards")
        reason = "the path is outside the working directories, and no rule allows it"
        return Decision("prompt", "outside", reason)
    if not writes:
        return Decision("allow", "default", "reading inside the working directories needs no rule")
    if accepts_edits(permissions):
        return Decision(
            "allow", "mode", f"{permissions.mode} mode allows edits inside the working directories"
        )
    return Decision("prompt", "no-rule", "no rule allows a write to this path")


def accepts_edits(permissions: Permissions) -> bool:
    return permissions.mode in ("acceptEdits", "auto")


def is_fenced_off(permissions: Permissions, path: str, *, writes: bool) -> bool:
    return is_fenced(permissions, writes) and not permissions.is_in_working_directory(path)


def is_fenced(permissions: Permissions, writes: bool) -> bool:
    """Whether the file tools are kept inside the working directories."""
    return permissions.setting("permissions", _FENCES[writes]) is True


def protection(path: str) -> Decision | None:
    """The prompt that a write to a protected path gets."""
    part = protected_part(path)
    reason = f"`{part}` is protected: no allow rule covers a write to it"
    return Decision("prompt", "protected", reason) if part else None


def protected_part(path: str) -> str | None:
    """The folder or file name that makes a write to this path prompt whatever the allow rules say."""
    access = data.load("rules/access.yaml")
    path = path.lower() + "/"
    for folder in access["unprotected_folders"]:
        path = path.replace(f"/{folder}/", "/")
    name = path.rstrip("/").rpartition("/")[2]
    if name in access["protected_files"]:
        return name
    return next((folder for folder in access["protected_folders"] if f"/{folder}/" in path), None)
