"""Commands that parse, but that Claude Code will not let a wildcard allow."""

import re
from functools import lru_cache

from permlint import data
from permlint.model.language import FRESH
from permlint.model.shell.line import Command, Obstacle
from permlint.model.shell.spelling import has_unknown_option, program_of, unwrapped


@lru_cache(maxsize=1 << 12)
def hazard_in(command: Command) -> Obstacle | None:
    what = _in_assignments(command) or (_in_words(command) if command.words else None)
    return Obstacle("unsafe-form", what) if what else None


@lru_cache(maxsize=1 << 12)
def stops_wildcards(program: str, word: str) -> bool:
    """Whether no wildcard allows a command of this program that has this word among its arguments."""
    facts = data.load("rules/shell.yaml")
    if program in facts["evaluators"] or program in facts["launchers"]:
        return True
    is_judged = FRESH not in word and program in facts["unsafe_arguments"]
    return is_judged and _in_words(Command("", (program, word))) is not None


def _in_assignments(command: Command) -> str | None:
    for assignment in command.assignments:
        name = assignment.partition("=")[0]
        steering = data.load("rules/shell.yaml")["steering_variables"]
        if name == "IFS" or (not command.words and re.fullmatch(steering, name)):
            return f"an assignment to `{name}` that changes how later commands run"
    return None


def _in_words(command: Command) -> str | None:
    facts = data.load("rules/shell.yaml")
    words = unwrapped(command.words, "transparent", "followed")
    for outer in {command.words, words}:
        if has_unknown_option(outer):
            return f"a form of `{outer[0]}` that is not followed"
    program = program_of(words[0])
    if not words[0] or words[0].startswith(("-", "$")) or words[0] in facts["keywords"]:
        return "a command with no usable name"
    if words[0] in facts["evaluators"] or (program in facts["launchers"] and len(words) > 1):
        return f"a command that `{program}` would start unseen"
    arguments = "".join("\0" + word for word in words[1:])
    for entry in (*facts["unsafe_arguments"].get(program, ()), *facts["unsafe_arguments"]["*"]):
        if entry.get("hint", "") in arguments and re.search(entry["pattern"], arguments):
            return str(entry["what"])
    if program in facts["steered_by_names"] and command.has_glob:
        return f"an unquoted wildcard that could change what `{program}` does"
    return None
