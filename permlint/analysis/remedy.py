"""The few edits after which none of some calls runs unasked through one grant. Each remedy is proved."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from permlint.analysis.calls import Calls
from permlint.analysis.decisions import granted_by
from permlint.analysis.guarding import Guards, caught, commands_of, denies_for, guards_for, usual_commands
from permlint.analysis.region import Grant
from permlint.analysis.search import is_empty
from permlint.knowledge.base import Knowledge
from permlint.model.call import bash
from permlint.model.command_pattern import command_pattern
from permlint.model.decide import decide
from permlint.model.permissions import Permissions
from permlint.model.rule import Rule, parse_rule, write_rule


class Remedy(NamedTuple):
    narrowed: tuple[Rule, str | None] | None = None  # an allow, and what to write for it; None to remove it
    guards: Guards = ()  # to add
    setting: tuple[tuple[str, ...], Any] | None = None  # a key path and its value
    stops: tuple[str, ...] = ()  # everyday commands that would no longer run unasked


def remedy_for(
    knowledge: Knowledge, permissions: Permissions, sets: Sequence[Calls], grant: Grant
) -> Remedy | None:
    """Of the remedies that are proved to empty all these sets, the one that stops the least."""
    allow = grant if isinstance(grant, Rule) else None
    usual = usual_commands(knowledge, commands_of(grant), sets)
    options = list(_narrowings(knowledge, permissions, sets, allow, usual)) if allow else []
    if all(option.stops for option in options) and (
        guards := guards_for(knowledge, permissions, sets, grant)
    ):
        options.append(Remedy(guards=guards, stops=caught(usual, guards)))
    if not options and allow:  # without the grant, it lets nothing run
        options.append(Remedy((allow, None), stops=tuple(usual)))
    if options:
        return _with_real_stops(permissions, min(options, key=lambda option: len(option.stops)))
    if grant == "sandbox":
        return Remedy(setting=(("sandbox", "autoAllowBashIfSandboxed"), False))
    return Remedy(setting=(("permissions", "defaultMode"), "default")) if grant == "mode" else None


def denial_of(knowledge: Knowledge, permissions: Permissions, calls: Calls) -> Remedy | None:
    """The deny rules that take all of some calls."""
    usual = usual_commands(knowledge, "*", [calls])
    denies = denies_for(permissions, calls, usual)
    return (
        _with_real_stops(permissions, Remedy(guards=denies, stops=caught(usual, denies))) if denies else None
    )


def _narrowings(
    knowledge: Knowledge, permissions: Permissions, sets: Sequence[Calls], allow: Rule, usual: Sequence[str]
) -> Iterator[Remedy]:
    """The allow without its wildcard, if it names more than a subcommand; or one from `rules/`."""
    pattern = command_pattern(commands_of(allow))
    start = pattern.language.prefix.strip()
    if not start or pattern.form == "exact" or not pattern.language.matches(start):
        return
    program = knowledge.commands.program(start.partition(" ")[0])
    contents = [start] if knowledge.group(start) != start else []
    contents += [program.narrower] if program and program.narrower else []
    for content in filter(pattern.language.matches, contents):
        rule = allow.rewritten(write_rule("Bash", content))
        if all(is_empty(calls & granted_by(permissions.with_grants([rule]), rule)) for calls in sets):
            kept = command_pattern(content).language
            yield Remedy((allow, rule.text), stops=tuple(one for one in usual if not kept.matches(one)))


def _with_real_stops(before: Permissions, remedy: Remedy) -> Remedy:
    """Of the commands that its patterns catch, only those that run unasked today and would not then."""
    running = [command for command in remedy.stops if decide(before, bash(command)).verdict == "allow"]
    if remedy.narrowed and running:
        old, text = remedy.narrowed
        kept = [rule for rule in before.rules if rule != old]
        after = before.with_rules([*kept, *([parse_rule(text, "allow")] if text else ())])
        running = [command for command in running if decide(after, bash(command)).verdict != "allow"]
    return remedy._replace(stops=tuple(running))
