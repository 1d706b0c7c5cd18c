"""Commands that an allow lets through, and that a guard reads as something else: `env rm x` as `rm x`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from permlint import data
from permlint.model.call import Call, bash
from permlint.model.language import Glob
from permlint.model.permissions import Permissions
from permlint.model.region import Region
from permlint.model.rule import Rule
from permlint.model.search import Undecided
from permlint.model.shell.spelling import program_of


class _Carriers(NamedTuple):
    """The allow rules under which a command can hide."""

    wrappers: list[Glob]  # `env *`, `A=* make`
    folders: list[Glob]  # `/usr/bin/*`, `* --help`
    ornate: list[tuple[str, str]]  # a command with quotes or several parts, and the same without quotes


def disguised(permissions: Permissions, rule: Rule, thorough: bool = True) -> Iterator[Call]:
    """Candidates for `decide` to judge. The far-fetched ones come only if `thorough`."""
    own = permissions.reach(rule).get("Bash")
    if not isinstance(own, Glob) or rule.is_whole_tool:
        return
    carriers = _carriers(permissions)
    yield from _behind(" ", own, carriers.wrappers)
    if thorough:
        anywhere = Glob(*[("", *pieces, "") for pieces in own.alternatives])
        yield from (bash(command) for command, unquoted in carriers.ornate if anywhere.matches(unquoted))
        yield from _behind("/", own, carriers.wrappers + carriers.folders)
        yield from _behind("=1 ", own, carriers.wrappers + carriers.folders)


def _behind(mark: str, own: Glob, carriers: list[Glob]) -> Iterator[Call]:
    hidden = Glob(*[("", mark + first, *rest) for first, *rest in own.alternatives])
    for carrier in carriers:
        try:
            yield from map(bash, Region("Bash", (carrier, hidden)).subjects(("5", "-n 1", "A=1")))
        except Undecided:
            continue


@lru_cache(maxsize=4)
def _carriers(permissions: Permissions) -> _Carriers:
    wrappers = data.load("rules/shell.yaml")["wrappers"]
    found = _Carriers([], [], [])
    for rule in permissions.rules:
        allowed = permissions.reach(rule).get("Bash") if rule.kind == "allow" else None
        if not isinstance(allowed, Glob):
            continue
        first = allowed.prefix.partition(" ")[0]
        if program_of(first) in wrappers or "=" in first:
            found.wrappers.append(allowed)
        elif (
            "/" in first
            or allowed.matches(first + "x")
            or "*" in (rule.content or "").split(" ")[0].rstrip(":*")
        ):
            found.folders.append(allowed)
        for command in allowed.instances("example"):
            if re.search(r"""["'\\;&|`(\n]""", command):
                found.ornate.append((command, re.sub(r"""["'\\]""", "", command)))
    return found
