"""What a config says, once everything that it extends has been folded in."""

import json
import os
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from permlint.knowledge.base import Knowledge, builtin_knowledge
from permlint.levels import Level
from permlint.model.path_pattern import path_language
from permlint.model.place import Place, Site
from permlint.model.rule import Rule
from permlint.sources.document import Document

Demand = Literal["never-allow", "must-deny", "must-allow"]
DEMANDS: tuple[Demand, ...] = ("never-allow", "must-deny", "must-allow")
Levels = Mapping[str, Level | Literal["off"]]


class Expectation(NamedTuple):
    demand: Demand
    text: str  # a rule, or the name of an operation
    is_operation: bool
    place: Place


class Policy(NamedTuple):
    id: str
    level: Level
    message: str
    expectations: tuple[Expectation, ...]
    schema: Any  # over the merged settings; None if there is none
    place: Place


class Override(NamedTuple):
    paths: tuple[str, ...]
    levels: Levels


class Ignore(NamedTuple):
    check: str
    file: str | None
    rule: str | None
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
    knowledge: tuple[Mapping[str, Any], ...] = ()

    def names_of(self, check: str) -> tuple[str, ...]:
        """The ids that a check answers to, the most specific first."""
        is_policy = any(policy.id == check for policy in self.policies)
        return (check, "policy-violation") if is_policy else (check,)

    def level(self, check: str, path: str) -> Level | Literal["off"] | None:
        """The level that is set for a check in one file, if any is."""
        names = self.names_of(check)
        for paths, levels in reversed(self.overrides):
            name = next((name for name in names if name in levels), None)
            if name and (not paths or any(self.matches(pattern, path) for pattern in paths)):
                return levels[name]
        return None

    def matches(self, pattern: str, path: str) -> bool:
        """Whether a gitignore pattern names a file, or a folder above it."""
        name = relative(path, self.folder)
        paths = path_language(pattern, True, "project", Site("/", "/"))
        return not name.startswith("../") and paths.matches("/" + name.lower())


def relative(path: str, folder: str) -> str:
    is_other_drive = os.path.splitdrive(path)[0] != os.path.splitdrive(folder)[0]
    return (path if is_other_drive else os.path.relpath(path, folder)).replace(os.sep, "/")


def knowledge_of(config: Config) -> Knowledge:
    return _knowledge(json.dumps(config.knowledge)) if config.knowledge else builtin_knowledge()


@lru_cache(maxsize=16)
def _knowledge(additions: str) -> Knowledge:
    return Knowledge(json.loads(additions))
