"""Guards whose refusal stops nothing."""

import re
from collections.abc import Iterator

from permlint.checks.api import Finding, Fix, check
from permlint.checks.hooks.common import GUARD, command_handlers, hook, inert_level
from permlint.checks.hooks.sites import Defect, findings_in, rewritten
from permlint.model.hook_input import PROTOCOL
from permlint.model.hook_reply import sample_reply
from permlint.model.hooks import EVENTS, FACTS, Handler
from permlint.sources.edit import Remove
from permlint.sources.project import Project
lazy from permlint.sources.hook_code.facts import Conduct, Ending, shares_cause
lazy from permlint.sources.hook_code.replies import Answered
lazy from permlint.sources.hook_code.values import Route

_ON_INPUT = ("hit", "miss", "input")
_DENY = """echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"}}'"""
_BY_JSON = f"jq -r .tool_input.command | grep -q dropdb && {_DENY}; exit 0"


@check(
    "hook-cannot-block", "error", security=7.0, bad=hook(GUARD.replace("exit 2", "exit 1")), good=hook(GUARD)
)
def hook_cannot_block(project: Project) -> Iterator[Finding]:
    """A guard that refuses in a way that stops nothing.

    Only exit status 2 blocks. After `exit 1`, `sys.exit("…")` or an exception, Claude Code shows a notice and
    carries on, unless the handler has `onFailure: "block"`. An `exit 2` is lost in a pipeline or a subshell,
    and behind `|| true`. An `async` hook answers too late. It is an error on PreToolUse and a warning
    elsewhere. A script's own failure is no refusal; a guard that gives up for want of a program is a note.
    """
    yield from findings_in(project, _vain_refusals)
    for handler in command_handlers(project):
        if (
            handler.fields.get("async") is True
            and EVENTS[handler.event].blocks
            and _is_guard(project, handler)
        ):
            at, message = handler.place.child("async"), "this guard is `async`: nothing waits for its answer"
            fix = Fix("remove `async`", False, (Remove(at),))
            yield Finding(at, message, fix.description, inert_level(handler.event), fix=fix)


def _is_guard(project: Project, handler: Handler) -> bool:
    conduct = project.conduct(handler)
    if conduct and (any(one.status == 2 for one in conduct.endings) or _denies(conduct)):
        return handler.fields.get("asyncRewake") is not True
    if conduct and any(_is_refusal(handler, one) for one in conduct.endings):
        return True
    is_named_so = re.search(r"(?<![a-z])(block|deny|protect|guard)(?![a-z])", handler.line)
    return (
        handler.event == "PreToolUse"
        and bool(is_named_so)
        and not (conduct and conduct.scripts and not conduct.is_partial)
    )


def _denies(conduct: Conduct) -> bool:
    return any(one.reply.meant in ("deny", "ask") for one in conduct.replies)


def _says(kind: str, route: Route) -> bool:
    return bool(re.search(PROTOCOL[kind], route.said))


def _says_no(route: Route) -> bool:
    return _says("refusal", route) and not _says("no_refusal", route)


def _is_refusal(handler: Handler, ending: Ending) -> bool:
    """Whether an exit is meant to stop what the hook is asked about."""
    route = ending.route
    ground = route.cause.ground if route.cause else ""
    if ending.status == 0 or ground in ("error", "missing") or _says("no_refusal", route):
        return False
    if _says_no(route):
        is_headline = ground != "absent" and re.match(r"\W*\w+:", route.said)
        return (
            ground in ("hit", "miss", "failed")
            or bool(is_headline and _says_no(route._replace(said=is_headline[0])))
            or not _says("own_failure", route)
        )
    if _says("notice", route) or (_says("own_failure", route) and ground not in ("hit", "failed")):
        return False
    if ending.how == "exception" and ground != "hit":
        return ground in _ON_INPUT and _says("demand", route)
    if ground == "failed" or (ground in _ON_INPUT and handler.event not in FACTS["stop_events"]):
        return ground != "input" or bool(route.said)
    is_on_input = any(turn.ground in _ON_INPUT for turn in route.turns) and handler.event == "PreToolUse"
    return ground != "absent" and (_says("demand", route) or (is_on_input and bool(route.said)))


def _is_heeded(handler: Handler, conduct: Conduct, route: Route) -> bool:
    """Whether the hook may still block on a route, by its status or by its answer."""
    fails_closed = handler.fields.get("onFailure") == "block" and handler.event not in FACTS["stop_events"]
    for value, own in conduct.statuses if handler.event != "PermissionRequest" else ():
        status = getattr(value, "value", 2)
        if ((status == 2 or (status and fails_closed)) and shares_cause(route, own)) and (
            route.cause or hasattr(value, "value")
        ):
            return True
    return any(
        shares_cause(route, one.route) or (one.route.cause and shares_cause(one.route, route))
        for one in conduct.replies
        if one.verdict in ("deny", "ask", "defer", "unknown") or (fails_closed and one.reply.is_rejected)
    )


def _vain_refusals(handler: Handler, conduct: Conduct) -> Iterator[Defect]:
    event, level = handler.event, inert_level(handler.event)
    if handler.is_async or not (EVENTS[event].blocks or event == "PermissionRequest"):
        return
    seen, refusals = {value for value, _ in conduct.statuses}, 0
    for ending in conduct.endings:
        is_seen, route = ending.value in seen, ending.route
        is_own_failure = route.cause is not None and route.cause.ground in ("error", "missing")
        if (ending.status == 2 and not is_own_failure) or (
            _is_refusal(handler, ending) and (is_seen or _says_no(route))
        ):
            refusals += 1
        else:
            continue
        if (ending.status == 2 and is_seen and event != "PermissionRequest") or _is_heeded(
            handler, conduct, route
        ):
            continue
        if event == "PermissionRequest":
            help = f"print `{sample_reply(event, 'deny')}`, or move the hook to PreToolUse"
            yield Defect(ending.spot, "on PermissionRequest, an exit status refuses nothing", help, level)
        elif ending.status != 2:
            yield _wrong_status(ending)._replace(level=level)
        elif not is_seen:
            message = "this exit status 2 never reaches Claude Code: a pipe, a subshell or a handler takes it"
            help = "end the hook with it: drop `|| true`, `| tee` or a bare `except`; feed a loop by `< <(…)`"
            yield Defect(ending.spot, message, help, level)
    if refusals or _denies(conduct):
        yield from _fails_open(handler, conduct)
    elif event in ("PreToolUse", "UserPromptSubmit") and not conduct.is_partial:
        yield from _only_words(handler, conduct)


def _wrong_status(ending: Ending) -> Defect:
    if ending.how != "status":
        what = "an exit with a message" if ending.how == "message" else "an uncaught exception"
        message = f"{what} gives status 1, which blocks nothing: Claude carries on"
        return Defect(ending.spot, message, "print the message to stderr, and exit with status 2")
    message = f"exit status {ending.status} blocks nothing: Claude carries on"
    better = rewritten(ending.spot, rf"^{ending.status}$", "2")
    if better and not ending.spot.place.offsets:  # in a command, the digit alone may stand many times
        return Defect(
            ending.spot._replace(text=f"exit {ending.status}"),
            message,
            "write `exit 2`",
            None,
            "exit 2",
            _says_no(ending.route),
        )
    return Defect(ending.spot, message, "exit with status 2", better=better)


def _fails_open(handler: Handler, conduct: Conduct) -> Iterator[Defect]:
    if handler.event == "PreToolUse" and handler.fields.get("onFailure") != "block":
        for ending in conduct.endings:
            if ending.status not in (0, 2) and ending.route.cause and ending.route.cause.ground == "missing":
                message = "without the program that it needs, this guard lets every call through"
                yield Defect(
                    ending.spot, message, 'exit with status 2, or set `"onFailure": "block"`', "note"
                )


def _only_words(handler: Handler, conduct: Conduct) -> Iterator[Defect]:
    for _, _, route, spot, _ in conduct.printed:
        said = re.match(r"(?i)\W*(?:\w+\W+)?(?:blocked|denied)\b", route.said)
        if (
            said
            and route.cause
            and route.cause.ground == "hit"
            and not _says("notice", route)
            and not _says("no_refusal", route)
            and not _is_heeded(handler, conduct, route)
        ):
            message = "this says that it blocks, but the hook never exits with status 2: Claude carries on"
            yield Defect(
                spot,
                message,
                "print the message to stderr, and exit with status 2",
                inert_level(handler.event),
            )


@check(
    "hook-wrong-output",
    "error",
    security=7.0,
    bad=hook(_BY_JSON.replace("deny", "block")),
    good=hook(_BY_JSON),
)
def hook_wrong_output(project: Project) -> Iterator[Finding]:
    """A decision that Claude Code does not read.

    It reads one JSON object on stdout, with nothing before or after it, and each event has its own keys and
    words. One wrong word or `hookEventName` voids the whole answer. A lost refusal is an error on PreToolUse;
    anything else is a warning. The older `"decision": "block"` works, and so does any answer beside `exit 2`.
    """
    yield from findings_in(project, _lost_answers)


def _lost_answers(handler: Handler, conduct: Conduct) -> Iterator[Defect]:
    event = handler.event
    for answered in conduct.replies if not handler.is_async else ():
        reply, route = answered.reply, answered.route
        refuses = reply.meant in ("deny", "ask") and event in PROTOCOL["decisions"]
        is_rejected = reply.is_rejected and answered.is_json and answered.printed.stream == "stdout"
        if answered.verdict in ("deny", "ask", "unknown") or not (refuses or is_rejected):
            continue
        if any(
            getattr(value, "value", 0) == 2 and shares_cause(route, own) and route.cause
            for value, own in conduct.statuses
        ):
            continue
        if refuses and not _is_heeded(handler, conduct, route):
            yield _lost(event, answered, "this refusal is lost")._replace(level=inert_level(event))
        elif not refuses:
            yield _lost(event, answered, "Claude Code rejects this answer")._replace(level="warning")


def _lost(event: str, answered: Answered, outcome: str) -> Defect:
    reply, spot = answered.reply, answered.printed.spot
    sample = sample_reply(event, reply.meant or "") or (reply.meant == "ask" and sample_reply(event, "deny"))
    help = f"print `{sample}`" if sample else "correct it, or leave it out"
    if reply.meant == "allow":
        help = "print nothing, and the usual rules decide"
    if answered.printed.stream != "stdout":
        return Defect(spot, f"{outcome}: it does not go to stdout", "print it to stdout")
    if not answered.is_json:
        return Defect(
            spot, f"{outcome}: what is printed is not JSON", f"{help}, through `json.dumps` or the like"
        )
    if not reply.flaw and answered.beside:
        message = f"{outcome}: this prints more to stdout, where the JSON must stand alone"
        return Defect(answered.beside.spot, message, "print other text to stderr")
    word = rf"(?<![\w$]){re.escape(reply.wrong)}\b"
    spot = next((one for one in answered.spots if re.search(word, one.text)), spot)
    better = rewritten(spot, rf"""(?<=["']){word}(?=\\?["'])""", reply.right) if reply.right else None
    if reply.right:
        help = f"write `{reply.right}`"
    elif reply.wrong == "hookSpecificOutput" and "hookEventName" in reply.flaw:
        help = f'add `"hookEventName": "{event}"` to it'
    return Defect(spot, f"{outcome}: {reply.flaw}", help, better=better)
