"""What to do about a group of expected prompts. Only what is known to be harmless is ever allowed."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from permlint import data
from permlint.checks.vetting import Objection, Offer
from permlint.knowledge.base import Knowledge
from permlint.knowledge.secrets import MASK
from permlint.model import tools
from permlint.model.rule import Rule, write_rule
from permlint.suggest.survey import PromptGroup
from permlint.suggest.trial import Trial

_MOST_RULES = 3  # for one group
_LONGEST_COMMAND = 80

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


class Advice(NamedTuple):
    group: PromptGroup
    action: Literal["allow", "offer", "ask", "leave"]  # an offer is an allow that only a person may take
    reason: str
    choices: tuple[tuple[Rule, ...], ...] = ()  # each is a rule, and then the guards that go with it


def allow_advice(group: PromptGroup, least: int, knowledge: Knowledge, trial: Trial) -> Advice:
    """An allow, an offer, or the reason for neither."""
    candidate = _by_name(group)
    if group.kind != "harmless" and not candidate:
        return Advice(group, "leave", _why_left(group))
    if group.count < least:
        return Advice(group, "leave", "it is rare")
    if group.refused >= group.count:
        return Advice(group, "leave", "you refused it as often as you took it")
    if not candidate:
        return _command_advice(group, knowledge, trial)
    verdict = trial.vet(candidate[0])
    if isinstance(verdict, Objection):
        return Advice(group, "leave", verdict.reason)
    return Advice(group, "offer", candidate[1], (verdict.rules,))


def ask_advice(
    group: PromptGroup, knowledge: Knowledge, trial: Trial, beside: Sequence[Rule]
) -> Advice | None:
    """An ask rule keeps the prompt when someone later allows more. It is given only where it fits well."""
    if group.kind not in _ASK:
        return None
    found: dict[str, Rule | None] = {}
    for example, _ in group.examples.most_common(_MOST_RULES):
        stems = filter(_is_readable, _stems(group.name, example.split(" ")))
        risky = [stem for stem in stems if group.kind in (knowledge.effects(stem) or ())]
        # `rm -rf` is tried before `rm`, but `node` before `node x.js`: flags say what a command does.
        likely = sorted(risky[:2], key=lambda stem: not stem.split(" ")[-1].startswith("-"))
        for stem in (stem for stem in likely if group.prompts_with(stem) > 1):
            if stem not in found:
                found[stem] = trial.ask_rule(write_rule("Bash", f"{stem} *"), beside)
            if found[stem]:
                break
    choices = tuple((rule,) for rule in found.values() if rule)
    return Advice(group, "ask", _ASK[group.kind], choices) if choices else None


def _by_name(group: PromptGroup) -> tuple[str, str] | None:
    """The rule for a host, or for an MCP tool that looks read-only, and what a person should weigh."""
    if group.kind != "no-rule":
        return None
    if host := re.fullmatch(r"WebFetch\(([\w-]+(?:\.[\w-]+)+)\)", group.name):
        return f"WebFetch(domain:{host[1]})", "if you trust the host; a URL can carry data out"
    if tool := re.fullmatch(r"mcp__[\w-]+?__([\w-]+)", group.name):
        words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", tool[1])}
        known = data.load("rules/risks.yaml")["mcp_words"]
        if words.intersection(known["reading"]) and words.isdisjoint(known["risky"]):
            return group.name, "if it only reads, as its name suggests"
    return None


def _why_left(group: PromptGroup) -> str:
    if group.kind != "no-rule":
        return _ASK.get(group.kind) or _LEAVE.get(group.kind) or group.reasons[group.example]
    is_file = tools.syntax_of(group.name.partition("(")[0]) == "path"
    return "a rule for files depends on what is in them" if is_file else _LEAVE["unknown"]


def _command_advice(group: PromptGroup, knowledge: Knowledge, trial: Trial) -> Advice:
    objection = "its arguments vary, and a wildcard would let risky ones through"
    stems = [stem for stem in _stems(group.name, group.shared) if _is_readable(stem)]
    for stem in [stem for stem in stems if knowledge.effects(stem) == ()][:_MOST_RULES]:
        verdict = trial.vet(write_rule("Bash", f"{stem} *"))
        if isinstance(verdict, Offer):
            return Advice(group, "allow", "no work can be lost", (verdict.rules,))
        objection = verdict.reason
    # Some longer command is risky, so only those that were seen are allowed, the usual ones first.
    usual = [text for text, times in group.examples.most_common() if times * _MOST_RULES >= group.count]
    verdicts = [trial.vet(write_rule("Bash", text)) for text in usual if _is_readable(text)]
    if choices := tuple(verdict.rules for verdict in verdicts if isinstance(verdict, Offer)):
        return Advice(group, "allow", "no work can be lost with exactly these arguments", choices)
    return Advice(group, "leave", objection)


def _stems(name: str, words: list[str]) -> Iterator[str]:
    """The beginnings of a command, from the name of its group on."""
    for length in range(len(name.split(" ")), len(words) + 1):
        yield " ".join(words[:length])


def _is_readable(text: str) -> bool:
    """Short, and with nothing that a rule or the shell would read as more than text."""
    is_plain = text.isprintable() and not re.search(f"""[*'"`$\\\\;&|<>(){{}}{MASK}]""", text)
    return is_plain and 0 < len(text) <= _LONGEST_COMMAND and text == text.strip()
