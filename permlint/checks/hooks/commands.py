"""Inline hook commands that do not do what they seem to."""

import re
from collections.abc import Iterator
from functools import lru_cache

from permlint.checks.api import Finding, Fix, check
from permlint.checks.hooks.common import command_handlers, hook, inert_level
from permlint.model.hooks import EVENTS, FACTS, Handler
from permlint.model.language import Glob
from permlint.sources.edit import Put, Remove
from permlint.sources.project import Project

_READ_INPUT = "jq -r .tool_input.command | grep -q dropdb && { echo refused >&2; exit 2; }; exit 0"
_USE = (
    r"(?<!\\)\$\{?(\w+)\b(?!:?[-=][^}\s]{1,80}})"  # in the shell, unless it has a fallback
    r"""|(?:process\.env\.|(?:environ\[|environ\.get\(|getenv\()\\?["'])(\w+)"""
)
_QUOTED = r"""(?s)(\\.|-\w{0,3}[ce] '[^']*'|"(?:[^"\\]++|\\.)*+")|'[^']*'"""
_EXIT = r"(\bexit[ (] ?)%s\b"
_REFUSAL = r"(?i)block|den(y|ied)|refus|forbid|prohibit|not allowed|protect|guard|reject"
# Giving up because something is missing is no refusal.
_SET_UP = (
    r"\b(?:cd|source|mkdir|which|command -v|type)\s[^;&|]{0,200}(?:&1 )?\|\| ?(?:[{(][^}]{0,300})?exit 1"
    r"|if ! (?:command -v|which|type)\s.{0,300}?exit 1"
)


@check(
    "hook-unset-variable",
    "error",
    security=7.0,
    bad=hook('echo "$TOOL_INPUT" | grep -q dropdb && { echo refused >&2; exit 2; }; exit 0'),
    good=hook(_READ_INPUT),
)
def hook_unset_variable(project: Project) -> Iterator[Finding]:
    """A hook that reads a variable which Claude Code never sets.

    Guides promise `$TOOL_INPUT`, `$CLAUDE_FILE_PATHS` and their kin, but a hook's input arrives as JSON on
    stdin. The variable is empty, so a guard lets everything through and a formatter gets no file. It is an
    error on PreToolUse and a warning elsewhere. A variable that the command or `env` sets is left alone.
    """
    for handler in command_handlers(project):
        text = handler.line
        for name in _variables_read(text) if "$" in text or "env" in text else ():
            help = _instead_of(name, project, handler)
            if help and not _is_set(name, text) and project.intended.setting("env", name) is None:
                message = f"`${name}` is empty: Claude Code does not set it for this hook"
                yield Finding(handler.place.child("command"), message, help, inert_level(handler.event))
                break


def _variables_read(text: str) -> list[str]:
    """Single quotes hide a variable, unless they hold a program."""
    visible = re.sub(_QUOTED, lambda quoted: quoted[1] or "", text) if "'" in text else text
    return list(dict.fromkeys(shell or program for shell, program in re.findall(_USE, visible)))


def _instead_of(name: str, project: Project, handler: Handler) -> str | None:
    if name == "CLAUDE_PLUGIN_ROOT":
        document = project.document(handler.place.file)
        is_misplaced = document.kind == "settings"
        return "only a plugin's hooks have it: start from `$CLAUDE_PROJECT_DIR`" if is_misplaced else None
    if name == "CLAUDE_ENV_FILE" and handler.event not in FACTS["events_with_env_file"]:
        return "move this to a SessionStart hook"
    return _instead_of_input(name)


@lru_cache(maxsize=1 << 10)
def _instead_of_input(name: str) -> str | None:
    for field, patterns in FACTS["unset_variables"].items():
        spellings = (name.upper(), name.upper().removeprefix("CLAUDE_"))
        if any(Glob(pattern.split("*")).matches(spelling) for pattern in patterns for spelling in spellings):
            return f"read the JSON on stdin, as in `$(jq -r {field})`"
    return None


def _is_set(name: str, text: str) -> bool:
    """Whether the command sets the variable, or may."""
    ways = (
        rf"(?<![\w$]){name}\+?=",
        rf"\b(?:read|for|mapfile|printf -v|arg|argjson) (?:[^;|&\n$]{{0,60}} )?{name}\b",
        rf"\b(?:as|my) \${name}\b",  # jq and Perl
        rf"""(?:^|[;{{"] ?)\${name} = """,  # PowerShell
        r"(?:^|[;&] ?)(?:source|\.|eval) ",
    )
    return bool(re.search("|".join(ways), text))


@check(
    "hook-cannot-block",
    "warning",
    security=7.0,
    bad=hook(_READ_INPUT.replace("exit 2", "exit 1")),
    good=hook(_READ_INPUT),
)
def hook_cannot_block(project: Project) -> Iterator[Finding]:
    """A guard that refuses in a way that stops nothing.

    Only exit status 2 blocks. After `exit 1` Claude Code shows a notice and carries on, unless the handler
    has `onFailure: "block"`. An `async` hook runs beside the call, and its answer comes too late.
    """
    for handler in command_handlers(project):
        command, at = handler.line, handler.place.child("command")
        if (
            handler.event == "PermissionRequest"
            and re.search(_EXIT % 2, command)
            and "behavior" not in command
        ):
            help = 'answer with JSON that has `"behavior": "deny"`, or move the hook to PreToolUse'
            yield Finding(at, "on PermissionRequest, `exit 2` refuses nothing", help)
        elif not EVENTS[handler.event].blocks:
            continue
        elif handler.fields.get("async") is True:
            if _is_guard(handler, command):
                at = handler.place.child("async")
                fix = Fix("remove `async`", False, (Remove(at),))
                yield Finding(
                    at, "this guard is `async`: nothing waits for its answer", fix.description, fix=fix
                )
        elif "exit" in command and _refuses_with_one(handler, command):
            yield Finding(
                at, "`exit 1` blocks nothing: Claude carries on", "write `exit 2`", fix=_exit_two(handler)
            )


def _is_guard(handler: Handler, command: str) -> bool:
    if re.search(_EXIT % 2, command) or re.search(r'"(deny|block)\\?"', command):
        return handler.fields.get("asyncRewake") is not True
    return handler.event == "PreToolUse" and bool(
        re.search(r"(?<![a-z])(block|deny|protect|guard)(?![a-z])", command)
    )


def _refuses_with_one(handler: Handler, command: str) -> bool:
    if handler.fields.get("onFailure") == "block" or re.search(
        rf"{_EXIT % 2}|[dD]ecision|continue\\?\"", command
    ):
        return False
    if not re.search(_EXIT % 1, re.sub(_SET_UP, "", command)):
        return False
    # Elsewhere, and after a mere warning, a notice may be all that was wanted.
    is_gate = handler.event in ("PreToolUse", "UserPromptSubmit") and not re.search(
        "(?i)warn|remind", command
    )
    return is_gate or bool(re.search(_REFUSAL, command))


def _exit_two(handler: Handler) -> Fix | None:
    better, count = re.subn(_EXIT % 1, r"\g<1>2", handler.command)
    if not count or re.search(_SET_UP, handler.command):
        return None
    safe = count == 1 and bool(re.search(_REFUSAL, handler.command))
    return Fix("write `exit 2`", safe, (Put(handler.place.child("command"), better),))
