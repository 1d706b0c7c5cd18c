"""One pass over a log: the prompts in groups, and a copy of those that rules might remove."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import IO

from permlint.knowledge.base import Knowledge
from permlint.knowledge.secrets import MASK, mask
from permlint.model import tools
from permlint.model.call import Call
from permlint.model.decide import decide
from permlint.model.rule import Rule
from permlint.suggest.causes import Cause, causes_of
from permlint.suggest.projects import Projects
from permlint.suggest.reader import Prompt

_MOST_GROUPS = 4000
_MOST_EXAMPLES = 12
_LONGEST_TEXT = 300
_PLAIN_MASK = "MaSkEd"  # while a call is judged: the mask itself would make a read-only command prompt


class PromptGroup:
    """Prompts with one cause. However many there are, it stays small."""

    def __init__(self, cause: Cause) -> None:
        self.expected, self.name, self.kind = cause[:3]
        self.count = 0
        self.examples: Counter[str] = Counter()
        self.reasons: dict[str, str] = {}  # by example
        self.shared = cause.example.split(" ")  # the words that every example starts with

    def add(self, cause: Cause, times: int) -> None:
        self.count += times
        words = cause.example.split(" ")
        while words[: len(self.shared)] != self.shared:
            self.shared.pop()
        if cause.example not in self.examples and len(self.examples) == _MOST_EXAMPLES:
            rarest = min(self.examples, key=self.examples.__getitem__)
            if self.examples[rarest] >= times:
                return
            del self.examples[rarest], self.reasons[rarest]
        self.examples[cause.example] += times
        self.reasons[cause.example] = cause.reason

    @property
    def example(self) -> str:
        return self.examples.most_common(1)[0][0]


class Survey:
    def __init__(self, projects: Projects, knowledge: Knowledge, spool: IO[str]) -> None:
        """`spool` is a scratch file. The replay reads that, since a log may be a pipe, or still growing."""
        self.projects, self.knowledge, self._spool = projects, knowledge, spool
        self.total = 0
        self.elsewhere = 0  # prompts of other projects
        self.forgotten = 0  # rare groups, dropped to keep memory bounded
        self.roots: set[str] = set()
        self._groups: dict[tuple[bool, str, str], PromptGroup] = {}

    @property
    def groups(self) -> list[PromptGroup]:
        return sorted(self._groups.values(), key=lambda group: (-group.count, group.name, group.kind))

    def read(self, prompts: Iterable[tuple[Prompt, int]]) -> None:
        for prompt, times in prompts:
            if (project := self.projects.of(prompt.cwd)) is None:
                self.elsewhere += times
                continue
            self.total += times
            self.roots.add(project.root)
            call = _call(prompt)
            if call.input or tools.syntax_of(call.tool) is None:
                causes = causes_of(project, self.projects.permissions(project), self.knowledge, call)
            else:
                causes = [Cause(True, call.tool, "unlogged", "", call.tool)]
            for cause in causes:
                self._add(cause, times)
            if call.tool == "Bash" and call.input and any(cause.expected for cause in causes):
                self._spool.write(json.dumps([times, project.root, call.input["command"]]) + "\n")

    def removed_by(self, rules: Sequence[Rule], roots: Iterable[str]) -> int:
        """How many of the prompts `decide` allows, with these Bash rules added to these projects."""
        programs = {(rule.content or "").split()[0] for rule in rules if rule.kind == "allow"}
        if not programs:
            return 0
        is_named = re.compile("|".join(map(re.escape, programs))).search
        before = {root: self.projects.permissions(self.projects.at(root)) for root in roots}
        after = {root: own.with_rules([*own.rules, *rules]) for root, own in before.items()}
        removed = 0
        self._spool.seek(0)
        for times, root, command in map(json.loads, self._spool):
            if root in after and is_named(command):
                removed += times * (
                    decide(after[root], Call("Bash", {"command": command})).verdict == "allow"
                )
        return removed

    def _add(self, cause: Cause, times: int) -> None:
        reason = _cut(mask(cause.reason))  # it may quote a rule
        cause = cause._replace(name=_cut(cause.name), reason=reason, example=_cut(cause.example))
        if cause[:3] not in self._groups:
            if len(self._groups) == _MOST_GROUPS:
                self._forget_the_rarest()
            self._groups[cause[:3]] = PromptGroup(cause)
        self._groups[cause[:3]].add(cause, times)

    def _forget_the_rarest(self) -> None:
        kept = self.groups[: _MOST_GROUPS // 2]
        self.forgotten += len(self._groups) - len(kept)
        self._groups = {(group.expected, group.name, group.kind): group for group in kept}


def _call(prompt: Prompt) -> Call:
    """Masked before anything is cut out of it, since other hooks log secrets as they are."""
    name = mask(tools.ALIASES.get(prompt.tool, prompt.tool))
    if not prompt.subject:
        return Call(name, {})
    return Call(name, {tools.PATTERNED[name].field: re.sub(f"{MASK}+", _PLAIN_MASK, mask(prompt.subject))})


def _cut(text: str) -> str:
    """The mask marks what is missing, so that no rule is made from it."""
    text = text.replace(_PLAIN_MASK, MASK * 8)
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + MASK * 3
