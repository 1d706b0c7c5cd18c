"""The calls that rules match, and the commands that do something."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from permlint import data
from permlint.analysis.calls import Calls, in_parts
from permlint.analysis.region import Region
from permlint.model import tools
from permlint.model.call import Call
from permlint.model.decide import matches_parameter
from permlint.model.language import FRESH, Glob, Language, Letters, Token, Tokens
from permlint.model.permissions import Permissions
from permlint.model.reach import Reach
from permlint.model.rule import Kind, Rule, parse_rule
from permlint.model.subjects import subject_of
lazy from permlint.analysis.closers import closers
lazy from permlint.knowledge.base import Knowledge
lazy from permlint.knowledge.programs import Effect, Entry
lazy from permlint.knowledge.spellings import Spellings

_NAME: list[Token] = [Letters(" .*()/:", negated=True), Letters(" .*()/:", negated=True, repeats=True)]
_MCP_TOOL = Tokens([*"mcp__", *_NAME, *"__", *_NAME], ["mcp__*__*"])


def matching(permissions: Permissions, *rules: Rule, tools: Collection[str] = ()) -> Calls:
    """The calls whose subject, as it stands, one of these rules matches; only those of `tools`, if given."""
    return _Matching(permissions, rules, tools)


def performing(
    knowledge: Knowledge, entries: Iterable[Entry], wrapped: bool = True, invents: bool = True
) -> Calls:
    """The commands that have one of these forms, however they are spelled. See `Spellings`.

    All the spellings, which is the default, take in the project scripts that run such a command.
    """
    own = tuple(entries)
    calls = Typed(knowledge.spellings(own, wrapped, invents), own)
    return with_scripts(knowledge, calls) if wrapped and invents else calls


def with_scripts(knowledge: Knowledge, calls: Typed) -> Calls:
    """These commands, and those that start a project script which runs one."""
    scripts = knowledge.through_scripts(calls.spellings)
    return in_parts(calls, Typed(scripts)) if scripts else calls


def having(knowledge: Knowledge, *effects: Effect) -> Calls:
    """The commands that are known to have one of these effects."""
    return in_parts(*map(Typed, knowledge.languages_with(effects)))


def parameter_of(rule: Rule) -> tuple[str, str] | None:
    """The input and its pattern, if a guard is about one that the tool has."""
    if rule.fault or not rule.is_guard or not (parameter := rule.parameter):
        return None
    is_known = (
        rule.tool not in tools.PATTERNED or parameter[0] in data.load("rules/parameters.yaml")[rule.tool]
    )
    return parameter if is_known else None


def by_name(region: Region) -> Iterator[Region]:
    """Only a built-in tool or an MCP tool can be called, so a rule for any other name matches no call."""
    if region.tool != tools.BY_NAME:
        yield region
        return
    for name in (*tools.FACTS["prompting"], *tools.FACTS["free"]):
        if all(language.matches(name) for language in region.inside):
            yield region._replace(call=Call(name, {}))
    yield region.within(_MCP_TOOL)


class _Matching(Calls):
    def __init__(self, permissions: Permissions, rules: Sequence[Rule], only: Collection[str]) -> None:
        self._permissions, self._rules, self._only = permissions, rules, only

    def _reach(self, rule: Rule) -> Reach:
        reach = self._permissions.reach(rule.rewritten(rule.tool) if parameter_of(rule) else rule)
        return {tool: reach[tool] for tool in reach if tool in self._only} if self._only else reach

    def has(self, call: Call) -> bool:
        tool, subject = subject_of(self._permissions, call)
        return any(
            (language := self._reach(rule).get(tool))
            and language.matches(tools.fold(tool, subject))
            and (not parameter_of(rule) or matches_parameter(rule, call))
            for rule in self._rules
        )

    def within(self, region: Region) -> Iterator[Region]:
        for rule in self._rules:
            for tool, language in self._reach(rule).items():
                if region.governed_as in ("", tool) and not region.is_redirected:
                    parameter = parameter_of(rule) or region.parameter
                    part = region._replace(
                        tool=region.tool or tool, permissions=self._permissions, parameter=parameter
                    )
                    yield from by_name(part.within(language))

    def without(self, region: Region) -> Iterator[Region]:
        languages: list[Language] = []
        for rule in self._rules if not region.is_redirected else ():
            language = self._reach(rule).get(region.governed_as)
            if language and takes_parameter(rule, region):
                languages.append(language)
        yield region.without(languages)

    def closers(self, call: Call) -> Iterator[Sequence[Rule]]:
        # An ask for a path reaches no command.
        kinds: dict[str, Kind] = {"Read": "deny", "Edit": "deny"}
        yield from (
            [parse_rule(rule.text, kinds.get(rule.tool, "ask"))] for rule in self._rules if self.has(call)
        )


def takes_parameter(rule: Rule, region: Region) -> bool:
    """Whether a rule is about no parameter, or about all that the region's calls have."""
    own = parameter_of(rule)
    if own is None or region.parameter is None:
        return own is None
    return own[0] == region.parameter[0] and Glob(own[1].split("*")).matches(
        region.parameter[1].replace("*", FRESH)
    )


class Typed(Calls):
    """The commands of one automaton, through any tool that takes a command."""

    def __init__(self, spellings: Spellings, entries: tuple[Entry, ...] = ()) -> None:
        """`entries` are its forms, if it is made of just those."""
        self.spellings, self.entries = spellings, entries

    def has(self, call: Call) -> bool:
        command = call.input.get("command")
        is_command = tools.syntax_of(tools.governing(call.tool)) == "command"
        return is_command and isinstance(command, str) and self.spellings.has(command)

    def within(self, region: Region) -> Iterator[Region]:
        for tool in [region.tool] if region.tool else ("Bash", "PowerShell"):
            part = region._replace(tool=tool, spelled=(*region.spelled, self.spellings))
            if part.is_command:
                yield part

    def without(self, region: Region) -> Iterator[Region]:
        yield region._replace(unspelled=(*region.unspelled, self.spellings)) if region.is_command else region

    def closers(self, call: Call) -> Iterator[Sequence[Rule]]:
        lists = (
            closers(self.spellings, tools.governing(call.tool), call.input["command"])
            if self.has(call)
            else ()
        )
        yield from ([parse_rule(text, "ask") for text in texts] for texts in lists)
