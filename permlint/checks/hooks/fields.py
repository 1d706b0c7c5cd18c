"""A hook's event, `if` and `timeout`."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any

from permlint.checks.api import Finding, Fix, check
from permlint.checks.hooks.common import handlers_of, hook, inert_level, safe_to_wake
from permlint.checks.hooks.matcher_parts import dead_parts, rule_pieces
from permlint.checks.rules.tools import intended_rules
from permlint.checks.rules.unmatchable import flaw_in, unquoted
from permlint.levels import Level
from permlint.model import tools
from permlint.model.hook_matcher import selects_tool
from permlint.model.hooks import EVENTS, FACTS, Handler, groups_in
from permlint.model.place import Place
from permlint.model.rule import Rule, parse_rule
from permlint.phrases import nearest
from permlint.sources.document import Document
from permlint.sources.edit import Put, Rename
from permlint.sources.project import Project


@check(
    "unknown-hook-event",
    "error",
    security=7.0,
    bad=hook("npm run lint", event="PreToolUsage"),
    good=hook("npm run lint", event="PreToolUse"),
    yields_to=("misplaced-key",),
)
def unknown_hook_event(project: Project) -> Iterator[Finding]:
    """Hooks under an event that Claude Code does not have.

    The entry is skipped, and the rest of the file applies. A near miss of a real event is an error. Any other
    name is a warning, since it may be newer than permlint.
    """
    for document in project.documents:
        hooks = document.get("hooks")
        for name in hooks if isinstance(hooks, dict) else ():
            if name not in EVENTS and not name.startswith(("//", "_", "$", "#")):
                yield _unknown_event(name, hooks, document.place.child("hooks", name))


def _unknown_event(name: str, hooks: dict[str, Any], place: Place) -> Finding:
    message = f"`{name}` is not a hook event, so nothing under it runs"
    folded = re.sub(r"[\W_]|hook$", "", name.lower())
    mistaken = next((event for event, names in FACTS["mistaken_events"].items() if folded in names), None)
    near = None if mistaken else nearest(folded, EVENTS)
    if not near:
        help = (
            f"the nearest event is `{mistaken}`"
            if mistaken
            else "use an event such as `PreToolUse` or `Stop`"
        )
        return Finding(place.key, message, help, "warning")
    fix = None
    # Under a real event, an entry of the wrong shape could get the whole file dropped.
    if near not in hooks and _is_well_formed(hooks[name], near):
        handlers = [handler for group in groups_in({near: hooks[name]}, place) for handler in group.handlers]
        safe = folded == near.lower() and safe_to_wake(handlers)
        fix = Fix(f"rename it `{near}`", safe, (Rename(place, near),))
    return Finding(place.key, message, f"write `{near}`", fix=fix)


def _is_well_formed(entries: Any, event: str) -> bool:
    return not Document("", json.dumps({"hooks": {event: entries}}, default=str).encode()).problems


@check(
    "dead-hook-condition",
    "error",
    security=7.5,
    bad=hook("npm run lint", **{"if": "git commit *"}),
    good=hook("npm run lint", **{"if": "Bash(git commit *)"}),
)
def dead_hook_condition(project: Project) -> Iterator[Finding]:
    """An `if` that can never hold, so that its handler never runs.

    `if` takes exactly one permission rule, for a tool that the matcher selects, on an event that has a tool.
    Unlike in `permissions`, `Edit(…)` does not cover the Write tool, an MCP tool needs its full name, and a
    domain, agent or skill in brackets is never tested. It is an error on PreToolUse and a warning elsewhere.
    """
    for handler in handlers_of(project):
        condition, at = handler.text("if"), handler.place.child("if")
        if condition and (flaw := _flaw_in_condition(handler, parse_rule(condition, "deny"))):
            cause, help, meant = flaw
            fix = Fix(f"write `{meant}`", False, (Put(at, meant),)) if meant else None
            message = f"this handler never runs: {cause}"
            yield Finding(at, message, fix.description if fix else help, inert_level(handler.event), fix=fix)


def _flaw_in_condition(handler: Handler, rule: Rule) -> tuple[str, str, str | None] | None:
    """The cause, the help, and the `if` that was meant."""
    text, tool = rule.text, rule.tool
    if not EVENTS[handler.event].has_tool:
        return f"{handler.event} has no tool call for `if` to test", "remove `if`, and test in the hook", None
    if re.search(r"\)\s*(?:[|,&]+|or|and|OR|AND)?\s*[A-Z]\w+\(|^[A-Z]\w+\s*[|,]\s*[A-Z]", text):
        return "`if` takes one rule, not a list", "write one handler for each rule", None
    if tools.is_mcp(tool):
        is_full_name = tool[5:].partition("__")[2] and re.fullmatch(r"[\w-]+", tool)
        if not is_full_name or not rule.is_whole_tool:
            return "`if` takes an MCP tool only by its full name", "select the tools with the matcher", None
    elif rule.fault == "brackets" or tool not in tools.NAMES:
        return _not_a_rule(rule)
    if _misses_tool(handler, tool):
        cause = f"its matcher `{handler.matcher}` does not select {tool}, which `if` asks for"
        return cause, "name the same tool in both", None
    return None if rule.is_whole_tool else _flaw_in_pattern(tool, rule.content or "")


def _not_a_rule(rule: Rule) -> tuple[str, str, str | None] | None:
    meant = [rule.text.strip()] if rule.text != rule.text.strip() else intended_rules(rule)[0]
    if not meant and not rule.fault and re.fullmatch(r"(?:[A-Z][a-z]+)+", rule.tool):
        return None  # a tool that may be newer than permlint
    first = next((text for text in meant if not parse_rule(text, "deny").fault and "&" not in text), None)
    help = "write one rule, such as `Bash(git push *)` or `Edit(*.ts)`"
    return f"`{rule.text}` is not a permission rule for any tool", help, first


def _misses_tool(handler: Handler, tool: str) -> bool:
    """A matcher that is itself at fault is reported as that. A Bash matcher also fires for Monitor."""
    matcher = handler.matcher
    if selects_tool(matcher, tool) is not False or "Monitor" in (tool + matcher):
        return False
    dead = dead_parts(matcher, handler.event)
    return not rule_pieces(matcher) and all(part.text in tools.RETIRED for part in dead)


def _flaw_in_pattern(tool: str, content: str) -> tuple[str, str, str | None] | None:
    if content and tool in FACTS["condition_ignores_pattern"]:
        return f"`if` tests no pattern for {tool}", f"match `{tool}`, and have the hook test its input", None
    if not content or tool not in FACTS["condition_tools"]:
        return None
    if re.search(r"\||&&", unquoted(content)):
        cause = "the pattern is tried on each command of a line, and `|` and `&&` are plain text in it"
        return cause, "write one handler for each pattern", None
    flaw = flaw_in(tool, content, True)
    if not flaw or flaw.level:
        return None
    meant = f"{tool}({flaw.meant[0]})" if len(flaw.meant) == 1 else None
    return flaw.cause, "write one handler for each pattern that you mean", meant


@check(
    "hook-timeout-unit",
    "warning",
    bad=hook("npm run lint", timeout=30000),
    good=hook("npm run lint", timeout=30),
)
def hook_timeout_unit(project: Project) -> Iterator[Finding]:
    """A `timeout` that was meant as milliseconds.

    A hook's timeout is in seconds, so `5000` lets a stuck hook hold up the session for 83 minutes. Round
    numbers of minutes and hours, such as 1800 and 3600, are taken as meant. On an `async` hook it is a note.
    """
    for handler in handlers_of(project):
        timeout, at = handler.fields.get("timeout"), handler.place.child("timeout")
        if not isinstance(timeout, int | float) or not 1000 <= timeout < 1e12:
            continue
        if timeout % 500 == 0 or (timeout > 10_000 and timeout % 3600):
            span = f"{timeout / 60:.0f} minutes" if timeout < 7200 else f"{timeout / 3600:.0f} hours"
            seconds = math.ceil(timeout / 1000)
            fix = Fix(f"write `{seconds}`", False, (Put(at, seconds),))
            level: Level | None = "note" if handler.fields.get("async") is True else None
            yield Finding(
                at, f"`timeout` is in seconds, so {timeout} is {span}", fix.description, level, fix=fix
            )
