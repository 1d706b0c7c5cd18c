"""A tool call, and the decision on it."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from permlint.model.rule import Rule

Verdict = Literal["allow", "prompt", "deny"]
ACCESS: dict[Verdict, int] = {"deny": 0, "prompt": 1, "allow": 2}


class Call(NamedTuple):
    """Shaped like the input of a hook."""

    tool: str
    input: Mapping[str, Any]


def bash(command: str) -> Call:
    return Call("Bash", {"command": command})


Cause = Literal[
    "rule",  # a rule matched
    "no-rule",  # nothing allows it
    "default",  # the tool never asks here
    "mode",  # the permission mode decided
    "classifier",  # auto mode hands it to a classifier
    "hook",  # a hook decided
    "sandbox",  # it runs unasked inside the sandbox
    "read-only",  # a built-in read-only command
    "outside",  # a path outside the working directories
    "protected",  # a write that no allow rule covers
    "critical",  # a removal that no rule or mode allows, such as `rm -rf /`
    "redirect",  # output goes to a file that may not be edited
    "substitution",  # $(...), backticks, <(...)
    "variable",  # a value that is known only at run time
    "syntax",  # a construct that is not analysed, or a parse error
    "unsafe-form",  # a command or flag that wildcard allows never cover
]


class Decision(NamedTuple):
    verdict: Verdict
    cause: Cause
    reason: str  # a lower-case clause for people
    rule: Rule | None = None  # the rule that decided
    lost: tuple[Rule, ...] = ()  # rules that matched too
    parts: tuple[Part, ...] = ()  # for Bash, each simple command of the line


class Part(NamedTuple):
    command: str
    decision: Decision


class Witness(NamedTuple):
    """A call that shows a claim to be true, with the verdict that `decide` gave it."""

    call: Call
    verdict: Verdict
