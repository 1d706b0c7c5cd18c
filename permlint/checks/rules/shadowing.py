"""Rules that a stronger list takes over, and the one case where a weaker list wins."""

import re
from collections.abc import Iterator

from permlint.analysis.relations import covering, overlaps
from permlint.checks.api import Finding, Fix, Related, check, rules
from permlint.checks.rules.inert import INERT, removal
from permlint.model.call import Witness, bash
from permlint.model.command_pattern import command_pattern, literal_of
from permlint.model.decide import decide, witness
from permlint.model.permissions import Permissions
from permlint.model.rule import GUARDS, Rule
from permlint.phrases import quoted
from permlint.sources.edit import Put
from permlint.sources.project import Project

_WHY = {
    "deny": "deny is tried first, however specific the other rule",
    "ask": "ask is tried before any allow",
}


@check(
    "dead-allow",
    "error",
    bad=rules(allow=["Bash(aws s3 ls)"], deny=["Bash(aws *)"]),
    good=rules(allow=["Bash(aws s3 *)"], deny=["Bash(aws s3 rm *)"]),
    yields_to=(*INERT, "leftover-rule"),
)
def dead_allow(project: Project) -> Iterator[Finding]:
    """An allow rule whose every call is taken by deny or ask rules.

    Claude Code tries deny, then ask, then allow, across all files, and a more specific rule gains nothing.
    So an allow cannot make an exception to a guard: narrow the guard instead. An allow that guards take only
    a part of is fine, since that is how exceptions are written.
    """
    guards = [rule for rule in (*project.intended.rules, *project.rules) if rule.is_guard]
    programs = {re.split("[ :*]", rule.content)[0] for rule in guards if rule.tool == "Bash" and rule.content}
    for rule in project.rules if guards else ():
        if rule.kind != "allow":
            continue
        permissions = project.permissions_for(rule)
        takers = covering(permissions, rule, GUARDS, _own_tools(rule)) or _taken_inside(
            permissions, rule, programs
        )
        call = overlaps(permissions, rule, rule) if takers else None
        if takers and call and (proof := witness(permissions, call)).verdict != "allow":
            kinds = " and ".join(sorted({taker.kind for taker in takers}))
            yield _shadowed(rule, takers, proof, f"narrow the {kinds} rule{'s' * (len(takers) > 1)}")


def _own_tools(rule: Rule) -> tuple[str, ...]:
    """The tools that a path rule is written for, leaving out those that it reaches by the way."""
    return {"Read": ("Read",), "Edit": ("Edit", "Write")}.get(rule.tool, ())


def _taken_inside(permissions: Permissions, rule: Rule, programs: set[str]) -> list[Rule] | None:
    """Guards also see through wrappers, paths and quotes, and into each part of a line."""
    if not programs or rule.tool != "Bash" or not rule.content or rule.content == "*":
        return None
    language = command_pattern(rule.content).language
    if any(len(pieces) > 2 or (len(pieces) == 2 and pieces[1]) for pieces in language.alternatives):
        return None  # a wildcard in the middle could change which word is the program
    words = re.split(r"[\s/;|&\"']+", language.prefix)
    if programs.isdisjoint(words[1:]) and not (words[0] in programs and re.search("[\"']", rule.content)):
        return None
    takers = []
    for command in language.instances("qz7qz"):  # a word that no rule spells out stands for any
        taker = decide(permissions, bash(command)).rule
        if taker is None or not taker.is_guard or taker.tool != "Bash":
            return None
        takers.append(taker)
    return list(dict.fromkeys(takers))


def _shadowed(rule: Rule, takers: list[Rule], proof: Witness, remedy: str) -> Finding:
    names = quoted(taker.text for taker in takers[:3]) + (f" and {len(takers) - 3} more" * (len(takers) > 3))
    if len(takers) == 1:
        cause = f"the {takers[0].kind} rule {names} takes every call that it matches"
    else:
        cause = f"between them, {names} take every call that it matches"
    return Finding(
        rule,
        f"the {rule.kind} rule `{rule.text}` never applies: {cause}",
        f"{remedy}, or remove this one",
        label="never applies",
        related=tuple(Related(taker.place, _WHY[taker.kind]) for taker in takers),
        witness=proof,
        fix=removal([rule], safe=False),  # it is as likely that the guard is the mistake
    )


@check(
    "dead-ask",
    "warning",
    bad=rules(ask=["Bash(terraform apply *)"], deny=["Bash(terraform *)"]),
    good=rules(ask=["Bash(terraform apply *)"], deny=["Bash(terraform destroy *)"]),
    yields_to=(*INERT, "ask-overrides-deny"),
)
def dead_ask(project: Project) -> Iterator[Finding]:
    """An ask rule whose every call is denied.

    Deny is tried first, so the prompt that the rule promises never appears.
    """
    permissions = project.intended
    for rule in project.rules:
        if rule.kind == "ask" and (takers := covering(permissions, rule, ["deny"], _own_tools(rule))):
            call = overlaps(permissions, rule, rule)
            if call and (proof := witness(permissions, call)).verdict == "deny":
                yield _shadowed(rule, takers, proof, "narrow the deny rule")


@check(
    "ask-overrides-deny",
    "error",
    security=7.0,
    bad=rules(ask=["Bash(terraform apply)"], deny=["Bash(terraform *)"]),
    good=rules(ask=["Bash(terraform plan)"], deny=["Bash(terraform apply *)"]),
    yields_to=INERT,
)
def ask_overrides_deny(project: Project) -> Iterator[Finding]:
    """An exact Bash ask rule that turns a wildcard deny into a prompt.

    For Bash, exact matches are tried before wildcard matches. An ask rule that spells out the whole command,
    as `x` or `x:*`, therefore beats a wildcard deny, even one in managed settings.
    """
    permissions = project.intended
    for rule in project.rules:
        literal = literal_of(rule) if rule.kind == "ask" else ""
        denies = (
            [other for other in permissions.matching("Bash", literal) if other.kind == "deny"]
            if literal
            else []
        )
        if not denies:
            continue
        decision = decide(permissions, bash(literal))
        if decision.verdict != "prompt" or decision.rule != rule:
            continue
        help, fix = "remove it, or narrow the deny rule if the prompt is wanted", removal([rule], safe=False)
        if rule.text.endswith(":*)"):
            text = rule.text.removesuffix(":*)") + " *)"
            help, fix = (
                f"write `{text}`, which leaves the deny in force",
                Fix(f"write `{text}`", False, (Put(rule.place, text),)),
            )
        yield Finding(
            rule,
            f"`{rule.text}` turns the deny `{denies[0].text}` into a prompt for `{literal}`",
            help,
            label="an exact match is tried first",
            related=(Related(denies[0].place, "this deny loses"),),
            witness=Witness(bash(literal), "prompt"),
            fix=fix,
        )
