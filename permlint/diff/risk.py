"""How much a call can do, and the calls that show best what a rule is about."""

import re
from typing import Any, NamedTuple

from permlint import data
from permlint.diff.change import RISKS, Risk
from permlint.knowledge.base import Knowledge
from permlint.knowledge.commands import ANY_PROGRAM
from permlint.knowledge.files import is_named_as_secret, sensitive_in_home
from permlint.knowledge.programs import OPEN_ENDED
from permlint.model import tools
from permlint.model.call import Call
from permlint.model.permissions import Permissions
from permlint.model.rule import Rule
from permlint.model.shell.syntax import parse
from permlint.model.subjects import call_for, subject_of


class Rating(NamedTuple):
    risk: Risk
    effect: str = ""


def facts(key: str) -> Any:
    return data.load("rules/changes.yaml")[key]


def lowered(risk: Risk) -> Risk:
    return RISKS[min(RISKS.index(risk) + 1, len(RISKS) - 1)]


def telling_calls(knowledge: Knowledge, permissions: Permissions, rule: Rule) -> list[Call]:
    """Calls that show well what a rule is about, if it matches them: secret files, or a longer name."""
    tool = next(iter(permissions.reach(rule)), "")
    subjects = ["example.com"] if tool == "WebFetch" else []
    if command := _with_any_program(rule):
        subjects = [command]
    elif tool == "Bash" and (ends_in_word := re.fullmatch(r"([^*]*\w)\*", rule.content or "")):
        subjects = knowledge.longer_names(ends_in_word[1].split())
    elif tool == "NotebookEdit":
        subjects = [permissions.absolute("example.ipynb")]
    elif tools.syntax_of(tool) == "path":
        subjects = [*sensitive_files(permissions), *map(permissions.absolute, facts("secret_examples"))]
    elif rule.is_whole_tool and (tool == "Bash" or rule.tool == "Monitor"):
        return [Call(rule.tool, {"command": ANY_PROGRAM, **tools.sample_input(rule.tool)})]
    return [call_for(permissions, tool, subject) for subject in subjects]


def _with_any_program(rule: Rule) -> str | None:
    """A command of an allow whose first wildcard comes before its program is named."""
    if rule.tool != "Bash" or rule.is_guard or rule.is_whole_tool:
        return None
    found = re.fullmatch(r"((?:\w+=[^ *]* )*)(\w+=[^ *]*)?\*( .*)", rule.content or "")
    return found and found[1] + (f"{found[2]}1 " if found[2] else "") + ANY_PROGRAM + found[3].replace(
        "*", "x"
    )


def rate_effect(effect: str) -> Rating:
    return Rating(*facts("effects")[effect])


def sensitive_files(permissions: Permissions) -> dict[str, str]:
    """Paths in the home folder, each with what it holds."""
    home = permissions.site.home.rstrip("/")
    return {f"{home}/{name}": what for what, name in sensitive_in_home()}


def rate(knowledge: Knowledge, permissions: Permissions, rule: Rule, call: Call) -> Rating:
    """What a call that this rule matches can do."""
    tool, subject = subject_of(permissions, call)
    if tool == "Bash":
        return _command(knowledge, rule, subject)
    if tools.syntax_of(tool) == "path":
        return rate_path(permissions, subject, tools.PATTERNED[tool].writes)
    if tool == "WebFetch":
        is_open = rule.is_whole_tool or rule.content == "domain:*"
        return Rating("medium", "any host can be reached") if is_open else Rating("low")
    if tool == "PowerShell" and rule.is_whole_tool:
        return rate_effect("runs-code")
    return Rating("medium" if tool == "PowerShell" or tools.is_mcp(subject) else "low")


def rate_path(permissions: Permissions, path: str, writes: bool) -> Rating:
    for sensitive, what in sensitive_files(permissions).items():
        if path.lower() == sensitive.lower():
            return Rating("critical" if writes else "high", f"it reaches {what}")
    if _holds_secrets(path.removeprefix(permissions.site.project)):
        return Rating("high", "such a file holds secrets")
    if not permissions.is_in_working_directory(path):
        return Rating("high" if writes else "medium", "it is outside the working directories")
    return Rating("medium" if writes else "low")


def _holds_secrets(path: str) -> bool:
    *folders, name = path.lower().split("/")
    return is_named_as_secret(name) or not set(folders).isdisjoint(facts("secret_folders"))


def _command(knowledge: Knowledge, rule: Rule, command: str) -> Rating:
    if (rule.is_whole_tool and rule.tool in ("Bash", "Monitor")) or command == _with_any_program(rule):
        return rate_effect("runs-code")
    parts = parse(command).commands
    ratings = [_simple_command(knowledge, " ".join(part.typed)) for part in parts]
    if any(_holds_secrets(word) for part in parts for word in part.words[1:]):
        ratings.append(Rating("high", "it names a file that holds secrets"))
    return min(ratings, key=lambda rating: RISKS.index(rating.risk), default=Rating("medium"))


def _simple_command(knowledge: Knowledge, command: str) -> Rating:
    effects = knowledge.effects(command)
    if effects is None:
        return Rating("medium")
    # The command is spelled out here, so what it runs or where it connects is not left open.
    closed = [effect for effect in effects if effect not in OPEN_ENDED]
    if closed:
        return rate_effect(closed[0])
    return Rating("medium" if {"runs-code", "reaches-network"} & set(effects) else "low")
