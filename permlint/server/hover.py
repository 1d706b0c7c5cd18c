"""What a rule does, in Markdown. Every call that is shown has been put to the model."""

import posixpath
from collections.abc import Iterator
from itertools import islice

from permlint.analysis.decisions import granted_by
from permlint.analysis.relations import is_harmless, overlapping, overlaps
from permlint.analysis.search import witness_of
from permlint.analysis.sets import matching, performing
from permlint.model import tools
from permlint.model.call import Call
from permlint.model.decide import decide
from permlint.model.permissions import Permissions
from permlint.model.rule import KINDS, Rule
from permlint.model.subjects import call_for, describe, subject_of
from permlint.phrases import OUTCOMES
from permlint.report.markup import code
from permlint.sources.locate import Locator
from permlint.sources.project import Project

_MOST = 3  # of each kind of example
_MOST_COMPARED = 50


def hover_text(project: Project, rule: Rule) -> str:
    locator, permissions = Locator(project), project.permissions_for(rule)

    def shown(*calls: Call) -> str:
        return ", ".join(dict.fromkeys(code(locator.mask(describe(permissions, call))) for call in calls))

    lines = [f"**{rule.kind}** {code(locator.mask(rule.text))}", ""]
    if rule.fault:
        return "\n".join([*lines, "Claude Code skips this rule, so it matches nothing."])
    if rule.is_exemption:
        return "\n".join([*lines, "It takes these paths out of the rules before it in this list."])
    matched = _matched(permissions, rule)
    lines.append(f"- Matches {shown(*matched)}" if matched else "- No call was found that it matches")
    if missed := list(islice(_missed(project, permissions, rule, matched), _MOST)):
        lines.append(f"- Does not match {shown(*missed)}")
    if rule.tool == "Bash":
        effect, call, is_stopped = _worst(project, permissions, rule)
        example = f", as in {shown(call)}" if call else ""
        lines.append(f"- Worst effect: {effect}{example}" + (", which does not run unasked" * is_stopped))
    for other, call in islice(_overriding(permissions, rule), 2 * _MOST):
        at = locator.location(other.place)
        lines.append(
            f"- Overridden by the {other.kind} rule {code(locator.mask(other.text))} "
            f"({code(f'{at.path}:{at.line}')}): {shown(call)} {OUTCOMES[decide(permissions, call).verdict]}"
        )
    return "\n".join(lines)


def _matched(permissions: Permissions, rule: Rule) -> list[Call]:
    calls = matching(permissions, rule)
    likely = (
        call_for(permissions, rule.tool, subject)
        for language in filter(None, [permissions.reach(rule).get(rule.tool)])
        for subject in language.instances("example")
        if tools.syntax_of(rule.tool) == "command"
    )
    if found := list(filter(calls.has, likely)):
        return found[:_MOST]
    call = witness_of(matching(permissions, rule, tools=[rule.tool])) or witness_of(calls)
    return [call] if call else []


def _missed(project: Project, permissions: Permissions, rule: Rule, matched: list[Call]) -> Iterator[Call]:
    """Calls close to those that it matches, which it would not decide even if it stood alone."""
    alone = Permissions([rule], permissions.site)
    own = matching(alone, rule)
    near = [each for call in matched[:1] for each in _neighbours(permissions, call)]
    if rule.tool == "Bash" and rule.content and (entries := project.knowledge.entries_for(rule.content)):
        spelled = performing(project.knowledge, entries, wrapped=False, invents=False)
        near[:0] = filter(None, [witness_of(spelled - own)])
    return (call for call in near if not own.has(call) and decide(alone, call).rule is None)


def _neighbours(permissions: Permissions, call: Call) -> list[Call]:
    tool, subject = subject_of(permissions, call)
    match tools.syntax_of(tool):
        case "command":
            start = subject.rpartition(" ")[0]
            subjects = [f"{subject} --verbose", start]
        case "path":
            folder, name = posixpath.split(subject)
            subjects = [f"{folder}/sub/{name}", f"{subject}.bak", f"{permissions.site.project}/sub/{name}"]
            subjects.append(f"{permissions.site.home}/{name}")
        case "domain":
            subjects = [f"www.{subject}", subject.partition(".")[2] if subject.count(".") > 1 else ""]
        case _:
            subjects = []
    return [call_for(permissions, tool, each) for each in subjects if each]


def _worst(project: Project, permissions: Permissions, rule: Rule) -> tuple[str, Call | None, bool]:
    """An effect, a call that has it, and whether that call is stopped although this rule allows it."""
    knowledge = project.knowledge
    if rule.is_whole_tool:
        return "any, since it matches every command", None, False
    for effect, entries in knowledge.risks(rule.content or "").items():
        risky = performing(knowledge, entries, invents=False)
        if not rule.is_guard and (call := witness_of(risky & granted_by(permissions, rule))):
            return code(effect), call, False
        if call := witness_of(risky & matching(permissions, rule)):
            return code(effect), call, not rule.is_guard and decide(permissions, call).verdict != "allow"
    commands = [str(call.input.get("command")) for call in _matched(permissions, rule)]
    is_known = any(knowledge.effects(command) == () for command in commands)
    if is_known and is_harmless(knowledge, permissions, rule):
        return "none that permlint knows of", None, False
    return "not known", None, False


def _overriding(permissions: Permissions, rule: Rule) -> Iterator[tuple[Rule, Call]]:
    """Each rule of another list that decides a call which this one matches."""
    others = overlapping(permissions, rule, [kind for kind in KINDS if kind not in (rule.kind, "allow")])
    for other in others[:_MOST_COMPARED]:
        call = overlaps(permissions, rule, other)
        decider = call and decide(permissions, call).rule
        if call and decider and decider.kind == other.kind:
            yield other, call
