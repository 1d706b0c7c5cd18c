"""Searching for a call that gets a given verdict, or showing that there is none.

A verdict depends on the strongest kind of rule that matches and on Claude Code's defaults. So a region is cut
along those lines, and `decide` judges calls from each piece.
"""

import json
from collections.abc import Collection, Iterator, Sequence
from itertools import chain

from permlint import data
from permlint.model import tools
from permlint.model.call import Call, Verdict, Witness
from permlint.model.command_pattern import literal_of
from permlint.model.decide import witness
from permlint.model.defaults import representatives, unasked_commands
from permlint.model.language import Language
from permlint.model.permissions import Permissions
from permlint.model.region import Region
from permlint.model.rule import KINDS, Kind, Rule
from permlint.model.search import Undecided
from permlint.model.subjects import call_for

# The pieces of a region, by the strongest kind of rule that matches; None where no rule does.
Piece = Kind | None
PIECES: tuple[Piece, ...] = (None, "allow", "ask", "deny")

# A wildcard may have to close a quote, give a wrapper its operand, or hold a command of its own.
AWKWARD_FILLERS = ("5", "ls", "5 ls", "5 example", 'example"', "example'", "example example")


def find(
    permissions: Permissions,
    inside: Sequence[Rule],
    verdicts: Collection[Verdict],
    outside: Sequence[Rule] = (),
    tools: Collection[str] = (),
) -> Witness | None:
    """The first of `witnesses`."""
    return next(witnesses(permissions, inside, verdicts, outside, tools), None)


def witnesses(
    permissions: Permissions,
    inside: Sequence[Rule],
    verdicts: Collection[Verdict],
    outside: Sequence[Rule] = (),
    tools: Collection[str] = (),
) -> Iterator[Witness]:
    """Calls with one of these verdicts that every `inside` rule matches and no `outside` rule does.

    To yield none shows that there is none; past the budget it raises Undecided. `tools` narrows the search.
    """
    fillers = AWKWARD_FILLERS if "allow" in verdicts else ()
    pieces = PIECES if "deny" in verdicts else PIECES[:-1]
    inputs: list[dict[str, object]] = next(filter(None, map(parameter_inputs, inside)), [{}])
    wanted = [
        permissions.reach(rule.rewritten(rule.tool) if parameter_inputs(rule) else rule) for rule in inside
    ]
    unwanted = [permissions.reach(rule) for rule in outside]
    for tool in wanted[0]:
        if all(tool in reach for reach in wanted) and (not tools or tool in tools):
            excluded = tuple(reach[tool] for reach in unwanted if tool in reach)
            region = Region(tool, tuple(reach[tool] for reach in wanted), excluded)
            for call in chain(
                spelled_out(permissions, region), samples(permissions, region, pieces, fillers)
            ):
                found = (witness(permissions, Call(call.tool, {**call.input, **more})) for more in inputs)
                yield from (each for each in found if each.verdict in verdicts)


def samples(
    permissions: Permissions,
    region: Region,
    pieces: Sequence[Piece] = PIECES,
    fillers: Sequence[str] = (),
    thorough: bool = True,
) -> Iterator[Call]:
    """Calls for every way in which these pieces of a region are decided.

    If a part was past the budget, it raises Undecided once the other parts have had their turn.
    """
    near = permissions.near(region.tool, region.narrowest)
    is_settled = True
    for piece in pieces:
        for calls in _parts(permissions, region, piece, near, fillers, thorough):
            try:
                yield from calls
            except Undecided:
                is_settled = False
    if thorough and not is_settled:
        raise Undecided


def _parts(
    permissions: Permissions,
    region: Region,
    piece: Piece,
    near: Sequence[tuple[Rule, Language]],
    fillers: Sequence[str],
    thorough: bool,
) -> Iterator[Iterator[Call]]:
    stronger = KINDS[: KINDS.index(piece)] if piece else KINDS
    rest = region.without(language for rule, language in near if rule.kind in stronger)
    if piece is None:
        yield representatives(permissions, rest, fillers, thorough)
        if region.tool == "Bash" and not rest.is_empty:
            yield unasked_commands(rest, fillers)
        return
    languages = [language for rule, language in near if rule.kind == piece]
    if len(languages) < 2 or not thorough or not rest.is_empty:
        for language in languages:
            yield representatives(permissions, rest.within(language), fillers, thorough)


def spelled_out(permissions: Permissions, region: Region) -> Iterator[Call]:
    """The commands of a region that an ask rule spells out. They prompt even under a wildcard deny."""
    for rule, _ in permissions.near(region.tool, region.narrowest) if region.tool == "Bash" else ():
        literal = rule.kind == "ask" and literal_of(rule)
        if literal and region.has(literal):
            yield call_for(permissions, region.tool, literal)


def parameter_inputs(rule: Rule) -> list[dict[str, object]]:
    """Inputs that a `Tool(parameter:value)` rule matches; none for any other rule."""
    if not rule.parameter or rule.fault:
        return []
    name, pattern = rule.parameter
    if rule.tool in tools.PATTERNED and name not in data.load("rules/parameters.yaml")[rule.tool]:
        return []
    fillers = ("true", "example", "zq7") if pattern == "*" else ("", "example", "zq7")
    return [
        {name: _typed(text)} for text in dict.fromkeys(pattern.replace("*", filler) for filler in fillers)
    ]


def _typed(text: str) -> object:
    is_number = text.isascii() and text.isdigit() and text[0] != "0" and len(text) < 16
    return json.loads(text) if is_number or text in ("true", "false") else text
