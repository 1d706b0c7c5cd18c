"""Whether a command runs inside Claude Code's sandbox."""

from permlint.model.call import Call
from permlint.model.command_pattern import command_pattern
from permlint.model.permissions import Permissions
from permlint.model.shell.line import Command
from permlint.model.shell.spelling import unwrapped
from permlint.model.shell.syntax import parse


def sandboxed(permissions: Permissions, call: Call) -> bool:
    """It is taken that the sandbox can start on the machine."""
    if call.tool != "Bash" or permissions.setting("sandbox", "enabled") is not True:
        return False
    if opts_out(permissions, call):
        return False
    listed = permissions.setting("sandbox", "excludedCommands")
    excluded = [entry for entry in listed if isinstance(entry, str)] if isinstance(listed, list) else []
    line = parse(str(call.input.get("command", "")), permissions.site.home)
    return bool(line.obstacle) or not all(_is_excluded(command, excluded) for command in line.commands)


def opts_out(permissions: Permissions, call: Call) -> bool:
    """Whether the call asks to run outside a sandbox that is on, and the settings let it ask."""
    return (
        call.input.get("dangerouslyDisableSandbox") is True
        and permissions.setting("sandbox", "enabled") is True
        and permissions.setting("sandbox", "allowUnsandboxedCommands") is not False
    )


def auto_allows(permissions: Permissions, call: Call) -> bool:
    return permissions.setting("sandbox", "autoAllowBashIfSandboxed") is True and sandboxed(permissions, call)


def _is_excluded(command: Command, patterns: list[str]) -> bool:
    spellings = (command.text, " ".join(unwrapped(command.typed, "transparent")))
    return not command.redirects and any(
        command_pattern(pattern).language.matches(text) for pattern in patterns for text in spellings
    )
