"""The decision on a shell command: first on each of its parts, then on the line as a whole."""

import re

from permlint import data
from permlint.model.call import Call, Decision, Part
from permlint.model.command_pattern import command_pattern
from permlint.model.permissions import Permissions
from permlint.model.ruling import by_rules
from permlint.model.shell.hazards import hazard_in
from permlint.model.shell.line import Line, Obstacle
from permlint.model.shell.matching import Matches, text_matches
from permlint.model.shell.operands import files_of
from permlint.model.shell.parts import judge_parts, judge_unanalysed, strictest
from permlint.model.shell.powershell import decide_powershell
from permlint.model.shell.sandbox import auto_allows, opts_out
from permlint.model.shell.syntax import parse

_BACKGROUND = Obstacle("syntax", "a command that `&` sends to the background", spellable=False)


def decide_command(permissions: Permissions, call: Call) -> Decision:
    text = call.input.get("command")
    text = text if isinstance(text, str) else ""
    if call.tool == "PowerShell":
        return decide_powershell(permissions, text)
    line = parse(text.rstrip(), permissions.site.home)
    decision = _decide_line(permissions, line)
    if decision.verdict == "prompt":
        return _waived(permissions, call, line, decision) or decision
    if decision.cause == "read-only" and opts_out(permissions, call):
        return decision._replace(verdict="prompt", cause="sandbox", reason="it asks to leave the sandbox")
    return decision


def _decide_line(permissions: Permissions, line: Line) -> Decision:
    whole = text_matches(permissions, [line.text], [line.text])
    spelled = next((rule for rule in whole.exact if rule.kind == "allow" and _is_exact(rule.content)), None)
    obstacle = line.obstacle or next(filter(None, map(hazard_in, line.commands)), None)
    if line.obstacle:
        parts = tuple(judge_unanalysed(permissions, each, line.obstacle.decision) for each in line.commands)
    else:
        parts = judge_parts(permissions, line)
    if denied := whole.decision("deny", exact=True):
        decision = denied
    elif obstacle and (line.obstacle or not spelled):
        decision = _despite(permissions, line, obstacle, parts, whole)
    else:
        decision = _from_parts(permissions, line, parts, whole)
    if decision.verdict == "allow" and "&" in line.operators:
        decision = _BACKGROUND.decision._replace(lost=(decision.rule,) if decision.rule else ())
    return decision._replace(parts=parts)


def _is_exact(content: str | None) -> bool:
    return command_pattern(content or "").form == "exact"


def _despite(
    permissions: Permissions, line: Line, obstacle: Obstacle, parts: tuple[Part, ...], whole: Matches
) -> Decision:
    """The decision on a line that Claude Code does not analyse, or in which it found a hazard."""
    as_text = _as_one_text(permissions, line)
    found = strictest([obstacle.decision, *(part.decision for part in parts), *as_text])
    if found.verdict == "deny" or found.cause == "critical" or as_text:
        return found
    for rule in whole.exact:
        if rule.kind == "allow" and obstacle.spellable and _is_exact(rule.content):
            return by_rules([rule]) or found
    lost = tuple(rule for part in parts for rule in (part.decision.rule, *part.decision.lost) if rule)
    return found if found.rule else found._replace(lost=tuple(dict.fromkeys(lost)))


def _from_parts(permissions: Permissions, line: Line, parts: tuple[Part, ...], whole: Matches) -> Decision:
    if not parts:
        return Decision("allow", "default", "the line runs no command")
    found = strictest([part.decision for part in parts])
    if found.verdict != "prompt":
        return found
    if "|" in line.operators:
        return strictest([found, *_as_one_text(permissions, line)])
    unallowed = [index for index, part in enumerate(parts) if part.decision.verdict != "allow"]
    files = files_of(line.commands[unallowed[0]])
    if len(unallowed) == 1 and (found.cause != "no-rule" or (files and files.writes)):
        return found
    if found.cause in ("no-rule", "rule", "outside"):
        return whole.decision("ask", "allow", exact=True) or found
    return found


def _as_one_text(permissions: Permissions, line: Line) -> list[Decision]:
    """What guards make of the line read as one command. Only here can a wildcard span an operator."""
    text = line.unredirected or line.text.strip()
    spellings = dict.fromkeys((text, re.sub(r"^(?:[A-Za-z_]\w*=\S*+ +)+", "", text)))
    guard = text_matches(permissions, spellings, []).decision("deny", "ask")
    return [guard] if guard else []


def _waived(permissions: Permissions, call: Call, line: Line, prompt: Decision) -> Decision | None:
    """The sandbox, or a rule that allows the whole tool, takes away most prompts."""
    if prompt.cause in ("rule", "critical"):
        return None
    if auto_allows(permissions, call) and _is_safe_in_sandbox(line, prompt):
        reason = "it runs inside the sandbox, and autoAllowBashIfSandboxed is on"
        waiver = Decision("allow", "sandbox", reason)
    else:
        whole_tool = [rule for rule in permissions.matching("Bash", line.text) if rule.is_whole_tool]
        allowed = by_rules(whole_tool, ("allow",))
        if allowed is None or prompt.cause == "protected":
            return None
        waiver = allowed
    parts = (
        part if part.decision.verdict == "allow" else Part(part.command, waiver) for part in prompt.parts
    )
    return waiver._replace(parts=tuple(parts))


def _is_safe_in_sandbox(line: Line, prompt: Decision) -> bool:
    harmless = data.load("rules/shell.yaml")["harmless_variables"]
    for command in line.commands:
        exported = command.words[1:] if command.words[:1] == ("export",) else ()
        if hazard_in(command) or any(
            each.partition("=")[0] not in harmless for each in (*command.assignments, *exported)
        ):
            return False
    return not (line.obstacle and line.obstacle.what == "a syntax error")
