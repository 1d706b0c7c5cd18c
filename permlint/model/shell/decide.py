"""The decision on a shell command: first on each of its parts, then on the line as a whole."""

from permlint.model import tools
from permlint.model.call import Call, Decision, Part
from permlint.model.permissions import Permissions
from permlint.model.rule import Rule
from permlint.model.ruling import by_rules
from permlint.model.shell.hazards import hazard_in
from permlint.model.shell.line import Command, Line, Obstacle
from permlint.model.shell.matching import Matches, is_suspended, text_matches
from permlint.model.shell.operands import files_of
from permlint.model.shell.parts import judge_parts, strictest
from permlint.model.shell.powershell import decide_powershell
from permlint.model.shell.sandbox import auto_allows, opts_out
from permlint.model.shell.spelling import allow_spellings
from permlint.model.shell.syntax import parse

_BACKGROUND = Obstacle("syntax", "a command that `&` sends to the background", spellable=False)


def decide_command(permissions: Permissions, call: Call) -> Decision:
    text = call.input.get("command")
    text = text if isinstance(text, str) else ""
    if call.tool == "PowerShell":
        return decide_powershell(permissions, text)
    line = parse(text.rstrip(), permissions.site.home)
    decision = _decide_line(permissions, line)
    if decision.verdict == "allow" and "&" in line.operators and not auto_allows(permissions, call):
        return _BACKGROUND.decision._replace(lost=_rules_of(decision.parts), parts=decision.parts)
    if decision.verdict == "prompt" and (waiver := _waiver(permissions, call, decision)):
        parts = [part._replace(decision=waiver) if _prompts(part) else part for part in decision.parts]
        return waiver._replace(parts=tuple(parts))
    if decision.cause == "read-only" and opts_out(permissions, call):
        return decision._replace(verdict="prompt", cause="sandbox", reason="it asks to leave the sandbox")
    return decision


def _decide_line(permissions: Permissions, line: Line) -> Decision:
    parts = judge_parts(permissions, line)
    hazard = None if line.obstacle else next(filter(None, map(hazard_in, line.commands)), None)
    if (
        not hazard
        and not line.obstacle
        and len(parts) == 1
        and line.text in allow_spellings(line.commands[0])
    ):
        return parts[0].decision._replace(parts=parts)
    spellings = _spellings(line, line.text)
    whole = text_matches(permissions, spellings, spellings)
    if denied := whole.decision("deny", exact=True):
        decision = denied
    elif obstacle := line.obstacle or (None if _exact_allow(line, whole) else hazard):
        parts = tuple(map(_with_hazard, parts, line.commands, strict=False)) if hazard else parts
        decision = _despite(permissions, line, obstacle, parts, whole)
    else:
        decision = _from_parts(permissions, line, parts, whole)
    return decision._replace(parts=parts)


def _despite(
    permissions: Permissions, line: Line, obstacle: Obstacle, parts: tuple[Part, ...], whole: Matches
) -> Decision:
    """The decision on a line that Claude Code does not analyse, or in which it found a hazard."""
    guards = [*_as_one_command(permissions, line), *filter(None, [whole.decision("ask", exact=True)])]
    found = strictest([obstacle.decision, *(part.decision for part in parts), *guards])
    if found.verdict == "deny" or found.cause == "critical" or guards:
        return found
    if obstacle.spellable and (allowed := _exact_allow(line, whole)):
        return allowed
    return found if found.rule else found._replace(lost=_rules_of(parts))


def _from_parts(permissions: Permissions, line: Line, parts: tuple[Part, ...], whole: Matches) -> Decision:
    if not parts:
        return Decision("allow", "default", "the line runs no command")
    found = strictest(part.decision for part in parts)
    if found.verdict != "prompt":
        return found
    if "|" in line.operators:
        return found if found.rule else strictest([found, *_as_one_command(permissions, line)])
    # A rule that spells out the line outweighs its parts, unless just one part prompts, for cause.
    first, *others = (command for command, part in zip(line.commands, parts, strict=True) if _prompts(part))
    files = files_of(first)
    if not others and (found.cause != "no-rule" or (files and files.writes)):
        return found
    if found.cause in ("no-rule", "rule", "outside"):
        return whole.decision("ask", "allow", exact=True) or found
    return found


def _spellings(line: Line, text: str) -> list[str]:
    """A form of the whole line, and the same without what allow rules see through at its start."""
    if not line.commands or not text.startswith(line.commands[0].text):
        return [text]
    first = line.commands[0]
    return [text, allow_spellings(first)[-1] + text.removeprefix(first.text)]


def _exact_allow(line: Line, whole: Matches) -> Decision | None:
    return by_rules([rule for rule in whole.exact if rule.content == line.text], ("allow",))


def _as_one_command(permissions: Permissions, line: Line) -> list[Decision]:
    """What guards make of the undivided line. Only here can a wildcard span an operator."""
    text = bare = line.unredirected or line.text.strip()
    for assignment in line.commands[0].assignments if line.commands else ():
        bare = bare.removeprefix(assignment).lstrip()
    guard = text_matches(permissions, [*_spellings(line, text), bare], []).decision("deny", "ask")
    return [guard] if guard else []


def _with_hazard(part: Part, command: Command) -> Part:
    hazard = hazard_in(command)
    if not hazard or (part.decision.rule and part.decision.rule.is_guard):
        return part
    return Part(part.command, strictest([hazard.decision._replace(lost=_rules_of((part,))), part.decision]))


def _waiver(permissions: Permissions, call: Call, prompt: Decision) -> Decision | None:
    """The sandbox, or a rule that allows the whole tool, takes away most prompts."""
    if prompt.cause in ("rule", "critical"):
        return None
    if auto_allows(permissions, call):
        return Decision("allow", "sandbox", "it runs inside the sandbox, and autoAllowBashIfSandboxed is on")
    if prompt.cause == "protected":
        return None
    named = permissions.matching(*(("Bash", "") if call.tool == "Bash" else (tools.BY_NAME, call.tool)))
    whole_tool = [rule for rule in named if rule.is_whole_tool]
    return by_rules([rule for rule in whole_tool if not is_suspended(permissions, rule)], ("allow",))


def _prompts(part: Part) -> bool:
    return part.decision.verdict == "prompt"


def _rules_of(parts: tuple[Part, ...]) -> tuple[Rule, ...]:
    matched = (rule for part in parts for rule in (part.decision.rule, *part.decision.lost) if rule)
    return tuple(dict.fromkeys(matched))
