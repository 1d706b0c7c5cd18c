"""What a config says, once everything that it extends has been folded in."""

import json
import os
import time
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from permlint.knowledge.base import Knowledge, builtin_knowledge
from permlint.levels import LEVELS, Level
from permlint.model.path_pattern import path_language
from permlint.model.place import Place, Scope, Site
from permlint.model.rule import Rule
from permlint.sources.document import Document

Demand = Literal["never-allow", "must-deny", "must-allow"]
DEMANDS: tuple[Demand, ...] = ("never-allow", "must-deny", "must-allow")
Levels = Mapping[str, Level | Literal["off"]]


class Expectation(NamedTuple):
    demand: Demand
    text: str  # a rule, or the name of an operation or an effect
    kind: Literal["rule", "operation", "effect"]
    place: Place


class Policy(NamedTuple):
    id: str
    level: Level
    message: str
    expectations: tuple[Expectation, ...]
    schema: Any  # over the merged settings; None if there is none
    place: Place
    exceptions: tuple[Expectation, ...] = ()  # the calls that it is not about
    only: Mapping[str, tuple[str, ...]] = frozendict()  # the patterns that pass, for each kind of thing
    scope: str | None = None  # if given, it is only about settings of this scope
    # Empty unless it is locked. Then, the files that may relax it: its own, and those which that extends.
    keepers: frozenset[str] = frozenset()


class Override(NamedTuple):
    paths: tuple[str, ...]
    levels: Levels
    place: Place  # of the levels


class Ignore(NamedTuple):
    place: Place
    check: str
    reason: str
    file: str | None = None
    rule: str | None = None
    project: str | None = None
    owner: str | None = None
    expires: str | None = None  # the last day on which it holds, as 2027-06-30

    @property
    def has_expired(self) -> bool:
        return self.expires is not None and self.expires < time.strftime("%Y-%m-%d")


class Teaching(NamedTuple):
    """What one file has under `knowledge`."""

    entries: Mapping[str, Any]
    place: Place


class Config(NamedTuple):
    """What comes from a preset has the place of the `extends` item that names it."""

    path: str  # the file that extends the others
    folder: str  # where its path patterns start
    files: tuple[Document, ...] = ()
    overrides: tuple[Override, ...] = ()  # those without paths first; the last match wins
    ignores: tuple[Ignore, ...] = ()
    policies: tuple[Policy, ...] = ()
    lists: tuple[Rule, ...] = ()  # the canonical rules
    knowledge: tuple[Teaching, ...] = ()
    settings_files: tuple[tuple[str, Scope], ...] = ()  # `files`: path patterns, each with a scope
    impostors: tuple[Policy, ...] = ()  # entries that take a locked one's id

    def scope_of(self, path: str) -> Scope | None:
        """The scope that `files` gives a settings file. The last match wins."""
        return next(
            (scope for pattern, scope in self.settings_files[::-1] if self.matches(pattern, path)), None
        )

    def names_of(self, check: str) -> tuple[str, ...]:
        """The ids that a check answers to, the most specific first."""
        is_policy = any(policy.id == check for policy in self.policies)
        return (check, "policy-violation") if is_policy else (check,)

    def level(self, check: str, path: str) -> Level | Literal["off"] | None:
        """The level that is set for a check in one file, if any is. Anyone may raise a locked entry's."""
        level = self._level(self.overrides, check, path)
        if level is None or not self.is_locked(check):
            return level
        trusted = [one for one in self.overrides if self.may_relax(one.place, check)]
        own = self._level(trusted, check, path)
        return own if is_lower(level, own or self.usual_level(check)) else level

    def usual_level(self, check: str) -> Level:
        """The highest that the entries with this id give themselves."""
        return min((policy.level for policy in self.policies if policy.id == check), key=LEVELS.index)

    def is_locked(self, check: str) -> bool:
        return any(policy.keepers for policy in self.policies if policy.id == check)

    def may_relax(self, place: Place, check: str) -> bool:
        """Whether what is written at a place may lower or ignore a check."""
        locks = (policy.keepers for policy in self.policies if policy.id == check and policy.keepers)
        return all(place.file in keepers for keepers in locks)

    def _level(self, overrides: Sequence[Override], check: str, path: str) -> Level | Literal["off"] | None:
        names = self.names_of(check)
        for paths, levels, _ in reversed(overrides):
            name = next((name for name in names if name in levels), None)
            if name and (not paths or any(self.matches(pattern, path) for pattern in paths)):
                return levels[name]
        return None

    def matches(self, pattern: str, path: str) -> bool:
        """Whether a gitignore pattern names a file, or a folder above it."""
        name = relative(path, self.folder)
        paths = path_language(pattern, True, "project", Site("/", "/"))
        return not name.startswith("../") and paths.matches("/" + name.lower())


def is_lower(level: str, other: str) -> bool:
    order = (*LEVELS, "off")
    return order.index(level) > order.index(other)


def relative(path: str, folder: str) -> str:
    is_other_drive = os.path.splitdrive(path)[0] != os.path.splitdrive(folder)[0]
    return (path if is_other_drive else os.path.relpath(path, folder)).replace(os.sep, "/")


def knowledge_of(config: Config, policy: Policy | None = None) -> Knowledge:
    """A locked entry is judged by what its keepers teach, and by nothing else."""
    keepers = policy.keepers if policy else ()
    additions = [one.entries for one in config.knowledge if not keepers or one.place.file in keepers]
    return _knowledge(json.dumps(additions)) if additions else builtin_knowledge()


@lru_cache(maxsize=16)
def _knowledge(additions: str) -> Knowledge:
    return Knowledge(json.loads(additions))
