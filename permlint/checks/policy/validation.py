"""Validates a config's names and patterns."""

import json
from collections.abc import Iterator, Sequence
from functools import lru_cache

from permlint.checks.engine import run_checks
from permlint.checks.registry import all_checks
from permlint.config.config import Config, Expectation, knowledge_of
from permlint.config.files import Read, YamlFile, check_format, error_at, unknown
from permlint.config.loader import read_config
from permlint.knowledge.base import SCHEMA as KNOWLEDGE_SCHEMA
from permlint.model.place import Place
from permlint.model.rule import parse_rule
from permlint.sources.document import Document
from permlint.sources.project import Project
lazy from permlint.checks.policy.settings_schema import faults_of

_VACUOUS = (
    "malformed-rule",
    "unknown-tool",
    "unchecked-path-rule",
    "unmatchable-pattern",
    "misanchored-path",
)

_Faults = Iterator[tuple[Place, str]]


def load_config(path: str, read: Read) -> Config:
    """A config with all that it extends. `path` is absolute."""
    config = read_config(path, read)
    files = {file.path: file for file in config.files}
    for file in config.files:
        if isinstance(file, YamlFile) and "knowledge" in file.value:
            check_format(file, KNOWLEDGE_SCHEMA, ("knowledge",))
    for faults in (_entries, _ids, _operations, _patterns):
        for place, message in faults(config):
            raise error_at(files[place.file], place, message)
    return config


def _entries(config: Config) -> _Faults:
    taken = set(all_checks())
    for policy in config.policies:
        if not policy.expectations and policy.schema is None:
            yield (
                policy.place,
                "this entry demands nothing; add never-allow, must-deny, must-allow or settings",
            )
        if policy.id in taken and policy.id != "policy-violation":
            yield (
                policy.place,
                f"a check or another policy is already called `{policy.id}`; choose another id",
            )
        taken.add(policy.id)
        if policy.schema is not None and _is_own(policy.place):
            yield from faults_of(policy.schema, policy.place.child("settings"))


def _ids(config: Config) -> _Faults:
    known = {*all_checks(), *(policy.id for policy in config.policies)}
    named = [(ignore.check, ignore.place.child("check")) for ignore in config.ignores]
    for file in config.files:
        if isinstance(file, YamlFile):
            overrides = [("overrides", index) for index in range(len(file.get("overrides") or ()))]
            for keys in [(), *overrides]:
                place = file.place.child(*keys, "checks")
                named += ((name, place.child(name).key) for name in file.get(*place.keys) or ())
    for name, place in named:
        if name not in known:
            yield place, unknown("check or policy", name, known, "`permlint rules` lists them")


def _operations(config: Config) -> _Faults:
    for expectation in _own_expectations(config):
        if expectation.is_operation and expectation.text not in (known := knowledge_of(config).operations):
            yield expectation.place, unknown("operation", expectation.text, known)


def _patterns(config: Config) -> _Faults:
    """A pattern that matches nothing would hold in every repository, so it is linted as a deny rule."""
    patterns = [expectation for expectation in _own_expectations(config) if not expectation.is_operation]
    for expectation in patterns:
        if parse_rule(expectation.text, "deny").is_exemption:
            yield expectation.place, "a policy cannot exempt paths with `!`; name the paths that it is about"
        if fault := _why_vacuous(expectation.text):
            yield expectation.place, fault


@lru_cache(maxsize=1 << 10)
def _why_vacuous(text: str) -> str | None:
    content = json.dumps({"permissions": {"deny": [text]}}).encode()
    project = Project("/project", [Document("/project/.claude/settings.json", content)])
    for _, level, finding in run_checks(project, all_checks(), _VACUOUS):
        if level != "note":
            return f"{finding.message.replace('blocks nothing', 'matches no call')}; {finding.help}"
    return None


def _own_expectations(config: Config) -> Sequence[Expectation]:
    return [each for policy in config.policies if _is_own(policy.place) for each in policy.expectations]


def _is_own(place: Place) -> bool:
    """Presets are vetted by permlint's tests."""
    return place.keys[0] == "policy"
