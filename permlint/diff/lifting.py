"""The commands on which an ask rule can turn a deny into a prompt."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from permlint import data
from permlint.model.command_pattern import command_pattern, literal_of
from permlint.model.language import Glob
from permlint.model.permissions import Permissions
from permlint.model.region import Region
from permlint.model.rule import Rule
from permlint.model.search import Undecided

_EXACT = "an ask that spells out a command beats a wildcard deny"
_PART = "an ask for one part of a pipeline beats a deny of the whole"


class Denies:
    """The Bash denies of one side."""

    def __init__(self, side: Permissions) -> None:
        denies = [rule.content or "" for rule in side.rules if (rule.kind, rule.tool) == ("deny", "Bash")]
        known = data.load("rules/shell.yaml")["wrappers"]
        programs = dict.fromkeys(content.partition(" ")[0].rstrip(":*") for content in denies)
        self._wrappers = [name + " 5" * known[name].get("operands", 0) for name in programs if name in known]
        self._pipelines = [command_pattern(content).language for content in denies if "|" in content]

    def lifted_by(self, ask: Rule) -> Iterator[tuple[str, str]]:
        """Candidates for `decide` to judge, each with the reason why it would prompt."""
        if literal := literal_of(ask):
            yield literal, _EXACT
            yield from ((f"{wrapper} {literal}", _EXACT) for wrapper in self._wrappers)
        if ask.tool == "Bash" and ask.content and not ask.is_whole_tool:
            for part in _examples(command_pattern(ask.content).language, most=3):
                for pipeline in self._pipelines:
                    holding = Glob((f"{part} | ", ""), ("", f" | {part}"))
                    yield from ((line, _PART) for line in _examples(pipeline, holding, most=1))


def _examples(*patterns: Glob, most: int) -> Iterator[str]:
    with suppress(Undecided):
        yield from islice(Region("Bash", patterns).subjects(), most)
