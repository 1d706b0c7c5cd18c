"""The one search: whether a set of calls is empty."""

import json
from collections.abc import Iterator
from copy import copy
from functools import lru_cache, partial
from itertools import islice, product, tee
from typing import Literal, NamedTuple

from permlint.analysis.calls import Calls
from permlint.analysis.letter_search import subjects
from permlint.analysis.region import EVERY_CALL, Grant, Region
from permlint.errors import Undecided
from permlint.model import tools
from permlint.model.call import Call, bash
from permlint.model.language import EVERYTHING, FRESH, Glob
from permlint.model.subjects import call_for
lazy from permlint.analysis.examples import examples
lazy from permlint.analysis.shell_files import fails_file_check, redirections
lazy from permlint.analysis.word_search import Query, commands

_MOST_CANDIDATES = 12

TOO_INTRICATE = "the rules are too intricate to compare"
UNCONFIRMED = "no call was found that shows it, and none could be ruled out"


class Found(NamedTuple):
    call: Call
    grant: Grant | None = None  # what lets it run, where the set asks for that


class Proved(NamedTuple):
    """There is no such call."""


class Unknown(NamedTuple):
    reason: str
    grant: Grant | None = None


type Effort = Literal["proof", "witness"]
type Answer = Found | Proved | Unknown


def find(calls: Calls) -> Answer:
    """A call of the set, the proof that it has none, or the reason why neither was reached."""
    doubt: Answer = Proved()
    for answer in find_each(calls):
        if isinstance(answer, Found):
            return answer
        doubt = answer
    return doubt


def find_each(calls: Calls, effort: Effort = "proof") -> Iterator[Found | Unknown]:
    """An answer for each grant that lets some of the calls run. To yield none proves that the set is empty.

    A caller that can use only a witness spares the work that would turn an `Unknown` into a proof.
    """
    settled: set[Grant | None] = set()
    doubts: dict[Grant | None, Unknown] = {}
    try:
        for region in calls.within(EVERY_CALL):
            answer = None if region.grant in settled else _settle(calls, region, effort)
            if isinstance(answer, Found):
                settled.add(region.grant)
                yield answer
            elif answer is not None:
                doubts.setdefault(region.grant, answer)
    except Undecided:
        yield Unknown(TOO_INTRICATE)
    yield from (doubt for grant, doubt in doubts.items() if grant not in settled)


def is_empty(calls: Calls) -> bool:
    """Whether it is proved to be."""
    return next(find_each(calls), None) is None


def witness_of(calls: Calls) -> Call | None:
    """For callers to whom `Unknown` is as good as none: a finding needs a witness."""
    return next((found.call for found in witnesses(calls)), None)


def witnesses(calls: Calls) -> Iterator[Found]:
    return (answer for answer in find_each(calls, "witness") if isinstance(answer, Found))


def _settle(calls: Calls, region: Region, effort: Effort) -> Found | Unknown | None:
    """None if the region holds no call of the set."""
    is_doubtful = False
    try:
        for candidate in _candidates(region, effort):
            if candidate is None:
                is_doubtful = True
            elif call := next(filter(calls.has, _with_parameter(candidate, region)), None):
                return Found(call, region.grant)
    except Undecided:
        return Unknown(TOO_INTRICATE, region.grant)
    return Unknown(UNCONFIRMED, region.grant) if is_doubtful else None


def _candidates(region: Region, effort: Effort) -> Iterator[Call | None]:
    """Calls to try. A None among them says that the region may hold others."""
    if region.call:
        yield region.call
    elif not region.tool:
        yield None
    elif region.is_command:
        for text in _commands(region, effort):
            for command in _with_home(region, text) if text else ():
                yield Call(region.tool, {"command": command, **tools.sample_input(region.tool)})
            yield from [None] * (text is None)
    else:
        assert region.permissions
        for subject in subjects(region.tool, region.inside or [EVERYTHING], region.outside):
            call = call_for(region.permissions, region.tool, subject)
            yield from map(bash, redirections(region.permissions, call)) if region.is_redirected else [call]
            yield None


def _with_home(region: Region, command: str) -> list[str]:
    """A command with `~` is not read-only, and the same with the folder's name may be."""
    if region.file is None or region.checked_by is None or " ~/" not in command:
        return [command]
    return [command, command.replace(" ~/", f" {region.checked_by.site.home}/")]


def _commands(region: Region, effort: Effort) -> Iterator[str | None]:
    globs = [language.alternatives for language in region.inside if isinstance(language, Glob)]
    excluded = (*region.outside, *region.guards)
    for patterns in product(*globs):
        texts = [FRESH.join(pieces) for pieces in patterns]
        if exact := next((text for text in texts if FRESH not in text), None):
            yield exact
        elif not any(one.needle in text and one.matches(text) for text in texts for one in excluded):
            folds = tools.PATTERNED[region.governed_as].ignores_case
            query = Query(tuple(map(tuple, patterns)), region.spelled, region.vetoes, folds)
            yield from _open_commands(region, query, effort)


def _open_commands(region: Region, query: Query, effort: Effort) -> Iterator[str | None]:
    """Each round asks more, and is shared by fewer projects. One that finds nothing is a proof."""
    first = next(_remembered(query), None)
    if first is None:
        return
    yield from islice(examples(first), 1)
    query = query._replace(outside=region.outside, guards=region.guards, unspelled=region.unspelled)
    coarse = Query((*query.patterns, ("", region.needle, "")), outside=region.outside, guards=region.guards)
    if any(next(_remembered(one), None) is None for one in ([coarse, query] if region.needle else [query])):
        return
    for command in _remembered(query):
        yield from islice(examples(command), 2 if region.spelled else None)
    if effort == "witness":
        yield None
        return
    query = query._replace(hints=region.hints, is_thorough=True)
    if region.checked_by:
        query = query._replace(vetoes=(*query.vetoes, partial(fails_file_check, region.checked_by)))
    for command in islice(commands(query), _MOST_CANDIDATES):
        yield from examples(command)
        yield None


def _remembered(query: Query) -> Iterator[str]:
    for command in copy(_replay(query)):
        if command is None:
            raise Undecided
        yield command


@lru_cache(maxsize=1 << 12)
def _replay(query: Query) -> Iterator[str | None]:
    """The first few commands, to be copied. None stands for the end of the budget."""

    def first_few() -> Iterator[str | None]:
        try:
            yield from islice(commands(query), 3)
        except Undecided:
            yield None

    return tee(first_few(), 1)[0]


def _with_parameter(call: Call, region: Region) -> Iterator[Call]:
    if region.parameter is None:
        yield call
        return
    name, pattern = region.parameter
    for filler in ("true" if pattern == "*" else "", "example", "zq7"):
        text = pattern.replace("*", filler)
        is_number = text.isascii() and text.isdigit() and text[0] != "0" and len(text) < 16
        value = json.loads(text) if is_number or text in ("true", "false") else text
        yield Call(call.tool, {**call.input, name: value})
