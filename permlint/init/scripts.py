"""Sorts a project's scripts into those of the test loop and those that should ask."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from permlint.init.stacks import FACTS
from permlint.knowledge.scripts.knowing import ProjectKnowledge
from permlint.knowledge.scripts.lines import is_kind
from permlint.knowledge.scripts.runners import RUNNERS
from permlint.knowledge.scripts.script import UNFOLLOWED, Deed

_GRAVE = ("runs-as-root", "wipes-disk", "changes-infrastructure", "loses-work", "publishes")


class ScriptCommand(NamedTuple):
    command: str
    kind: Literal["allow", "ask"]
    takes_arguments: bool  # what follows it is no other script's name


def script_commands(knowledge: ProjectKnowledge, runners: Sequence[str]) -> Iterator[ScriptCommand]:
    """The usual ways to type each script that belongs in a list."""
    for runner in map(RUNNERS.__getitem__, runners):
        for key in knowledge.entries.keys(runner):
            script = knowledge.graph.script(key)
            kind = _kind_of(key.name, knowledge.graph.deeds([key]))
            if kind and script and re.fullmatch(r"\w[\w:./-]*", key.name):
                is_open = runner.kind == "package" or script.takes_arguments
                yield from (ScriptCommand(command, kind, is_open) for command in runner.usual(key.name))


def _kind_of(name: str, deeds: list[Deed]) -> Literal["allow", "ask"] | None:
    if any(deed.effect in _GRAVE and not deed.is_incidental for deed in deeds):
        return "ask"
    if is_kind("conventional", name):
        return "allow"
    is_doubtful = any(deed.effect in (*_GRAVE, UNFOLLOWED) for deed in deeds)
    return "ask" if is_doubtful and re.search(FACTS["grave-name"], name) else None
