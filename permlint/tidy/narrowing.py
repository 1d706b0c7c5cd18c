"""The steps that take access away: from a dangerous allow, and from one that leads round a guard."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from permlint.analysis.guarding import guards_for
from permlint.analysis.relations import covers
from permlint.analysis.remedy import remedy_for
from permlint.analysis.sets import performing
from permlint.checks.api import Finding
from permlint.checks.rules.holes import holes
from permlint.checks.rules.inert import mistakes
from permlint.checks.vetting import Offer, stem_of
from permlint.model.call import bash
from permlint.model.command_pattern import command_pattern
from permlint.model.decide import decide
from permlint.model.permissions import Permissions
from permlint.model.rule import Rule, write_rule
from permlint.model.subjects import describe
from permlint.tidy.draft import Draft, Swap, beside

_CHECKS = (
    "unrestricted-bash",
    "early-wildcard",
    "arbitrary-execution",
    "destructive-allow",
    "sensitive-access",
)
_MOST_FORMS = 16  # a rule with more risky forms would need too many guards
_MOST_GUARDS = 16
_FEWEST_USES = 4
_MOST_SCRIPTS = 8


def dangerous_allows(draft: Draft) -> Iterator[Swap]:
    """Of the two ways, the one that keeps more everyday commands, and then the shorter one."""
    found = {rule: finding for rule, finding in draft.faulted(*_CHECKS).items() if draft.may_go(rule)}
    today = draft.project.intended
    rest = today.with_rules(rule for rule in today.rules if rule not in found).with_mode("default")
    for rule, finding in found.items():
        usual = _usual(draft, rest, rule)
        uses = [one for offer in _harmless_uses(draft, rule, usual) for one in offer.rules]
        swaps = [Swap((rule,), beside(rule, dict.fromkeys(uses)))]
        if guards := _guards(draft, rest, rule, finding):
            swaps.append(Swap((), beside(rule, guards), f"`{rule.text}` stays, under these guards"))
            pattern = command_pattern(rule.content or "*").language
            everyday = list(filter(pattern.matches, draft.project.knowledge.everyday))  # read-only ones too
            swaps.sort(key=lambda swap: _cost(rest, rule, swap, everyday))
        witness = finding.witness and finding.witness.call
        why = swaps[0].why or (f"it lets `{describe(today, witness)}` run" if witness else "")
        yield swaps[0]._replace(why=why, witness=witness)


def _usual(draft: Draft, rest: Permissions, rule: Rule) -> list[str]:
    """The ordinary commands that run unasked thanks to this rule, the everyday ones first."""
    commands = draft.project.knowledge.usual_commands(rule.content or "*") if rule.tool == "Bash" else []
    return [command for command in commands if decide(rest, bash(command)).cause == "no-rule"]


def _cost(rest: Permissions, rule: Rule, swap: Swap, everyday: Sequence[str]) -> tuple[int, bool, int]:
    rules = [*swap.new, *([] if swap.old else [rule])]
    after = rest.with_grants(rules)
    stopped = sum(decide(after, bash(command)).verdict != "allow" for command in everyday)
    return stopped, not rules, len(rules)


def _harmless_uses(draft: Draft, rule: Rule, usual: Sequence[str]) -> list[Offer]:
    """A rule for each everyday use. A program that has few gets the first of its other harmless ones."""
    knowledge, today = draft.project.knowledge, draft.project.intended
    program = knowledge.commands.program((rule.content or "").partition(" ")[0].removesuffix(":*"))

    def first_offer(*contents: str) -> Offer | None:
        texts = (write_rule("Bash", content) for content in contents if not _has_option(draft, content))
        narrower = (text for text in texts if covers(today, rule, rule.rewritten(text)))
        return next(filter(None, (draft.offer(text, rule.scope) for text in narrower)), None)

    scripts = _script_commands(draft, rule)
    everyday = scripts + [command for command in usual if command in knowledge.everyday]
    found = [first_offer(program.narrower)] if program and program.narrower else []
    found += (first_offer(stem_of(knowledge, command) + " *", command) for command in everyday)
    offers = list(dict.fromkeys(filter(None, found)))
    others = (first_offer(stem + " *") for stem in map(knowledge.group, usual) if _is_plain(stem))
    plain = (offer for offer in others if offer and not offer.guards and offer not in offers)
    return offers + list(islice(plain, max(0, _FEWEST_USES - len(offers))))


def _script_commands(draft: Draft, rule: Rule) -> list[str]:
    """Those that start the first scripts of package.json, where the rule is for their runner."""
    package = draft.project.read_json("package.json")
    scripts = package.get("scripts") if isinstance(package, dict) else None
    program = re.split("[ :*]", rule.content or "")[0]
    runner = next((one for one in mistakes("script_runners") if one.partition(" ")[0] == program), None)
    if runner is None or not isinstance(scripts, dict):
        return []
    commands = (f"{runner} {name}" for name in scripts if re.fullmatch(r"\w[\w:.-]*", name))
    return list(
        islice((one for one in commands if draft.project.knowledge.effects(one) == ()), _MOST_SCRIPTS)
    )


def _is_plain(stem: str) -> bool:
    """No flag, and no abbreviation such as `npm t`."""
    return not re.search(r" -| \w$", stem)


def _has_option(draft: Draft, stem: str) -> bool:
    """Such as `git -C app status`, which is an example and no rule."""
    name, *words = stem.split(" ")
    options = draft.project.knowledge.commands.program_or_unknown(name).options
    return any(word in option.names for option in options for word in words)


def _guards(draft: Draft, rest: Permissions, rule: Rule, finding: Finding) -> Sequence[Rule]:
    """Ask rules for every risk that the rule's own words do not spell out, if they settle the finding."""
    knowledge = draft.project.knowledge
    if rule.tool != "Bash" or rule.is_whole_tool or finding.witness is None:
        return ()
    stem = bash(command_pattern(rule.content or "").language.prefix.strip())
    risks = knowledge.risks(rule.content or "")
    entries = [entry for own in risks.values() for entry in own]
    if "runs-code" in risks or len(entries) > _MOST_FORMS:
        return ()
    calls = performing(knowledge, (one for one in entries if not performing(knowledge, [one]).has(stem)))
    if not calls.has(finding.witness.call):
        return ()
    guards = guards_for(knowledge, rest.with_grants([rule]), [calls], rule)
    after = rest.with_grants([rule, *guards])
    is_settled = len(guards) <= _MOST_GUARDS and decide(after, finding.witness.call).verdict != "allow"
    return guards if is_settled and not any(map(draft.vetting(rule.scope).does_harm, guards)) else ()


def ways_round_guards(draft: Draft) -> Iterator[Swap]:
    """New guards stand beside the allow that needs them, or else beside the guard that they complete."""
    project = draft.project
    for grant, own in holes(project).items():
        guard, call = own[0].guard, own[0].witness
        home = next(
            (rule for rule in (grant, guard) if isinstance(rule, Rule) and rule.place in draft.rules), None
        )
        why = f"`{describe(project.intended, call)}` gets round `{guard.text}`"
        if home is None or not draft.stands("guard-bypass", Finding(guard, why, "")):
            continue
        permissions = project.permissions_for(grant) if isinstance(grant, Rule) else project.intended
        remedy = remedy_for(project.knowledge, permissions, [hole.calls for hole in own], grant)
        if remedy and remedy.narrowed:
            allow, text = remedy.narrowed
            yield Swap((allow,), beside(allow, [allow.rewritten(text)] if text else []), why, call)
        elif remedy and remedy.guards:
            if not any(map(draft.vetting(home.scope).does_harm, remedy.guards)):
                yield Swap((), beside(home, remedy.guards), why, call)
            elif isinstance(grant, Rule):
                yield Swap((grant,), (), why, call)
