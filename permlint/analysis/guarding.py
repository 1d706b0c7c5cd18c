"""The guards after which none of some calls escapes. Each list is proved by the search."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import islice

from permlint.analysis.calls import Calls
from permlint.analysis.decisions import granted_by, guarded
from permlint.analysis.region import Grant
from permlint.analysis.relations import covering
from permlint.analysis.search import Found, Proved, find, is_empty
from permlint.analysis.sets import Typed, performing
from permlint.knowledge.base import Knowledge
from permlint.knowledge.programs import Entry
from permlint.model.call import bash
from permlint.model.command_pattern import command_pattern
from permlint.model.hook_approval import Approval
from permlint.model.permissions import Permissions
from permlint.model.place import Site
from permlint.model.rule import GUARDS, Rule, parse_rule

type Guards = tuple[Rule, ...]

_MOST_GUARDS = 40
_MOST_BEHIND_RUNNER = 4  # guards that name a command behind a runner; one that needs more is better narrowed
_ANYWHERE = Site("/project", "/home/user")
_LOOSEST = frozendict(permissions={"additionalDirectories": ["/"]})


def commands_of(grant: Grant) -> str:
    """The pattern of the commands that a grant may let run."""
    return (grant.content or "*") if isinstance(grant, Rule) and grant.tool == "Bash" else "*"


def usual_commands(knowledge: Knowledge, content: str, sets: Sequence[Calls]) -> list[str]:
    """The everyday commands of a pattern, less those that are meant to be stopped."""
    commands = knowledge.usual_commands(content)
    for calls in sets:
        if isinstance(calls, Typed):
            commands = [command for command in commands if not calls.spellings.has(command)]
        else:
            commands = [command for command in commands if not calls.has(bash(command))]
    return commands


def caught(commands: Sequence[str], guards: Sequence[Rule]) -> tuple[str, ...]:
    languages = [command_pattern(rule.content or "*").language for rule in guards if rule.tool == "Bash"]
    return tuple(command for command in commands if any(one.matches(command) for one in languages))


def guards_for(knowledge: Knowledge, permissions: Permissions, sets: Sequence[Calls], grant: Grant) -> Guards:
    """Guards that close these sets. None if they are not proved enough, or leave nothing of the allow."""
    content, found = commands_of(grant), dict[Rule, None]()
    if "*" in content.removesuffix("*"):
        return ()  # a wildcard in the middle can stand for any command
    allow = _as_allow(permissions, grant)
    for calls in (part for whole in sets for part in whole.parts):
        if isinstance(calls, Typed) and calls.entries and allow:
            more = _for_entries(knowledge.shared, calls.entries, calls.spellings.is_wrapped, allow.text)
            if more and not isinstance(grant, Rule) and grant != "sandbox":  # it reaches the other shell too
                more += tuple(rule.rewritten(rule.text.replace("Bash", "PowerShell", 1)) for rule in more)
                if not is_empty(calls & granted_by(permissions.with_grants([*found, *more]), grant)):
                    return ()
        else:
            usual = usual_commands(knowledge, content, sets)
            anywhere = allow is not None and allow.is_whole_tool and not isinstance(calls, Typed)
            so_far = permissions.with_grants(found)
            more = _closed(so_far, calls, lambda after: granted_by(after, grant), usual, anywhere=anywhere)
        if more is None:
            return ()
        found |= dict.fromkeys(more)
    guards = _without_covered(permissions, tuple(found))
    kills_allow = isinstance(grant, Rule) and covering(permissions.with_grants(guards), grant, GUARDS)
    return () if kills_allow or len(guards) > _MOST_GUARDS else guards


def denies_for(permissions: Permissions, calls: Calls, usual: Sequence[str]) -> Guards | None:
    return _closed(permissions, calls, lambda after: ~guarded(after, "deny"), usual, denies=True)


def _as_allow(permissions: Permissions, grant: Grant) -> Rule | None:
    """The allow rule that lets at least as many commands run as a grant does."""
    if isinstance(grant, Rule):
        return grant
    is_open = permissions.classifies or permissions.mode == "bypassPermissions"
    is_blanket = grant == "sandbox" or isinstance(grant, Approval) or (grant == "mode" and is_open)
    return parse_rule("Bash", "allow") if is_blanket else None


@lru_cache(maxsize=1 << 12)
def _for_entries(knowledge: Knowledge, entries: tuple[Entry, ...], wrapped: bool, text: str) -> Guards | None:
    """Proved for the allow alone, with every folder open, so it holds in any project.

    A search slows with each guard, so the forms of the allow's own program are closed one by one.
    """
    allow = parse_rule(text, "allow")
    permissions, content = alone(allow), commands_of(allow)
    usual = usual_commands(knowledge, content, [performing(knowledge, entries, wrapped)])
    program = knowledge.commands.name_of(command_pattern(content).language.prefix.partition(" ")[0])
    own = [entry for entry in entries if program in ("", entry.program.name)]
    others = [entry for entry in entries if entry not in own]
    found: dict[Rule, None] = {}
    for group in (*([entry] for entry in own), *filter(None, [others])):
        calls, anywhere = performing(knowledge, group, wrapped), wrapped and allow.is_whole_tool
        more = _closed(permissions, calls, lambda after: granted_by(after, allow), usual, anywhere=anywhere)
        found |= dict.fromkeys(more or ())
        if more is None or sum(map(_looks_inside, found)) > _MOST_BEHIND_RUNNER:
            return None
    return _without_covered(permissions, tuple(found))


def _looks_inside(guard: Rule) -> bool:
    """Whether a guard names a program behind a wildcard, as `uv *run *git*push*` and `*git push*` do."""
    content = guard.content or ""
    return content.startswith("*") or content.partition(" *")[2][:1].isalpha()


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
            if not anywhere or "(*" in rules[0].text or rules[0].tool != "Bash"
        ]
        options.sort(key=lambda rules: len(caught(usual, rules)))
        stopping = (one for one in options if guarded(permissions.with_rules(one), "ask").has(answer.call))
        best = next(stopping, [])
        if set(best) <= set(guards) or len(guards) > _MOST_GUARDS:
            return None
        guards += best
        if sum(map(_looks_inside, guards)) > _MOST_BEHIND_RUNNER:
            return None
    return tuple(dict.fromkeys(guards)) if isinstance(answer, Proved) else None


def _without_covered(permissions: Permissions, guards: Guards) -> Guards:
    """Without those that another guard covers, and those for commands that no allow reaches."""
    kept, together = set(guards), permissions.with_grants(guards)
    allows = list(islice((rule for rule in permissions.rules if not rule.is_guard), 2))

    def stays(other: Rule) -> bool:
        return other in kept or other not in guards

    for rule in reversed(guards):
        is_apart = len(allows) == 1 and _are_apart(rule, allows[0])
        if is_apart or covering(together, rule, GUARDS[: GUARDS.index(rule.kind) + 1], where=stays):
            kept.remove(rule)
    return tuple(rule for rule in guards if rule in kept)


def _are_apart(guard: Rule, allow: Rule) -> bool:
    """Whether both name one program, and part ways after that."""
    own, other = (command_pattern(commands_of(rule)).language.prefix for rule in (guard, allow))
    is_same_program = " " in other and own.startswith(other.partition(" ")[0] + " ")
    return is_same_program and not own.startswith(other) and not other.startswith(own)


def alone(allow: Rule) -> Permissions:
    """One allow with every folder open. What is proved of it holds in any project."""
    return Permissions([allow], _ANYWHERE, _LOOSEST)
