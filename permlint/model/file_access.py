"""The decision on reading or writing one path."""

from permlint import data
from permlint.model import tools
from permlint.model.call import Decision
from permlint.model.permissions import Permissions
from permlint.model.rule import GUARDS
from permlint.model.ruling import by_rules


def decide_path(permissions: Permissions, tool: str, path: str, *, by_name: bool = True) -> Decision:
    """`path` is absolute. A shell command's files are judged without the rules that name a whole tool."""
    matched = [rule for rule in permissions.matching(tool, path) if by_name or not rule.is_whole_tool]
    writes = tools.PATTERNED[tool].writes
    if guarded := by_rules(matched, GUARDS):
        return guarded
    if writes and (part := protected_part(path)):
        reason = f"`{part}` is protected: no allow rule covers a write to it"
        return Decision("prompt", "protected", reason, lost=tuple(matched))
    if allowed := by_rules(matched):
        return allowed
    if not permissions.is_in_working_directory(path):
        return Decision(
            "prompt", "outside", "the path is outside the working directories, and no rule allows it"
        )
    if not writes:
        return Decision("allow", "default", "reading inside the working directories needs no rule")
    if permissions.mode == "acceptEdits":
        return Decision("allow", "mode", "acceptEdits mode allows edits inside the working directories")
    return Decision("prompt", "no-rule", "no rule allows a write to this path")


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
