"""Commands that an allow lets through, and that a guard reads as something else: `env rm x` as `rm x`."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from permlint import data
from permlint.model.call import Call, bash
from permlint.model.language import Glob
from permlint.model.permissions import Permissions
from permlint.model.region import Region
from permlint.model.rule import Rule
from permlint.model.search import Undecided
from permlint.model.shell.spelling import program_of

_FILLERS = ("5", "-n 1", "A=1")


class _Carriers(NamedTuple):
    """The allow rules under which a command can hide."""

    wrappers: list[Glob]  # `env *`, `A=* make`
    any_program: list[Glob]  # `/usr/bin/*`, `* --help`
    by_path: dict[str, list[Glob]]  # `/usr/bin/git *` under `git`
    ornate: list[tuple[str, str]]  # a command with quotes or several parts, and the same without quotes


def disguised(
    permissions: Permissions, rule: Rule, thorough: bool = True, examples: Sequence[str] = ()
) -> Iterator[Call]:
    """Calls for `decide` to judge, first with `examples` of the rule. The far-fetched if `thorough`."""
    own = permissions.reach(rule).get("Bash")
    if not isinstance(own, Glob) or rule.is_whole_tool:
        return
    carriers = _carriers(permissions)
    if carriers.wrappers:
        for command in (*examples, *islice(Region("Bash", (own,)).subjects(), 1)):
            yield from _behind(" ", Glob((command,)), carriers.wrappers, ("5",))
    yield from _behind(" ", own, carriers.wrappers, _FILLERS if thorough else ("5",))
    if thorough:
        anywhere = Glob(*[("", *pieces, "") for pieces in own.alternatives])
        yield from (bash(command) for command, unquoted in carriers.ornate if anywhere.matches(unquoted))
        start = own.prefix.partition(" ")[0]
        named = [glob for name, globs in carriers.by_path.items() if name.startswith(start) for glob in globs]
        yield from _behind("/", own, carriers.wrappers + carriers.any_program + named)
        yield from _behind("=1 ", own, carriers.wrappers + carriers.any_program)


def _behind(mark: str, own: Glob, carriers: list[Glob], fillers: Sequence[str] = _FILLERS) -> Iterator[Call]:
    hidden = Glob(*[("", mark + first, *rest) for first, *rest in own.alternatives])
    for carrier in carriers:
        try:
            yield from map(bash, Region("Bash", (carrier, hidden)).subjects(fillers))
        except Undecided:
            continue


@lru_cache(maxsize=4)
def _carriers(permissions: Permissions) -> _Carriers:
    wrappers = data.load("rules/shell.yaml")["wrappers"]
    found = _Carriers([], [], {}, [])
    for rule in permissions.rules:
        allowed = permissions.reach(rule).get("Bash") if rule.kind == "allow" else None
        if not isinstance(allowed, Glob):
            continue
        first = allowed.prefix.partition(" ")[0]
        if program_of(first) in wrappers or "=" in first:
            found.wrappers.append(allowed)
        elif any(len(pieces) > 1 and " " not in pieces[0] for pieces in allowed.alternatives):
            found.any_program.append(allowed)
        elif "/" in first:
            found.by_path.setdefault(program_of(first), []).append(allowed)
        for command in allowed.instances("example"):
            if re.search(r"""["'\\;&|`(\n]""", command):
                found.ornate.append((command, re.sub(r"""["'\\]""", "", command)))
    return found
