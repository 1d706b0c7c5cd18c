"""Validates a config's names and patterns."""

import json
from collections.abc import Iterator, Sequence
from functools import lru_cache
lazy from datetime import date

from permlint import data
from permlint.checks.engine import run_checks
from permlint.checks.registry import all_checks, builtin_checks
from permlint.config.config import Config, Expectation, Policy, knowledge_of
from permlint.config.files import Read, YamlFile, check_format, error_at, unknown
from permlint.config.loader import read_config
from permlint.knowledge.base import SCHEMA as KNOWLEDGE_SCHEMA
from permlint.knowledge.programs import EFFECTS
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


def load_config(path: str | None, read: Read, imposed: Sequence[str] = ()) -> Config:
    """A config with all that it extends, and the policies that are imposed on it. `path` is absolute."""
    config = read_config(path, read, imposed)
    files = {file.path: file for file in config.files}
    for file in config.files:
        if isinstance(file, YamlFile) and "knowledge" in file.value:
            check_format(file, KNOWLEDGE_SCHEMA, ("knowledge",))
    for faults in (_entries, _ids, _days, _names, _patterns):
        for place, message in faults(config):
            raise error_at(files[place.file], place, message)
    return config


def _entries(config: Config) -> _Faults:
    taken = {*data.load("rules/reserved-ids.yaml"), *(all_checks().keys() - builtin_checks().keys())}
    for policy in config.policies:
        if not policy.expectations and not policy.only and policy.schema is None:
            yield (
                policy.place,
                "this entry demands nothing; add never-allow, must-deny, must-allow, only or settings",
            )
        if policy.exceptions and not policy.expectations:
            yield policy.place.child("except").key, "`except` needs a never-allow, must-deny or must-allow"
        if policy.id in taken and policy.id != "policy-violation" and policy not in config.impostors:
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


def _days(config: Config) -> _Faults:
    for entry in config.ignores:
        if entry.expires:
            try:
                date.fromisoformat(entry.expires)
            except ValueError:
                yield entry.place.child("expires"), f"there is no day {entry.expires}; write year-month-day"


def _names(config: Config) -> _Faults:
    for policy, item in _own_items(config):
        if item.kind != "rule":
            known = EFFECTS if item.kind == "effect" else knowledge_of(config, policy).operations
            if item.text not in known:
                yield item.place, unknown(item.kind, item.text, known)


def _patterns(config: Config) -> _Faults:
    """A pattern that matches nothing would hold in every repository, so it is linted as a deny rule."""
    patterns = [item for _, item in _own_items(config) if item.kind == "rule"]
    for expectation in patterns:
        if parse_rule(expectation.text, "deny").is_exemption:
            yield expectation.place, "a policy cannot exempt paths with `!`; name them under `except`"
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


def _own_items(config: Config) -> list[tuple[Policy, Expectation]]:
    policies = (policy for policy in config.policies if _is_own(policy.place))
    return [(policy, item) for policy in policies for item in (*policy.expectations, *policy.exceptions)]


def _is_own(place: Place) -> bool:
    """Presets are vetted by permlint's tests."""
    return place.keys[0] == "policy"
