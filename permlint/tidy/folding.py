"""The steps for rules that spell out one command, as "don't ask again" saves them."""

import re
from collections.abc import Iterator

from permlint.checks.vetting import stem_of
from permlint.model.call import bash
from permlint.model.command_pattern import command_pattern
from permlint.model.decide import decide
from permlint.model.rule import Rule, write_rule
from permlint.tidy.draft import Draft, Swap, beside

_LONGEST_HABIT = 60  # characters
# Quoted text, an expansion, a redirection, a URL, a path from the root or the home folder, or a number.
_PARTICULAR = r"""['"`$<>|;\\]|://|[ =]~?/|^/(?!usr/|bin/|opt/)|\b\d{3,}\b|\b[\da-f]{7,}\b"""


def folds(draft: Draft) -> Iterator[Swap]:
    """A fold is made only where it shortens the file, guards included."""
    knowledge = draft.project.knowledge
    groups: dict[tuple[str, str], list[Rule]] = {}
    for rule in draft.allows:
        if rule.tool == "Bash" and not rule.is_whole_tool and draft.may_go(rule):
            command = command_pattern(rule.content or "").language.prefix.strip()
            stem = stem_of(knowledge, command[:_LONGEST_HABIT])
            if command.startswith(stem + " ") or (command == stem and _is_exact(rule)):
                groups.setdefault((rule.place.file, stem), []).append(rule)
    for (_, stem), rules in groups.items():
        offer = draft.offer(write_rule("Bash", stem + " *"), rules[0].scope) if len(rules) > 1 else None
        if offer is None or len(offer.rules) >= len(rules):
            continue
        today = draft.project.intended
        after = today.with_rules([*(rule for rule in today.rules if rule not in rules), *offer.rules])
        taken = [rule for rule in rules if decide(after, bash(_instance(rule))).verdict == "allow"]
        if len(offer.rules) < len(taken):
            yield Swap(tuple(taken), beside(taken[0], offer.rules))


def one_offs(draft: Draft) -> Iterator[Swap]:
    """A short, plain command such as `make release` may well come again, and stays."""
    for rule in draft.allows:
        if rule.tool in ("Bash", "PowerShell") and _is_exact(rule):
            command = rule.content or ""
            if len(command) > _LONGEST_HABIT or re.search(_PARTICULAR, command):
                yield Swap((rule,))


def _is_exact(rule: Rule) -> bool:
    """A star inside quotes or in a file's name was part of the command, though it acts as a wildcard."""
    content = rule.content or "*"
    return command_pattern(content).form == "exact" or (
        not content.endswith("*") and " * " not in content and bool(re.search("['\"]", content))
    )


def _instance(rule: Rule) -> str:
    return command_pattern(rule.content or "").language.instances("example")[-1]
