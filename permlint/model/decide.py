"""Claude Code's decision on a call, given the rules and the mode."""

import json
import posixpath
from functools import lru_cache

from permlint import data
from permlint.model import tools
from permlint.model.call import Call, Decision, Witness, bash
from permlint.model.file_access import decide_glob, decide_path
from permlint.model.language import Glob
from permlint.model.permissions import Permissions
from permlint.model.rule import GUARDS, Rule
from permlint.model.ruling import by_rules
from permlint.model.shell.decide import decide_command
from permlint.model.shell.sandbox import auto_allows
from permlint.model.subjects import split_url, subject_of


def decide(permissions: Permissions, call: Call) -> Decision:
    if call.tool == "Bash" and len(call.input) == 1 and isinstance(command := call.input.get("command"), str):
        return _decide_bash(permissions, command)
    return _with_hooks_and_mode(permissions, call)


def _with_hooks_and_mode(permissions: Permissions, call: Call) -> Decision:
    decision = _decide(permissions, call)
    if decision.verdict == "prompt" and any(one.approves(permissions, call) for one in permissions.approvals):
        decision = _waived(decision, "a hook approves whatever it does not block")
    return _under_mode(permissions, decision)


def approved(permissions: Permissions, call: Call, reason: str) -> Decision:
    """The decision once a hook has answered allow."""
    return _under_mode(permissions, _waived(_decide(permissions, call), reason))


def _waived(decision: Decision, reason: str) -> Decision:
    """A hook waives a prompt, unless an ask rule, a protected path or a critical removal causes it."""
    if decision.verdict != "prompt" or decision.cause in ("rule", "critical", "protected"):
        return decision
    return decision._replace(verdict="allow", cause="hook", reason=reason)


@lru_cache(maxsize=1 << 8)
def _decide_bash(permissions: Permissions, command: str) -> Decision:
    """A witness is decided when it is found, and again when it is shown."""
    return _with_hooks_and_mode(permissions, bash(command))


def witness(permissions: Permissions, call: Call) -> Witness:
    return Witness(call, decide(permissions, call).verdict)


def _decide(permissions: Permissions, call: Call) -> Decision:
    tool, subject = subject_of(permissions, call)
    matched = permissions.matching(tool, subject)
    if tool == "Bash" != call.tool:
        matched = matched + permissions.matching(tools.BY_NAME, call.tool)
    # Guards on the whole tool or on a parameter come before the tool's own reading of its input.
    first = [rule for rule in matched if rule.is_whole_tool] + _parameter_guards(permissions, call)
    overriding = by_rules(first, GUARDS, beside=matched) if first else None
    match tools.syntax_of(tool):
        case "command":
            own = decide_command(permissions, call)
        case "path" if tool == "Glob":
            own = decide_glob(permissions, subject, str(call.input.get("pattern", "")))
        case "path":
            own = decide_path(permissions, tool, subject)
        case "agent" | "skill":  # an ask rule that names one is never consulted
            own = by_rules(matched, ("deny", "allow")) or _by_default(call)
        case _:
            own = by_rules(matched) or _by_default(call)
    if overriding is None:
        return own
    if overriding.verdict == "prompt" and (
        own.verdict == "deny" or _sandbox_answers(permissions, call, overriding)
    ):
        return own
    return overriding


def _sandbox_answers(permissions: Permissions, call: Call, ask: Decision) -> bool:
    """An ask rule for all of Bash is skipped for a command that the sandbox allows."""
    return ask.rule is not None and ask.rule.is_whole_tool and auto_allows(permissions, call)


def _parameter_guards(permissions: Permissions, call: Call) -> list[Rule]:
    name = tools.ALIASES.get(call.tool, call.tool)
    primary = tools.PATTERNED[name].field if tools.syntax_of(name) in ("command", "path", "domain") else None
    if all(key == primary for key in call.input):
        return []
    own = (rule for rule in permissions.parameter_rules if rule.tool == name)
    return [
        rule
        for rule in own
        if rule.parameter and rule.parameter[0] != primary and matches_parameter(rule, call)
    ]


def matches_parameter(rule: Rule, call: Call) -> bool:
    key, pattern = rule.parameter or ("", "")
    value = call.input.get(key)
    if not isinstance(value, str | int | float):
        return False
    return Glob(pattern.split("*")).matches(value if isinstance(value, str) else json.dumps(value))


def _by_default(call: Call) -> Decision:
    name = tools.ALIASES.get(call.tool, call.tool)
    if name == "WebFetch" and _is_preapproved(str(call.input.get("url"))):
        return Decision("allow", "default", "Claude Code fetches from this documentation host unasked")
    if name == "Agent" or name in tools.FACTS["free"]:
        return Decision("allow", "default", f"{name} needs no permission")
    if name == "Skill":  # the settings do not show which kind it is
        return Decision("prompt", "no-rule", "no rule allows it, which a skill with tools or hooks needs")
    return Decision("prompt", "no-rule", "no rule allows it")


def _is_preapproved(url: str) -> bool:
    host, path = split_url(url)
    address = host + posixpath.normpath(path or "/") + "/"
    return any(address.startswith(host + "/") for host in data.load("rules/access.yaml")["preapproved_hosts"])


def _under_mode(permissions: Permissions, decision: Decision) -> Decision:
    mode = permissions.mode
    if decision.verdict != "prompt":
        return decision
    if permissions.refuses_prompts:
        why = "dontAsk mode" if mode == "dontAsk" else "a headless run, or denyInsteadOfPrompting,"
        return decision._replace(
            verdict="deny", reason=f"{decision.reason}, and {why} denies what would prompt"
        )
    if decision.cause == "critical" and permissions.classifies:
        return decision._replace(verdict="deny", reason=f"{decision.reason}, and {mode} mode refuses it")
    if decision.cause in ("rule", "critical"):
        return decision
    if mode == "bypassPermissions":
        return decision._replace(
            verdict="allow", cause="mode", reason="bypassPermissions mode skips the prompt"
        )
    if permissions.classifies and decision.cause != "mode":
        return decision._replace(
            cause="classifier", reason=f"{decision.reason}, so in {mode} mode a classifier decides"
        )
    return decision
