"""PowerShell rules as the documentation describes them. None of this has been measured."""

import re

from permlint import data
from permlint.model.call import ACCESS, Decision, Part
from permlint.model.permissions import Permissions
from permlint.model.ruling import by_rules


def decide_powershell(permissions: Permissions, text: str) -> Decision:
    """Each command of a pipeline or list must be allowed. Case is ignored, and an alias is its cmdlet."""
    commands = map(str.strip, re.findall(r"""(?:'[^']*+'|"[^"]*+"|>&|[^;|&\n])++""", text))
    parts = tuple(Part(command, _decide(permissions, command)) for command in commands if command)
    decisions = [part.decision for part in parts] or [_decide(permissions, text)]
    return min(decisions, key=lambda found: (ACCESS[found.verdict], not found.rule))._replace(parts=parts)


def _decide(permissions: Permissions, command: str) -> Decision:
    name, blank, arguments = command.partition(" ")
    cmdlet = data.load("rules/shell.yaml")["powershell_aliases"].get(name.lower(), name)
    spellings = dict.fromkeys((command, cmdlet + blank + arguments))
    matched = dict.fromkeys(rule for text in spellings for rule in permissions.matching("PowerShell", text))
    return by_rules(list(matched)) or Decision("prompt", "no-rule", "no rule allows it")
