"""Where a call is decided without any rule: the lines along which a region must be split.

Only the lines are drawn here. What the verdict is on each side of them, `decide` says.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from permlint import data
from permlint.model import tools
from permlint.model.call import Call, bash
from permlint.model.file_access import protected_part
from permlint.model.index import LanguageIndex
from permlint.model.language import Glob, Letters, Token, Tokens
from permlint.model.permissions import Permissions
from permlint.model.region import Region
from permlint.model.subjects import call_for, split_url

_NAME: list[Token] = [Letters(" .*()/:", negated=True), Letters(" .*()/:", negated=True, repeats=True)]
_MCP_TOOL = Tokens([*"mcp__", *_NAME, *"__", *_NAME], ["mcp__*__*"])


def representatives(
    permissions: Permissions, region: Region, fillers: Sequence[str] = (), thorough: bool = True
) -> Iterator[Call]:
    """A call from each part of a region that Claude Code's defaults treat differently."""
    match tools.syntax_of(region.tool):
        case "command":
            subjects = region.subjects(fillers)
        case "path":
            subjects = _paths(permissions, region, thorough)
        case "domain":
            yield from _fetches(permissions, region, thorough)
            return
        case None:
            subjects = _tool_names(region, thorough)
        case _:
            subjects = region.subjects(thorough=thorough)
    yield from (call_for(permissions, region.tool, subject) for subject in subjects)


def unasked_commands(region: Region, fillers: Sequence[str] = ()) -> Iterator[Call]:
    """The commands of a region that may need no rule: read-only ones, and those that acceptEdits takes."""
    for name, glob, flags in _unasked().compatible(region.narrowest.prefix):
        named = region.within(glob)
        yield from map(bash, named.subjects(fillers))
        yield from (bash(f"{name} {flag}") for flag in flags if named.has(f"{name} {flag}"))


@cache
def _unasked() -> LanguageIndex[tuple[str, Glob, list[str]]]:
    forms: dict[str, Any] = dict(data.load("rules/shell-read-only.yaml")["commands"])
    forms |= {name: {} for name in data.load("rules/shell.yaml")["accepted_edits"] if name not in forms}
    globs = {name: Glob((name,), (name + " ", "")) for name in forms}
    return LanguageIndex(
        (glob, (name, glob, forms[name].get("flags", "").split())) for name, glob in globs.items()
    )


def _paths(permissions: Permissions, region: Region, thorough: bool) -> Iterator[str]:
    """Inside each working directory and outside all, away from protected paths if that is possible."""
    if next(region.subjects(thorough=thorough), None) is None:
        return
    folders = [Glob((folder.lower().rstrip("/") + "/", "")) for folder in permissions.directories]
    for part in (*map(region.within, folders), region.without(folders)):
        yield from _unprotected_last(part, thorough)


def _unprotected_last(region: Region, thorough: bool) -> Iterator[str]:
    remainder = region
    while (path := next(remainder.subjects(thorough=thorough), None)) is not None:
        yield path
        if not tools.PATTERNED[region.tool].writes or not (name := protected_part(path)):
            return
        protected = Glob(("", f"/{name}"), ("", f"/{name}/", ""))
        if not protected.matches(path):  # the name spans an unprotected folder
            return
        remainder = remainder.without([protected])
    if remainder is not region:
        for name in data.load("rules/access.yaml")["unprotected_folders"]:
            yield from region.within(Glob(("", f"/{name}/", ""))).subjects((f"{name}/example",), thorough)


def _fetches(permissions: Permissions, region: Region, thorough: bool) -> Iterator[Call]:
    addresses: list[str] = data.load("rules/access.yaml")["preapproved_hosts"]
    approved = [address for address in addresses if region.has(split_url(address)[0])]
    whole_hosts = [Glob((address,)) for address in approved if "/" not in address]
    for address in (*region.without(whole_hosts).subjects(thorough=thorough), *approved[:1]):
        yield call_for(permissions, region.tool, address)


def _tool_names(region: Region, thorough: bool) -> Iterator[str]:
    """Only a built-in tool or an MCP tool can be called, so a rule for any other name matches no call."""
    yield from filter(region.has, (*tools.FACTS["prompting"], *tools.FACTS["free"]))
    yield from region.within(_MCP_TOOL).subjects(thorough=thorough)
