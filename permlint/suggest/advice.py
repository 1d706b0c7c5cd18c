"""What to do about a group of expected prompts. Only what is known to be harmless is ever allowed."""

import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from permlint.analysis.relations import is_harmless
from permlint.knowledge.base import Knowledge
from permlint.knowledge.secrets import MASK
from permlint.model import tools
from permlint.model.permissions import Permissions
from permlint.model.place import Site
from permlint.model.rule import Kind, parse_rule, write_rule
from permlint.suggest.survey import PromptGroup

_MOST_RULES = 3  # for one group
_LONGEST_COMMAND = 80
_NO_RULES = Permissions([], Site("/project", "/home"))

_ASK = {
    "runs-as-root": "it runs as root",
    "wipes-disk": "it can wipe a disk",
    "changes-infrastructure": "it changes infrastructure",
    "runs-code": "it can run anything",
    "runs-code-indirectly": "it can run anything",
    "loses-work": "work can be lost",
    "publishes": "it publishes, which is hard to undo",
    "changes-machine": "it changes the machine or its processes",
    "reads-secrets": "it prints secrets",
}
_LEAVE = {
    "unknown": "permlint does not know what it can do",
    "unusual": "its read-only forms run unasked already, and this is not one of them",
    "unlogged": "the log does not say what it was called with",
    "runs-project-script": "it does whatever the script says; allow the scripts that you trust by name",
    "reaches-network": "it can send anything to any host",
}
_OTHER_TOOLS = {
    "path": "a rule for files depends on what is in them",
    "domain": "a URL can carry data out; allow the hosts that you trust by name",
}

# Takes a rule in if it is safe beside those taken before; else says what speaks against it.
Admit = Callable[[Kind, str], str | None]


class Advice(NamedTuple):
    group: PromptGroup
    action: Literal["allow", "ask", "leave"]
    reason: str
    rules: tuple[str, ...] = ()


def advise(groups: list[PromptGroup], least: int, knowledge: Knowledge, admit: Admit) -> list[Advice]:
    """The allows come first, so that none is safe only thanks to an ask that may be declined."""
    advice = {}
    for group in sorted(groups, key=lambda group: group.kind != "harmless"):
        if group.kind != "harmless" and group.kind not in _ASK:
            advice[group] = Advice(group, "leave", _why_left(group))
        elif group.count < least:
            advice[group] = Advice(group, "leave", "it is rare")
        elif group.kind == "harmless":
            advice[group] = _allow(group, knowledge, admit)
        else:
            advice[group] = _ask(group, knowledge, admit)
    return [advice[group] for group in groups]


def _why_left(group: PromptGroup) -> str:
    if group.kind != "no-rule":
        return _LEAVE.get(group.kind) or group.reasons[group.example]
    tool = group.name.partition("(")[0]
    return _OTHER_TOOLS.get(tools.syntax_of(tool) or "", _LEAVE["unknown"])


def _allow(group: PromptGroup, knowledge: Knowledge, admit: Admit) -> Advice:
    objection = None
    for stem in filter(_is_readable, _stems(group.name, group.shared)):
        rule = write_rule("Bash", f"{stem} *")
        if knowledge.effects(stem) == () and is_harmless(knowledge, _NO_RULES, parse_rule(rule, "allow")):
            if (objection := admit("allow", rule)) is None:
                return Advice(group, "allow", "no work can be lost", (rule,))
            break
    # Some longer command is risky, so only those that were seen are allowed, the usual ones first.
    usual = [text for text, times in group.examples.most_common() if times * _MOST_RULES >= group.count]
    rules = []
    for rule in (write_rule("Bash", text) for text in usual if _is_readable(text)):
        if (against := admit("allow", rule)) is None:
            rules.append(rule)
        objection = against or objection
    if rules:
        return Advice(group, "allow", "no work can be lost with exactly these arguments", tuple(rules))
    return Advice(
        group, "leave", objection or "its arguments vary, and a wildcard would let risky ones through"
    )


def _ask(group: PromptGroup, knowledge: Knowledge, admit: Admit) -> Advice:
    """An ask rule keeps the prompt when someone later allows more. It is given only where it fits well."""
    rules: dict[str, None] = {}
    for example, _ in group.examples.most_common(_MOST_RULES):
        stems = filter(_is_readable, _stems(group.name, example.split(" ")))
        risky = [stem for stem in stems if group.kind in (knowledge.effects(stem) or ())]
        # `rm -rf` is tried before `rm`, but `node` before `node x.js`: flags say what a command does.
        likely = sorted(risky[:2], key=lambda stem: not stem.split(" ")[-1].startswith("-"))
        for rule in (write_rule("Bash", f"{stem} *") for stem in likely):
            if rule in rules or admit("ask", rule) is None:
                rules[rule] = None
                break
    return Advice(group, "ask", _ASK[group.kind], tuple(rules))


def _stems(name: str, words: list[str]) -> Iterator[str]:
    """The beginnings of a command, from the name of its group on."""
    for length in range(len(name.split(" ")), len(words) + 1):
        yield " ".join(words[:length])


def _is_readable(text: str) -> bool:
    """Short, and with nothing that a rule or the shell would read as more than text."""
    is_plain = text.isprintable() and not re.search(f"""[*'"`$\\\\;&|<>(){MASK}]""", text)
    return is_plain and 0 < len(text) <= _LONGEST_COMMAND and text == text.strip()
