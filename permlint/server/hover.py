"""What a rule does, in Markdown. Every call that is shown has been put to the model."""

import posixpath
from collections.abc import Iterator
from itertools import islice

from permlint.analysis.decisions import granted_by
from permlint.analysis.effects import beside_commands
from permlint.analysis.relations import is_harmless, overlapping, overlaps
from permlint.analysis.search import witness_of
from permlint.analysis.sets import matching, performing
from permlint.knowledge.programs import EFFECTS, Effect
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
    if worst := _worst(project, permissions, rule):
        effect, call = worst
        verdict = decide(permissions, call).verdict
        lines.append(f"- Worst effect: {code(effect)}, as in {shown(call)}, which {OUTCOMES[verdict]}")
    elif rule.tool == "Bash":
        lines.append(f"- Worst effect: {_without_example(project, permissions, rule, matched)}")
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


def _worst(project: Project, permissions: Permissions, rule: Rule) -> tuple[Effect, Call] | None:
    """With a call that has it: for an allow, one that runs unasked, if there is any."""
    if rule.tool == "Bash" and rule.is_whole_tool:
        return None
    knowledge, own = project.knowledge, matching(permissions, rule)
    risks = knowledge.risks(rule.content) if rule.tool == "Bash" and rule.content else {}
    for effect in EFFECTS:
        sets = [performing(knowledge, risks[effect], invents=False)] if effect in risks else []
        for risky in sets or beside_commands(permissions, effect):
            granted = None if rule.is_guard else witness_of(risky & granted_by(permissions, rule))
            if call := granted or witness_of(risky & own):
                return effect, call
    for call in _matched(permissions, rule) if rule.tool == "Bash" else ():
        if effects := knowledge.effects(str(call.input.get("command"))):
            return min(effects, key=EFFECTS.index), call
    return None


def _without_example(project: Project, permissions: Permissions, rule: Rule, matched: list[Call]) -> str:
    if rule.is_whole_tool:
        return "any, since it matches every command"
    knowledge = project.knowledge
    is_known = any(knowledge.effects(str(call.input.get("command"))) == () for call in matched)
    return (
        "none that permlint knows of"
        if is_known and is_harmless(knowledge, permissions, rule)
        else "not known"
    )


def _overriding(permissions: Permissions, rule: Rule) -> Iterator[tuple[Rule, Call]]:
    """Each rule of another list that decides a call which this one matches."""
    others = overlapping(permissions, rule, [kind for kind in KINDS if kind not in (rule.kind, "allow")])
    for other in others[:_MOST_COMPARED]:
        call = overlaps(permissions, rule, other)
        decider = call and decide(permissions, call).rule
        if call and decider and decider.kind == other.kind:
            yield other, call
