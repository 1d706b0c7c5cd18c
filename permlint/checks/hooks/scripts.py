"""The script files that hooks start."""

import os
import re
from collections.abc import Iterator

from permlint.checks.api import Finding, Fix, check
from permlint.checks.hooks.common import (
    DECIDING,
    command_handlers,
    hook,
    inert_level,
    safe_to_wake,
)
from permlint.model.hooks import FACTS, Handler
from permlint.model.shell.line import without_quoted
from permlint.sources.edit import Put
from permlint.sources.gitignore import is_ignored
from permlint.sources.hook_scripts import (
    Script,
    is_copy_of_user_folder,
    is_relative,
    locate_script,
    scripts_of,
)
from permlint.sources.project import Project
lazy from permlint.sources.sparse import is_left_out

_GUARD = {".claude/hooks/guard.sh": "#!/bin/sh\nexit 0\n"}
_ANCHORED = '"$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.sh'
_UNQUOTED = r"(?<!\S)(\$CLAUDE_(?:PROJECT_DIR|PLUGIN_ROOT)\b|\$\{CLAUDE_(?:PROJECT_DIR|PLUGIN_ROOT)})"


@check("hook-cannot-start", "error", security=7.5, bad=hook(_ANCHORED), good={**hook(_ANCHORED), **_GUARD})
def hook_cannot_start(project: Project) -> Iterator[Finding]:
    """A hook whose script is missing, has a CRLF shebang, or is run directly and is not executable.

    A hook that fails to start blocks nothing: the call goes ahead. It is an error on PreToolUse and a warning
    elsewhere. Scripts outside the project are not looked at. Nor is a script missed that the command tests
    for first, that git ignores, or that is installed or built.
    """
    for handler in command_handlers(project):
        faults = (_fault(project, handler, script) for script in scripts_of(handler))
        if fault := _exec_form_fault(handler) or next(filter(None, faults), None):
            message = f"this hook cannot start: {fault[0]}"
            yield Finding(handler.place.child("command"), message, fault[1], inert_level(handler.event))


def _exec_form_fault(handler: Handler) -> tuple[str, str] | None:
    if handler.arguments is None:
        return None
    if re.match(r"[\w.-]+ ", handler.command):
        return "with `args`, all of `command` is the program's name", "move the other words to `args`"
    if re.match(r"""["'~]|\$(?!\{)""", handler.command):
        cause = "with `args` there is no shell, so quotes, `~` and `$NAME` stay as they are"
        return cause, "write `${CLAUDE_PROJECT_DIR}` with braces and without quotes"
    return None


def _fault(project: Project, handler: Handler, script: Script) -> tuple[str, str] | None:
    """Why a script cannot start, and what to do."""
    if re.match(r"%\w+%", script.path) and not re.match(r"(?i)cmd(\.exe)? ", handler.command):
        name = script.path.split("%")[1]
        right = "HOME" if name.upper() == "USERPROFILE" else name
        return (
            f"hooks do not run in cmd.exe, so `%{name}%` is not expanded",
            f"write `${right}`, with forward slashes",
        )
    if script.literal:
        return "single quotes keep the variable in its path from being expanded", "use double quotes"
    path = locate_script(project, project.document(handler.place.file), script)
    # A copy is completed and made executable as it is installed.
    if path is None or is_copy_of_user_folder(project, project.document(handler.place.file)):
        return None
    name = os.path.relpath(path, project.root).replace(os.sep, "/")
    if not os.path.lexists(path):
        if _may_be_absent(project, handler, name):
            return None
        return f"`{name}` does not exist", "correct the path, add the script, or remove the hook"
    if not os.path.isfile(path) or os.name == "nt":
        return None
    if script.runner is None and not os.access(path, os.X_OK) and "chmod" not in handler.command:
        return f"`{name}` is not executable", "run `chmod +x` on it and commit that, or name its interpreter"
    if script.runner in (None, *FACTS["shells"]) and _has_crlf_shebang(path):
        return (
            f"`{name}` has CRLF line ends",
            "convert it to LF, and pin that with `eol=lf` in `.gitattributes`",
        )
    return None


def _may_be_absent(project: Project, handler: Handler, name: str) -> bool:
    """Whether the command is ready for that, or a fresh checkout is not meant to have the script."""
    command = handler.command
    if re.search(r"\|\||(?:\[|\btest) (?:! )?-[a-z] ", command) or command.count(name) > 1:
        return True
    if not set(name.split("/")[:-1]).isdisjoint(FACTS["generated_folders"]):
        return True
    path = folder = os.path.join(project.root, name)
    while not os.path.lexists(folder):
        folder = os.path.dirname(folder)
    is_submodule = os.path.exists(os.path.join(project.root, ".gitmodules")) and _is_empty(folder)
    return is_submodule or not os.path.exists(folder) or is_ignored(path) or is_left_out(path)


def _is_empty(folder: str) -> bool:
    return not any(next(os.walk(folder), ("", [], []))[1:])


def _has_crlf_shebang(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            first = file.readline(256)
    except OSError:
        return False
    return first.startswith(b"#!") and first.endswith(b"\r\n")


@check(
    "fragile-hook-path",
    "note",
    bad={**hook(".claude/hooks/guard.sh"), **_GUARD},
    good={**hook(_ANCHORED), **_GUARD},
    yields_to=("hook-cannot-start",),
)
def fragile_hook_path(project: Project) -> Iterator[Finding]:
    """A relative script path, or an unquoted `$CLAUDE_PROJECT_DIR`.

    Hooks run in Claude's current folder, so a relative path breaks after the first `cd`. An unquoted variable
    breaks for anyone whose project lies under a folder with a blank in its name. Either way the call goes
    ahead.
    """
    for handler in command_handlers(project):
        command = handler.command
        if handler.arguments is not None or handler.text("shell") == "powershell":
            continue
        if unquoted := re.findall(_UNQUOTED, without_quoted(command)):
            message = f"`{unquoted[0]}` is not quoted: the hook breaks if the path has a blank in it"
            better, count = re.subn(_UNQUOTED, r'"\1"', command)
            yield _fragile(
                handler, message, f'write `"{unquoted[0]}"`', better if count == len(unquoted) else None
            )
        elif script := next((s for s in scripts_of(handler) if is_relative(s.path) and not s.folder), None):
            yield _relative(project, handler, script)


def _relative(project: Project, handler: Handler, script: Script) -> Finding:
    document = project.document(handler.place.file)
    variable = "${CLAUDE_PLUGIN_ROOT}" if document.plugin else "$CLAUDE_PROJECT_DIR"
    anchored = f'"{variable}"/{script.path.removeprefix("./")}'
    is_plain = (
        script.path in without_quoted(handler.command).split() and handler.command.count(script.path) == 1
    )
    better = (
        handler.command.replace(script.path, anchored)
        if is_plain and locate_script(project, document, script)
        else None
    )
    message = f"`{script.path}` is relative: the hook breaks once Claude changes folder"
    return _fragile(handler, message, f"write `{anchored}`", better)


def _fragile(handler: Handler, message: str, help: str, better: str | None) -> Finding:
    at = handler.place.child("command")
    safe = handler.event not in DECIDING or safe_to_wake([handler])  # it runs already, only not everywhere
    fix = Fix(help, safe, (Put(at, better),)) if better else None
    return Finding(at, message, help, fix=fix)
