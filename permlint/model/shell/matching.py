"""The rules that match a command, in the order in which they count."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from permlint import data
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
        contenders = self.exact if exact else self.rules
        return by_rules(contenders, kinds, beside=self.rules) if contenders else None


def command_matches(permissions: Permissions, command: Command, analysed: bool = True) -> Matches:
    return text_matches(permissions, guard_spellings(command, analysed), allow_spellings(command))


def text_matches(permissions: Permissions, for_guards: Iterable[str], for_allows: Sequence[str]) -> Matches:
    """`for_guards` includes `for_allows`."""
    exact: dict[Rule, bool] = {}
    for text in for_guards:
        for rule, spelled in _matching(permissions, text):
            if rule.is_guard or (text in for_allows and not is_suspended(permissions, rule)):
                exact[rule] = spelled or exact.get(rule, False)
    return Matches(list(exact), [rule for rule in exact if exact[rule]])


def is_suspended(permissions: Permissions, allow: Rule) -> bool:
    """Auto mode sets aside the allow rules that let any code run."""
    if not permissions.classifies:
        return False
    if allow.is_whole_tool or permissions.setting("autoMode", "classifyAllShell") is True:
        return True
    return bool(re.fullmatch(data.load("rules/shell.yaml")["suspended_in_auto_mode"], allow.content or ""))


def _matching(permissions: Permissions, text: str) -> Iterator[tuple[Rule, bool]]:
    """Each rule, with whether it spells the text out. Patterns ignore extra blanks, and a bare `xargs`."""
    spaced = single_spaced(text)
    for variant in dict.fromkeys((text, spaced, spaced.removeprefix("xargs "))):
        for rule in permissions.matching("Bash", variant):
            if rule.content is None or rule.is_whole_tool:
                continue
            pattern = command_pattern(rule.content)
            if pattern.form == "exact":
                counts = variant == text
            else:
                counts = variant == spaced or (variant != text and rule.content.rstrip().endswith("*"))
            if counts and not (rule.kind == "allow" and _overreaches(rule.content, variant)):
                yield rule, pattern.literal == text


def _overreaches(content: str, text: str) -> bool:
    """Whether a wildcard would finish the name of an assignment, or lead out of a program's folder."""
    if ("=" not in text and ".." not in text) or command_pattern(content).form != "wildcard":
        return False
    *before, begun = content.strip().partition("*")[0].split(" ")
    if not begun or len(before) > 1:
        return False
    word = [*text.split(" "), ""][len(before)]
    if not before and "=" not in begun and re.match(r"[A-Za-z_]\w*=", word):
        return True
    is_run = not before or before[0] in data.load("rules/shell.yaml")["interpreters"]
    return is_run and ".." in word[begun.rfind("/") + 1 :].split("/")
