"""Matchers that never fire."""

import re
from collections.abc import Iterator, Sequence

from permlint.checks.api import Finding, Fix, check
from permlint.checks.hooks.common import groups_of, hook, inert_level, safe_to_wake
from permlint.checks.hooks.matcher_parts import Dead, dead_parts, parts_of, rule_pieces
from permlint.checks.rules.unmatchable import flaw_in
from permlint.levels import Level
from permlint.model import tools
from permlint.model.hook_matcher import is_broken, listed_names, matches_everything, selects_tool
from permlint.model.hooks import EVENTS, FACTS, Group
from permlint.phrases import quoted
from permlint.sources.edit import Append, Edit, Put
from permlint.sources.project import Project

_REFUSE = "echo 'ask first' >&2; exit 2"


@check(
    "rule-syntax-matcher",
    "error",
    security=8.0,
    bad=hook(_REFUSE, matcher="Bash(git push *)"),
    good=hook(_REFUSE, matcher="Bash", **{"if": "Bash(git push *)"}),
)
def rule_syntax_matcher(project: Project) -> Iterator[Finding]:
    """A permission rule where a hook's matcher belongs.

    A matcher is compared with the tool's name alone. `Bash(git push *)` is read as a regex, which `Bash` does
    not match, so the hook never runs. The rule belongs in the handler's `if`. The fix moves it there; it is
    safe if the hook is inline and can only refuse.
    """
    for group in groups_of(project):
        pieces = rule_pieces(group.matcher) if EVENTS[group.event].has_tool else []
        if not pieces:
            continue
        tool, content = next(piece for piece in pieces if piece[1] is not None)
        rule = f"{tool}({content})"
        help = f"match `{tool}`, and put `{rule}` in the handler's `if`"
        if content in ("*", "**"):
            help = f"write `{tool}`"
        elif tool not in FACTS["condition_tools"]:
            help = f"match `{tool}`, and have the hook test its input"
        message = f"this hook never runs for `{rule}`: a matcher sees only the tool's name"
        yield Finding(group.place.child("matcher"), message, help, fix=_move_to_condition(group, pieces))


def _move_to_condition(group: Group, pieces: Sequence[tuple[str, str | None]]) -> Fix | None:
    """`if` holds one rule, so each further alternative gets a copy of the handlers."""
    conditions = [_condition(tool, content) for tool, content in pieces]
    if not all(conditions):
        return None
    matcher = "|".join(dict.fromkeys(tool for tool, _ in pieces))
    edits: list[Edit] = [Put(group.place.child("matcher"), matcher)]
    description = f"match `{matcher}`"
    if any("(" in condition for condition in conditions):
        if any("if" in handler.fields for handler in group.handlers):
            return None
        first, *others = dict.fromkeys(conditions)
        description += f", and test {quoted([first, *others])} with `if`"
        for handler in group.handlers:
            edits.append(Put(handler.place.child("if"), first))
            edits += (Append(group.place.child("hooks"), {**handler.fields, "if": other}) for other in others)
    guessed = any(".*" in (content or "") for _, content in pieces)
    return Fix(description, not guessed and safe_to_wake(group.handlers), tuple(edits))


def _condition(tool: str, content: str | None) -> str:
    """The `if` that does what an alternative meant; "" if there is none."""
    if content in (None, "*", "**"):
        return tool if re.fullmatch(r"[\w-]+", tool) else ""
    if not content or tool not in FACTS["condition_tools"] or re.search(r"[|&\\^]", content):
        return ""
    content = content.replace(".*", "*") if tools.syntax_of(tool) == "command" else content
    return "" if flaw_in(tool, content, True) else f"{tool}({content})"


@check(
    "dead-matcher",
    "error",
    security=7.5,
    bad=hook(_REFUSE, matcher="edit|write"),
    good=hook(_REFUSE, matcher="Edit|Write"),
    yields_to=("rule-syntax-matcher",),
)
def dead_matcher(project: Project) -> Iterator[Finding]:
    """A matcher, or one of its alternatives, that nothing can match.

    A matcher of plain names is split at `|` and `,` and compared exactly, so `edit`, `Edit Write` and
    `mcp__github` match no tool. Any other matcher is a JavaScript regex, and never fires if it does not
    compile. It is an error on PreToolUse and a warning elsewhere. A matcher on an event that takes none is a
    note, and so is a dead name beside the live one that it stands for.
    """
    for group in groups_of(project):
        matcher, event, at = group.matcher, EVENTS[group.event], group.place.child("matcher")
        if matches_everything(matcher) or matcher == ".*":
            continue
        if not event.tests:
            message = f"{group.event} takes no matcher: `{matcher}` is ignored, and the hook runs every time"
            yield Finding(at, message, "remove the matcher", "note")
        elif (
            event.tests != "file name" and listed_names(matcher, event.narrow) is None and is_broken(matcher)
        ):
            message = f"this hook never runs: `{matcher}` is not a valid JavaScript regex"
            yield Finding(at, message, _regex_help(matcher), inert_level(group.event))
        elif dead := dead_parts(matcher, group.event):
            yield _report(project, group, dead)


def _regex_help(matcher: str) -> str:
    if matcher.startswith("(?i)"):
        return "there is no `(?i)`: write each name in its own case"
    return "list names as in `Edit|Write`, write `.*` for any text, and test paths and commands with `if`"


def _report(project: Project, group: Group, dead: Sequence[Dead]) -> Finding:
    at, parts = group.place.child("matcher"), parts_of(group.matcher, EVENTS[group.event])
    whole = len(dead) == len(parts)
    harmful = [part for part in dead if not _is_spare(project, group, part, whole)]
    first = next((part for part in harmful if not part.doubtful), (harmful or dead)[0])
    level: Level = inert_level(group.event) if harmful and not first.doubtful else "note"
    if whole and not first.doubtful:
        message = f"this hook never runs, for `{first.text}` matches nothing: {first.cause}"
    else:
        message = f"`{first.text}` in this matcher matches nothing: {first.cause}"
    if not harmful:
        return Finding(at, message, "remove it: the rest of the hooks do the work", level)
    if first.doubtful or not all(part.meant for part in harmful):
        return Finding(at, message, _help(group, first), level)
    matcher = _with_meant(group.matcher, harmful)
    safe = all(part.sure for part in harmful) and safe_to_wake(group.handlers)
    fix = Fix(f"write `{matcher}`", safe, (Put(at, matcher),))
    return Finding(at, message, fix.description, level, fix=fix)


def _help(group: Group, part: Dead) -> str:
    if part.doubtful:
        return "check the spelling; if the name is newer than permlint, or an MCP tool's, all is well"
    if EVENTS[group.event].has_tool:
        return "match on tool names, and test commands and paths with the handler's `if`"
    return "name what the event can have, or remove the matcher"


def _is_spare(project: Project, group: Group, part: Dead, whole: bool) -> bool:
    """Whether nothing is lost: a retired name beside live ones, or a slip beside what it stands for."""
    if not EVENTS[group.event].has_tool:
        return False
    if part.text in tools.RETIRED and not whole:
        return True
    if part.meant not in tools.NAMES:
        return False
    work = [handler.fields for handler in group.handlers]
    return any(
        other.event == group.event
        and [handler.fields for handler in other.handlers] == work
        and selects_tool(other.matcher, part.meant or "")
        for other in groups_of(project)
    )


def _with_meant(matcher: str, dead: Sequence[Dead]) -> str:
    """Commas become bars, since a replacement may turn a list of names into a regex."""
    meant = {part.text: part.meant or "" for part in dead}
    names = listed_names(matcher)
    if "*" in meant.values():
        return "*"
    if names is not None:
        return "|".join(dict.fromkeys(meant.get(name, name) for name in names))
    wrong = "|".join(map(re.escape, meant))
    return re.sub(rf"(?<![^|(^:])(?:{wrong})(?![^|)$])", lambda found: meant[found[0]], matcher)
