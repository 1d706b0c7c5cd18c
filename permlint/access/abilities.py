"""What one project lets run unasked."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from permlint.access.audit import Ability, ProjectAccess
from permlint.analysis.calls import Calls
from permlint.analysis.decisions import available, decided, granted_by
from permlint.analysis.effects import (
    allows_in,
    fuller,
    is_explained,
    printing_near_secrets,
    printing_secrets,
    unknown_allows,
    with_effect,
)
from permlint.analysis.search import Found, Unknown, is_empty
from permlint.analysis.sets import matching
from permlint.analysis.unasked import unasked
from permlint.checks.policy.places import cause_of_grant
from permlint.config.config import Expectation
from permlint.errors import PermlintError
from permlint.knowledge.base import Knowledge
from permlint.knowledge.programs import EFFECTS
from permlint.lint.jobs import project_name
from permlint.model import tools
from permlint.model.call import Call, Witness, bash
from permlint.model.command_pattern import command_pattern
from permlint.model.context import Context
from permlint.model.decide import decide
from permlint.model.place import Place
from permlint.model.rule import GUARDS, Rule
from permlint.model.subjects import describe
from permlint.phrases import nearest
from permlint.report.findings import masked_witness
from permlint.sources.locate import Locator, shown_path
from permlint.sources.project import Project
lazy from permlint.checks.policy.demands import spellings

type _Answers = Iterable[tuple[Context, Found | Unknown]]


class Question(NamedTuple):
    """What `--can` asks about."""

    text: str  # an effect, an operation or a pattern
    call: Call  # what the text is otherwise


def access_of(project: Project, locator: Locator) -> ProjectAccess:
    knowledge, permissions = project.knowledge, project.contexts[0].permissions
    answers: dict[str, _Answers] = {
        effect: [
            (context, _everyday(knowledge, calls, context, answer))
            for calls in with_effect(knowledge, permissions, effect)
            for context, answer in unasked(calls, project.contexts)
        ]
        for effect in EFFECTS
    }
    answers["reads-secrets"] = [*answers["reads-secrets"], *_printed_secrets(project)]
    guards: dict[str, list[str]] = {
        kind: [locator.mask(one.text) for one in permissions.rules if one.kind == kind] for kind in GUARDS
    }
    return _access(project, locator, answers)._replace(guards=guards)


def _printed_secrets(project: Project) -> _Answers:
    """The commands that print a key or a login, as far as the first file for which one runs unasked."""
    knowledge, permissions = project.knowledge, project.contexts[0].permissions
    if any(any(unasked(calls, project.contexts)) for calls in printing_near_secrets(knowledge, permissions)):
        for calls in printing_secrets(knowledge, permissions):
            yield from (answers := list(unasked(calls, project.contexts)))
            if any(isinstance(answer, Found) for _, answer in answers):
                return


def _everyday(
    knowledge: Knowledge, calls: Calls, context: Context, answer: Found | Unknown
) -> Found | Unknown:
    """The same answer, with operands where its command is the bare start of its rule."""
    if isinstance(answer, Found) and isinstance(rule := answer.grant, Rule) and rule.tool == "Bash":
        start = command_pattern(rule.content or "*").language.prefix.strip()
        if answer.call == bash(start):
            same = calls & available(context, granted_by(context.permissions, rule))
            return Found(next(filter(same.has, map(bash, fuller(knowledge, start))), answer.call), rule)
    return answer


def answer_to(question: Question, project: Project, locator: Locator) -> ProjectAccess:
    return _access(project, locator, {locator.mask(question.text): list(_answers(question, project))})


def _answers(question: Question, project: Project) -> _Answers:
    (text, call), knowledge = question, project.knowledge
    names = [*EFFECTS, *knowledge.operations]
    if text in names or (text.startswith(f"{call.tool}") and "*" in text):
        item = Expectation("never-allow", text, "rule", Place(""))
        if text in names:
            item = item._replace(kind="effect" if text in EFFECTS else "operation")
        return unasked(spellings(knowledge, project.contexts[0].permissions, item), project.contexts)
    if " " not in text and not knowledge.commands.program(text) and (near := nearest(text, names)):
        raise PermlintError(f"there is no effect or operation `{text}`; did you mean `{near}`?")
    return _of_call(call, project.contexts)


def _of_call(call: Call, contexts: Sequence[Context]) -> Iterator[tuple[Context, Found]]:
    seen = set()
    for context in (one for one in contexts if decided(one, "allow").has(call)):
        permissions = context.permissions
        decision = decide(permissions, call)
        rule = next(
            filter(None, (one.rule for one in (decision, *(part.decision for part in decision.parts)))), None
        )
        found = Found(call, "mode" if decision.cause in ("mode", "classifier") else rule or "default")
        if decision.cause == "sandbox":
            found = Found(call, "sandbox")
        elif decision.cause == "hook":
            found = Found(call, next(one for one in permissions.approvals if one.approves(permissions, call)))
        if found.grant not in seen:
            seen.add(found.grant)
            yield context, found


def _access(project: Project, locator: Locator, answers: dict[str, _Answers]) -> ProjectAccess:
    answers = {
        name: [pair for pair in own if not is_explained(project.knowledge, name, pair[1].grant)]
        for name, own in answers.items()
    }
    can = {}
    for name, own in answers.items():
        first: dict[object, tuple[Context, Found]] = {}
        for context, answer in own:
            if isinstance(answer, Found):
                first.setdefault((answer.grant, context.mode_place), (context, answer))
        if first:
            abilities = (_ability(project, locator, *pair) for pair in first.values())
            can[name] = sorted(abilities, key=partial(_obscurity, project))
    return ProjectAccess(
        project_name(project.root),
        can,
        undecided=[name for name, own in answers.items() if own and name not in can],
        guarded=[name for name, own in answers.items() if not own],
        unknown=list(dict.fromkeys(locator.mask(rule.text) for rule in _unjudged(project))),
        unread=[shown_path(file.path) for file in project.documents if file.dropped or file.unexamined],
    )


def _obscurity(project: Project, ability: Ability) -> tuple[bool, int]:
    """What is written comes before a default, and a plain command before one behind a wrapper."""
    return ability.path is None, len(project.knowledge.commands.layers(ability.call.split()))


def _ability(project: Project, locator: Locator, context: Context, found: Found) -> Ability:
    call, grant = found
    decision = decide(context.permissions, call)
    cause = cause_of_grant(project, context, grant or "default")
    at = locator.location(cause.place if isinstance(cause, Rule) else cause) if cause else None
    rule = locator.mask(cause.text) if isinstance(cause, Rule) else None
    return Ability(
        call=locator.mask(describe(context.permissions, call)),
        witness=masked_witness(locator, Witness(call, decision.verdict)),
        rule=rule,
        cause=rule or locator.mask(decision.reason),
        path=at.path if at else None,
        line=at.line if at else None,
        context=locator.mask(f"{context.noun} {context.name}".strip()),
    )


def _unjudged(project: Project) -> Iterator[Rule]:
    """The allows for unknown commands and for MCP tools, unless guards take all their calls."""
    of_servers = (pair for pair in allows_in(project.contexts) if tools.is_mcp(pair[1].tool))
    for context, rule in (*unknown_allows(project.knowledge, project.contexts), *of_servers):
        permissions = context.permissions
        if not is_empty(matching(permissions, rule) & granted_by(permissions, rule)):
            yield rule
