"""What lets calls run unasked: the allow rules, Claude Code's defaults, the mode, the sandbox and hooks."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, partial
from typing import NamedTuple

from permlint import data
from permlint.analysis.region import Grant, Region, Veto
from permlint.analysis.shell_files import folder_language, shell_rules
from permlint.model import tools
from permlint.model.call import Call
from permlint.model.command_pattern import command_pattern
from permlint.model.file_access import accepts_edits
from permlint.model.language import EVERYTHING, FRESH, Glob, Language
from permlint.model.permissions import Permissions
from permlint.model.rule import Rule, parse_rule
from permlint.model.shell.hazards import stops_wildcards
from permlint.model.shell.matching import is_suspended
from permlint.model.shell.read_only import rules_out, takes_any_arguments
from permlint.model.shell.sandbox import auto_allow_is_on, opts_out
from permlint.model.subjects import split_url
lazy from permlint.knowledge.commands import Commands
lazy from permlint.knowledge.spellings import Spellings
lazy from permlint.model.hook_approval import OTHER_TOOLS, Approval
lazy from permlint.model.hook_matcher import listed_names


class Opening(NamedTuple):
    """The calls of one tool that a grant may let run, where no guard stops them."""

    grant: Grant
    language: Language = EVERYTHING
    is_sure: bool = True  # it lets all of them run, but for Claude Code's own checks on syntax and files
    vetoes: tuple[Veto, ...] = ()
    tool: str = ""  # where they run through another tool than the region's

    @property
    def is_blanket(self) -> bool:
        """Whether it takes any call, and waives most of Claude Code's own checks."""
        return self.language is EVERYTHING


def near(permissions: Permissions, region: Region) -> Iterator[Opening]:
    """Those that may bear on a region."""
    if region.is_redirected:
        yield from _redirections(permissions, region)
    elif region.is_command:
        yield from _command_rules(permissions, region)
        yield from _command_defaults(permissions, region) if region.governed_as == "Bash" else ()
    else:
        near = permissions.near(region.tool, region.narrowest or EVERYTHING)
        yield from (Opening(rule, language) for rule, language in near if rule.kind == "allow")
        yield from _defaults(permissions, region.tool)
    if permissions.mode == "bypassPermissions" or permissions.classifies:
        yield Opening("mode", is_sure=not permissions.classifies)
    for approval in permissions.approvals:
        yield from _of_hook(permissions, approval, region)


def _of_hook(permissions: Permissions, approval: Approval, region: Region) -> Iterator[Opening]:
    tool = "Bash" if region.is_redirected else region.tool
    if tool != tools.BY_NAME and tool not in approval.tools:
        return
    if approval.condition:
        reach = permissions.reach(parse_rule(approval.condition, "allow"))
        if language := EVERYTHING if region.is_redirected else reach.get(region.governed_as):
            yield Opening(approval, language, is_sure=False)
    elif tool != tools.BY_NAME:
        yield Opening(approval)
    elif OTHER_TOOLS in approval.tools and not (names := listed_names(approval.matcher)):
        yield Opening(approval, is_sure=not approval.matcher.strip(".*") and approval.tools >= tools.NAMES)
    else:
        named = {*approval.tools, *(names if OTHER_TOOLS in approval.tools and names else ())}
        yield from (
            Opening(approval, _exactly(name)) for name in sorted(named - {OTHER_TOOLS, *tools.PATTERNED})
        )


def of_rule(permissions: Permissions, rule: Rule, tool: str) -> Iterator[Opening]:
    """What one allow rule opens for the calls that a tool's rules govern."""
    if rule.content is None and rule.tool == "Monitor" and tool == "Bash":
        language: Language | None = EVERYTHING
    else:
        language = permissions.reach(rule).get(tool)
    if language is None or (tool == "Bash" and is_suspended(permissions, rule)):
        return
    if tool == "Bash" and not rule.is_whole_tool:
        yield Opening(rule, language, vetoes=(stops_wildcards,))
    else:
        yield Opening(rule, language, tool=rule.tool if tool == "Bash" else "")


def _command_rules(permissions: Permissions, region: Region) -> Iterator[Opening]:
    tool = region.governed_as
    if region.spelled and region.spelled[0].names is not None and tool == "Bash":
        rules = _allows_for(permissions, region.spelled[0])
    else:
        rules = [
            rule for rule, _ in permissions.near(tool, region.narrowest or EVERYTHING) if rule.kind == "allow"
        ]
    for rule in (*rules, *(_monitor_allows(permissions) if tool == "Bash" else ())):
        stem = _plain_start(rule.content or "") if rule.tool == "Bash" else ""
        if all(automaton.after(stem) for automaton in region.spelled):
            yield from of_rule(permissions, rule, tool)


@lru_cache(maxsize=1 << 15)
def _plain_start(content: str) -> str:
    """The whole words with which each command of a pattern starts, unless it has any shell syntax."""
    if not re.fullmatch(r"[\w./=:@*+-]+( [\w./=:@*+-]+)*", content):
        return ""
    language = command_pattern(content).language
    texts = (text + " " for text in language.instances(FRESH))
    return language.prefix + " " * all(text.startswith(language.prefix + " ") for text in texts)


def _monitor_allows(permissions: Permissions) -> list[Rule]:
    return [rule for rule in permissions.matching(tools.BY_NAME, "Monitor") if rule.kind == "allow"]


def _allows_for(permissions: Permissions, spellings: Spellings) -> list[Rule]:
    """The Bash allows that name one of the automaton's programs, or leave the program open."""
    index = _by_program(permissions, spellings.commands)
    found = {entry for name in (*(spellings.names or ()), FRESH) for entry in index.get(name, ())}
    return [rule for _, rule in sorted(found)]


@lru_cache(maxsize=16)
def _by_program(permissions: Permissions, commands: Commands) -> dict[str, list[tuple[int, Rule]]]:
    index: dict[str, list[tuple[int, Rule]]] = {}
    for number, rule in enumerate(permissions.rules):
        if rule.kind == "allow" and rule.tool == "Bash":
            for name in commands.programs_in(rule.content or "*"):
                index.setdefault(name, []).append((number, rule))
    return index


def _command_defaults(permissions: Permissions, region: Region) -> Iterator[Opening]:
    call = Call(
        "Bash", {region.parameter[0]: region.parameter[1] in ("true", "*")} if region.parameter else {}
    )
    if opts_out(permissions, call):
        return
    yield from _compatible(_built_in(accepts_edits(permissions)), region)
    if auto_allow_is_on(permissions):
        yield Opening("sandbox", vetoes=(stops_wildcards,))


def _compatible(known: Sequence[Opening], region: Region) -> Sequence[Opening]:
    stem = region.narrowest.prefix if region.narrowest else ""
    if region.spelled and region.spelled[0].names is not None:
        known = _of_programs(known, region.spelled[0].names)
    elif region.spelled:
        known = _starting(known, region.spelled[0])
    return [
        one for one in known if stem.startswith(one.language.prefix) or one.language.prefix.startswith(stem)
    ]


@lru_cache(maxsize=1 << 10)
def _of_programs(known: Sequence[Opening], names: tuple[str, ...]) -> list[Opening]:
    return [one for name in names for one in known if one.language.prefix.partition(" ")[0] == name]


@lru_cache(maxsize=1 << 8)
def _starting(known: Sequence[Opening], spellings: Spellings) -> list[Opening]:
    return [one for one in known if spellings.after(one.language.prefix + " ")]


class _Openings(list[Opening]):
    """A list that is its own key in a cache."""

    __hash__ = object.__hash__  # type: ignore[assignment]


@cache
def _built_in(accepts_edits: bool) -> Sequence[Opening]:
    """The commands that need no rule. A read-only `xargs` runs only what is read-only without it."""
    found = _Openings(
        Opening(
            "read-only",
            _with_arguments(name),
            takes_any_arguments(name),
            (stops_wildcards, partial(rules_out, name)),
        )
        for name in data.load("rules/shell-read-only.yaml")["commands"]
        if name != "xargs"
    )
    edits = data.load("rules/shell.yaml")["accepted_edits"] if accepts_edits else {}
    found += (
        Opening("mode", _with_arguments(name), arguments == "(?s).*") for name, arguments in edits.items()
    )
    return found


def _with_arguments(name: str) -> Glob:
    return command_pattern(name + " *").language


def _redirections(permissions: Permissions, region: Region) -> Iterator[Opening]:
    yield from (Opening(rule, paths) for rule, paths in shell_rules(permissions, region, "allow"))
    yield from _in_working_directories(permissions, region.tool == "Edit")
    whole = (rule for rule in permissions.matching("Bash", "") if rule.is_whole_tool and rule.kind == "allow")
    yield from (
        Opening(rule)
        for rule in (*whole, *_monitor_allows(permissions))
        if not is_suspended(permissions, rule)
    )
    if auto_allow_is_on(permissions):
        yield Opening("sandbox")


def _in_working_directories(permissions: Permissions, writes: bool) -> Iterator[Opening]:
    if not writes or accepts_edits(permissions):
        grant: Grant = "mode" if writes else "default"
        yield from (Opening(grant, folder_language(folder)) for folder in permissions.directories)
        yield from (Opening(grant, _exactly(folder.lower())) for folder in permissions.directories[1:])


def _defaults(permissions: Permissions, tool: str) -> Iterator[Opening]:
    """The folders of Claude Code's own notes are left out: no setting is at fault for them."""
    match tools.syntax_of(tool):
        case "path":
            yield from _in_working_directories(permissions, tools.PATTERNED[tool].writes)
        case "domain":
            for address in data.load("rules/access.yaml")["preapproved_hosts"]:
                if "/" not in address:
                    yield Opening("default", _exactly(split_url(address)[0]))
        case "agent":
            yield Opening("default")


@lru_cache(maxsize=1 << 9)
def _exactly(text: str) -> Glob:
    return Glob((text,))
