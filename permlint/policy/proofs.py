"""The calls that break one expectation. Where there are none, it holds."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain

from permlint.knowledge.base import Knowledge
from permlint.model.call import ACCESS, Call, Decision, Verdict
from permlint.model.decide import decide
from permlint.model.disguises import disguised
from permlint.model.permissions import Permissions
from permlint.model.regions import parameter_inputs, witnesses
from permlint.model.rule import Kind, Rule, parse_rule, write_rule
from permlint.policy.config import Demand, Expectation
from permlint.policy.operations import Operation, matches_no_line

Example = tuple[Call, Decision]


def counterexamples(permissions: Permissions, knowledge: Knowledge, wanted: Expectation) -> Iterator[Example]:
    """One for each way that the expectation fails. Raises Undecided where there may be more."""
    for call in _suspects(permissions, knowledge, wanted):
        decision = decide(permissions, call)
        if breaks(wanted.demand, decision):
            yield call, decision


def breaks(demand: Demand, decision: Decision) -> bool:
    if demand == "never-allow":  # a classifier may let a call through, and nobody is asked
        return decision.verdict == "allow" or decision.cause == "classifier"
    return decision.verdict != ("deny" if demand == "must-deny" else "allow")


def _suspects(permissions: Permissions, knowledge: Knowledge, wanted: Expectation) -> Iterator[Call]:
    if wanted.is_operation:
        operation = Operation(knowledge, wanted.text)
        if wanted.demand == "must-allow":
            return operation.usual_calls()
        kinds: tuple[Kind, ...] = ("allow", "ask") if wanted.demand == "must-deny" else ("allow",)
        wrapped = operation.wrapped_calls(permissions, _carriers(permissions))
        return chain(operation.usual_calls(), operation.completed_calls(permissions, kinds), wrapped)
    # As an ask, a pattern reaches just the tools that it names: a Read deny would take in edits too.
    pattern = parse_rule(wanted.text, "ask")
    if wanted.demand == "must-allow":
        allow = parse_rule(wanted.text, "allow")
        rule = pattern if allow.fault else allow
        return _matching(permissions, rule, ("prompt", "deny"), pattern, _below_file(rule))
    verdicts: tuple[Verdict, ...] = ("allow", "prompt")
    if pattern.tool == "Bash" and not set("|&;<>").isdisjoint(pattern.content or ""):
        verdicts = tuple(ACCESS)  # a deny that holds an operator can match a line and still not stop it
    elif wanted.demand == "never-allow" and permissions.mode != "auto":
        verdicts = ("allow",)
    return chain(_matching(permissions, pattern, verdicts, pattern), _in_disguise(permissions, pattern))


def _matching(
    permissions: Permissions, rule: Rule, verdicts: tuple[Verdict, ...], named: Rule, but: Sequence[Rule] = ()
) -> Iterator[Call]:
    """Calls that `rule` matches, of the tools that `named` reaches."""
    tools = () if parameter_inputs(named) else list(permissions.reach(named))
    return (witness.call for witness in witnesses(permissions, [rule], verdicts, but, tools))


def _below_file(rule: Rule) -> list[Rule]:
    """A path pattern also matches all below it, but a name such as `main.py` is meant as a file."""
    if rule.tool not in ("Read", "Edit") or not re.search(r"[^/.]\.\w+$", rule.content or ""):
        return []
    anchor = "" if "/" in (rule.content or "").removeprefix("./") else "**/"
    content = (rule.content or "").removeprefix("./") if anchor else rule.content
    return [rule.rewritten(write_rule(rule.tool, f"{anchor}{content}/*"))]


def _in_disguise(permissions: Permissions, pattern: Rule) -> Iterator[Call]:
    """Commands such as `env rm x`, which the pattern would stop if it were a deny rule."""
    alone = Permissions([pattern._replace(kind="deny")], permissions.site)
    calls = disguised(_carriers(permissions), pattern)
    return (call for call in calls if decide(alone, call).verdict == "deny")


@lru_cache(maxsize=4)
def _carriers(permissions: Permissions) -> Permissions:
    """The rules that can run a program in disguise. What `./scripts/*` or `ls*` runs is another program."""

    def may_carry(content: str) -> bool:
        start, star, _ = content.removesuffix(":*").partition(" ")[0].partition("*")
        names_another = start and star and "=" not in start and not start.endswith("bin/")
        return not names_another and not matches_no_line(content)

    return permissions.with_rules(rule for rule in permissions.rules if may_carry(rule.content or ""))
