"""One pass over a log: the prompts in groups, and a copy of those that rules might remove."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from math import inf
from typing import IO

from permlint.knowledge.base import Knowledge
from permlint.knowledge.secrets import MASK, mask
from permlint.model import tools
from permlint.model.call import Call
from permlint.model.decide import decide
from permlint.model.rule import Rule
from permlint.sources.project import Project
from permlint.suggest.causes import Cause, causes_of, may_yield_to_a_rule
from permlint.suggest.projects import Projects
from permlint.suggest.reader import Prompt

_MOST_GROUPS = 4000
_MOST_REPLAYED = 10_000  # different calls of the newest transcripts
_MOST_EXAMPLES = 12
_LONGEST_TEXT = 300
_PLAIN_MASK = "MaSkEd"  # while a call is judged: the mask itself would make a read-only command prompt


class PromptGroup:
    """Prompts with one cause. However many there are, it stays small."""

    def __init__(self, cause: Cause) -> None:
        self.expected, self.name, self.kind = cause[:3]
        self.count = 0
        self.refused = 0  # beside `count`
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

    def prompts_with(self, start: str) -> int:
        """At least how many of the prompts start with these words."""
        own = (times for text, times in self.examples.items() if f"{text} ".startswith(f"{start} "))
        return sum(own)

    @property
    def example(self) -> str:
        return self.examples.most_common(1)[0][0]


class Survey:
    def __init__(self, projects: Projects, knowledge: Knowledge, spool: IO[str], replays: bool) -> None:
        """`spool` is a scratch file. The replay reads that, since a log may be a pipe, or still growing.

        With `replays` it is given every call, and counts those that today's settings would ask about.
        """
        self.replays = replays
        self.projects, self.knowledge, self._spool = projects, knowledge, spool
        self.total = 0
        self.refused = 0
        self.unread = 0  # calls beyond those that are replayed
        self.elsewhere = 0  # prompts of other projects
        self.forgotten = 0  # rare groups, dropped to keep memory bounded
        self.roots: set[str] = set()
        self._groups: dict[tuple[bool, str, str], PromptGroup] = {}

    @property
    def groups(self) -> list[PromptGroup]:
        taken = (group for group in self._groups.values() if group.count)
        return sorted(taken, key=lambda group: (-group.count, group.name, group.kind))

    def read(self, prompts: Iterable[tuple[Prompt, int]]) -> None:
        left = _MOST_REPLAYED if self.replays else inf
        for prompt, times in prompts:
            if (project := self.projects.of(prompt.cwd)) is None:
                self.elsewhere += times
            elif (left := left - 1) < 0:
                self.unread += times
            else:
                self._take(project, prompt, times)

    def _take(self, project: Project, prompt: Prompt, times: int) -> None:
        call, permissions = _call(prompt), self.projects.permissions(project)
        decision = decide(permissions, call) if call.input or tools.syntax_of(call.tool) is None else None
        if self.replays and (decision is None or decision.verdict != "prompt" or _is_no_permission(call)):
            return
        self.roots.add(project.root)
        if decision:
            causes = causes_of(project, permissions, self.knowledge, call, decision)
        else:
            causes = [Cause(True, call.tool, "unlogged", "", call.tool)]
        for cause in causes:
            self._add(cause, times, prompt.is_refused)
        if prompt.is_refused:
            self.refused += times
            return
        self.total += times
        if decision and any(cause.expected for cause in causes) and all(map(may_yield_to_a_rule, causes)):
            stopped = [at for at, part in enumerate(decision.parts) if part.decision.verdict != "allow"]
            self._spool.write(json.dumps([times, project.root, *call, stopped]) + "\n")

    def freed_by(self, rules: Sequence[Rule], roots: Iterable[str]) -> Counter[frozenset[Rule]]:
        """The prompts that these rules free in these projects, by the rules that each needs."""
        after = {root: self.projects.permissions(self.projects.at(root)).with_grants(rules) for root in roots}
        added = set(rules)
        freed: Counter[frozenset[Rule]] = Counter()
        self._spool.seek(0)
        for times, root, tool, inputs, stopped in map(json.loads, self._spool if rules else ()):
            if root in after and (decision := decide(after[root], Call(tool, inputs))).verdict == "allow":
                own = [decision.parts[at].decision for at in stopped] or [decision]
                freed[frozenset(one.rule for one in own if one.rule and one.rule in added)] += times
        return freed

    def _add(self, cause: Cause, times: int, is_refused: bool) -> None:
        reason = _cut(mask(cause.reason))  # it may quote a rule
        cause = cause._replace(name=_cut(cause.name), reason=reason, example=_cut(cause.example))
        if cause[:3] not in self._groups:
            if len(self._groups) == _MOST_GROUPS:
                self._forget_the_rarest()
            self._groups[cause[:3]] = PromptGroup(cause)
        if is_refused:
            self._groups[cause[:3]].refused += times
        else:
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


def _is_no_permission(call: Call) -> bool:
    """A question or a plan is put to the person whatever the rules say."""
    return not (call.input or tools.is_mcp(call.tool) or call.tool == "WebSearch")


def _cut(text: str) -> str:
    """The mask marks what is missing, so that no rule is made from it."""
    text = text.replace(_PLAIN_MASK, MASK * 8)
    start = text[:_LONGEST_TEXT].partition("\n")[0]  # further lines may be the content of a file
    return text if start == text else start + MASK * 3
