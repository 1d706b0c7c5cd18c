"""The few edits after which none of some calls runs unasked through one grant. Each remedy is proved."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from permlint.analysis.calls import Calls
from permlint.analysis.decisions import granted_by, guarded
from permlint.analysis.region import Grant
from permlint.analysis.relations import covering
from permlint.analysis.search import Found, Proved, find, is_empty
from permlint.analysis.sets import Typed, performing
from permlint.knowledge.base import Knowledge
from permlint.knowledge.programs import Entry
from permlint.model.call import Call, bash
from permlint.model.command_pattern import command_pattern
from permlint.model.decide import decide
from permlint.model.hook_approval import Approval
from permlint.model.permissions import Permissions
from permlint.model.place import Site
from permlint.model.rule import GUARDS, Rule, parse_rule, write_rule

type Guards = tuple[Rule, ...]

_MOST_GUARDS = 40
_MOST_BEHIND_RUNNER = 4  # guards; a runner that needs more is better narrowed
_ANYWHERE = Site("/project", "/home/user")
_LOOSEST = frozendict(permissions={"additionalDirectories": ["/"]})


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
    usual = _usual(knowledge, _commands_of(grant), sets)
    options = list(_narrowings(knowledge, permissions, sets, allow, usual)) if allow else []
    if all(option.stops for option in options) and (
        guards := guards_for(knowledge, permissions, sets, grant)
    ):
        options.append(Remedy(guards=guards, stops=_caught(usual, guards)))
    if not options and allow:  # without the grant, it lets nothing run
        options.append(Remedy((allow, None), stops=tuple(usual)))
    if options:
        return _with_real_stops(permissions, min(options, key=lambda option: len(option.stops)))
    if grant == "sandbox":
        return Remedy(setting=(("sandbox", "autoAllowBashIfSandboxed"), False))
    return Remedy(setting=(("permissions", "defaultMode"), "default")) if grant == "mode" else None


def denial_of(knowledge: Knowledge, permissions: Permissions, calls: Calls) -> Remedy | None:
    """The deny rules that take all of some calls."""
    usual = _usual(knowledge, "*", [calls])
    denies = _closed(permissions, calls, lambda after: ~guarded(after, "deny"), usual, denies=True)
    return (
        _with_real_stops(permissions, Remedy(guards=denies, stops=_caught(usual, denies))) if denies else None
    )


def _commands_of(grant: Grant) -> str:
    """The pattern of the commands that a grant may let run."""
    return (grant.content or "*") if isinstance(grant, Rule) and grant.tool == "Bash" else "*"


def _usual(knowledge: Knowledge, content: str, sets: Sequence[Calls]) -> list[str]:
    commands = knowledge.usual_commands(content)
    return [command for command in commands if not any(calls.has(bash(command)) for calls in sets)]


def _caught(usual: Sequence[str], guards: Sequence[Rule]) -> tuple[str, ...]:
    languages = [command_pattern(rule.content or "*").language for rule in guards if rule.tool == "Bash"]
    return tuple(command for command in usual if any(one.matches(command) for one in languages))


def _narrowings(
    knowledge: Knowledge, permissions: Permissions, sets: Sequence[Calls], allow: Rule, usual: Sequence[str]
) -> Iterator[Remedy]:
    """The allow without its wildcard, if it names more than a subcommand; or one from `rules/`."""
    pattern = command_pattern(_commands_of(allow))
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


def guards_for(knowledge: Knowledge, permissions: Permissions, sets: Sequence[Calls], grant: Grant) -> Guards:
    """Guards that close these sets. None if they are not proved enough, or leave nothing of the allow."""
    content, found = _commands_of(grant), dict[Rule, None]()
    if any(
        len(pieces) > 2 or pieces[-1]
        for pieces in command_pattern(content).language.alternatives
        if pieces[1:]
    ):
        return ()  # a wildcard in the middle can stand for any command
    is_open = permissions.classifies or permissions.mode == "bypassPermissions"
    stand_in = (
        grant.text
        if isinstance(grant, Rule)
        else "Bash"
        if grant == "sandbox" or isinstance(grant, Approval) or (grant == "mode" and is_open)
        else ""
    )
    for calls in (part for whole in sets for part in whole.parts):
        if isinstance(calls, Typed) and calls.entries and stand_in:
            more = _for_entries(knowledge.shared, calls.entries, calls.spellings.is_wrapped, stand_in)
        else:
            usual = _usual(knowledge, content, sets)
            anywhere = stand_in in ("Bash", "Bash(*)", "Monitor") and not isinstance(calls, Typed)
            more = _closed(
                permissions.with_grants(found),
                calls,
                lambda after: granted_by(after, grant),
                usual,
                anywhere=anywhere,
            )
        if more is None:
            return ()
        found |= dict.fromkeys(more)
    guards = _without_covered(permissions, tuple(found))
    kills_allow = isinstance(grant, Rule) and covering(permissions.with_grants(guards), grant, GUARDS)
    return () if kills_allow or len(guards) > _MOST_GUARDS else guards


@lru_cache(maxsize=1 << 12)
def _for_entries(knowledge: Knowledge, entries: tuple[Entry, ...], wrapped: bool, text: str) -> Guards | None:
    """Proved form by form, for the allow alone and with every folder open. So it holds in any project."""
    allow = parse_rule(text, "allow")
    alone = Permissions([allow], _ANYWHERE, _LOOSEST)
    usual = _usual(knowledge, _commands_of(allow), [performing(knowledge, entries, wrapped)])
    found: dict[Rule, None] = {}
    behind_runner: set[Rule] = set()
    for entry in entries:
        calls = performing(knowledge, [entry], wrapped)
        more = _closed(
            alone,
            calls,
            lambda after: granted_by(after, allow),
            usual,
            anywhere=wrapped and allow.is_whole_tool,
        )
        behind_runner |= {rule for rule in more or () if _names_inner(rule, entry)}
        if more is None or len(behind_runner) > _MOST_BEHIND_RUNNER:
            return None
        found |= dict.fromkeys(more)
    return _without_covered(alone, tuple(found))


def _names_inner(guard: Rule, entry: Entry) -> bool:
    return f"*{entry.program.name}" in guard.text


def _closed(
    permissions: Permissions,
    calls: Calls,
    escaping: Callable[[Permissions], Calls],
    usual: Sequence[str],
    denies: bool = False,
    anywhere: bool = False,
) -> Guards | None:
    """Each round guards all the spellings of the form that the last witness had. None without a proof.

    Where any wrapper may stand before a command, only guards that match `anywhere` in it are of use.
    """
    guards: list[Rule] = []
    while isinstance(answer := find(calls & escaping(permissions.with_grants(guards))), Found):
        options = [
            [rule._replace(kind="deny") if denies else rule for rule in rules]
            for rules in calls.closers(answer.call)
            if not anywhere or "(*" in rules[0].text or rules[0].tool in ("Read", "Edit")
        ]
        options.sort(key=lambda rules: len(_caught(usual, rules)))
        best = next((rules for rules in options if _stops(permissions, rules, answer.call)), [])
        if set(best) <= set(guards) or len(guards) > _MOST_GUARDS:
            return None
        guards += best
    return tuple(dict.fromkeys(guards)) if isinstance(answer, Proved) else None


def _stops(permissions: Permissions, rules: Sequence[Rule], call: Call) -> bool:
    return guarded(permissions.with_rules(rules), "ask").has(call)


def _without_covered(permissions: Permissions, guards: Guards) -> Guards:
    """Without those that another guard covers, and those for commands that no allow reaches."""
    kept, together = set(guards), permissions.with_grants(guards)
    allows = [rule for rule in permissions.rules if not rule.is_guard]

    def stays(other: Rule) -> bool:
        return other in kept or other not in guards

    for rule in reversed(guards):
        is_apart = len(allows) == 1 and _are_apart(rule, allows[0])
        if is_apart or covering(together, rule, GUARDS[: GUARDS.index(rule.kind) + 1], where=stays):
            kept.remove(rule)
    return tuple(rule for rule in guards if rule in kept)


def _are_apart(guard: Rule, allow: Rule) -> bool:
    """Whether both name one program, and part ways after that."""
    own, other = (command_pattern(_commands_of(rule)).language.prefix for rule in (guard, allow))
    is_same_program = " " in other and own.startswith(other.partition(" ")[0] + " ")
    return is_same_program and not own.startswith(other) and not other.startswith(own)


def _with_real_stops(before: Permissions, remedy: Remedy) -> Remedy:
    """Of the commands that its patterns catch, only those that run unasked today and would not then."""
    running = [command for command in remedy.stops if decide(before, bash(command)).verdict == "allow"]
    if remedy.narrowed and running:
        old, text = remedy.narrowed
        kept = [rule for rule in before.rules if rule != old]
        after = before.with_rules([*kept, *([parse_rule(text, "allow")] if text else ())])
        running = [command for command in running if decide(after, bash(command)).verdict != "allow"]
    return remedy._replace(stops=tuple(running))
