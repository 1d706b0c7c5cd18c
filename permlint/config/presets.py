"""The policies that come with permlint, and how several of them add up."""

import os
from collections.abc import Sequence
from typing import Any

from permlint import data
from permlint.config.config import Config, Expectation
from permlint.model.command_pattern import command_pattern
from permlint.model.place import Place
from permlint.model.rule import Rule, parse_rule

_FOLDER = "rules/presets"
_STRICTNESS = {"allow": 0, "ask": 1, "deny": 2}


def preset_names() -> list[str]:
    return sorted(name.removesuffix(".yaml") for name in os.listdir(os.path.join(data.ROOT, _FOLDER)))


def preset_path(name: str) -> str:
    return os.path.join(data.ROOT, _FOLDER, name + ".yaml")


def preset(name: str) -> Any:
    return data.load(f"{_FOLDER}/{name}.yaml")


def with_parts(name: str) -> list[str]:
    """The presets that one extends, and then itself."""
    return [*(part for other in preset(name).get("extends", ()) for part in with_parts(other)), name]


def settled(config: Config) -> Config:
    """Where presets disagree, the stricter wins: what one allows is left out if another guards all of it."""
    guards = [rule for rule in config.lists if rule.is_guard and _is_presets(rule.place)]
    if not guards:
        return config

    def stands(wanted: Expectation) -> bool:
        is_open = wanted.demand != "must-allow" or wanted.kind != "rule" or not _is_presets(wanted.place)
        return is_open or not _is_overruled(parse_rule(wanted.text, "allow"), guards)

    lists = (rule for rule in config.lists if not (_is_presets(rule.place) and _is_overruled(rule, guards)))
    kept = [(one, tuple(filter(stands, one.expectations))) for one in config.policies]
    policies = (one._replace(expectations=own) for one, own in kept if own or not one.expectations)
    return config._replace(lists=tuple(lists), policies=tuple(policies))


def _is_presets(place: Place) -> bool:
    return place.keys[:1] == ("extends",) or os.path.dirname(place.file) == os.path.dirname(preset_path(""))


def _is_overruled(rule: Rule, guards: Sequence[Rule]) -> bool:
    """A guard that matches a rule's very text, wildcards and all, matches all of its calls."""
    return any(
        guard.tool == rule.tool
        and _STRICTNESS[guard.kind] > _STRICTNESS[rule.kind]
        and (
            guard.content in (None, rule.content)
            or (
                rule.tool == "Bash"
                and command_pattern(guard.content or "").language.matches(rule.content or "*")
            )
        )
        for guard in guards
    )
