"""The rules that match a command, in the order in which they count."""

from collections.abc import Iterable
from typing import NamedTuple

from permlint.model.call import Decision
from permlint.model.command_pattern import command_pattern, single_spaced
from permlint.model.permissions import Permissions
from permlint.model.rule import Kind, Rule
from permlint.model.ruling import by_rules
from permlint.model.shell.line import Command
from permlint.model.shell.spelling import allow_spellings, guard_spellings


class Matches(NamedTuple):
    """Rules that name the whole tool are left out."""

    rules: list[Rule]
    exact: list[Rule]  # those that spell the text out: `a b` or `a b:*` for the text `a b`

    def decision(self, *kinds: Kind, exact: bool = False) -> Decision | None:
        found = by_rules(self.exact if exact else self.rules, kinds) if self.rules else None
        return found and found._replace(lost=tuple(rule for rule in self.rules if rule is not found.rule))


def command_matches(permissions: Permissions, command: Command) -> Matches:
    return text_matches(permissions, guard_spellings(command), allow_spellings(command))


def text_matches(permissions: Permissions, for_guards: Iterable[str], for_allows: list[str]) -> Matches:
    """`for_guards` includes `for_allows`."""
    exact: dict[Rule, bool] = {}
    for text in for_guards:
        for rule, spelled in _matching(permissions, text):
            if rule.kind != "allow" or text in for_allows:
                exact[rule] = spelled or exact.get(rule, False)
    return Matches(list(exact), [rule for rule in exact if exact[rule]])


def _matching(permissions: Permissions, text: str) -> list[tuple[Rule, bool]]:
    """Each rule with whether it spells the text out. Wildcards ignore extra blanks and a bare `xargs`."""
    found = []
    spaced = single_spaced(text)
    for variant in dict.fromkeys((text, spaced, spaced.removeprefix("xargs "))):
        for rule in permissions.matching("Bash", variant):
            if not rule.is_whole_tool:
                pattern = command_pattern(rule.content or "")
                if variant == text or (pattern.form != "exact" and _reaches_xargs(rule, variant, spaced)):
                    found.append((rule, pattern.literal == text))
    return found


def _reaches_xargs(rule: Rule, variant: str, spaced: str) -> bool:
    return variant == spaced or (rule.content or "").rstrip().endswith("*")
