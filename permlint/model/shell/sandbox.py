"""Whether a command runs inside Claude Code's sandbox, and whether that spares it the prompt."""

from permlint import data
from permlint.model import tools
from permlint.model.call import Call
from permlint.model.command_pattern import command_pattern
from permlint.model.language import Glob
from permlint.model.permissions import Permissions
from permlint.model.shell.hazards import hazard_in
from permlint.model.shell.line import PARSE_ERROR, Command, Line
from permlint.model.shell.spelling import unwrapped
from permlint.model.shell.syntax import parse


def sandboxed(permissions: Permissions, call: Call) -> bool:
    """It is taken that the sandbox can start on the machine."""
    if tools.governing(call.tool) != "Bash" or permissions.setting("sandbox", "enabled") is not True:
        return False
    patterns = exclusions(permissions)
    line = _line(permissions, call)
    excluded = (
        line.commands and not line.obstacle and all(_excluded(each, patterns) for each in line.commands)
    )
    return not excluded and not opts_out(permissions, call)


def exclusions(permissions: Permissions) -> list[Glob]:
    """The commands that run outside the sandbox."""
    listed = permissions.setting("sandbox", "excludedCommands")
    entries = listed if isinstance(listed, list) else []
    return [command_pattern(entry).language for entry in entries if isinstance(entry, str)]


def opts_out(permissions: Permissions, call: Call) -> bool:
    """Whether the call asks to run outside a sandbox that is on, and the settings let it ask."""
    return (
        call.input.get("dangerouslyDisableSandbox") is True
        and permissions.setting("sandbox", "enabled") is True
        and permissions.setting("sandbox", "allowUnsandboxedCommands") is not False
    )


def auto_allow_is_on(permissions: Permissions) -> bool:
    is_set = all(
        permissions.setting("sandbox", key) is True for key in ("autoAllowBashIfSandboxed", "enabled")
    )
    return is_set and not permissions.classifies and permissions.chosen_mode != "plan"


def auto_allows(permissions: Permissions, call: Call) -> bool:
    if not auto_allow_is_on(permissions):
        return False
    line = _line(permissions, call)
    if line.obstacle == PARSE_ERROR or line.operators & {"for", "case", "function"}:
        return False
    return sandboxed(permissions, call) and all(map(_is_foreseeable, line.commands))


def _line(permissions: Permissions, call: Call) -> Line:
    return parse(str(call.input.get("command", "")), permissions.site.home)


def _excluded(command: Command, patterns: list[Glob]) -> bool:
    spellings = (command.text, " ".join(unwrapped(command.typed, "transparent")))
    return not command.redirects and any(pattern.matches(text) for pattern in patterns for text in spellings)


def _is_foreseeable(command: Command) -> bool:
    """It holds no hazard, sets only harmless variables, and removes nothing that a variable names."""
    facts = data.load("rules/shell.yaml")
    program, *arguments = command.words or ("",)
    assigned = [word for word in arguments if "=" in word] if program in ("env", "export") else []
    return not (
        hazard_in(command)
        or any(
            word.partition("=")[0] not in facts["harmless_variables"]
            for word in (*command.assignments, *assigned)
        )
        or (program in facts["removers"] and "$" in command.text)
    )
